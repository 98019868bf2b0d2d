#include "model/streaming.hpp"
#include "planning/routines.hpp"

namespace kgen {
namespace {

/// y = alpha * A * x + beta * y for an m x n matrix.
struct MatrixVector {
  Operand a;
  Operand x;
  Operand y;
  std::int64_t m;
  std::int64_t n;
  Scalar alpha = 1;
  Scalar beta = 0;
};

/// The part of a vector from this element on.
Operand from(const Operand& vector, std::int64_t first) { return vector.block(0, first); }

Operand withoutDiagonal(Operand triangle) {
  (triangle.view.lower ? triangle.highest : triangle.lowest) = triangle.view.lower ? -1 : 1;
  return triangle;
}

Operand asGeneral(Operand matrix) {
  matrix.view = matrix.view.general();
  return matrix;
}

/// The most columns that a row has.
std::int64_t bandWidth(const Operand& a, std::int64_t n) { return minOf(a.highest - a.lowest + 1, n); }

void addMatvec(Planner& planner, const MatrixVector& product, Operation operation, std::int64_t shares) {
  // The band says which triangle is stored, so one kernel serves both.
  View view = product.a.view;
  view.lower = false;
  Launch launch{{.generator = Generator::matvec, .operation = operation, .a = view, .c = {product.y.view.type}},
                {product.m, product.n, shares},
                product.alpha,
                product.beta,
                {product.a}};
  launch[Role::x] = product.x;
  launch[Role::y] = product.y;
  planner.add(launch);
}

/// Writes `columns` partial results to the workspace, and then adds them up in order.
void multiplyInParts(Planner& planner, const MatrixVector& product, Operation operation, std::int64_t shares,
                     std::int64_t columns) {
  const auto& [a, x, y, m, n, alpha, beta] = product;
  Operand parts = planner.temporary(computedAs(a.view.type), m * columns);
  parts.stride = m;
  addMatvec(planner, {a, x, parts, m, n}, operation, shares);
  parts.ld = m;
  addMatvec(planner, {parts, {}, y, m, columns, alpha, beta}, Operation::sumColumns, 1);
}

/// Into how many shares to cut the columns so that the whole device has work.
std::int64_t sharesOf(const Planner& planner, const MatrixVector& product, bool bothWays) {
  const Streaming streaming(planner.device(), product.a.view.type);
  const bool rowMajor = product.a.view.rowMajor;
  const std::int64_t rows = streaming.matvecRows(rowMajor, bothWays);
  const std::int64_t blocks = ceilDiv(product.m, rows);
  const std::int64_t width = minOf(bandWidth(product.a, product.n) + rows, product.n);
  // A second launch must be worth it, and no group of a narrow band may be left without columns.
  const std::int64_t leastShare = streaming.cpu ? (256 << 10) / streaming.bytes / minOf(rows, product.m)
                                                : std::int64_t{8} * streaming.matvecStep(rowMajor, bothWays);
  const std::int64_t groupsPerUnit = streaming.cpu ? 4 : std::getenv("GPU") ? std::atoi(std::getenv("GPU")) : 16;
  const bool even = product.a.highest - product.a.lowest > largestSize * 3;
  if (2 * width < product.n ||
      (even &&
       4 * blocks >= groupsPerUnit * streaming.units + (streaming.cpu ? 12 * streaming.units : -4 * streaming.units)))
    return 1;
  return std::clamp<std::int64_t>(width / leastShare, 1, ceilDiv(groupsPerUnit * streaming.units, blocks));
}

void multiply(Planner& planner, const MatrixVector& product) {
  const std::int64_t shares = planner.hasWorkspace() ? sharesOf(planner, product, false) : 1;
  if (shares == 1) return addMatvec(planner, product, Operation::none, 1);
  multiplyInParts(planner, product, Operation::none, shares, shares);
}

void multiplySymmetric(Planner& planner, MatrixVector product) {
  Operand& a = product.a;
  const bool hermitian = a.view.structure == Structure::hermitian;
  const auto mirrorOf = [&](const Operand& matrix) {
    return hermitian ? matrix.transposed().conjugated() : matrix.transposed();
  };
  a = withoutDiagonal(a.view.rowMajor ? mirrorOf(a) : a);
  const Streaming streaming(planner.device(), a.view.type);
  const std::int64_t shares =
      streaming.cpu ? ceilDiv(product.n, Streaming::cpuLines) : sharesOf(planner, product, true);
  const std::int64_t columns = shares + ceilDiv(product.m, streaming.matvecRows(false, true));
  // Reading the triangle once takes partial results, which for a narrow band would outweigh it.
  if (2 * bandWidth(a, product.n) >= product.n && product.m * columns * streaming.bytes <= planner.workspaceLimit()) {
    return multiplyInParts(planner, product, Operation::bothWays, shares, columns);
  }
  multiply(planner, product);
  multiply(planner, {asGeneral(mirrorOf(a)), product.x, product.y, product.m, product.n, product.alpha, 1});
}

void multiplyInPlace(Planner& planner, const Operand& triangle, const Operand& x, std::int64_t n) {
  const bool unit = triangle.view.structure == Structure::unitTriangular;
  const MatrixVector product{unit ? withoutDiagonal(triangle) : asGeneral(triangle), x, x, n, n};
  const std::int64_t shares = sharesOf(planner, product, false);
  multiplyInParts(planner, product, Operation::none, shares, shares);
}

void solve(Planner& planner, const Operand& triangle, const Operand& x, std::int64_t n) {
  const std::int64_t blockRows = Streaming(planner.device(), x.view.type).solveRows();
  if (bandWidth(triangle, n) <= blockRows) {
    Launch launch{{.generator = Generator::solveVector, .a = triangle.view, .c = x.view},
                  {n, n},
                  0,
                  0,
                  {withoutDiagonal(triangle)}};
    launch[Role::x] = x;
    return planner.add(launch);
  }
  const std::int64_t cut = roundUp(n / 2, blockRows);
  const auto solveTop = [&] { solve(planner, triangle, x, cut); };
  const auto solveBottom = [&] { solve(planner, triangle.block(cut, cut), from(x, cut), n - cut); };
  if (triangle.view.lower) {
    solveTop();
    multiply(planner, {asGeneral(triangle.block(cut, 0)), x, from(x, cut), n - cut, cut, -1, 1});
    solveBottom();
  } else {
    solveBottom();
    multiply(planner, {asGeneral(triangle.block(0, cut)), from(x, cut), x, cut, n - cut, -1, 1});
    solveTop();
  }
}

void planRankUpdate(Planner& planner, const Call& call, const Operands& operands) {
  const bool rankOne = call.isIn(Routine::syr, Routine::hpr);
  Operand x = operands[0];
  Operand y = rankOne ? x : operands[1];
  if (call.isHermitian() || call.routine == Routine::gerc) y = y.conjugated();
  Operand a = operands[2];
  Sizes sizes{toSigned(call.has('m') ? call.m : call.n), toSigned(call.n)};
  if (a.view.rowMajor) {
    a = a.transposed();
    std::swap(x, y);
    std::swap(sizes.m, sizes.n);
  }
  const View updated{.type = a.view.type,
                     .structure = call.isHermitian() ? Structure::hermitian : Structure::general,
                     .storage = a.view.storage};
  const Operation operation = call.routine >= Routine::syr2 ? Operation::bothWays : Operation::none;
  planner.add({{.generator = Generator::rankUpdate, .operation = operation, .a = x.view, .b = y.view, .c = updated},
               sizes,
               call.alpha,
               0,
               {{{}, {}, a, x, y}}});
}

}  // namespace

void planLevel2(Planner& planner, const Call& call, const Operands& operands) {
  if (call.routine >= Routine::ger) {
    if (call.alpha != 0.0) planRankUpdate(planner, call, operands);
    return;
  }
  const Operand a = applied(call.transA, operands[0]);
  std::int64_t n = toSigned(call.n);
  if (call.isTriangular()) return (call.isSolve() ? solve : multiplyInPlace)(planner, a, operands[1], n);
  std::int64_t m = call.has('m') ? toSigned(call.m) : n;
  if (call.transA != clblasNoTrans) std::swap(m, n);
  const MatrixVector product{a, operands[1], operands[2], m, n, call.alpha, call.beta};
  if (call.alpha != 0.0) return a.view.isGeneral() ? multiply(planner, product) : multiplySymmetric(planner, product);
  if (call.beta != 1.0)
    addMatvec(planner, {{.view = {call.type}}, {}, product.y, m, 0, 0, call.beta}, Operation::none, 1);
}

}  // namespace kgen
