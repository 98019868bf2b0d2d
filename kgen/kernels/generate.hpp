#pragma once

#include "model/device.hpp"
#include "model/kernel.hpp"
#include "model/user_epilogue.hpp"

namespace kgen {

/// Writes the kernel. Throws `StrategyError` if the strategy does not suit the device or the operands.
/// An epilogue is for a kernel that stores a general product, or the sum of its parts.
Kernel generate(const Device& device, const KernelSpec& spec, const UserEpilogue* epilogue = nullptr);

}  // namespace kgen
