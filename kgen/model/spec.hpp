#pragma once

#include "model/device.hpp"
#include "model/kernel.hpp"

// What the planner must know of a kernel before it is generated.
namespace kgen {

inline bool canRead(const Strategy& strategy, const View& operand) {
  // An engine would multiply a triangle's zeros by an Inf, and 16-bit types have no guard to notice.
  if (strategy.usesPlanes() && isNarrow(operand.type) && operand.isTriangular()) return false;
  const bool isGeneral = operand.isGeneral() && !operand.isPatches();
  if (strategy.takesDots()) return isGeneral && operand.rowMajor && (operand.aligned || !strategy.usesEngine());
  if (strategy.cuts()) return isGeneral && !operand.isEncoded();
  // A 16-bit plane would round a block's values.
  if (strategy.usesPlanes() && isNarrow(operand.type) && operand.hasBlocks()) return false;
  if (operand.hasBlocks() && strategy.walks()) return strategy.caches() || strategy.feed == Feed::panels;
  return strategy.feed != Feed::tensor || (operand.aligned && isGeneral && !operand.isEncoded());
}

/// Clears the traits that make no difference to the kernel, so that equal kernels have equal specs.
KernelSpec canonical(KernelSpec spec);
Strategy canonical(Strategy strategy);

/// The bytes of scratch that one product of a matmul launch needs.
std::int64_t scratchBytes(const Device& device, const KernelSpec& spec, const Sizes& sizes);

}  // namespace kgen
