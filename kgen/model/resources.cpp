#include "model/resources.hpp"

#include <bit>

#include "model/integers.hpp"
#include "model/local_memory.hpp"
#include "model/panels.hpp"
#include "model/scheme.hpp"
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
  return strategy.usesEngine() ? device.unitFor(type, strategy)->instruction.lanes : 1;
}

int estimateRegisters(const Device& device, Type type, const Strategy& strategy) {
  const int bytes = bytesOf(computedAs(type));
  const auto registersFor = [&](int elements) { return ceilDiv(elements * bytes, device.registerBytes); };
  const auto [rows, cols] = strategy.item;
  if (strategy.walksOnEngine()) return device.itemRegisters;
  if (strategy.walks()) return registersFor(rows) * (cols * partsOf(type) + 1) + 1;
  const int sums = rows * cols / teamLanes(device, type, strategy);
  const Scheme& scheme = schemeOf(type, strategy);
  if (strategy.usesRing()) {
    // An item that cuts holds its share of the next step, and addresses for that.
    const int items = strategy.subgroups() * teamLanes(device, type, strategy);
    const int share = strategy.cuts() ? (strategy.group.rows + strategy.group.cols) * strategy.depth / items : 0;
    return sums * scheme.parts * (scheme.sumsOutside ? 2 : 1) + share * 3 / 2 + device.registerOverhead;
  }
  // From local memory an item holds only the next values of K; from global memory it loads its whole step.
  const int depth = strategy.feed == Feed::local ? 2 : strategy.takesDots() ? 4 : strategy.depth;
  const int sharers = strategy.usesEngine() ? device.unitFor(type, strategy)->instruction.rowsOfA.modulus : 1;
  return registersFor(rows * depth / sharers) + registersFor(cols * depth / sharers) + registersFor(sums) +
         device.registerOverhead;
}

void validateEngineWalk(const Device& device, Type type, const Strategy& strategy, const Instruction& instruction) {
  const Scheme& scheme = schemeOf(type, strategy);
  const Extent most = instruction.walkedTile();
  require(strategy.feed == Feed::panels && strategy.stages == 0, "a CPU's engine needs the feed 'panel', and no (r)");
  require(scheme.parts == 1, "on a CPU, only residues serve complex types");
  require(scheme.isGuarded(), "this engine flushes subnormal numbers, so it needs the scheme 'normals'");
  require(most.rows % strategy.item.rows == 0 && most.cols % strategy.item.cols == 0, "the item tile must divide {}x{}",
          most.rows, most.cols);
  require(strategy.group.rows % stripeRows == 0 && strategy.group.cols % stripeRows == 0,
          "the group tile must be a multiple of {0}x{0}", stripeRows);
  const int bytes = std::max((scheme.sumsOutside ? 8 : 4) * strategy.group.rows * strategy.group.cols,
                             2 * pieceElements * bytesOf(computedAs(type)));
  require(bytes <= device.privateBytes(), "an item's blocks would take over {} bytes", device.privateBytes());
}

void validateCut(Type type, const Strategy& strategy, const Instruction& instruction) {
  const Scheme& scheme = schemeOf(type, strategy);
  require(!isComplex(type) && !scheme.isMeasured(),
          "the feed 'cut' takes 16-bit types, and floats with the scheme 'fixed' or 'shallow'");
  require(strategy.stages == 2, "the feed 'cut' has 2 buffers (r)");
  const int items = strategy.subgroups() * instruction.lanes;
  require(std::has_single_bit(static_cast<unsigned>(items)), "the feed 'cut' needs a power of two of work-items");
  for (const int outer : {strategy.group.rows, strategy.group.cols}) {
    require(outer * strategy.depth % (4 * items) == 0,
            "the group's {} work-items must share a step of each operand in runs of 4", items);
    require(outer * strategy.depth / items <= mostUnrolledDepth,
            "a work-item would cut over {} values of an operand a step", mostUnrolledDepth);
  }
}

void validateEngineDots(Type type, const Strategy& strategy, const Instruction& instruction) {
  require(isNarrow(type) && strategy.scheme == SchemeName::usual && instruction.copiesAsynchronously &&
              !instruction.isAsynchronous(),
          "the loop 'dots' takes only the engine 'mma' from sm_80 on, for 16-bit types");
  require(strategy.subgroups() == 1 && strategy.item.rows % instruction.shape.cols == 0 &&
              strategy.item.cols % instruction.shape.rows == 0,
          "the group's tile must be the item's, and a multiple of {}x{}", instruction.shape.cols,
          instruction.shape.rows);
  require(strategy.depth % blockElements == 0 && strategy.groupDepth() % (8 * blockElements) == 0,
          "the K step must be a multiple of {}, and the group's of {}", blockElements, 8 * blockElements);
}

