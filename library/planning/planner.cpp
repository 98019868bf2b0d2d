#include "planning/planner.hpp"

#include <algorithm>
#include <limits>

#include "kernels/generate.hpp"
#include "model/panels.hpp"
#include "planning/cost.hpp"

namespace kgen {
namespace {

constexpr std::int64_t mebibyte = std::int64_t{1} << 20;
constexpr int workspaceAlignment = 128;

KernelSpec specOf(const Product& product, const Strategy& strategy) {
  return {Generator::matmul,      product.batching,       Operation::none, product.a.kernelView(),
          product.b.kernelView(), product.c.kernelView(), strategy};
}

/// Lays out the panels and the scratch of a launch in the workspace, from byte `end` on. Returns their end.
std::int64_t placeWorkspace(const Device& device, Launch& launch, std::int64_t end) {
  const KernelSpec& spec = launch.spec;
  const Sizes& sizes = launch.sizes;

  const auto place = [&](Role role, Type scalar, std::int64_t bytes) {
    const std::int64_t padded = roundUp(bytes, workspaceAlignment);
    launch[role] = {.offset = end / bytesOf(scalar), .stride = padded / bytesOf(scalar), .inWorkspace = true};
    end += padded * sizes.batch;
  };
  const auto placePanels = [&](Role operand, Role role, std::int64_t extent) {
    const PanelLayout layout(spec, operand);
    place(role, layout.scalar, layout.scalars(extent, sizes.k) * bytesOf(layout.scalar));
  };
  if (spec.strategy.packsA()) placePanels(Role::a, Role::panelA, sizes.m);
  if (spec.strategy.packsB()) placePanels(Role::b, Role::panelB, sizes.n);
  if (const std::int64_t bytes = scratchBytes(device, spec, sizes); bytes != 0) place(Role::scratch, Type::word, bytes);
  return end;
}

Product blockOf(const Product& whole, std::int64_t row, std::int64_t col, std::int64_t depth, const Sizes& block) {
  const auto [m, n, k, batch] = whole.sizes;
  return {whole.a.block(row, depth),
          whole.b.block(col, depth),
          whole.c.block(row, col),
          {minOf(block.m, m - row), minOf(block.n, n - col), minOf(block.k, k - depth), batch},
          whole.alpha,
          depth == 0 ? whole.beta : 1,
          whole.batching};
}

/// The same product with a column-major C.
Product withColumnMajorOutput(const Product& product) {
  if (!product.c.view.rowMajor) return product;
  const auto [m, n, k, batch] = product.sizes;
  return {product.b,     product.a,    product.c.transposed(), {n, m, k, batch},
          product.alpha, product.beta, product.batching};
}

}  // namespace

std::int64_t workspaceCap(const Device& device) {
  return std::min({(device.cpu ? 256 : 1024) * mebibyte, device.memoryBytes / 16, device.maxBufferBytes});
}

Planner::Planner(const Catalog& catalog, const PlanOptions& options)
    : catalog_(catalog), options_(options), workspaceLimit_(options.workspaceLimit.value_or(workspaceCap(device()))) {}

std::optional<Sizes> Planner::fitBlock(const Product& product, const Strategy& strategy) const {
  const auto [m, n, k, batch] = product.sizes;
  Launch launch{specOf(product, strategy),
                {minOf(m, largestSize), minOf(n, largestSize), minOf(k, largestSize), batch},
                0,
                0,
                {}};
  Sizes& block = launch.sizes;
  const auto halve = [](std::int64_t& size, std::int64_t unit) {
    if (size <= unit) return false;
    size = roundUp(ceilDiv(size, 2), unit);
    return true;
  };
  // Blocks of K add up in C, which a 16-bit C cannot do. A batch is never cut, so its launches stay few.
  const bool cutsDepth = !isNarrow(product.c.view.type);
  while (placeWorkspace(device(), launch, reservedBytes_) > workspaceLimit_) {
    if (batch > 1) return std::nullopt;
    if (cutsDepth && block.k > 2048 && halve(block.k, 64)) continue;
    const bool rowsFirst = strategy.packsA() && (block.m >= block.n || !strategy.packsB());
    if (rowsFirst && halve(block.m, strategy.group.rows)) continue;
    if (strategy.packsB() && halve(block.n, strategy.group.cols)) continue;
    if (!halve(block.m, strategy.group.rows) && !(cutsDepth && halve(block.k, 64))) return std::nullopt;
  }
  return block;
}

Operand Planner::temporary(Type type, std::int64_t count) {
  plan_.workspaceBytes = std::max(plan_.workspaceBytes, count * bytesOf(type));
  return {.view = {type}, .ld = 1, .inWorkspace = true};
}

bool Planner::isRejected(Type type, const Strategy& strategy) const {
  return std::ranges::count(options_.rejected, Rejection{type, strategy}) != 0;
}

std::optional<Planner::Choice> Planner::cheapest(const Product& product, Extent gate) const {
  const Type type = product.a.view.type;
  int fmaSplit = 1;
  const auto isAllowed = [&](const Strategy& strategy) {
    if (isRejected(type, strategy)) return false;
    if (gate.rows != 0) {
      return strategy.isTiled() && strategy.engine == Engine::fma && gate.rows % strategy.group.rows == 0 &&
             gate.cols % strategy.group.cols == 0;
    }
    if (strategy.engine != Engine::fma && !options_.engines) return false;
    if (product.sizes.k == 0) return strategy.engine == Engine::fma && !strategy.packs();
    // The catalog lists engines after the FMA strategies, so the best of those is known by now.
    if (isSliced(type, strategy) && !slicesAreAccurate(product.sizes.k, fmaSplit)) return false;
    return canRead(strategy, product.a.kernelView()) && canRead(strategy, product.b.kernelView());
  };
  std::optional<Choice> best;
  double leastTime = std::numeric_limits<double>::infinity();
  for (const Candidate& candidate : catalog_.candidates(type)) {
    if (!isAllowed(candidate.strategy)) continue;
    const double time = estimateNanoseconds(device(), product, candidate);
    if (time >= leastTime) continue;
    if (const std::optional<Sizes> block = fitBlock(product, candidate.strategy)) {
      best = {candidate.strategy, *block};
      leastTime = time;
      if (candidate.strategy.engine == Engine::fma) fmaSplit = candidate.strategy.split;
    }
  }
  return best;
}

Planner::Choice Planner::choose(const Product& product) const {
  if (!options_.strategy || product.sizes.k == 0) {
    if (const std::optional<Choice> choice = cheapest(product)) return *choice;
    throw StrategyError("no strategy works on this device");
  }
  validate(device(), product.a.view.type, *options_.strategy);
  if (const std::optional<Sizes> block = fitBlock(product, *options_.strategy)) return {*options_.strategy, *block};
  throw StrategyError("the strategy needs more workspace than the cap allows");
}

Strategy Planner::chooseSolver(Type type, std::int64_t rightHandSides) const {
  for (const auto& [strategy, resources] : catalog_.solvers(type)) {
    const std::int64_t packedBytes = std::int64_t{strategy.depth} * strategy.depth * bytesOf(type) + workspaceAlignment;
    // Packing the triangle pays once several strips read it.
    const bool packingPays = rightHandSides > std::int64_t{4} * strategy.item.rows && packedBytes <= workspaceLimit_;
    if (!isRejected(type, strategy) && (!strategy.packs() || packingPays)) return strategy;
  }
  throw StrategyError("no solver works on this device");
}

void Planner::launch(Generator generator, const Product& product, const Strategy& strategy) {
  Launch next{specOf(product, strategy), product.sizes, product.alpha, product.beta, {product.a, product.b, product.c}};
  plan_.workspaceBytes = std::max(plan_.workspaceBytes, placeWorkspace(device(), next, reservedBytes_));
  const auto add = [&](Generator kind) {
    next.spec.generator = kind;
    plan_.launches.push_back(next);
    plan_.launches.back().spec = canonical(next.spec);
  };
  if (strategy.packs()) add(Generator::pack);
  add(generator);
  if (!isSliced(product.a.view.type, strategy)) return;
  const std::optional<Choice> fallback = cheapest(product, strategy.group);
  if (!fallback) throw StrategyError("no FMA strategy is left for the tiles that slices cannot represent");
  next.spec.strategy = fallback->strategy;
  next.spec.gate = strategy.group;
  add(Generator::matmul);
}

void Planner::multiply(Product product) {
  product = withColumnMajorOutput(product);
  if (product.alpha == 0.0 || product.sizes.k == 0) {
    if (product.beta == 1.0) return;
    product.a = product.b = {.view = {product.a.view.type}};
    product.alpha = 0;
    product.sizes.k = 0;
  }
  const auto [strategy, block] = choose(product);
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
  const auto [strategy, block] = choose(oriented);
  // Panels are a copy already, unless a fall-back may read the operand again.
  const bool packsInput = (inputIsA ? strategy.packsA() : strategy.packsB()) && !isSliced(type, strategy);
  if (packsInput && block.m == m && block.n == n && block.k == k) {
    launch(Generator::matmul, oriented, strategy);
    return true;
  }
  const std::int64_t ld = roundUp(m, alignedBytes / bytesOf(type));
  const std::int64_t copyBytes = roundUp(ld * n * bytesOf(type), workspaceAlignment);
  if (!packsInput && copyBytes <= workspaceLimit_ / 2) {
    const Operand copy{.view = {.type = type, .aligned = true}, .ld = ld, .inWorkspace = true};
    reservedBytes_ = copyBytes;
    launch(Generator::copy, {oriented.c, {.view = {type}}, copy, {m, n, n}}, lastResort);
    (inputIsA ? oriented.a : oriented.b) = inputIsA ? copy : copy.transposed();
    multiply(oriented);
    reservedBytes_ = 0;
    return true;
  }
  // Each item of the last resort reads all that it needs of so small a triangle before it writes.
  if (k > lastResort.item.rows) return false;
  launch(Generator::matmul, oriented, lastResort);
  return true;
}

}  // namespace kgen
