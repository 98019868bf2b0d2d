#include "planning/layout.hpp"

#include <numeric>

#include "model/geometry.hpp"
#include "model/panels.hpp"
#include "model/spec.hpp"

namespace kgen {
namespace {

/// The K of each part but the last.
std::int64_t depthOfParts(const Product& product, const Strategy& strategy) {
  if (strategy.parts == 1 || !canDivideDepth(product, strategy)) return product.sizes.k;
  // Parts begin on whole steps, and as aligned as the operands.
  const int unit =
      strategy.walks() ? 64 : std::lcm(strategy.groupDepth(), std::max(8, product.a.view.alignedElements()));
  return minOf(roundUp(ceilDiv(product.sizes.k, strategy.parts), unit), product.sizes.k);
}

}  // namespace

KernelSpec specOf(const Product& product, const Strategy& strategy) {
  const auto [rows, cols] = strategy.group;
  const Type type = product.a.view.type;
  const bool sharesPanels = product.isGram && strategy.usesRing() && strategy.packs() && !isComplex(type) &&
                            schemeOf(type, strategy).isGuarded() && (rows % cols == 0 || cols % rows == 0) &&
                            std::min(rows, cols) % stripeRows == 0;
  return {Generator::matmul,
          product.batching,
          sharesPanels                    ? Operation::gram
          : product.isPackedFor(strategy) ? Operation::packedAhead
                                          : Operation::none,
          product.a.kernelView(),
          product.b.kernelView(),
          product.c.kernelView(),
          {},
          strategy};
}

Product arranged(const Device& device, const Product& product, const Strategy& strategy) {
  Product result = strategy.flips() ? product.transposed() : product;
  const auto [m, n, k, batch] = result.sizes;
  const std::int64_t each = depthOfParts(product, strategy);
  if (each == k) return result;
  for (Operand* operand : {&result.a, &result.b}) {
    operand->stride = operand->block(0, each).offset - operand->offset;
    operand->patches.colStride = static_cast<int>(each);
  }
  const std::int64_t parts = ceilDiv(k, each);
  result.sizes = {m, n, each, parts};
  result.batching = Batching::strided;
  result.shortfall = parts * each - k;
  result.ahead = nullptr;
  result.c.stride = 0;
  // One group reads all the parts of a tile. Beyond this, a launch for the whole device is faster.
  const Type type = product.a.view.type;
  constexpr int mostBytes = 192 * kibibyte;
  result.gathers = canGather(device, type, strategy) && parts * gatheredBytes(type, strategy) <= mostBytes &&
                   tileCount(result.sizes, strategy.group) <= mostGatheredTiles;
  if (result.gathers) return result;

  View view = product.c.view;
  view.type = computedAs(view.type);
  // A part's diagonal is complex until alpha has been applied.
  if (view.structure == Structure::hermitian) view.structure = Structure::symmetric;
  view.aligned = product.sizes.m * bytesOf(view.type) % alignedBytes == 0;
  const Operand sums{
      .view = view, .ld = product.sizes.m, .stride = m * n, .diagonal = product.c.diagonal, .inWorkspace = true};
  result.c = strategy.flips() ? sums.transposed() : sums;
  result.alpha = 1;
  result.beta = 0;
  result.last = {};
  return result;
}

std::int64_t partsBytes(const Product& arranged, const Strategy& strategy) {
  return strategy.parts == 1
             ? 0
             : roundUp(arranged.c.stride * strategy.parts * bytesOf(arranged.c.view.type), workspaceAlignment);
}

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
  // A fallback takes over the measures, obeys the flags, and may overwrite the rest.
  const Scheme& scheme = schemeOf(spec.a.type, spec.strategy);
  if (scheme.isMeasured() && spec.gate.rows == 0)
    place(Role::measures, Type::word, (ceilDiv(sizes.m, stripeRows) + ceilDiv(sizes.n, stripeRows)) * stripeWords * 4);
  if (const std::int64_t bytes = scratchBytes(device, spec, sizes); bytes != 0) place(Role::scratch, Type::word, bytes);
  const std::int64_t flagsEnd = end;
  if (spec.strategy.packsA() && spec.operation != Operation::packedAhead) placePanels(Role::a, Role::panelA, sizes.m);
  if (spec.strategy.packsB()) placePanels(Role::b, Role::panelB, sizes.n);
  if (scheme.passes > 1)
    place(Role::sums, Type::i8,
          tileCount(sizes, spec.strategy.group) * spec.strategy.group.rows * spec.strategy.group.cols * scheme.passes);
  if (launch.own.batch.parts != 0)
    place(Role::sums, Type::i8, tileCount(sizes, spec.strategy.group) * gatheredBytes(spec.a.type, spec.strategy));
  if (!scheme.admission || spec.operation == Operation::packAhead) return end;