void validateEngine(const Device& device, Type type, const Strategy& strategy) {
  const EngineUnit* unit = device.unitFor(type, strategy);
  require(unit != nullptr, "the device has no such matrix engine for {}", nameOf(type));
  const Instruction& instruction = unit->instruction;
  require(instruction.isForCpus() || (strategy.stages >= 2 && strategy.stages <= 16),
          "a matrix engine needs 2 to 16 buffers (r)");
  const bool holdsTile = !instruction.isForCpus() && !strategy.takesDots() && schemeOf(type, strategy).passes == 1;
  require(holdsTile || !strategy.storesColumns(),
          "only a GPU's engine stores 'columns', and not with 'dots' or 'residues'");
  if (strategy.takesDots()) return validateEngineDots(type, strategy, instruction);
  require(strategy.split == 1, "a matrix engine cannot divide K among a subgroup");

  const int parts = schemeOf(type, strategy).parts;
  const int rows = strategy.item.rows * parts;
  const int depth = strategy.depth * parts;
  // A lane reads two instructions' rows from the ring at once.
  const int rowUnit = instruction.shape.rows * (strategy.usesRing() && !instruction.isAsynchronous() ? 2 : 1);
  require(rows % rowUnit == 0 && strategy.item.cols % instruction.shape.cols == 0,
          "the item tile must be a multiple of {}x{}", rowUnit / parts, instruction.shape.cols);
  require(depth % instruction.depth == 0, "the K step must be a multiple of {}", instruction.depth / parts);
  const Scheme& scheme = schemeOf(type, strategy);
  require(!scheme.lastPairApart || (strategy.usesRing() && depth <= 32),
          "this scheme needs a GPU, and a K step of at most 32");
  if (instruction.isForCpus()) return validateEngineWalk(device, type, strategy, instruction);
  require(!isNarrow(type) || !scheme.isGuarded(), "only a CPU's engine takes this scheme");
  require(!scheme.admission || (strategy.group.rows % stripeRows == 0 && strategy.group.cols % stripeRows == 0),
          "this scheme needs a group tile that is a multiple of {0}x{0}", stripeRows);
  require(scheme.passes == 1 || rows % (reducedRun * instruction.sumRows.modulus) == 0,
          "this scheme needs item rows that are a multiple of {}", reducedRun * instruction.sumRows.modulus);
  if (isDouble(instruction.input))
    return require(strategy.feed == Feed::local, "the fp64 engine needs the feed 'local'");

  require(strategy.feed == Feed::panels || strategy.feed == Feed::tensor || strategy.cuts(),
          "this engine needs the feed 'panel', 'tensor' or 'cut'");
  if (strategy.cuts()) validateCut(type, strategy, instruction);
  require(
      !instruction.isAsynchronous() || (rows <= instruction.mostRows && strategy.item.cols == instruction.shape.cols),
      "a {} item tile has at most {} rows and exactly {} columns", instruction.engine, instruction.mostRows / parts,
      instruction.shape.cols);
  if (strategy.feed == Feed::tensor) {
    require(instruction.isAsynchronous() && isNarrow(type),
            "the feed 'tensor' needs an asynchronous engine and 16-bit operands");
    require(depth == tensorBoxWidth && rows % tensorBoxWidth == 0,
            "the feed 'tensor' needs a K step of {0} and item rows that are a multiple of {0}", tensorBoxWidth);
    require(std::max(strategy.group.rows, strategy.group.cols) <= 256, "a tensor copy spans at most 256 elements");
  }
}

