#include "planning/catalog.hpp"

#include <bit>
#include <cmath>
#include <ranges>

#include "model/integers.hpp"
#include "model/panels.hpp"
#include "model/scheme.hpp"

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
  Strategies strategies{{group, item, depth, vector, 1, Loop::walking, Feed::panels}};
  // A caching item's three blocks share half of the cache. A tile of one vector serves a short side.
  const int side =
      static_cast<int>(std::sqrt(std::min(device.cacheBytes / 2, device.privateBytes() / 28 * 27) / 3 / bytes));
  const Extent thin{vector, 8 / partsOf(type)};
  for (const Extent tile : {item, Extent{2 * vector, item.cols * (item.rows > 2 * vector ? 4 : 3) / 3}, thin}) {
    for (const Orientation orientation : {Orientation::plain, Orientation::flipped}) {
      strategies.push_back({{std::max(side / tile.rows, 1) * tile.rows, side / tile.cols * tile.cols},
                            tile,
                            side / 8 * 8,
                            vector,
                            1,
                            Loop::walking,
                            Feed::cached});
      strategies.back().orientation = orientation;
    }
  }
  return strategies;
}

Strategies portableStrategies(const Device& device, Type type) {
  const int bytes = bytesOf(computedAs(type));
  const int vector = alignedBytes / bytes;
  const auto local = [&](Extent group, Extent item, int depth, int split = 1) {
    return Strategy{group, item, depth, std::min(vector, item.rows), split, Loop::tiled, Feed::local};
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
          {{16, 8}, {4, 4}, 32 / bytes, std::min(vector, 4), 8}};
}

/// One for each power of two of columns, up to as many as the registers hold sums for.
Strategies dotsStrategies(const Device& device) {
  if (device.cpu) {
    const auto walked = [](Extent item) {
      return Strategy{{48, 8 * item.cols}, item, blockElements, 1, 1, Loop::dots};
    };
    const Strategy widest = walked({device.itemRegisters >= 32 ? 6 : 3, 4});
    Strategy flipped = widest;
    flipped.orientation = Orientation::flipped;
    return {walked({4, 1}), walked({4, 2}), widest, flipped};
  }
  Strategies strategies;
  for (int cols = 1; cols <= 8; cols *= 2) {
    const Extent tile{std::max(4, cols), cols};
    strategies.push_back({tile, tile, 8, 1, cols <= 2 ? 128 : 64, Loop::dots});
  }
  return strategies;
}