  // The fallback has the usual scheme, and tiles that divide these.
  Launch fallback{spec, sizes};
  fallback.spec.gate = spec.strategy.group;
  if (spec.operation == Operation::packedAhead) fallback.spec.operation = Operation::none;
  fallback.spec.strategy.scheme = SchemeName::usual;
  const std::int64_t finerFlags =
      roundUp(tileCount(sizes, {stripeRows, stripeRows}) * 4, workspaceAlignment) * sizes.batch;
  return schemeOf(spec.a.type, fallback.spec.strategy).isGuarded()
             ? maxOf(end, placeWorkspace(device, fallback, flagsEnd + finerFlags))
             : end;
}

Product blockOf(const Product& whole, std::int64_t row, std::int64_t col, std::int64_t depth, const Sizes& block) {
  const auto [m, n, k, batch] = whole.sizes;
  return {whole.a.block(row, depth),
          whole.b.block(col, depth),
          whole.c.block(row, col),
          {minOf(block.m, m - row), minOf(block.n, n - col), minOf(block.k, k - depth), batch},
          whole.alpha,
          depth == 0 ? whole.beta : 1,
          whole.batching,
          whole.shortfall,
          whole.isGram && row == col && minOf(block.m, m - row) == minOf(block.n, n - col),
          nullptr,
          depth + block.k >= k ? FinishOfBlock{whole.last.finish, whole.last.row + row, whole.last.col + col}
                               : FinishOfBlock{},
          whole.ahead,
          whole.gathers};
}

std::optional<Sizes> fitBlock(const Device& device, const Product& product, const Strategy& strategy,
                              std::int64_t bytes) {
  const auto [m, n, k, batch] = product.sizes;
  // An item may pass over K twice, a value at a time.
  const std::int64_t deepest = minOf(schemeOf(product.a.view.type, strategy).mostDepth, device.mostTurns / 2);
  Launch launch{specOf(product, strategy),
                {minOf(m, largestSize), minOf(n, largestSize),
                 k <= deepest ? k : minOf(deepest, roundUp(ceilDiv(k, ceilDiv(k, deepest)), 64)), batch}};
  launch.own.batch.parts = product.gathers ? batch : 0;
  Sizes& block = launch.sizes;
  const bool isPacked = product.isPackedFor(strategy);
  if ((strategy.parts > 1 || isPacked) && k > deepest) return std::nullopt;
  const auto halve = [](std::int64_t& size, std::int64_t unit) {
    if (size <= unit) return false;
    size = roundUp(ceilDiv(size, 2), unit);
    return true;
  };
  // Blocks of K add up in C, which a 16-bit C cannot do. A batch is never cut, so its launches stay few.
  const bool cutsDepth = !isNarrow(product.c.view.type);
  while (placeWorkspace(device, launch, 0) > bytes) {
    if (batch > 1) return std::nullopt;
    if (isPacked && !halve(block.n, strategy.group.cols)) return std::nullopt;
    if (isPacked) continue;
    if (cutsDepth && block.k > 2048 && halve(block.k, 64)) continue;
    const bool rowsFirst = strategy.packsA() && (block.m >= block.n || !strategy.packsB());
    if (rowsFirst && halve(block.m, strategy.group.rows)) continue;
    if (strategy.packsB() && halve(block.n, strategy.group.cols)) continue;
    if (!halve(block.m, strategy.group.rows) && !(cutsDepth && halve(block.k, 64))) return std::nullopt;
  }
  return block;
}

}  // namespace kgen
