#include "planning/level2.hpp"

#include "model/streaming.hpp"
#include "planning/routines.hpp"

namespace kgen {
namespace {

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

Operation operationFor(const Planner& planner, std::int64_t lineLength) {
  return !planner.device().cpu && lineLength < 512 ? Operation::shortLines : Operation::none;
}

Operation operationOf(const Planner& planner, const MatrixVector& product) {
  return operationFor(planner, minOf(bandWidth(product.a, product.n), product.a.view.rowMajor ? product.n : product.m));
}

/// A group takes a block of rows and one share of the columns.
struct Division {
  std::int64_t blockRows;
  std::int64_t shares;
};

/// The turns of a tiled item's loops for so many columns.
std::int64_t turnsFor(const Planner& planner, const View& a, Operation operation, std::int64_t cols) {
  const Streaming streaming(planner.device(), a.type);
  const int perStep = operation == Operation::bothWays ? 2 * streaming.lanes : 1;
  return streaming.cpu ? 0 : ceilDiv(cols, streaming.matvecStep(a.rowMajor, operation)) * perStep;
}

/// Gives the whole device work, if `mayShare` by cutting the columns too.
Division divide(const Planner& planner, const MatrixVector& product, Operation operation, bool mayShare) {
  const bool bothWays = operation == Operation::bothWays;
  const auto& [a, x, y, m, n, alpha, beta] = product;
  const Streaming streaming(planner.device(), a.view.type);
  std::int64_t rows = streaming.matvecRows(a.view.rowMajor, operation);
  const bool narrow = 2 * minOf(bandWidth(a, n) + (streaming.cpu ? 0 : rows), n) < n;
  // A triangle's blocks differ in cost, so it takes more of them to even out.
  const bool isWhole = a.lowest <= -m && a.highest >= n;
  const int onGpu = bothWays ? 32 : a.view.rowMajor ? 4 : 8;
  std::int64_t wanted = std::int64_t{streaming.units} * (streaming.cpu ? (isWhole ? 1 : 4) : onGpu);
  std::int64_t mostShares =
      n / (std::int64_t{streaming.cpu && !a.view.rowMajor ? 8 : 2} * streaming.matvecStep(a.view.rowMajor, operation));
  if (streaming.cpu) {
    mostShares = wanted = std::clamp<std::int64_t>(m * bandWidth(a, n) / ((128 << 10) / streaming.bytes), 1, wanted);
    // Cutting the rows saves a launch, but it shortens the runs in which a wide column-major matrix is read.
    const bool cutsRows =
        a.view.rowMajor || narrow || !mayShare || m * n < (std::int64_t{4} << 20) / streaming.bytes * streaming.units;
    const std::int64_t blocks =
        roundUp(ceilDiv(m, rows), cutsRows && !bothWays ? minOf(wanted, ceilDiv(m, a.view.rowMajor ? 4 : 256)) : 1);
    rows = minOf(rows, roundUp(ceilDiv(m, blocks), a.view.rowMajor ? 4 : streaming.length));
  }
  const std::int64_t blocks = ceilDiv(m, rows);
  const auto sharesFor = [&](std::int64_t cols) {
    return ceilDiv(turnsFor(planner, a.view, operation, cols), planner.device().mostTurns / 2);
  };
  if (!mayShare || (narrow && sharesFor(bandWidth(a, n) + rows) <= 1)) return {rows, 1};
  // A float that has summed 2^24 like terms takes no more.
  const std::int64_t leastShares = maxOf(streaming.cpu && !a.view.rowMajor ? n >> 20U : sharesFor(n), 1);
  if (4 * blocks >= 3 * wanted) return {rows, leastShares};
  return {rows, maxOf(minOf(mostShares, ceilDiv(wanted, blocks)), leastShares)};
}

void addMatvec(Planner& planner, const MatrixVector& product, Operation operation, const Division& division) {
  const std::int64_t cols =
      minOf(bandWidth(product.a, product.n) + division.blockRows, ceilDiv(product.n, division.shares));
  planner.requireTurns(turnsFor(planner, product.a.view, operation, cols));
  // The band says which triangle is stored, so one kernel serves both.
  View view = product.a.view;
  view.lower = view.aligned = false;
  Launch launch{{.generator = Generator::matvec,
                 .operation = operation,
                 .a = view,
                 .b = {.type = view.type, .conjugate = product.x.view.conjugate},
                 .c = product.y.view},
                {product.m, product.n, division.shares, division.blockRows},
                product.alpha,
                product.beta,
                {product.a}};
  launch[Role::x] = product.x;
  launch[Role::y] = product.y;
  planner.add(launch);
}

void addUnshared(Planner& planner, const MatrixVector& product, Operation operation) {
  addMatvec(planner, product, operation, divide(planner, product, operation, false));
}

/// Writes `columns` partial results to the workspace, and then adds them up in order.
void multiplyInParts(Planner& planner, const MatrixVector& product, Operation operation, const Division& division,
                     std::int64_t columns) {
  const auto& [a, x, y, m, n, alpha, beta] = product;
  Operand parts = planner.temporary(computedAs(a.view.type), m * columns);
  parts.stride = m;
  addMatvec(planner, {a, x, parts, m, n}, operation, division);
  parts.ld = m;
  addUnshared(planner, {parts, {}, y, m, columns, alpha, beta}, Operation::sumColumns);
}

/// Adds two products up in the workspace, for a y that may not be read.
void multiplyAside(Planner& planner, const std::array<MatrixVector, 2>& terms) {
  const auto& [a, x, y, m, n, alpha, beta] = terms.front();
  Operand sums = planner.temporary(a.view.type, m);
  for (const MatrixVector& term : terms)
    addUnshared(planner, {term.a, x, sums, m, n, 1, term.beta}, operationOf(planner, term));
  sums.ld = m;
  addUnshared(planner, {sums, {}, y, m, 1, alpha}, Operation::sumColumns);
}

void multiplySymmetric(Planner& planner, MatrixVector product) {
  Operand& a = product.a;
  const bool hermitian = a.view.structure == Structure::hermitian;
  const auto mirrorOf = [&](const Operand& matrix) {
    return hermitian ? matrix.transposed().conjugated() : matrix.transposed();
  };
  a = withoutDiagonal(a.view.rowMajor ? mirrorOf(a) : a);
  const Streaming streaming(planner.device(), a.view.type);
  Division division = divide(planner, product, Operation::bothWays, true);
  if (streaming.cpu)
    division.shares = roundUp(ceilDiv(product.n, Streaming::cpuLines),
                              division.shares > 1 ? minOf(division.shares, 2 * streaming.units) : 1);
  const std::int64_t columns = division.shares + ceilDiv(product.m, division.blockRows);
  // Reading the triangle once takes partial results, which for a narrow band would outweigh it.
  if (2 * bandWidth(a, product.n) >= product.n && product.m * columns * streaming.bytes <= planner.workspaceLimit()) {
    return multiplyInParts(planner, product, Operation::bothWays, division, columns);
  }
  const MatrixVector mirrored{asGeneral(mirrorOf(a)), product.x, product.y, product.m, product.n, product.alpha, 1};
  if (product.y.writeOnly) return multiplyAside(planner, std::array{product, mirrored});
  multiply(planner, product);
  multiply(planner, mirrored);
}

void multiplyInPlace(Planner& planner, const Operand& triangle, const Operand& x, std::int64_t n) {
  const bool unit = triangle.view.structure == Structure::unitTriangular;
  const MatrixVector product{unit ? withoutDiagonal(triangle) : asGeneral(triangle), x, x, n, n};
  const Operation operation = operationOf(planner, product);
  const Division division = divide(planner, product, operation, planner.hasWorkspace());
  multiplyInParts(planner, product, operation, division, division.shares);
}

void solve(Planner& planner, const Operand& triangle, const Operand& x, std::int64_t n) {
  const std::int64_t blockRows = Streaming(planner.device(), x.view.type).solveRows();
  const std::int64_t mailboxes = 1 + n * bytesOf(x.view.type) / bytesOf(Type::word);
  const bool chains =
      planner.device().groupsMayWait && n > 64 && mailboxes <= planner.workspaceLimit() / bytesOf(Type::f64);
  if (chains || (bandWidth(triangle, n) <= blockRows && 2 * n <= planner.device().mostTurns)) {
    Launch launch{{.generator = Generator::solveVector,
                   .operation = chains ? Operation::chained : Operation::none,
                   .a = triangle.view,
                   .c = x.view},
                  {n, n},
                  0,
                  0,
                  {withoutDiagonal(triangle)}};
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
  const Operation operation = call.routine >= Routine::syr2 ? Operation::bothWays : operationFor(planner, sizes.m);
  planner.add({{.generator = Generator::rankUpdate, .operation = operation, .a = x.view, .b = y.view, .c = updated},
               sizes,
               call.alpha,
               0,
               {{{}, {}, a, x, y}}});
}

}  // namespace

void multiply(Planner& planner, const MatrixVector& product) {
  const Operation operation = operationOf(planner, product);
  const Division division = divide(planner, product, operation, planner.hasWorkspace());
  if (division.shares == 1) return addMatvec(planner, product, operation, division);
  multiplyInParts(planner, product, operation, division, division.shares);
}

void sumParts(Planner& planner, const Operand& parts, const Product& product, std::int64_t count) {
  Operand c = product.c;
  c.view.aligned = false;
  c.stride = product.sizes.m;
  addUnshared(planner, {parts, {}, c, product.sizes.m * product.sizes.n, count, product.alpha, product.beta},
              count <= 24 && !planner.device().cpu ? Operation::sumFewParts : Operation::sumParts);
}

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
    addUnshared(planner, {{.view = {call.type}}, {}, product.y, m, 0, 0, call.beta}, Operation::none);
}

}  // namespace kgen
