#include "model/streaming.hpp"
#include "planning/routines.hpp"

namespace kgen {
namespace {

Launch launchOf(Generator generator, Operation operation, const View& input, std::int64_t count) {
  return {{.generator = generator, .operation = operation, .a = input, .c = {input.type}}, {count}, 0, 0, {}};
}

Launch mapOf(Operation operation, std::int64_t count, const Operand& x, const Operand& y, Scalar alpha = 0) {
  Launch launch = launchOf(Generator::map, operation, x.view, count);
  launch.alpha = alpha;
  launch[Role::x] = x;
  launch[Role::y] = y;
  return launch;
}

void planReduce(Planner& planner, Operation operation, std::int64_t count, const Operand& result, const Operand& x,
                const Operand& y) {
  // As in reference BLAS, ASUM and AMAX take a vector that runs backwards as empty.
  if ((operation == Operation::asum || operation == Operation::amax) && x.ld < 0) count = 0;
  Launch launch = launchOf(Generator::reduce, operation, x.view, count);
  launch.sizes.n = planner.hasWorkspace() ? Streaming(planner.device(), x.view.type).vectorGroups(count, true) : 1;
  planner.requireTurns(count / launch.sizes.n / Streaming(planner.device(), x.view.type).batch());
  launch[Role::c] = result;
  launch[Role::x] = x;
  launch[Role::y] = y;
  if (launch.sizes.n > 1)
    launch[Role::scratch] = planner.temporary(realOf(x.view.type), launch.sizes.n * mostReductionStates);
  planner.add(launch);
  launch.spec.generator = Generator::combine;
  launch.spec.a.conjugate = false;
  if (launch.sizes.n > 1) planner.add(launch);
}

}  // namespace

void planLevel1(Planner& planner, const Call& call, const Operands& operands) {
  const std::int64_t n = toSigned(call.n);
  const auto& [first, second, third, fourth, fifth] = operands;
  switch (call.routine) {
    case Routine::swap:
      return planner.add(mapOf(Operation::swap, n, first, second));
    case Routine::copy:
      return planner.add(mapOf(Operation::copy, n, first, second));
    case Routine::scal:
    case Routine::realScal:
      if (first.ld > 0) planner.add(mapOf(Operation::scal, n, first, first, call.alpha));
      return;
    case Routine::axpy:
      if (call.alpha != 0.0) planner.add(mapOf(Operation::axpy, n, first, second, call.alpha));
      return;
    case Routine::rot:
    case Routine::rotm: {
      Launch launch =
          mapOf(call.routine == Routine::rot ? Operation::rot : Operation::rotm, n, first, second, call.alpha);
      launch.beta = call.beta;
      launch[Role::a] = third;
      return planner.add(launch);
    }
    case Routine::nrm2:
      return planReduce(planner, Operation::nrm2, n, first, second, second);
    case Routine::asum:
      return planReduce(planner, Operation::asum, n, first, second, second);
    case Routine::amax:
      return planReduce(planner, Operation::amax, n, first, second, second);
    case Routine::rotg:
    case Routine::rotmg: {
      Launch launch = launchOf(Generator::makeRotation,
                               call.routine == Routine::rotg ? Operation::rot : Operation::rotm, first.view, 1);
      launch.operands = {first, second, third, fourth, fifth};
      return planner.add(launch);
    }
    default:
      return planReduce(planner, Operation::dot, n, first, call.routine == Routine::dotc ? second.conjugated() : second,
                        third);
  }
}

}  // namespace kgen
