#include "model/streaming.hpp"
#include "planning/layout.hpp"
#include "planning/matvec.hpp"
#include "planning/routines.hpp"

namespace kgen {
namespace {

/// The part of a vector from this element on.
Operand from(const Operand& vector, std::int64_t first) { return vector.block(0, first); }

void solve(Planner& planner, const Operand& triangle, const Operand& x, std::int64_t n) {
  const std::int64_t blockRows = Streaming(planner.device(), x.view.type).solveRows();
  const std::int64_t mailboxes = 1 + n * bytesOf(x.view.type) / bytesOf(Type::word);
  const bool chains =
      planner.device().groupsMayWait && n > 64 && mailboxes <= planner.workspaceLimit() / bytesOf(Type::f64);
  if (chains || (triangle.bandWidth(n) <= blockRows && 2 * n <= planner.device().mostTurns)) {
    Launch launch{{.generator = Generator::solveVector,
                   .operation = chains ? Operation::chained : Operation::none,
                   .a = triangle.view,
                   .c = x.view},
                  {n, n},
                  0,
                  0,
                  {triangle.withoutDiagonal()}};
    launch[Role::x] = x;
    if (chains) {
      launch[Role::scratch] = planner.temporary(Type::f64, mailboxes);
      planner.add(fillOf(launch[Role::scratch], {mailboxes, 1}, bytesOf(Type::f64), {}));
    }
    return planner.add(launch);
  }
  const std::int64_t cut = roundUp(n / 2, blockRows);
  const auto solveTop = [&] { solve(planner, triangle, x, cut); };
  const auto solveBottom = [&] { solve(planner, triangle.block(cut, cut), from(x, cut), n - cut); };
  if (triangle.view.lower) {
    solveTop();
    multiply(planner, {triangle.block(cut, 0).general(), x, from(x, cut), n - cut, cut, -1, 1});
    solveBottom();
  } else {
    solveBottom();
    multiply(planner, {triangle.block(0, cut).general(), from(x, cut), x, cut, n - cut, -1, 1});
    solveTop();
  }
}

/// A CPU passes over x once for each unknown, so it gains from a copy with no gaps.
void solveWithoutGaps(Planner& planner, const Operand& triangle, const Operand& x, std::int64_t n) {
  const std::int64_t bytes = roundUp(n * bytesOf(x.view.type), workspaceAlignment);
  if (!planner.device().cpu || x.ld == 1 || n < 200 || triangle.bandWidth(n) < 16 ||
      2 * bytes > planner.workspaceLimit())
    return solve(planner, triangle, x, n);
  const auto copy = [&](const Operand& source, const Operand& target) {
    planner.add({.spec = {.generator = Generator::map, .operation = Operation::copy, .a = x.view, .c = x.view},
                 .sizes = {1, 1, 1},
                 .operands = {{{}, {}, {}, source, target}},
                 .own = {.vectors = {n}}});
  };
  const Operand close = planner.temporary(x.view.type, n);
  copy(x, close);
  planner.withReserved(bytes, [&] { solve(planner, triangle, close, n); });
  copy(close, x);
}

void planRankUpdate(Planner& planner, const Call& call, const Operands& operands) {
  const bool rankOne = call.has(Takes::uplo) && !call.isRankTwo();
  Operand x = operands[0];
  Operand y = rankOne ? x : operands[1];
  if (call.isHermitian() || call.routine == Routine::gerc) y = y.conjugated();
  Operand a = operands[2];
  Sizes sizes{toSigned(call.has(Takes::m) ? call.m : call.n), toSigned(call.n)};
  if (a.view.rowMajor) {
    a = a.transposed();
    std::swap(x, y);
    std::swap(sizes.m, sizes.n);
  }
  const View updated{.type = a.view.type,
                     .structure = call.isHermitian() ? Structure::hermitian : Structure::general,
                     .storage = a.view.storage};
  const Operation operation =
      call.isRankTwo() ? Operation::bothWays : operationFor(planner.device(), a, sizes.m, sizes.n);
  planner.add({{.generator = Generator::rankUpdate, .operation = operation, .a = x.view, .b = y.view, .c = updated},
               sizes,
               call.alpha,
               0,
               {{{}, {}, a, x, y}}});
}

}  // namespace

void planLevel2(Planner& planner, const Call& call, const Operands& operands) {
  if (call.isUpdate()) {
    if (call.alpha != 0.0) planRankUpdate(planner, call, operands);
    return;
  }
  const Operand a = applied(call.transA, operands[0]);
  std::int64_t n = toSigned(call.n);
  if (call.isSolve()) return solveWithoutGaps(planner, a, operands[1], n);
  if (call.isTriangular()) return multiplyInPlace(planner, a, operands[1], n);
  std::int64_t m = call.has(Takes::m) ? toSigned(call.m) : n;
  if (call.transA != clblasNoTrans) std::swap(m, n);
  const MatrixVector product{a, operands[1], operands[2], m, n, call.alpha, call.beta};
  if (call.alpha != 0.0) return a.view.isGeneral() ? multiply(planner, product) : multiplySymmetric(planner, product);
  if (call.beta != 1.0) multiply(planner, {{.view = {call.type}}, {}, product.y, m, 0, 0, call.beta});
}

}  // namespace kgen
