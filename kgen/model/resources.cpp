#include "model/resources.hpp"

#include <bit>

#include "model/integers.hpp"
#include "model/text.hpp"

namespace kgen {
namespace {

constexpr int mostLanes = 16;
// These two bound the size of the generated source, and so the time to compile it.
constexpr int mostSums = 512;
constexpr int mostUnrolledDepth = 128;

template <class... Args>
void require(bool holds, std::format_string<Args...> limit, Args&&... args) {
  if (!holds) throw StrategyError(formatted(limit, std::forward<Args>(args)...));
}

int teamLanes(const Device& device, Type type, const Strategy& strategy) {
  return strategy.engine == Engine::fma ? 1 : device.findEngine(strategy.engine, type)->instruction.lanes;
}

int estimateRegisters(const Device& device, Type type, const Strategy& strategy) {
  const int bytes = bytesOf(computedAs(type));
  const auto registersFor = [&](int elements) { return ceilDiv(elements * bytes, device.registerBytes); };
  const auto [rows, cols] = strategy.item;
  if (strategy.walks()) return registersFor(rows) * (cols * partsOf(type) + 1) + 1;
  const int sums = registersFor(rows * cols / teamLanes(device, type, strategy));
  if (strategy.usesRing()) return sums * (isSliced(type, strategy) ? 2 : 1) + device.registerOverhead;
  // From local memory an item holds only the next values of K; from global memory it loads its whole step.
  const int depth = strategy.staging == Staging::local ? 2 : strategy.depth;
  const int sharers = strategy.engine == Engine::fma ? 1 : 8;
  return registersFor(rows * depth / sharers) + registersFor(cols * depth / sharers) + sums + device.registerOverhead;
}

int stagingBytes(Type type, const Strategy& strategy) {
  if (strategy.usesRing()) {
    return strategy.stages *
           (ringOperandBytes(type, strategy, 0) + ringOperandBytes(type, strategy, 1) + 2 * barrierBytes);
  }
  if (strategy.staging != Staging::local) return 0;
  const auto elements = [&](int outer) {
    const int columnMajor = stagedLeadingDimension(type, strategy, outer, false) * strategy.groupDepth();
    if (strategy.engine == Engine::fma) return columnMajor;
    return std::max(columnMajor, stagedLeadingDimension(type, strategy, outer, true) * outer);
  };
  return strategy.buffers() * (elements(strategy.group.rows) + elements(strategy.group.cols)) *
         bytesOf(computedAs(type));
}

void validateEngine(const Device& device, Type type, const Strategy& strategy) {
  const EngineUnit* unit = device.findEngine(strategy.engine, type);
  require(unit != nullptr, "the device has no such matrix engine for {}", nameOf(type));
  const Instruction& instruction = unit->instruction;
  require(strategy.split == 1, "a matrix engine cannot divide K among a subgroup");
  // Packing writes a complex product as a real one with twice the rows and depth.
  const int parts = strategy.usesRing() ? partsOf(type) : 1;
  const int rows = strategy.item.rows * parts;
  const int depth = strategy.depth * parts;
  // ldmatrix reads two instructions' rows at once.
  const int rowUnit = strategy.usesRing() && strategy.engine == Engine::mma ? 16 : instruction.shape.rows;
  require(rows % rowUnit == 0 && strategy.item.cols % instruction.shape.cols == 0,
          "the item tile must be a multiple of {}x{}", rowUnit / parts, instruction.shape.cols);
  require(depth % instruction.depth == 0, "the K step must be a multiple of {}", instruction.depth / parts);
  require(strategy.stages >= 2 && strategy.stages <= 16, "a matrix engine needs 2 to 16 buffers (r)");
  if (isDouble(type)) {
    require(strategy.staging == Staging::local, "the fp64 engine needs local staging");
    return;
  }
  require(strategy.staging == Staging::panel || strategy.staging == Staging::tensor,
          "a 16-bit engine needs panel or tensor staging");

  if (strategy.engine == Engine::wgmma) {
    require(rows <= 256 && strategy.item.cols == instruction.shape.cols,
            "a wgmma item tile has at most {} rows and exactly {} columns", 256 / parts, instruction.shape.cols);
  }
  if (strategy.staging == Staging::tensor) {
    require(strategy.engine == Engine::wgmma && isNarrow(type), "tensor staging needs wgmma and 16-bit operands");
    require(depth == tensorBoxWidth && rows % tensorBoxWidth == 0,
            "tensor staging needs a K step of {0} and item rows that are a multiple of {0}", tensorBoxWidth);
    require(std::max(strategy.group.rows, strategy.group.cols) <= 256, "a tensor copy spans at most 256 elements");
  }
}

void validateShape(const Device& device, Type type, const Strategy& strategy) {
  const auto [rows, cols] = strategy.item;
  require(std::min({rows, cols, strategy.group.rows, strategy.group.cols, strategy.depth, strategy.split}) > 0,
          "tiles, the K step and the split must be positive");
  require(strategy.group.rows % rows == 0 && strategy.group.cols % cols == 0,
          "the item tile {}x{} must divide the group tile {}x{}", rows, cols, strategy.group.rows, strategy.group.cols);
  require(std::has_single_bit(static_cast<unsigned>(strategy.vector)) && strategy.vector * partsOf(type) <= mostLanes,
          "the vector length must be a power of two up to {}", mostLanes / partsOf(type));
  require(rows % strategy.vector == 0, "the vector length {} must divide the item's {} rows", strategy.vector, rows);
  require(strategy.engine != Engine::fma || strategy.stages == 0, "only a matrix engine takes a number of buffers (r)");
  if (strategy.walks()) {
    require(strategy.staging != Staging::tensor, "tensor staging needs wgmma");
    require(device.mostTurns == INT_MAX, "this driver cuts the long loops of a walking item short");
    require(strategy.split == 1, "a walking item cannot divide K among a subgroup");
    const auto [groupRows, groupCols] = strategy.group;
    const std::int64_t held =
        std::int64_t{groupRows + groupCols} * strategy.depth + std::int64_t{groupRows} * groupCols;
    require(!strategy.caches() || held * bytesOf(computedAs(type)) <= device.privateBytes(),
            "an item's blocks would take over {} bytes", device.privateBytes());
  } else {
    require(strategy.depth <= mostUnrolledDepth, "the K step {} exceeds {}", strategy.depth, mostUnrolledDepth);
    require(std::max(strategy.group.rows, strategy.group.cols) <= 1024 && strategy.split <= 1024,
            "a group tile's sides and the split are at most 1024");
  }
}

}  // namespace

int stagedLeadingDimension(Type type, const Strategy& strategy, int outer, bool rowMajor) {
  if (rowMajor) return strategy.groupDepth() + 4;
  const int paddingBytes = strategy.engine == Engine::fma ? 16 : 32;
  return outer + paddingBytes / bytesOf(computedAs(type));
}

int ringOperandBytes(Type type, const Strategy& strategy, int side) {
  const int outer = side == 0 ? strategy.group.rows * partsOf(type) : strategy.group.cols;
  return outer * strategy.depth * partsOf(type) * bytesOf(Type::bf16) * (isSliced(type, strategy) ? floatSlices : 1);
}

Resources estimateResources(const Device& device, Type type, const Strategy& strategy) {
  Resources resources{.registers = estimateRegisters(device, type, strategy)};
  if (strategy.walks()) return resources;
  const int loaderItems = strategy.engine == Engine::wgmma ? 32 : 0;
  resources.groupItems = strategy.subgroups() * strategy.split * teamLanes(device, type, strategy) + loaderItems;
  resources.localBytes = stagingBytes(type, strategy);
  if (strategy.split > 1) {
    // The scratch stays within the local memory that each resident group could have anyway.
    const int resident = std::max(1, device.laneRegisters / resources.registers);
    const int subgroupBytes = strategy.split * strategy.item.rows * strategy.item.cols * bytesOf(computedAs(type));
    resources.subgroupsPerMerge = std::clamp(device.localBytes / resident / subgroupBytes, 1, strategy.subgroups());
    resources.localBytes = std::max(resources.localBytes, resources.subgroupsPerMerge * subgroupBytes);
  }
  return resources;
}

Occupancy occupancyOf(const Device& device, const Resources& resources) {
  const std::array<std::pair<int, std::string_view>, 4> limits{
      {{device.unitItems / resources.groupItems, "work-items"},
       {device.unitGroups, "groups"},
       {device.laneRegisters * device.unitLanes / (resources.registers * resources.groupItems), "registers"},
       {std::max(device.localBytes, device.unitLocalBytes) / std::max(resources.localBytes, 1), "local memory"}}};
  const auto [groups, limit] = *std::ranges::min_element(limits, {}, &std::pair<int, std::string_view>::first);
  const int resident = std::max(groups, 1);
  return {resident, std::min(1.0, static_cast<double>(resident * resources.groupItems) / device.unitItems), limit};
}

void validate(const Device& device, Type type, const Strategy& strategy) {
  validateShape(device, type, strategy);
  if (strategy.engine != Engine::fma) validateEngine(device, type, strategy);
  const int lanes = teamLanes(device, type, strategy);
  const int sums = strategy.item.rows * strategy.item.cols * partsOf(type) / lanes;
  require(sums <= mostSums, "a work-item would hold {} sums; the limit is {}", sums, mostSums);
  // Checked before the estimate, whose products could overflow for so large a group.
  const std::int64_t items = strategy.walks() ? 1 : std::int64_t{strategy.subgroups()} * strategy.split * lanes;
  const auto requireItems = [&](std::int64_t count) {
    require(count <= device.maxGroupItems, "a group would have {} work-items; the device allows {}", count,
            device.maxGroupItems);
  };
  requireItems(items);
  require(strategy.walks() || strategy.groupDepth() <= 4096, "a group's K step is at most 4096");
  const Resources resources = estimateResources(device, type, strategy);
  requireItems(resources.groupItems);
  const int localLimit = strategy.engine == Engine::fma ? device.localBytes : device.engineLocalBytes;
  require(resources.localBytes <= localLimit, "a group would need {} bytes of local memory; the device has {}",
          resources.localBytes, localLimit);
  if (strategy.staging == Staging::local) {
    const int staged = (strategy.group.rows + strategy.group.cols) * strategy.groupDepth() / resources.groupItems;
    require(staged <= mostSums, "a work-item would stage {} elements a step; the limit is {}", staged, mostSums);
  }
}

}  // namespace kgen
