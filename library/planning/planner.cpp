#include "planning/planner.hpp"

#include <algorithm>
#include <cmath>

#include "model/geometry.hpp"
#include "model/scheme.hpp"
#include "model/spec.hpp"
#include "planning/layout.hpp"
#include "planning/matvec.hpp"

namespace kgen {
namespace {

constexpr std::int64_t mebibyte = std::int64_t{1} << 20;

Product withColumnMajorOutput(const Product& product) {
  return product.c.view.rowMajor ? product.transposed() : product;
}

/// A product with one column as a matrix times a vector, if a matvec can do it.
std::optional<MatrixVector> asMatrixVector(const Product& product) {
  const auto& [a, b, c, sizes, alpha, beta, batching, shortfall, isGram, scalars, last, ahead, gathers] = product;
  if (sizes.n != 1 || sizes.k == 0 || batching != Batching::none || maxOf(sizes.m, sizes.k) > largestSize ||
      a.view.isPatches() || b.view.isPatches() || !a.view.isGeneral() || !b.view.isGeneral() || !c.view.isGeneral()) {
    return std::nullopt;
  }
  const auto firstRow = [](Operand matrix) {
    if (matrix.view.rowMajor) matrix.ld = 1;
    matrix.view = {.type = matrix.view.type, .conjugate = matrix.view.conjugate};
    matrix.stride = 0;
    return matrix;
  };
  Operand whole = a;
  whole.lowest = Operand{}.lowest;
  whole.highest = Operand{}.highest;
  return MatrixVector{whole, firstRow(b), firstRow(c.transposed()), sizes.m, sizes.k, alpha, beta};
}

/// A batch's matrices as one that has them below each other, if they lie so.
std::optional<Operand> stacked(Operand each, std::int64_t rows, std::int64_t cols) {
  if (each.view.isPatches()) return std::nullopt;
  const bool isRow = rows == 1 && (each.view.rowMajor || each.ld == 1 || cols == 1) && each.stride >= cols;
  if (isRow) {
    each.view.rowMajor = true;
    each.ld = each.stride;
  }
  if (each.block(rows, 0).offset - each.offset != each.stride) return std::nullopt;
  each.stride = 0;
  return each;
}

/// A batch as one product, which can then be a matvec or divide K: if it has only one, or if all share a factor.
Product withoutBatch(const Product& product) {
  if (product.batching == Batching::none) return product;
  if (product.sizes.batch == 1) return product.single(0);
  if (product.batching != Batching::strided || product.sizes.k == 0) return product;
  Product merged = product.b.stride == 0 ? product : product.transposed();
  const auto [m, n, k, batch] = merged.sizes;
  const std::optional<Operand> a = stacked(merged.a, m, k);
  const std::optional<Operand> c = stacked(merged.c, m, n);
  if (merged.b.stride != 0 || !a || !c) return product;
  return {*a, merged.b, *c, {m * batch, n, k}, merged.alpha, merged.beta};
}

/// A layer with weights that were widened ahead, or with blocks whose integers are multiplied in the 16-bit type of X.
std::optional<Product> inAnotherForm(const Device& device, const Product& product) {
  const bool isWidened = product.ahead != nullptr && product.ahead->widened;
  if (!isWidened &&
      (device.cpu || !product.a.view.hasBlocks() || !product.b.view.isEncoded() || product.sizes.n > mostDotsColumns))
    return std::nullopt;
  Product other = product;
  other.ahead = nullptr;
  if (isWidened) other.a = *product.ahead->widened;
  other.a.view.type = other.b.view.type = product.b.view.storedType();
  other.b.view.encoding = Encoding::plain;
  return other;
}

}  // namespace

std::int64_t workspaceCap(const Device& device) {
  // Residues take twice the bytes of the operands, and as many again as C.
  const int most = device.cpu ? (device.x86.amx ? 1024 : 256) : device.engines.empty() ? 1024 : 8192;
  return std::min({most * mebibyte, device.memoryBytes / 16, device.maxBufferBytes});
}

Planner::Planner(const Catalog& catalog, const PlanOptions& options)
    : PlanBuilder(catalog.device(), options.workspaceLimit.value_or(workspaceCap(catalog.device()))),
      catalog_(catalog),
      options_(options) {}

Selection Planner::selection(const Product& product) const { return {catalog_, options_, product, workspaceLimit()}; }

double Planner::nanosecondsFor(const Product& product) const {
  PlanOptions unobserved = options_;
  unobserved.observer = {};
  try {
    const Choice choice = Selection(catalog_, unobserved, product, workspaceLimit()).choose();
    return canRead(choice.strategy, product.a.kernelView()) ? choice.estimate.nanoseconds : INFINITY;
  } catch (const StrategyError&) {
    return INFINITY;
  }
}

const Strategy* Planner::chooseSolver(const View& x, std::int64_t unknowns, std::int64_t rightHandSides) const {
  const Type type = x.type;
  const Strategy* best = nullptr;
  for (const auto& [strategy, resources] : catalog_.solvers(type)) {
    const std::int64_t packedBytes = std::int64_t{strategy.depth} * strategy.depth * bytesOf(type) + workspaceAlignment;
    // Packing the triangle pays once several strips read it, unless it is small enough to stay in the cache as it is.
    const bool packingPays =
        unknowns > 128 && rightHandSides > std::int64_t{4} * strategy.item.rows && packedBytes <= workspaceLimit();
    if (std::ranges::contains(options_.rejected, Rejection{type, strategy}) || (strategy.packs() && !packingPays))
      continue;
    // A kernel of its own for a tiny triangle is worth building only for many right-hand sides.
    // Short vectors serve only to turn columns that are shorter than a long one.
    const int widest = widestAccess(device(), type);
    if (solvesInPlace(strategy) || (strategy.walks() && strategy.vector < widest)) {
      const bool suits = solvesInPlace(strategy) ? unknowns <= strategy.group.cols : unknowns < widest && !x.rowMajor;
      if (suits && rightHandSides >= 256) return &strategy;
      continue;
    }
    // Substitution waits on each step, so it is quickest with all its groups resident at once.
    const bool isCrowded = best != nullptr && ceilDiv(rightHandSides, best->group.rows) > device().units;
    if (best == nullptr || (isCrowded && strategy.group.rows > best->group.rows)) best = &strategy;
  }
  return best;
}

void Planner::launch(Generator generator, const Product& product, const Strategy& strategy) {
  Launch next{specOf(product, strategy),
              product.sizes,
              product.alpha,
              product.beta,
              {product.a, product.b, product.c},
              {.batch = {product.shortfall, product.gathers ? product.sizes.batch : 0}},
              strategy};
  next.finishWith(product.last);

  // Each fallback computes the tiles that the guard before it turned away.
  for (std::int64_t start = reservedBytes();;) {
    const Strategy own = next.spec.strategy;
    const Scheme& scheme = schemeOf(product.a.view.type, own);
    useWorkspaceUpTo(placeWorkspace(device(), next, start));
    if (next.spec.operation == Operation::packedAhead) {
      next[Role::panelA] = product.ahead->panels;
      next[Role::packedMeasures] = product.ahead->measures;
    }
    if (scheme.isMeasured() && next.spec.gate.rows == 0) addAs(Generator::measure, next);
    if (scheme.admission) addAs(Generator::judge, next);
    if (own.packs()) addAs(Generator::pack, next);
    addAs(generator, next);
    if (scheme.passes > 1) addAs(Generator::rebuild, next);
    if (!hasFallback(product.a.view.type, own)) return;

    const Operand& flags = next[Role::gate] = next[Role::scratch];
    start = (flags.offset + flags.stride * next.sizes.batch) * bytesOf(Type::word);
    next.spec.gate = own.group;
    if (next.spec.operation == Operation::packedAhead) next.spec.operation = Operation::none;
    next.strategy = next.spec.strategy = selection(product).fallback(own);
  }
}

void Planner::multiply(Product product) {
  product = withColumnMajorOutput(withoutBatch(product));
  if (product.alpha == 0.0 || product.sizes.k == 0) {
    if (product.beta == 1.0) return;
    product.a = product.b = {.view = {product.a.view.type}};
    product.alpha = 0;
    product.sizes.k = 0;
  }
  if (const std::optional<Product> other = inAnotherForm(device(), product);
      other && nanosecondsFor(*other) < nanosecondsFor(product))
    product = *other;
  if (!options_.strategy && options_.usesMatvec && !product.isLayer()) {
    if (const auto vector = asMatrixVector(product.sizes.n == 1 ? product : product.transposed()))
      return kgen::multiply(*this, *vector);
  }
  const auto [strategy, block, cost] = selection(product).choose();
  Product seen = arranged(device(), product, strategy);
  const bool addsInC = block.k < seen.sizes.k || (strategy.walks() && !strategy.caches() &&
                                                  !isNarrow(product.c.view.type) && block.k > strategy.depth);
  if (strategy.parts == 1 && addsInC && (product.c.writeOnly || isNarrow(product.c.view.type))) {
    for (std::int64_t i = 0; i < product.sizes.batch; ++i) addUpAside(std::array{product.single(i)});
    return;
  }
  if (strategy.parts == 1 || seen.gathers) return launchBlocks(seen, strategy, block);
  Operand parts = temporary(seen.c.view.type, seen.c.stride * strategy.parts);
  parts.ld = seen.c.stride;
  seen.c.offset = parts.offset;
  withReserved(partsBytes(seen, strategy), [&] { launchBlocks(seen, strategy, block); });
  sumParts(*this, parts, product, strategy.parts);
}

PackedAhead Planner::packAhead(Product product, const std::function<cl_mem(std::int64_t)>& allocate) {
  Product plain = product;
  PackedAhead ahead;
  product.ahead = &ahead;
  const auto [strategy, block, cost] = selection(product).choose();
  if (product.a.view.encoding == Encoding::i8 && isNarrow(product.a.view.type)) {
    const auto [m, n, k, batch] = product.sizes;
    plain.a = {.view = {.type = product.a.view.type, .rowMajor = true, .aligned = true}, .ld = roundUp(k, 8)};
    const Choice inPlace = selection(plain).choose();
    if (inPlace.strategy.feed == Feed::tensor &&
        inPlace.estimate.nanoseconds < cost.nanoseconds + device().launchNanoseconds) {
      plain.a.buffer = allocate(m * plain.a.ld * bytesOf(plain.a.view.type));
      copy(product.a, plain.a, m, k);
      return {.widened = plain.a};
    }
  }
  if (!product.isPackedFor(strategy)) return {};
  product.sizes.n = 0;
  Launch next{specOf(product, strategy), product.sizes, 1, 0, {product.a, product.b, product.c}, {}, strategy};
  next.spec.operation = Operation::packAhead;
  cl_mem buffer = allocate(placeWorkspace(device(), next, 0));
  for (Operand& operand : next.operands) {
    if (std::exchange(operand.inWorkspace, false)) operand.buffer = buffer;
  }
  if (schemeOf(product.a.view.type, strategy).isMeasured()) addAs(Generator::measure, next);
  addAs(Generator::pack, next);
  return {strategy, next[Role::measures], next[Role::panelA]};
}

void Planner::addAs(Generator generator, const Launch& launch) {
  KernelSpec spec = launch.spec;
  spec.generator = generator;
  add(launch, canonical(spec));
}

void Planner::copy(const Operand& from, const Operand& to, std::int64_t rows, std::int64_t cols, Scalar alpha) {
  if (to.view.rowMajor) return copy(from.transposed(), to.transposed(), cols, rows, alpha);
  if (alpha == 0.0) return add(fillOf(to, {rows, cols}, bytesOf(to.view.type), {}));
  launch(Generator::copy, {from, {.view = {to.view.type}}, to, {rows, cols, cols}, alpha}, lastResort);
}

void Planner::addUp(std::span<const Product> terms) {
  const Operand& c = terms.front().c;
  if ((c.writeOnly || isNarrow(c.view.type)) && terms.front().alpha != 0.0) return addUpAside(terms);
  for (const Product& term : terms) multiply(term);
}

void Planner::addUpAside(std::span<const Product> terms) {
  const Product whole = withColumnMajorOutput(terms.front());
  const auto [m, n, k, batch] = whole.sizes;
  const Type type = computedAs(whole.c.view.type);
  const std::int64_t elements = maxOf(workspaceLimit() / 2 / bytesOf(type), 1 << 16);
  const std::int64_t rows =
      roundUp(minOf(m, maxOf(elements / n, static_cast<std::int64_t>(std::sqrt(elements))) / 8 * 8), 8);
  const Sizes block{rows, minOf(n, elements / rows), k};
  withMatrix(type, block.m, block.n, [&](Operand sums) {
    sums.view.structure = whole.c.view.structure;
    sums.view.lower = whole.c.view.lower;
    for (std::int64_t col = 0; col < n; col += block.n) {
      for (std::int64_t row = 0; row < m; row += block.m) {
        const Product target = blockOf(whole, row, col, 0, block);
        sums.diagonal = target.c.diagonal;
        for (const Product& term : terms) {
          Product part = blockOf(withColumnMajorOutput(term), row, col, 0, block);
          part.c = sums;
          part.last = {};
          part.ahead = nullptr;
          part.beta = &term == terms.data() ? 0 : 1;
          multiply(part);
        }
        Operand formed = sums;
        if (!sums.view.isGeneral()) formed.view.structure = Structure::triangular;
        const Sizes sizes{target.sizes.m, target.sizes.n, target.sizes.n};
        launch(Generator::store,
               {.a = formed,
                .b = {.view = {type}},
                .c = target.c,
                .sizes = sizes,
                .beta = whole.beta,
                .last = target.last},
               lastResort);
      }
    }
  });
}

void Planner::launchBlocks(const Product& product, const Strategy& strategy, const Sizes& block) {
  for (std::int64_t col = 0; col < product.sizes.n; col += block.n) {
    for (std::int64_t row = 0; row < product.sizes.m; row += block.m) {
      for (std::int64_t depth = 0; depth < maxOf(product.sizes.k, 1); depth += maxOf(block.k, 1)) {
        launch(Generator::matmul, blockOf(product, row, col, depth, block), strategy);
      }
    }
  }
}

bool Planner::multiplyInPlace(const Product& product) {
  Product oriented = withColumnMajorOutput(product);
  const Type type = product.c.view.type;
  const bool inputIsA = product.c.view.rowMajor;
  const auto [m, n, k, batch] = oriented.sizes;
  const auto [strategy, block, cost] = selection(oriented).choose();
  // Panels are a copy already, unless a fall-back may read the operand again.
  const bool packsInput =
      (inputIsA ? strategy.packsA() : strategy.packsB()) && !schemeOf(type, strategy).isGuarded() && !isNarrow(type);
  const Product seen = arranged(device(), oriented, strategy);
  const bool isWhole = block.m == seen.sizes.m && block.n == seen.sizes.n && block.k == k;
  if (isWhole && packsInput) {
    launch(Generator::matmul, seen, strategy);
    return true;
  }
  // A 16-bit result is rounded once, so a strip of it is copied even beyond the limit.
  const bool isStrip = isNarrow(type) && (inputIsA ? m : n) <= 128;
  if (!packsInput && (isStrip || hasRoomForMatrix(type, m, n))) {
    withMatrix(type, m, n, [&](const Operand& input) {
      copy(oriented.c, input, m, n);
      (inputIsA ? oriented.a : oriented.b) = inputIsA ? input : input.transposed();
      multiply(oriented);
    });
    return true;
  }
  // Each item of the last resort reads all that it needs of so small a triangle before it writes.
  if (k > lastResort.item.rows) return false;
  launch(Generator::matmul, oriented, lastResort);
  return true;
}

}  // namespace kgen
