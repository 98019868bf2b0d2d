#include "runtime/arguments.hpp"

#include <algorithm>
#include <cstring>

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

}  // namespace

ArgumentValue valueOf(Parameter parameter, const Launch& launch, const PlanBuffers& buffers) {
  const Operand& operand = launch[parameter.role];
  // clang-format off
  switch (parameter.field) {
    case Field::m: return as<cl_int>(launch.sizes.m);
    case Field::n: return as<cl_int>(launch.sizes.n);
    case Field::k: return as<cl_int>(launch.sizes.k);
    case Field::shortfall: return as<cl_int>(launch.own.batch.shortfall);
    case Field::groups: return as<cl_int>(launch.own.vectors.groups);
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
    case Field::offset: return as<cl_long>(operand.offset);
    case Field::ld: return as<cl_long>(operand.ld);
    case Field::stride: return as<cl_long>(operand.stride);
    case Field::diagonal: return as<cl_int>(operand.diagonal);
    case Field::lowest: return as<cl_int>(std::max(operand.lowest, -largestSize));
    case Field::highest: return as<cl_int>(std::min(operand.highest, largestSize));
    case Field::buffer: break;
  }
  // clang-format on
  if (parameter.role == Role::offsets) return as<cl_mem>(buffers.offsets);
  return as<cl_mem>(operand.inWorkspace ? buffers.workspace : operand.buffer);
}

}  // namespace kgen