Strategies engineStrategies(const Device& device, const Instruction& instruction, Type type, SchemeName name) {
  const Engine engine = *findEngine(instruction.engine);
  const Strategy common{.loop = loopOf(engine), .feed = Feed::panels, .engine = engine, .scheme = name};
  const Scheme& scheme = schemeOf(type, common);
  if (scheme.plane != instruction.input || (!scheme.measures && !isNarrow(type))) return {};
  const auto shaped = [&](Extent group, Extent item, int depth, int stages, Feed feed = Feed::panels) {
    Strategy strategy = common;
    strategy.group = {group.rows / scheme.parts, group.cols};
    strategy.item = {item.rows / scheme.parts, item.cols};
    strategy.depth = depth / scheme.parts;
    strategy.stages = static_cast<std::int16_t>(stages);
    strategy.feed = feed;
    if (feed == Feed::local) strategy.loop = Loop::tiled;
    return strategy;
  };
  if (instruction.isForCpus()) {
    // A strip of B takes a third of the first-level cache.
    const int depth = static_cast<int>(std::bit_floor(512U / scheme.planes)) / bytesOf(scheme.plane);
    return {shaped({256, scheme.sumsOutside ? 128 : 256}, instruction.walkedTile(), depth, 0)};
  }
  const bool isRoomy = device.engineLocalBytes > 128 << 10;
  if (isDouble(scheme.plane) && !isRoomy)
    return {shaped({64, 64}, {32, 32}, 16 / partsOf(type), 2, Feed::local),
            shaped({32, 32}, {16, 16}, 8, 2, Feed::local)};
  if (isDouble(scheme.plane)) {
    if (isComplex(type))
      return {shaped({64, 128}, {32, 32}, 8, 4, Feed::local), shaped({64, 64}, {32, 32}, 8, 4, Feed::local),
              shaped({32, 32}, {16, 16}, 16, 3, Feed::local)};
    Strategies strategies{shaped({128, 128}, {64, 32}, 32, 3, Feed::local),
                          shaped({64, 64}, {32, 32}, 16, 3, Feed::local),
                          shaped({32, 32}, {16, 16}, 16, 3, Feed::local)};
    strategies[0].output = strategies[1].output = Output::columns;
    return strategies;
  }
  if (!instruction.isAsynchronous() && (!isRoomy || scheme.passes > 1)) {
    // 256 items hold as many sums as their registers allow, and the step is as deep as local memory does.
    const int sums = std::min(64, device.engineSums / (scheme.sumsOutside ? 2 : 1)) * instruction.lanes;
    const int height = sums >= 2048 ? 64 : sums >= 512 ? 32 : 16;
    const int rows = std::max(2 * sums / instruction.lanes, stripeRows * scheme.parts);
    const Extent group{rows, 256 * sums / instruction.lanes / rows};
    // Without asynchronous copies, a guard's vote takes some local memory too.
    const int room = device.engineLocalBytes - (instruction.copiesAsynchronously ? 0 : 1024);
    const auto slotsOf = [&](int rowBytes) { return room / ((group.rows + group.cols) * scheme.planes * rowBytes); };
    const int stagedRegisters = instruction.copiesAsynchronously ? 0 : (group.rows + group.cols) * scheme.planes / 16;
    const int rowBytes = slotsOf(64) >= 2 && 2 * stagedRegisters <= device.engineSums ? 64 : 32;
    return {shaped(group, {height, sums / height}, rowBytes / bytesOf(scheme.plane),
                   instruction.copiesAsynchronously ? std::clamp(slotsOf(rowBytes), 2, 3) : 2)};
  }
  // Sums that are kept outside the engine take twice the registers.
  const int rows = scheme.sumsOutside ? 128 : 256;
  if (!instruction.isAsynchronous())
    return {shaped({rows, 128}, {64, rows / 4}, 64 / bytesOf(scheme.plane), scheme.sumsOutside ? 3 : 4)};

  const int depth = (scheme.planes > 2 ? 64 : 128) / bytesOf(scheme.plane);
  const auto wide = [&](int height, Feed feed) {
    const int slotBytes = (height + 128) * depth * scheme.planes * bytesOf(scheme.plane);
    return shaped({height, 128}, {height, 64}, depth, std::min(8, (218 << 10) / slotBytes), feed);
  };
  // A second tile would bring a judge and two fallbacks of its own, which only complex types repay.
  if (scheme.passes > 1 || (scheme.admission && !isComplex(type))) return {wide(rows, Feed::panels)};
  if (!isNarrow(type)) return {wide(rows, Feed::panels), wide(rows / 2, Feed::panels)};
  return {wide(256, Feed::tensor), wide(128, Feed::tensor), wide(64, Feed::tensor), wide(256, Feed::panels)};
}

