#include "model/streaming.hpp"
#include "planning/routines.hpp"

namespace kgen {
namespace {

Launch launchOf(Generator generator, const Call& call, const View& input, std::int64_t count) {
  return {.spec = {.generator = generator, .operation = call.traits().operation, .a = input, .c = {input.type}},
          .alpha = call.alpha,
          .own = {.vectors = {count, 0, call.firstIndex}, .rotation = {call.cosine, call.sine}}};
}

void planMap(Planner& planner, const Call& call, const Operands& operands) {
  const auto& [x, y, third, fourth, fifth] = operands;
  const Operation operation = call.traits().operation;
  if (operation == Operation::scal ? x.ld < 0 : call.alpha == 0.0 && (!call.has(Takes::beta) || call.beta == 1.0))
    return;
  Launch launch = launchOf(Generator::map, call, x.view, toSigned(call.n));
  launch[Role::x] = x;
  launch[Role::y] = y;
  launch[operation == Operation::had ? Role::c : Role::a] = third;
  launch.beta = call.beta;
  launch.spec.batching = call.batching;
  launch.sizes = {1, 1, 1, toSigned(call.batch)};
  planner.add(launch);
}

void planReduce(Planner& planner, const Call& call, const Operands& operands) {
  const auto& [result, stored, y, fourth, fifth] = operands;
  const Operand x = call.routine == Routine::dotc ? stored.conjugated() : stored;
  // As in reference BLAS, sums and searches take a vector that runs backwards as empty.
  const bool isEmpty = call.traits().operation != Operation::dot && call.routine != Routine::nrm2 && x.ld < 0;
  Launch launch = launchOf(Generator::reduce, call, x.view, isEmpty ? 0 : toSigned(call.n));
  auto& [count, groups, firstIndex] = launch.own.vectors;
  const Streaming streaming(planner.device(), call.type);
  groups = planner.hasWorkspace() ? streaming.vectorGroups(count, true) : 1;
  planner.requireTurns(count / groups / streaming.batch());
  launch[Role::c] = result;
  launch[Role::x] = x;
  launch[Role::y] = y;
  if (groups > 1)
    launch[Role::scratch] = planner.temporary(realOf(computedAs(call.type)), groups * mostReductionStates);
  planner.add(launch);
  launch.spec.generator = Generator::combine;
  launch.spec.a.conjugate = false;
  if (groups > 1) planner.add(launch);
}

}  // namespace

void planLevel1(Planner& planner, const Call& call, const Operands& operands) {
  if (call.traits().action == Action::map) return planMap(planner, call, operands);
  if (call.isReduction()) return planReduce(planner, call, operands);
  Launch launch = launchOf(Generator::makeRotation, call, operands[0].view, 1);
  std::ranges::copy(operands, launch.operands.begin());
  planner.add(launch);
}

}  // namespace kgen
