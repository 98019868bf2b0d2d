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
  return {Generator::matmul,      product.batching,       product.a.kernelView(),
          product.b.kernelView(), product.c.kernelView(), strategy};
}

/// Lays out the panels and the scratch of a launch in the workspace, and returns the bytes that they take.
std::int64_t placeWorkspace(const Device& device, Launch& launch) {
  const KernelSpec& spec = launch.spec;
  const Sizes& sizes = launch.sizes;
  std::int64_t end = 0;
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
  while (placeWorkspace(device(), launch) > workspaceLimit_) {
    if (batch > 1) return std::nullopt;
    if (cutsDepth && block.k > 2048 && halve(block.k, 64)) continue;
    const bool rowsFirst = block.m >= block.n || !strategy.packsB();
    if (rowsFirst && halve(block.m, strategy.group.rows)) continue;
    if (strategy.packsB() && halve(block.n, strategy.group.cols)) continue;
    if (!halve(block.m, strategy.group.rows) && !(cutsDepth && halve(block.k, 64))) return std::nullopt;
  }
  return block;
}

std::optional<Planner::Choice> Planner::choose(const Product& product, Extent gate) const {
  const Type type = product.a.view.type;
  const auto isAllowed = [&](const Strategy& strategy) {
    if (std::ranges::count(options_.rejected, Rejection{type, strategy}) != 0) return false;
    if (gate.rows != 0) {
      return strategy.isTiled() && strategy.engine == Engine::fma && gate.rows % strategy.group.rows == 0 &&
             gate.cols % strategy.group.cols == 0;
    }
    if (strategy.engine != Engine::fma && !options_.engines) return false;
    if (product.sizes.k == 0) return strategy.engine == Engine::fma && !strategy.packsA();
    if (isSliced(type, strategy) && product.sizes.k < leastSlicedDepth) return false;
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
    }
  }
  return best;
}

void Planner::launchBlock(const Product& product, const Strategy& strategy) {
  Launch launch{
      specOf(product, strategy), product.sizes, product.alpha, product.beta, {product.a, product.b, product.c}};
  plan_.workspaceBytes = std::max(plan_.workspaceBytes, placeWorkspace(device(), launch));
  const auto add = [&](Generator generator) {
    launch.spec.generator = generator;
    plan_.launches.push_back(launch);
    plan_.launches.back().spec = canonical(launch.spec);
  };
  if (strategy.packsA()) add(Generator::pack);
  add(Generator::matmul);
  if (!isSliced(product.a.view.type, strategy)) return;
  const std::optional<Choice> fallback = choose(product, strategy.group);
  if (!fallback) throw StrategyError("no FMA strategy is left for the tiles that slices cannot represent");
  launch.spec.strategy = fallback->strategy;
  launch.spec.gate = strategy.group;
  add(Generator::matmul);
}

void Planner::multiply(Product product) {
  if (product.c.view.rowMajor) {
    std::swap(product.a, product.b);
    std::swap(product.sizes.m, product.sizes.n);
    product.c = product.c.transposed();
  }
  if (product.alpha == 0.0 || product.sizes.k == 0) {
    if (product.beta == 1.0) return;
    product.a = product.b = {.view = {product.a.view.type}};
    product.alpha = 0;
    product.sizes.k = 0;
  }
  std::optional<Choice> choice;
  if (options_.strategy && product.sizes.k != 0) {
    validate(device(), product.a.view.type, *options_.strategy);
    const std::optional<Sizes> block = fitBlock(product, *options_.strategy);
    if (!block) throw StrategyError("the strategy needs more workspace than the cap allows");
    choice = {*options_.strategy, *block};
  } else {
    choice = choose(product);
    if (!choice) throw StrategyError("no strategy works on this device");
  }
  const auto& [strategy, block] = *choice;
  for (std::int64_t col = 0; col < product.sizes.n; col += block.n) {
    for (std::int64_t row = 0; row < product.sizes.m; row += block.m) {
      for (std::int64_t depth = 0; depth < maxOf(product.sizes.k, 1); depth += maxOf(block.k, 1)) {
        launchBlock(blockOf(product, row, col, depth, block), strategy);
      }
    }
  }
}

}  // namespace kgen