void validateDots(const Device& device, Type type, const Strategy& strategy) {
  const auto isPower = [](int value) { return std::has_single_bit(static_cast<unsigned>(value)); };
  require(!isComplex(type) && isPower(strategy.split),
          "the loop 'dots' takes no complex type, and a split that is a power of two");
  if (strategy.usesEngine()) return;
  require(isPower(strategy.depth) && strategy.depth >= 8 && strategy.depth <= blockElements,
          "the loop 'dots' needs a K step of 8, 16 or 32");
  require(strategy.item.rows * strategy.item.cols <= 64, "the item tile of the loop 'dots' has at most 64 elements");
  if (strategy.split > 1)
    return require(strategy.subgroups() == 1, "with a split, the group's tile must be the item's");
  require(device.mostTurns == INT_MAX, "this driver cuts the long loops of a single item short");
  require(strategy.group.rows * strategy.group.cols * bytesOf(computedAs(type)) <= device.privateBytes(),
          "an item's sums would take over {} bytes", device.privateBytes());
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
  require(strategy.usesEngine() ||
              (strategy.stages == 0 && strategy.scheme == SchemeName::usual && !strategy.storesColumns()),
          "only a matrix engine takes a scheme, 'columns', or a number of buffers (r)");
  if (strategy.walks()) {
    require(strategy.feed != Feed::tensor && !strategy.cuts(), "the feeds 'tensor' and 'cut' need an engine");
    require(device.mostTurns == INT_MAX, "this driver cuts the long loops of a walking item short");
    require(strategy.split == 1, "a walking item cannot divide K among a subgroup");
    const auto [groupRows, groupCols] = strategy.group;
    const std::int64_t held =
        std::int64_t{groupRows + groupCols} * strategy.depth + std::int64_t{groupRows} * groupCols;
    require(!strategy.caches() || held * bytesOf(computedAs(type)) <= device.privateBytes(),
            "an item's blocks would take over {} bytes", device.privateBytes());
  } else {
    require(strategy.walksOnEngine() || strategy.depth <= mostUnrolledDepth, "the K step {} exceeds {}", strategy.depth,
            mostUnrolledDepth);
    require(std::max(strategy.group.rows, strategy.group.cols) <= 1024 && strategy.split <= 1024,
            "a group tile's sides and the split are at most 1024");
  }
}

}  // namespace

Resources estimateResources(const Device& device, Type type, const Strategy& strategy, Encoding ofA) {
  Resources resources{.registers = estimateRegisters(device, type, strategy)};
  if (strategy.hasOneItem()) return resources;
  if (strategy.takesDots()) {
    const int sums = strategy.split == 1 ? 0 : strategy.item.rows * strategy.item.cols;
    const int slots = strategy.usesEngine() ? strategy.stages * RowSlot(type, strategy, ofA).bytes : 0;
    return {strategy.split * teamLanes(device, type, strategy), resources.registers,
            std::max(slots, sums * (strategy.split + 1) * bytesOf(computedAs(type))), 1};
  }
  const int loaderItems = hasLoader(strategy) ? device.unitFor(type, strategy)->instruction.warpLanes : 0;
  resources.groupItems = strategy.subgroups() * strategy.split * teamLanes(device, type, strategy) + loaderItems;
  resources.localBytes = LocalMemory(type, strategy).bytes();
  if (strategy.split > 1) {
    // The scratch stays within the local memory that the group has, or that each resident group could have anyway.
    const int resident = std::max(1, device.laneRegisters / resources.registers);
    const int subgroupBytes = strategy.split * strategy.item.rows * strategy.item.cols * bytesOf(computedAs(type));
    resources.subgroupsPerMerge = std::clamp(
        std::max(resources.localBytes, device.localBytes / resident) / subgroupBytes, 1, strategy.subgroups());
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
  if (strategy.takesDots()) validateDots(device, type, strategy);
  if (strategy.usesEngine()) validateEngine(device, type, strategy);
  if (strategy.walksOnEngine()) return;
  const int lanes = teamLanes(device, type, strategy);
  const int sums = strategy.item.rows * strategy.item.cols *
                   (strategy.usesRing() ? schemeOf(type, strategy).parts : partsOf(type)) / lanes;
  require(sums <= mostSums, "a work-item would hold {} sums; the limit is {}", sums, mostSums);
  // Checked before the estimate, whose products could overflow for so large a group.
  const std::int64_t items = strategy.walks()       ? 1
                             : strategy.takesDots() ? strategy.split * lanes
                                                    : std::int64_t{strategy.subgroups()} * strategy.split * lanes;
  const auto requireItems = [&](std::int64_t count) {
    require(count <= device.maxGroupItems, "a group would have {} work-items; the device allows {}", count,
            device.maxGroupItems);
  };
  requireItems(items);
  require(strategy.walks() || strategy.groupDepth() <= 4096, "a group's K step is at most 4096");
  const Resources resources = estimateResources(device, type, strategy);
  requireItems(resources.groupItems);
  const int localLimit = !strategy.usesEngine() ? device.localBytes : device.engineLocalBytes;
  require(resources.localBytes <= localLimit, "a group would need {} bytes of local memory; the device has {}",
          resources.localBytes, localLimit);
  if (strategy.feed == Feed::local) {
    const int staged = (strategy.group.rows + strategy.group.cols) * strategy.groupDepth() / resources.groupItems;
    require(staged <= mostSums, "a work-item would stage {} elements a step; the limit is {}", staged, mostSums);
  }
}

}  // namespace kgen
