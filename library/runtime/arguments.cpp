#include "runtime/arguments.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "model/integers.hpp"
#include "runtime/host_values.hpp"

namespace kgen {
namespace {

template <class Value>
ArgumentValue as(auto given) {
  const auto value = static_cast<Value>(given);
  ArgumentValue result{sizeof(Value)};  // NOLINT(bugprone-sizeof-expression): some values are handles.
  std::memcpy(result.bits.data(), &value, result.size);
  return result;
}

ArgumentValue asScalar(Type type, Scalar value) {
  ArgumentValue result{static_cast<std::size_t>(bytesOf(type))};
  encode(type, value, result.bits.data());
  return result;
}

using Four = std::array<cl_int, 4>;

Four four(auto... numbers) { return {static_cast<cl_int>(numbers)...}; }

/// Numbers below 2^31, times the multiplier and shifted, give their quotients exactly.
Four divisor(std::size_t value, std::size_t also = 0) {
  const int shift = 31 + std::bit_width(value - 1);
  return four(value, ceilDiv(std::uint64_t{1} << shift, value), shift, also);
}

Four ofPatches(Field field, const Operand& operand) {
  const auto [row, col, colStride, images, shape] = operand.patches;
  if (shape == nullptr) return {};
  const auto along = [flips = shape->mode != 0](const Convolution::Along& axis) {
    return four(axis.size, axis.stride, (flips ? axis.reach() : 0) - axis.padding,
                flips ? -axis.dilation : axis.dilation);
  };
  // clang-format off
  switch (field) {
    case Field::alongY: return along(shape->y);
    case Field::alongX: return along(shape->x);
    case Field::byOutputs: return divisor(shape->x.places(), shape->y.places());
    case Field::byLines: return divisor(shape->y.places(), shape->elements());
    case Field::byWindow: return divisor(shape->window());
    case Field::byTaps: return divisor(shape->x.taps, shape->y.taps);
    case Field::byStrideY: return divisor(shape->y.stride);
    case Field::byStrideX: return divisor(shape->x.stride);
    default: return four(row, col, colStride, images * shape->elements());
  }
  // clang-format on
}

}  // namespace

ArgumentValue valueOf(Parameter parameter, const Launch& launch, const PlanBuffers& buffers) {
  const Operand& operand = launch[parameter.role];
  // clang-format off
  switch (parameter.field) {
    case Field::m: return as<cl_int>(launch.sizes.m);
    case Field::n: return as<cl_int>(launch.sizes.n);
    case Field::k: return as<cl_int>(launch.sizes.k);
    case Field::shortfall: return as<cl_int>(launch.own.batch.shortfall);
    case Field::parts: return as<cl_int>(launch.own.batch.parts);
    case Field::groups: return as<cl_int>(launch.own.vectors.groups);
    case Field::firstIndex: return as<cl_uint>(launch.own.vectors.firstIndex);
    case Field::shares: return as<cl_int>(launch.own.matvec.shares);
    case Field::blockRows: return as<cl_int>(launch.own.matvec.blockRows);
    case Field::outputRows: return as<cl_int>(launch.own.matvec.outputRows);
    case Field::count: return as<cl_long>(launch.own.vectors.count);
    case Field::pattern: return as<decltype(launch.own.pattern)>(launch.own.pattern);
    case Field::cosine: return asScalar(realOf(launch.spec.c.type), launch.own.rotation.cosine);
    case Field::sine: return asScalar(realOf(launch.spec.c.type), launch.own.rotation.sine);
    case Field::placeInList: return as<cl_long>(operand.placeInList);
    case Field::alpha: return asScalar(computedAs(launch.spec.c.type), launch.alpha);
    case Field::beta: return asScalar(computedAs(launch.spec.c.type), launch.beta);
    case Field::firstRow: return as<cl_int>(launch.own.corner.row);
    case Field::firstCol: return as<cl_int>(launch.own.corner.col);
    case Field::origin: return as<cl_long>(operand.origin);
    case Field::offset: return as<cl_long>(operand.offset);
    case Field::ld: return as<cl_long>(operand.ld);
    case Field::stride: return as<cl_long>(operand.stride);
    case Field::diagonal: return as<cl_int>(operand.diagonal);
    case Field::lowest: return as<cl_int>(std::max(operand.lowest, -largestSize));
    case Field::highest: return as<cl_int>(std::min(operand.highest, largestSize));
    case Field::corner: case Field::alongY: case Field::alongX: case Field::byOutputs: case Field::byWindow:
    case Field::byLines: case Field::byTaps: case Field::byStrideY: case Field::byStrideX:
      return as<Four>(ofPatches(parameter.field, operand));
    case Field::buffer: break;
  }
  // clang-format on
  if (parameter.role == Role::offsets) return as<cl_mem>(buffers.offsets);
  if (parameter.role == Role::arrivals) return as<cl_mem>(buffers.arrivals);
  return as<cl_mem>(operand.inWorkspace ? buffers.workspace : operand.buffer);
}

std::vector<cl_long> offsetList(const Call& call) {
  const std::size_t size = ListEntry::sizeFor(call.batching);
  std::vector<cl_long> list(isListed(call.batching) ? size * call.batch : 0);
  for (std::size_t i = 0; i < list.size() / size; ++i) {
    for (std::size_t slot = 0; slot < 3; ++slot) {
      if (const std::size_t* const offsets = call.operands[slot].offsets)
        list[size * i + slot] = static_cast<cl_long>(offsets[i]);
    }
    if (call.batching != Batching::scaled) continue;
    encode(computedAs(call.type), call.scalars[i].alpha, &list[size * i + ListEntry::alpha]);
    encode(computedAs(call.type), call.scalars[i].beta, &list[size * i + ListEntry::beta]);
  }
  return list;
}

}  // namespace kgen
