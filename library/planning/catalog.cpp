#include "planning/catalog.hpp"

#include <bit>
#include <cmath>

#include "model/integers.hpp"

namespace kgen {
namespace {

using Strategies = std::vector<Strategy>;

/// The register tile that loads least for each FMA: v vectors of A and one broadcast of B beside v x cols sums.
Extent registerTile(int registers, int vector) {
  Extent best{1, 1};
  const auto fmasPerLoad = [](Extent tile) {
    return static_cast<double>(tile.rows * tile.cols) / (tile.rows + tile.cols);
  };
  for (const int vectors : {1, 2, 4}) {
    // One register stays spare, or the compiler spills a sum.
    const Extent tile{vectors, (registers - vectors - 2) / vectors / 2 * 2};
    if (fmasPerLoad(tile) > fmasPerLoad(best)) best = tile;
  }
  return {best.rows * vector, best.cols};
}

Strategies cpuStrategies(const Device& device, Type type) {
  const int bytes = bytesOf(computedAs(type));
  const int vector = widestAccess(device, type);
  Extent item = registerTile(device.itemRegisters, vector);
  item.cols /= partsOf(type);
  // A long K step makes few passes over C. A's block then takes half of the core's cache.
  const int depth = bytes == 4 ? 1024 : 512;
  const int rows = std::max(1, device.cacheBytes / 2 / (depth * bytes) / item.rows) * item.rows;
  const Extent group{rows, roundUp(768, item.cols)};
  Strategies strategies{{group, item, depth, vector, 1, Staging::panel}};
  // A caching item's three blocks share half of the cache. A tile of one vector serves a short side.
  const int side =
      static_cast<int>(std::sqrt(std::min(device.cacheBytes / 2, device.privateBytes() / 28 * 27) / 3 / bytes));
  const Extent thin{vector, 8 / partsOf(type)};
  for (const Extent tile : {item, Extent{2 * vector, item.cols * (item.rows > 2 * vector ? 4 : 3) / 3}, thin}) {
    for (const Staging staging : {Staging::cached, Staging::flipped}) {
      strategies.push_back({{std::max(side / tile.rows, 1) * tile.rows, side / tile.cols * tile.cols},
                            tile,
                            side / 8 * 8,
                            vector,
                            1,
                            staging});
    }
  }
  return strategies;
}

Strategies portableStrategies(const Device& device, Type type) {
  const int bytes = bytesOf(computedAs(type));
  const int vector = alignedBytes / bytes;
  const auto local = [&](Extent group, Extent item, int depth, int split = 1) {
    return Strategy{group, item, depth, std::min(vector, item.rows), split, Staging::local};
  };
  // The largest item tile whose sums take at most half of the registers.
  const int sums = static_cast<int>(std::bit_floor(
      static_cast<unsigned>(std::min(64, (device.itemRegisters + 1) * device.registerBytes / 2 / bytes))));
  const int cols = 1 << (std::bit_width(static_cast<unsigned>(sums)) / 2);
  const Extent item{sums / cols, cols};
  const int depth = bytes == 4 ? 16 : 8;
  return {local({16 * item.rows, 16 * item.cols}, item, 8),
          local({64, 16 * std::max(item.cols, 4)}, {4, std::max(item.cols, 4)}, depth),
          local({64, 64}, {std::max(item.rows, 4), 4}, depth),
          local({32, 128}, {4, 4}, depth),
          local({128, 32}, {4, 4}, depth),
          local({16, 128}, {4, 4}, 8),
          local({128, 16}, {4, 4}, 8),
          local({32, 32}, {4, 4}, depth / 2, 4),
          local({16, 64}, {4, 4}, depth / 2, 4),
          local({64, 16}, {4, 4}, depth / 2, 4),
          local({16, 16}, {2, 2}, depth, 4),
          local({16, 16}, {4, 4}, 64 / bytes / 2, 16),
          local({32, 32}, {4, 4}, 8),
          // The classic subgroup decomposition needs no more than any device has.
          {{16, 8}, {4, 4}, 32 / bytes, std::min(vector, 4), 8, Staging::direct}};
}

Strategies engineStrategies(Type type) {
  const int parts = partsOf(type);
  if (isDouble(type)) {
    const auto fp64 = [&](Extent group, Extent item, int depth, std::int16_t stages) {
      return Strategy{group, item, depth, 1, 1, Staging::local, Engine::mma, stages};
    };
    const Strategy large = isComplex(type) ? fp64({64, 128}, {32, 32}, 8, 4) : fp64({128, 128}, {64, 32}, 32, 3);
    return {large, fp64({64, 64}, {32, 32}, 16 / parts, 4), fp64({32, 32}, {16, 16}, 16, 3)};
  }
  const auto ring = [&](Staging staging, Engine engine, Extent group, Extent item, int depth, std::int16_t stages) {
    return Strategy{
        {group.rows / parts, group.cols}, {item.rows / parts, item.cols}, depth / parts, 1, 1, staging, engine, stages};
  };
  if (!isNarrow(type)) {
    return {ring(Staging::panel, Engine::wgmma, {128, 128}, {128, 64}, 32, 4),
            ring(Staging::panel, Engine::wgmma, {64, 128}, {64, 64}, 32, 6),
            ring(Staging::panel, Engine::mma, {128, 128}, {64, 32}, 32, 3)};
  }
  return {ring(Staging::tensor, Engine::wgmma, {256, 128}, {256, 64}, 64, 4),
          ring(Staging::tensor, Engine::wgmma, {128, 128}, {128, 64}, 64, 6),
          ring(Staging::tensor, Engine::wgmma, {64, 128}, {64, 64}, 64, 8),
          ring(Staging::panel, Engine::wgmma, {256, 128}, {256, 64}, 64, 4),
          ring(Staging::panel, Engine::mma, {256, 128}, {64, 64}, 32, 4)};
}

Strategies solverStrategies(const Device& device, Type type) {
  const int bytes = bytesOf(computedAs(type));
  if (device.cpu) {
    // A strip's solutions take a quarter of the core's cache at most, and live on the stack.
    Strategy strategy = cpuStrategies(device, type).front();
    const int unknowns = std::min(device.cacheBytes / 4, device.privateBytes() / 7 * 4) / (strategy.item.rows * bytes);
    strategy.depth = roundUp(std::min(unknowns, 1024), strategy.item.cols);
    strategy.group = {strategy.item.rows, strategy.depth};
    Strategy packed = strategy;
    packed.staging = Staging::panelB;
    strategy.staging = Staging::walk;
    return {packed, strategy};
  }

  const int rows = bytes == 16 ? 2 : 4;
  const auto tiled = [&](int itemsAcross, int unknowns) {
    return Strategy{{itemsAcross * rows, unknowns},       {rows, 4}, 4,
                    std::min(rows, alignedBytes / bytes), 1,         Staging::local};
  };
  return {bytes == 16 ? tiled(8, 128) : tiled(32 / bytes, 256), tiled(8, 128), tiled(4, 64), tiled(1, 4)};
}

/// The strategies that the device can run.
std::vector<Candidate> fitting(const Device& device, Type type, const Strategies& strategies) {
  std::vector<Candidate> candidates;
  for (const Strategy& strategy : strategies) {
    if (std::ranges::count(candidates, strategy, &Candidate::strategy) != 0) continue;
    try {
      validate(device, type, strategy);
      candidates.push_back({strategy, estimateResources(device, type, strategy)});
    } catch (const StrategyError&) {
      continue;
    }
  }
  return candidates;
}

}  // namespace

Catalog::Catalog(Device device) : device_(std::move(device)) {
  for (const Type type : numericTypes) {
    Strategies strategies = device_.cpu ? cpuStrategies(device_, type) : portableStrategies(device_, type);
    strategies.push_back(lastResort);
    for (const Strategy& strategy : engineStrategies(type)) {
      if (device_.findEngine(strategy.engine, type) != nullptr) strategies.push_back(strategy);
    }
    candidates_.at(std::to_underlying(type)) = fitting(device_, type, strategies);
    solvers_.at(std::to_underlying(type)) = fitting(device_, type, solverStrategies(device_, type));
  }
}

}  // namespace kgen
