#include "planning/routines.hpp"

namespace kgen {
namespace {

bool isAligned(const Call& call, const Argument& argument, Type type) {
  // The lowest set bit of all the strides is that of their bitwise or.
  std::size_t strides = argument.ld;
  if (call.batching == Batching::strided && call.batch > 1) strides |= argument.stride;
  if (isListed(call.batching)) {
    for (const std::size_t offset : std::span(argument.offsets, call.batch)) strides |= offset;
  }
  return argument.bufferAligned && strides * static_cast<std::size_t>(bytesOf(type)) % alignedBytes == 0;
}

Operand operandOf(const Call& call, const Stored& stored, std::size_t slot) {
  const Argument& argument = call.operands.at(slot);
  Operand operand{stored.view, argument.buffer, toSigned(argument.offset), toSigned(argument.ld)};
  operand.writeOnly = argument.writeOnly;
  if (isListed(call.batching)) {
    operand.offsets = argument.offsets;
    operand.placeInList = static_cast<int>(slot);
  }
  if (call.batching == Batching::strided && call.batch > 1) operand.stride = toSigned(argument.stride);
  if (call.level() >= 3) {
    operand.view.aligned =
        stored.form == Form::dense ? argument.bufferAligned : isAligned(call, argument, stored.view.type);
    return operand;
  }
  if (!stored.view.isGeneral()) (stored.view.lower ? operand.highest : operand.lowest) = 0;
  if (stored.form == Form::vector) {
    // With a negative increment, the first element has the highest address.
    operand.ld = argument.increment;
    if (operand.ld < 0) operand.offset += toSigned(stored.span(argument) - 1);
  } else if (stored.form == Form::banded) {
    operand.lowest = -toSigned(std::min(stored.below, stored.rows));
    operand.highest = toSigned(std::min(stored.above, stored.cols));
    operand.offset += toSigned(stored.view.rowMajor ? stored.below : stored.above);
    --operand.ld;
  } else if (stored.form == Form::packed) {
    const bool grows = stored.view.lower == stored.view.rowMajor;
    operand.view.storage = grows ? Storage::growing : Storage::shrinking;
    operand.ld = grows ? 0 : toSigned(stored.rows);
  }
  return operand;
}

}  // namespace

void plan(Planner& planner, const Call& call, const StoredOperands& stored) {
  const auto at = [&](std::size_t slot) {
    return stored.at(slot) ? operandOf(call, *stored.at(slot), slot) : Operand{.view = {call.type}};
  };
  const Operands operands{at(0), at(1), at(2), at(3), at(4)};
  std::array{planLevel1, planLevel2, planLevel3, planBeyondBlas}.at(call.level() - 1)(planner, call, operands);
}

}  // namespace kgen
