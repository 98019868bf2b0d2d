#include "planning/cost.hpp"

#include "model/geometry.hpp"
#include "model/panels.hpp"

namespace kgen {
namespace {

constexpr double memoryLatencyClocks = 800;

double real(std::int64_t value) { return static_cast<double>(value); }

double fmaPerClock(const Device& device, Type type, const Strategy& strategy) {
  const int productsPerElement = partsOf(type) * partsOf(type) * (isSliced(type, strategy) ? 6 : 1);
  if (strategy.engine != Engine::fma)
    return real(device.findEngine(strategy.engine, type)->fmaPerClock) / productsPerElement;
  return real(isDouble(type) ? device.doubleFmaPerClock : device.floatFmaPerClock) / productsPerElement;
}

/// The share of the full product that is left when triangles skip tiles and clip K.
double triangleShare(const Product& product) {
  const bool halved = product.a.view.isTriangular() || product.b.view.isTriangular() || !product.c.view.isGeneral();
  return halved ? 0.55 : 1;
}

double packClocks(const Device& device, const Product& product, const Strategy& strategy) {
  const KernelSpec spec{.a = product.a.view, .c = product.c.view, .strategy = strategy};
  const auto traffic = [&](Role role, std::int64_t extent) {
    const PanelLayout layout(spec, role);
    return real(layout.scalars(extent, product.sizes.k)) * bytesOf(layout.scalar) +
           real(extent) * real(product.sizes.k) * bytesOf(spec.a.type);
  };
  const double bytes = (strategy.packsA() ? traffic(Role::a, product.sizes.m) : 0) +
                       (strategy.packsB() ? traffic(Role::b, product.sizes.n) : 0);
  return bytes * real(product.sizes.batch) / (device.memoryBytesPerClock * device.units);
}

/// How much longer the micro-kernel takes for reading an operand in place.
double inPlacePenalty(const Device& device, const Operand& operand, std::int64_t extent, int tile, int depth,
                      bool vectors) {
  constexpr double guarded = 8;
  const View& view = operand.view;
  if (!view.isGeneral() || (vectors && view.rowMajor)) return guarded;
  const double edgeShare = extent % tile == 0 ? 0 : 1 / real(ceilDiv(extent, tile));
  // Long strides along K defeat the caches and their prefetchers.
  const bool scattered = !view.rowMajor && real(operand.ld) * bytesOf(view.type) * depth > device.cacheBytes / 2.0;
  const double conversion = isNarrow(view.type) ? 0.3 : 0;
  return (scattered ? 1.8 : view.rowMajor ? 1.04 : 1.3) + conversion + edgeShare * guarded;
}

double walkingClocks(const Device& device, const Product& product, const Strategy& strategy) {
  const auto [m, n, k, batch] = product.sizes;
  const Range groups = walkingGroups(product.sizes, strategy, device.units);
  const double cores = std::min(real(device.units), real(groups[0] * groups[1]) * real(batch));
  const int depth = static_cast<int>(minOf(k, strategy.depth));
  double slowdown = 1;
  if (!strategy.packsA()) slowdown += inPlacePenalty(device, product.a, m, strategy.item.rows, depth, true) - 1;
  if (!strategy.packsB()) slowdown += inPlacePenalty(device, product.b, n, strategy.item.cols, depth, false) - 1;
  const double fmas =
      real(roundUp(m, strategy.item.rows)) * real(roundUp(n, strategy.item.cols)) * real(k) * real(batch);
  return fmas * triangleShare(product) * slowdown / fmaPerClock(device, product.a.view.type, strategy) / cores;
}

/// The share of the multiplier's rate that a tile of this size can feed.
double feedEfficiency(Type type, const Strategy& strategy) {
  const auto reuse = [&](Extent tile) { return real(tile.rows * tile.cols * partsOf(type)) / (tile.rows + tile.cols); };
  if (strategy.engine == Engine::wgmma) return std::min(1.0, reuse(strategy.group) / (isNarrow(type) ? 85 : 56));
  if (strategy.engine == Engine::mma)
    return std::min(1.0, reuse(strategy.item) / 16) * reuse(strategy.group) / (reuse(strategy.group) + 10);
  const double fromLocal = reuse(strategy.item) / (reuse(strategy.item) + 1.5);
  return strategy.staging == Staging::local ? fromLocal : fromLocal / 4;
}

double groupClocks(const Device& device, const Product& product, const Candidate& candidate) {
  const auto& [strategy, resources] = candidate;
  const Type type = product.a.view.type;
  const double tiles =
      real(tileCount(product.sizes, strategy.group)) * real(product.sizes.batch) * triangleShare(product);
  const double tilesPerUnit = std::ceil(tiles / device.units);
  const int localBytes = std::max(device.localBytes, device.engineLocalBytes);
  const double resident =
      std::clamp(real(std::min(device.laneRegisters * device.unitLanes / (resources.registers * resources.groupItems),
                               localBytes / std::max(resources.localBytes, 1))),
                 1.0, tilesPerUnit);
  const double tileElements = real(strategy.group.rows) * strategy.group.cols;
  const double idleLanes = std::max(1.0, device.unitLanes / (resident * resources.groupItems));
  const double compute = tileElements * strategy.groupDepth() * idleLanes /
                         (fmaPerClock(device, type, strategy) * feedEfficiency(type, strategy));
  // The cache serves about three times what memory can.
  const double fetch = real(strategy.group.rows + strategy.group.cols) * strategy.groupDepth() * bytesOf(type) /
                       (3.0 * device.memoryBytesPerClock);
  const double latency = strategy.usesRing() ? 0 : memoryLatencyClocks;
  const double step = std::max(latency, resident * std::max(compute, fetch));
  const double merge = 60.0 * (strategy.split - 1);
  const double ends = 3 * memoryLatencyClocks + merge +
                      resident * tileElements * bytesOf(product.c.view.type) / device.memoryBytesPerClock;
  const double tensorMaps = strategy.staging == Staging::tensor ? 8 * memoryLatencyClocks : 0;
  return tensorMaps + tilesPerUnit / resident * (real(ceilDiv(product.sizes.k, strategy.groupDepth())) * step + ends);
}

}  // namespace

double estimateNanoseconds(const Device& device, const Product& product, const Candidate& candidate) {
  const Strategy& strategy = candidate.strategy;
  // A CPU runs tiled kernels as scalar loops.
  const double scalarPenalty = device.cpu ? 1000 : 1;
  double clocks = strategy.walks() ? walkingClocks(device, product, strategy)
                                   : scalarPenalty * groupClocks(device, product, candidate);
  if (strategy.packs()) clocks += packClocks(device, product, strategy);
  const int launches = 1 + (strategy.packs() ? 1 : 0) + (isSliced(product.a.view.type, strategy) ? 1 : 0);
  return launches * device.launchNanoseconds + clocks * 1000 / device.clockMegahertz;
}

}  // namespace kgen
