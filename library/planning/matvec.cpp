#include "planning/matvec.hpp"

#include "model/streaming.hpp"

namespace kgen {
namespace {

Operation operationOf(const PlanBuilder& builder, const MatrixVector& product) {
  return operationFor(builder.device(), product.a, product.m, product.n);
}

/// A group takes a block of rows and one share of the columns.
struct Division {
  std::int64_t blockRows;
  std::int64_t shares;
};

/// The turns of a tiled item's loops for so many columns.
std::int64_t turnsFor(const PlanBuilder& builder, const View& a, Operation operation, std::int64_t cols) {
  const Streaming streaming(builder.device(), a.type);
  const int perStep = operation == Operation::bothWays ? 2 * streaming.lanes : 1;
  return streaming.cpu ? 0 : ceilDiv(cols, streaming.matvecStep(a.rowMajor, operation)) * perStep;
}

/// Gives the whole device work, if `mayShare` by cutting the columns too.
Division divide(const PlanBuilder& builder, const MatrixVector& product, Operation operation, bool mayShare) {
  const bool bothWays = operation == Operation::bothWays;
  const auto& [a, x, y, m, n, alpha, beta] = product;
  const Streaming streaming(builder.device(), a.view.type);
  std::int64_t rows = streaming.matvecRows(a.view.rowMajor, operation);
  const bool narrow = 2 * minOf(a.bandWidth(n) + (streaming.cpu ? 0 : rows), n) < n;
  // A triangle's blocks differ in cost, so it takes more of them to even out.
  const bool isWhole = a.lowest <= -m && a.highest >= n;
  const int onGpu = bothWays ? 32 : a.view.rowMajor ? 4 : 8;
  std::int64_t wanted = std::int64_t{streaming.units} * (streaming.cpu ? (isWhole ? 1 : 4) : onGpu);
  std::int64_t mostShares =
      n / (std::int64_t{streaming.cpu && !a.view.rowMajor ? 8 : 2} * streaming.matvecStep(a.view.rowMajor, operation));
  if (streaming.cpu) {
    mostShares = wanted = std::clamp<std::int64_t>(m * a.bandWidth(n) / ((128 << 10) / streaming.bytes), 1, wanted);
    // Cutting the rows saves a launch, but it shortens the runs in which a wide column-major matrix is read.
    const bool cutsRows =
        a.view.rowMajor || narrow || !mayShare || m * n < (std::int64_t{4} << 20) / streaming.bytes * streaming.units;
    const std::int64_t blocks =
        roundUp(ceilDiv(m, rows), cutsRows && !bothWays ? minOf(wanted, ceilDiv(m, a.view.rowMajor ? 4 : 256)) : 1);
    rows = minOf(rows, roundUp(ceilDiv(m, blocks), a.view.rowMajor ? 4 : streaming.length));
  }
  const std::int64_t blocks = ceilDiv(m, rows);
  const auto sharesFor = [&](std::int64_t cols) {
    return ceilDiv(turnsFor(builder, a.view, operation, cols), builder.device().mostTurns / 2);
  };
  if (!mayShare || (narrow && sharesFor(a.bandWidth(n) + rows) <= 1)) return {rows, 1};
  // A float that has summed 2^24 like terms takes no more.
  const std::int64_t leastShares = maxOf(streaming.cpu && !a.view.rowMajor ? n >> 20U : sharesFor(n), 1);
  if (4 * blocks >= 3 * wanted) return {rows, leastShares};
  return {rows, maxOf(minOf(mostShares, ceilDiv(wanted, blocks)), leastShares)};
}

void addMatvec(PlanBuilder& builder, const MatrixVector& product, Operation operation, const Division& division,
               std::int64_t outputRows = 0, const FinishOfBlock& last = {}) {
  const std::int64_t cols =
      minOf(product.a.bandWidth(product.n) + division.blockRows, ceilDiv(product.n, division.shares));
  builder.requireTurns(turnsFor(builder, product.a.view, operation, cols));
  // The band says which triangle is stored, so one kernel serves both.
  View view = product.a.view;
  view.lower = view.aligned = false;
  Launch launch{{.generator = Generator::matvec,
                 .operation = operation,
                 .a = view,
                 .b = {.type = view.type, .conjugate = product.x.view.conjugate},
                 .c = product.y.view},
                {product.m, product.n},
                product.alpha,
                product.beta,
                {product.a}};
  launch.own.matvec = {division.blockRows, division.shares, outputRows};
  launch[Role::x] = product.x;
  launch[Role::y] = product.y;
  launch.finishWith(last);
  builder.add(launch);
}

void addUnshared(PlanBuilder& builder, const MatrixVector& product, Operation operation) {
  addMatvec(builder, product, operation, divide(builder, product, operation, false));
}

/// Writes `columns` partial results to the workspace, and then adds them up in order.
void multiplyInParts(PlanBuilder& builder, const MatrixVector& product, Operation operation, const Division& division,
                     std::int64_t columns) {
  const auto& [a, x, y, m, n, alpha, beta] = product;
  Operand parts = builder.temporary(computedAs(a.view.type), m * columns);
  parts.stride = m;
  addMatvec(builder, {a, x, parts, m, n}, operation, division);
  parts.ld = m;
  addUnshared(builder, {parts, {}, y, m, columns, alpha, beta}, Operation::sumColumns);
}

/// Adds two products up in the workspace, for a y that may not be read or would round the first.
void multiplyAside(PlanBuilder& builder, const std::array<MatrixVector, 2>& terms) {
  const auto& [a, x, y, m, n, alpha, beta] = terms.front();
  Operand sums = builder.temporary(computedAs(a.view.type), m);
  for (const MatrixVector& term : terms)
    addUnshared(builder, {term.a, x, sums, m, n, 1, &term == terms.data() ? 0 : 1}, operationOf(builder, term));
  sums.ld = m;
  addUnshared(builder, {sums, {}, y, m, 1, alpha, beta}, Operation::sumColumns);
}

}  // namespace

Operation operationFor(const Device& device, const Operand& a, std::int64_t m, std::int64_t n) {
  const auto [length, lines] = a.view.rowMajor ? std::pair(n, m) : std::pair(m, n);
  const bool isWhole = a.lowest <= -m && a.highest >= n;
  const bool isShort =
      device.cpu
          ? isWhole && length < (a.view.rowMajor ? Streaming::cpuShortRow : Streaming::cpuShortColumn) && lines >= 4096
          : minOf(a.bandWidth(n), length) < 512;
  return isShort ? Operation::shortLines : Operation::none;
}

void multiply(PlanBuilder& builder, const MatrixVector& product) {
  const Operation operation = operationOf(builder, product);
  const Division division = divide(builder, product, operation, builder.hasWorkspace());
  if (division.shares == 1) return addMatvec(builder, product, operation, division);
  multiplyInParts(builder, product, operation, division, division.shares);
}

void sumParts(PlanBuilder& builder, const Operand& parts, const Product& product, std::int64_t count) {
  Operand c = product.c;
  c.view.aligned = false;
  const MatrixVector sum{parts, {}, c, product.sizes.m * product.sizes.n, count, product.alpha, product.beta};
  const Operation operation = count <= 24 && !builder.device().cpu ? Operation::sumFewParts : Operation::sumParts;
  addMatvec(builder, sum, operation, divide(builder, sum, operation, false), product.sizes.m, product.last);
}

void multiplySymmetric(PlanBuilder& builder, MatrixVector product) {
  Operand& a = product.a;
  const bool hermitian = a.view.structure == Structure::hermitian;
  const auto mirrorOf = [&](const Operand& matrix) {
    return hermitian ? matrix.transposed().conjugated() : matrix.transposed();
  };
  a = (a.view.rowMajor ? mirrorOf(a) : a).withoutDiagonal();
  const Streaming streaming(builder.device(), a.view.type);
  Division division = divide(builder, product, Operation::bothWays, true);
  if (streaming.cpu)
    division.shares = roundUp(ceilDiv(product.n, Streaming::cpuLines),
                              division.shares > 1 ? minOf(division.shares, 2 * streaming.units) : 1);
  const std::int64_t columns = division.shares + ceilDiv(product.m, division.blockRows);
  // Reading the triangle once takes partial results, which for a narrow band would outweigh it.
  if (2 * a.bandWidth(product.n) >= product.n && product.m * columns * streaming.bytes <= builder.workspaceLimit()) {
    return multiplyInParts(builder, product, Operation::bothWays, division, columns);
  }
  const MatrixVector mirrored{mirrorOf(a).general(), product.x, product.y, product.m, product.n, product.alpha, 1};
  if (product.y.writeOnly || isNarrow(a.view.type)) return multiplyAside(builder, std::array{product, mirrored});
  multiply(builder, product);
  multiply(builder, mirrored);
}

void multiplyInPlace(PlanBuilder& builder, const Operand& triangle, const Operand& x, std::int64_t n) {
  const bool unit = triangle.view.structure == Structure::unitTriangular;
  const MatrixVector product{unit ? triangle.withoutDiagonal() : triangle.general(), x, x, n, n};
  const Operation operation = operationOf(builder, product);
  const Division division = divide(builder, product, operation, builder.hasWorkspace());
  multiplyInParts(builder, product, operation, division, division.shares);
}

}  // namespace kgen