/// More for sm_90, on products of middle size, of shallow K or with a short side. They were picked from timings of it.
std::vector<std::string_view> surveyedStrategies(Type type) {
  if (isNarrow(type))
    return {"cut,g128x128,i128x64,k32,r2,wgmma,columns",
            "cut,g64x64,i64x64,k32,r2,wgmma,columns",
            "cut,g64x64,i64x64,k64,r2,wgmma,columns",
            "cut,g64x32,i16x16,k64,r2,mma,columns",
            "cut,g32x32,i16x16,k32,r2,mma,columns",
            "cut,g32x32,i16x16,k64,r2,mma",
            "cut,g16x64,i16x16,k128,r2,mma",
            "panel,g128x128,i128x64,k64,r4,wgmma,columns",
            "panel,g256x128,i256x64,k32,r3,wgmma,columns",
            "dots,g16x8,i16x8,k64,s8,r3,mma",
            "dots,g32x16,i32x16,k64,s8,r3,mma",
            "dots,g32x32,i32x32,k64,s8,r3,mma",
            "flippeddots,g16x8,i16x8,k64,s8,r3,mma",
            "flippeddots,g32x16,i32x16,k64,s8,r3,mma"};
  if (type == Type::f32)
    return {"cut,g128x128,i128x64,k32,r2,wgmma,fixed,columns", "cut,g64x64,i64x64,k32,r2,wgmma,fixed,columns",
            "panel,g128x128,i128x64,k32,r4,wgmma,fixed",       "panel,g128x128,i128x64,k32,r3,wgmma,fixed,columns",
            "panel,g128x64,i128x64,k32,r3,wgmma,shallow",      "panel,g128x128,i128x64,k32,r3,wgmma,shallow,columns",
            "panel,g64x128,i64x64,k32,r6,wgmma,fixed"};
  if (type == Type::f64)
    return {"local,g128x64,i32x32,k16,r3,mma",         "local,g128x64,i32x32,k16,r3,mma,columns",
            "local,g128x64,i64x32,k16,r3,mma,columns", "local,g64x64,i32x16,k16,r3,mma,columns",
            "local,g64x32,i32x16,k16,r3,mma,columns",  "local,g32x64,i16x32,k16,r3,mma"};
  return {};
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
    packed.feed = Feed::panelB;
    strategy.feed = Feed::inPlace;
    // With fewer unknowns than a vector has lanes, those two would copy an element at a time.
    const auto tiny = [vector = strategy.vector](int cols) {
      return Strategy{{vector, cols}, {vector, cols}, cols, vector, 1, Loop::walking, Feed::inPlace};
    };
    Strategies strategies{tiny(4), tiny(std::clamp(strategy.vector - 1, 4, 7)), packed, strategy};
    if (strategy.vector > 8) strategies.insert(strategies.begin() + 2, {{32, 96}, {32, 3}, 96, 8, 1, Loop::walking});
    return strategies;
  }

  const int rows = bytes == 16 ? 2 : 4;
  const auto tiled = [&](int itemsAcross, int unknowns, int cols = 4) {
    return Strategy{{itemsAcross * rows, unknowns},
                    {rows, cols},
                    std::min(unknowns, std::max(4, 64 / bytes)),
                    std::min(rows, alignedBytes / bytes),
                    1,
                    Loop::tiled,
                    Feed::local};
  };
  Strategies strategies;
  // With registers to spare, groups of the most unknowns come in heights that can give each unit just one.
  if (bytes == 4 && device.itemRegisters >= 255)
    strategies = {tiled(8, 256, 8), tiled(10, 256, 8), tiled(12, 256, 8), tiled(16, 256, 8)};
  // Three shapes of one size of group, and then smaller groups.
  const int items = bytes == 4 ? 512 : 256;
  for (int unknowns = bytes == 16 ? 128 : 256; unknowns >= 64; unknowns /= 2)
    strategies.push_back(tiled(items * 4 / unknowns, unknowns));
  strategies.insert(strategies.end(), {tiled(8, 128), tiled(4, 64), tiled(1, 4)});
  return strategies;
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
    std::ranges::copy(dotsStrategies(device_), std::back_inserter(strategies));
    strategies.push_back(lastResort);
    for (const SchemeName scheme : schemesFor(type)) {
      for (const EngineUnit& unit : device_.engines | std::views::reverse)
        std::ranges::copy(engineStrategies(device_, unit.instruction, type, scheme), std::back_inserter(strategies));
    }
    if (device_.computeCapability == 90)
      std::ranges::transform(surveyedStrategies(type), std::back_inserter(strategies), parseStrategy);
    candidates_.at(std::to_underlying(type)) = fitting(device_, type, strategies);
    solvers_.at(std::to_underlying(type)) = fitting(device_, type, solverStrategies(device_, type));
  }
}

}  // namespace kgen
