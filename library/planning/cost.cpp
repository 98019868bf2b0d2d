

#include "planning/cost.hpp"

#include "model/geometry.hpp"
#include "model/panels.hpp"
#include "model/spec.hpp"
#include "planning/layout.hpp"

namespace kgen {
namespace {

double real(std::int64_t value) { return static_cast<double>(value); }

/// The share of the full product that is left when triangles skip tiles and clip K.
double triangleShare(const Product& product) {
  const bool halved = product.a.view.isTriangular() || product.b.view.isTriangular() || !product.c.view.isGeneral();
  return halved ? 0.55 : 1;
}

double memoryClocks(const Device& device, double bytes) { return bytes / (device.memoryBytesPerClock * device.units); }

/// What packing reads and writes.
double packBytes(const Product& product, const Strategy& strategy) {
  const KernelSpec spec{.a = product.a.view, .c = product.c.view, .strategy = strategy};
  const auto traffic = [&](Role role, std::int64_t extent) {
    const PanelLayout layout(spec, role);
    return real(layout.scalars(extent, product.sizes.k)) * bytesOf(layout.scalar) +
           real(extent) * real(product.sizes.k) * bytesOf(spec.a.type);
  };
  return real(product.sizes.batch) *
         ((strategy.packsA() && !product.isPackedFor(strategy) ? traffic(Role::a, product.sizes.m) : 0) +
          (strategy.packsB() && specOf(product, strategy).operation != Operation::gram
               ? traffic(Role::b, product.sizes.n)
               : 0));
}

/// The clocks for each register vector that a walking item reads of an operand for one block of C.
double readClocks(const CostWeights& weights, const Strategy& strategy, Role role, const Operand& operand) {
  const View& view = operand.view;
  if (role == Role::a ? strategy.packsA() : strategy.packsB()) return 0;
  if (strategy.caches() && isCopied(role, view))
    return view.isPatches() && role == Role::b                      ? 50
           : view.rowMajor || !view.isGeneral() || view.isPatches() ? weights.copyAcross
                                                                    : weights.copyAlong;
  // Lines a whole number of pages apart compete for one set of the cache.
  if (strategy.caches()) return operand.ld * bytesOf(view.type) % 4096 == 0 ? weights.readAliased : weights.readInPlace;
  return 50;
}

struct Multiply {
  double clocks;
  double operandBytes;
};

Multiply walking(const Device& device, const Product& product, const Strategy& strategy) {
  const auto [m, n, k, batch] = product.sizes;
  const Type type = product.a.view.type;
  const CostWeights& weights = device.weights;
  const Extent tile = strategy.item;
  const Range groups = walkingGroups(product.sizes, specOf(product, strategy), device.units);
  const double count = real(groups[0]) * real(groups[1]) * real(batch);
  const double rows = real(ceilDiv(ceilDiv(m, tile.rows), groups[0]) * tile.rows);
  const double cols = real(ceilDiv(ceilDiv(n, tile.cols), groups[1]) * tile.cols);
  const double loadsPerFma = 1.0 / (tile.cols * partsOf(type)) + real(strategy.vector) / tile.rows;
  // A core has as many ports for loads as for FMAs.
  const double feeding = 1 + weights.eachLoad * loadsPerFma + weights.excessLoad * std::max(0.0, loadsPerFma - 1);
  const double multiply = real(roundUp(m, tile.rows)) * real(roundUp(n, tile.cols)) * real(k) * feeding /
                          fmaPerClock(device, type, strategy);
  const double readA = real(roundUp(m, tile.rows)) * real(k) * real(groups[1]);
  const double readB = real(roundUp(n, tile.cols)) * real(k) * real(groups[0]);
  const double reads = readA * readClocks(weights, strategy, Role::a, product.a) +
                       readB * readClocks(weights, strategy, Role::b, product.b);
  const double fill =
      std::max(rows / strategy.group.rows, isCopied(Role::b, product.b.view) ? cols / strategy.group.cols : 0);
  const double passes = std::ceil(real(k) / strategy.depth * (strategy.caches() ? fill : 1));
  const double updates =
      real(m) * real(n) *
      (weights.update * passes + (product.c.view.rowMajor ? weights.turnedUpdate * strategy.vector : 0));
  const double clocks = (multiply + (reads + updates) / strategy.vector) * triangleShare(product) * real(batch);
  const double waves = count > 4 * device.units ? count / device.units : std::ceil(count / device.units);
  return {clocks * waves / count, (readA + readB) * real(batch) * bytesOf(type)};
}

Multiply engineWalk(const Device& device, const Product& product, const Strategy& strategy) {
  const auto [m, n, k, batch] = product.sizes;
  const Type type = product.a.view.type;
  const Scheme& scheme = schemeOf(type, strategy);
  const double tiles = real(tileCount(product.sizes, strategy.group)) * real(batch) * triangleShare(product);
  const double elements = real(roundUp(m, strategy.item.rows)) * real(roundUp(n, strategy.item.cols)) * real(batch) *
                          triangleShare(product);
  const double multiply = elements * real(roundUp(k, 64)) / fmaPerClock(device, type, strategy);
  const double cutting = real((product.isPackedFor(strategy) ? 0 : roundUp(m, 128)) + roundUp(n, 128)) *
                         real(roundUp(k, 64)) * real(batch) *
                         ((scheme.isMeasured() ? 2.5 : 1) * partsOf(type) + 0.6 * scheme.planes * scheme.passes);
  const double finishing = elements * (scheme.passes > 1 ? 4 + 1.5 * scheme.passes : scheme.isMeasured() ? 12 : 2);
  const auto spread = [&](double clocks, double groups) { return clocks / device.units + clocks / groups / 2; };
  return {spread(multiply, tiles * scheme.passes) + spread(finishing, tiles) + spread(cutting, real(m + n) / 128 + 1),
          tiles * (strategy.group.rows + strategy.group.cols) * real(k) * scheme.planes * scheme.passes *
              bytesOf(scheme.plane)};
}

/// The operations that make one value of the operand ready for a multiply.
double decoding(const View& view) { return view.hasBlocks() ? 4 : view.isEncoded() || isNarrow(view.type) ? 1.5 : 0.5; }

Multiply dots(const Device& device, const Product& product, const Strategy& strategy) {
  const auto [m, n, k, batch] = product.sizes;
  const auto [rows, cols] = strategy.item;
  const double tiles = real(tileCount(product.sizes, strategy.item)) * real(batch);
  const double operations = rows * (cols + decoding(product.a.view)) + cols * decoding(product.b.view);
  const double tile = device.weights.dotsSteps * operations * real(roundUp(k, strategy.groupDepth())) /
                          fmaPerClock(device, product.a.view.type, strategy) +
                      rows * cols * (device.weights.dotsSum + (device.cpu ? real(k % strategy.depth) * 2 : 0));
  const double groups = real(tileCount(product.sizes, strategy.group)) * real(batch);
  const double compute = tiles * tile / std::min<double>(groups, device.units);
  const double bytes =
      tiles * real(k) * (rows * bytesOf(product.a.view.storedType()) + cols * bytesOf(product.b.view.storedType()));
  if (device.cpu) return {compute, bytes};
  const double latency = device.weights.ends + 300 * real(ceilDiv(k, strategy.groupDepth()));
  const double memory = memoryClocks(device, tiles * rows * real(k) * bytesOf(product.a.view.storedType()));
  return {latency + std::hypot(compute, memory), bytes};
}

/// How much slower than the multiplier's peak a group runs, for feeding it.
double slowdown(const CostWeights& weights, Type type, const Strategy& strategy) {
  const int parts = strategy.usesRing() ? schemeOf(type, strategy).parts : partsOf(type);
  const auto reuse = [&](Extent tile) { return real(tile.rows * tile.cols * parts) / (tile.rows + tile.cols); };
  if (strategy.cuts()) return weights.cutProduct;
  if (isAsynchronous(strategy.engine))
    return std::max(1.0,
                    (schemeOf(type, strategy).sumsOutside ? weights.asynchronousPlanesFeed : weights.asynchronousFeed) /
                        reuse(strategy.group));
  if (strategy.usesEngine()) return 1 + weights.engineFeed / reuse(strategy.group);
  return (1 + 0.1 / reuse(strategy.item) + weights.fmaFeed / reuse(strategy.group)) *
         (strategy.feed == Feed::local ? 1 : 4);
}

/// How much longer an engine's sums take to store than those of FMA.
double storeFactor(const CostWeights& weights, const Product& product, const Strategy& strategy) {
  if (!strategy.usesEngine() || schemeOf(product.a.view.type, strategy).passes > 1) return 1;
  const bool isShort = isNarrow(product.c.view.type);
  if (canonical(specOf(product, strategy)).c.aligned) return strategy.storesColumns() ? weights.alignedColumnStore : 1;
  if (strategy.storesColumns()) return isShort ? weights.narrowColumnStore : weights.columnStore;
  return isShort ? weights.narrowScatteredStore : weights.scatteredStore;
}

Multiply tiled(const Device& device, const Product& product, const Candidate& candidate) {
  const auto& [strategy, resources] = candidate;
  const CostWeights& weights = device.weights;
  const auto [m, n, k, batch] = product.sizes;
  const Type type = product.a.view.type;
  const int passes = schemeOf(type, strategy).passes;
  const double tiles = real(tileCount(product.sizes, strategy.group)) * real(batch) * triangleShare(product) * passes;
  const double tilesPerUnit = std::ceil(tiles / device.units);
  const double resident = std::min(real(occupancyOf(device, resources).groups), tilesPerUnit);
  const double elements = real(strategy.group.rows) * strategy.group.cols;
  const double idleLanes = std::max(1.0, device.unitLanes / (resident * resources.groupItems));
  const double compute = resident * elements * strategy.groupDepth() * idleLanes * slowdown(weights, type, strategy) *
                         (schemeOf(type, strategy).lastPairApart ? weights.secondRound : 1) /
                         fmaPerClock(device, type, strategy) / passes;
  // Two limits blend into each other rather than the larger one taking over.
  const auto blend = [](double a, double b) { return std::sqrt(a * a + b * b); };
  const double cutValues = strategy.cuts() ? real(strategy.group.rows + strategy.group.cols) * strategy.depth *
                                                 (isNarrow(type) ? 1 : weights.cutFloat)
                                           : 0;
  const double wait = strategy.cuts()       ? weights.cutStep + weights.cutWait * cutValues / resources.groupItems
                      : strategy.usesRing() ? 0
                                            : weights.step;
  const double step = blend(wait, compute + resident * weights.cutValue * cutValues);
  const double crowding = strategy.item.rows >= 256 && passes == 1 ? weights.tallStore : 1;
  const double ends = weights.ends + weights.merge * (strategy.split - 1) +
                      weights.store * crowding * storeFactor(weights, product, strategy) * resident * elements *
                          (passes > 1 ? 1 : bytesOf(product.c.view.type)) / device.memoryBytesPerClock;
  const double steps = real(ceilDiv(k, strategy.groupDepth())) * step;
  const double hidden = weights.overlap * std::min(steps, ends) * (1 - 1 / resident);
  const double tensorMaps = strategy.feed == Feed::tensor ? weights.tensorMaps : 0;
  const double waves = tensorMaps + tilesPerUnit / resident * (steps + ends - hidden);
  const double once = (real(m + n) * real(k) + real(m) * real(n)) * real(batch) * bytesOf(type);
  const double values = tiles * (strategy.group.rows + strategy.group.cols) * real(k);
  const Scheme& scheme = schemeOf(type, strategy);
  const int valueBytes = strategy.packs() ? scheme.planes * scheme.parts * bytesOf(scheme.plane) : bytesOf(type);
  const double cache = values * valueBytes / (weights.cacheRate * device.units);
  // A CPU runs tiled kernels as scalar loops.
  return {blend(blend(waves, cache), memoryClocks(device, once)) * (device.cpu ? 1000 : 1), values * bytesOf(type)};
}

}  // namespace

double fmaPerClock(const Device& device, Type type, const Strategy& strategy) {
  const int productsPerElement = schemeOf(type, strategy).products(type);
  if (strategy.usesEngine()) return real(device.unitFor(type, strategy)->fmaPerClock) / productsPerElement;
  return real(isDouble(type) ? device.doubleFmaPerClock : device.floatFmaPerClock) / productsPerElement;
}

double peakFlops(const Catalog& catalog, Type type, bool engines) {
  const Device& device = catalog.device();
  if (isDouble(type) && !device.doubles) return 0;
  double best = 0;
  for (const auto& [strategy, resources] : catalog.candidates(type)) {
    if (engines || !strategy.usesEngine()) best = std::max(best, fmaPerClock(device, type, strategy));
  }
  return 2e6 * best * partsOf(type) * partsOf(type) * device.units * device.clockMegahertz;
}

Estimate estimate(const Device& device, const Product& product, const Candidate& candidate) {
  const Strategy& strategy = candidate.strategy;
  const auto [m, n, k, batch] = product.sizes;

  const auto [clocks, operandBytes] = strategy.walks()           ? walking(device, product, strategy)
                                      : strategy.walksOnEngine() ? engineWalk(device, product, strategy)
                                      : strategy.takesDots()     ? dots(device, product, strategy)
                                                                 : tiled(device, product, candidate);
  const double outputBytes = real(m) * real(n) * real(batch) * bytesOf(product.c.view.type);
  const Scheme& scheme = schemeOf(product.a.view.type, strategy);
  const double measuredBytes =
      scheme.isMeasured() ? real(product.isGram ? m : m + n) * real(k) * real(batch) * bytesOf(product.a.view.type) : 0;
  const double rebuiltBytes =
      scheme.passes > 1 ? (real(m) * real(n) * real(batch) * scheme.passes + outputBytes) * triangleShare(product) : 0;
  const bool sumsApart = strategy.parts > 1 && !product.gathers;
  const double extraBytes = (strategy.packs() ? packBytes(product, strategy) : 0) + (sumsApart ? outputBytes : 0) +
                            measuredBytes + rebuiltBytes;
  const double sum = product.gathers
                         ? device.weights.gather +
                               real(batch) * gatheredBytes(product.a.view.type, strategy) / device.weights.gatherRate
                     : device.cpu && sumsApart ? device.weights.partsSum * real(m) * real(n)
                                               : 0;
  // The launches of a guard are small, and those of its fallback mostly idle.
  const double guardLaunches = ((hasFallback(product.a.view.type, strategy) ? device.weights.fallback : 0) +
                                (scheme.isMeasured() || (scheme.isGuarded() && device.cpu) ? 1 : 0) +
                                (scheme.admission ? device.weights.judge : 0)) *
                               (device.cpu ? 3 : 1);
  const double launches = 1 + (strategy.packs() ? 1 : 0) + guardLaunches + (sumsApart ? 1 : 0);
  // FMA in parts is so accurate that few schemes may replace it, so it must gain clearly.
  const double handicap = strategy.parts > 1 && !strategy.usesEngine() && !device.cpu ? 1.03 : 1;
  const double total = clocks * handicap + sum + device.weights.extraBytes * memoryClocks(device, extraBytes);
  return {launches * device.launchNanoseconds + total * 1000 / device.clockMegahertz,
          operandBytes + outputBytes + extraBytes};
}

double copyNanoseconds(const Device& device, std::int64_t bytes) {
  return device.launchNanoseconds +
         device.weights.extraBytes * memoryClocks(device, real(bytes)) * 1000 / device.clockMegahertz;
}

std::array<int, 4> usefulParts(const Device& device, const Product& product, const Candidate& candidate) {
  std::array<int, 4> parts{1};
  const Strategy& strategy = candidate.strategy;
  if (!canDivideDepth(product, strategy)) return parts;
  const std::int64_t tiles = tileCount(product.sizes, strategy.group);
  const std::int64_t most =
      product.sizes.k /
      ((strategy.usesRing() && !(strategy.cuts() && isNarrow(product.a.view.type))) || device.cpu ? 256 : 64);
  std::size_t count = 1;
  // Enough to give each unit one group, or two, or four.
  for (const int groups : {1, 2, 4}) {
    const std::int64_t wanted = std::min({groups * device.units / tiles, most, std::int64_t{1024}});
    if (wanted > parts.at(count - 1) && (!device.cpu || groups == 1)) parts.at(count++) = static_cast<int>(wanted);
  }
  return parts;
}

Roofline roofline(double flops, double bytes, double flopsPerSecond, double bytesPerSecond) {
  return {flops / bytes, flopsPerSecond / bytesPerSecond};
}

}  // namespace kgen
