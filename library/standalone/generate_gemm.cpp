#include <algorithm>
#include <kgen.hpp>

#include "api/validate.hpp"
#include "kernels/generate.hpp"
#include "model/text.hpp"
#include "planning/routines.hpp"
#include "runtime/arguments.hpp"
#include "runtime/device_query.hpp"

namespace kgen {
namespace {

/// Stand-ins for the user's buffers, in the order of `GemmArgument::Kind`.
cl_mem handleOf(GemmArgument::Kind kind) {
  static std::array<char, GemmArgument::extra> places;
  return reinterpret_cast<cl_mem>(&places.at(kind));
}

Call callOf(const GemmProblem& problem) {
  Call call = findRoutine(problem.routine);
  if (call.routine != Routine::gemm) throw std::invalid_argument("the routine must be a GEMM");
  if (std::max({problem.m, problem.n, problem.k}) > largestSize) throw std::invalid_argument("a size is above 2^29");
  call.order = problem.order;
  call.transA = problem.transA;
  call.transB = problem.transB;
  call.m = problem.m;
  call.n = problem.n;
  call.k = problem.k;
  if (!isComplex(call.type) && (problem.alpha.imag() != 0 || problem.beta.imag() != 0))
    throw std::invalid_argument("alpha and beta must be real for " + problem.routine);
  call.alpha = problem.alpha;
  call.beta = problem.beta;
  call.operands = {{{handleOf(GemmArgument::a), problem.offA, problem.lda},
                    {handleOf(GemmArgument::b), problem.offB, problem.ldb},
                    {handleOf(GemmArgument::c), problem.offC, problem.ldc}}};
  const StoredOperands stored = storedOperands(call);
  for (std::size_t slot = 0; slot < stored.size(); ++slot) {
    if (call.operands.at(slot).ld == 0) call.operands.at(slot).ld = stored.at(slot).value_or(Stored{}).contiguous();
  }
  validateShape(call);
  for (std::size_t slot = 0; slot < stored.size(); ++slot) {
    const Argument& argument = call.operands.at(slot);
    if (stored.at(slot) && saturated(argument.offset, 1, stored.at(slot)->span(argument)) >> 56U != 0)
      throw std::invalid_argument("an offset or leading dimension is beyond any buffer");
  }
  if ((call.k == 0 || call.alpha == 0.0) && !problem.epilogue.empty())
    throw std::invalid_argument("an epilogue needs a product: K and alpha must not be 0");
  return call;
}

GemmLaunch describeLaunch(const Kernel& kernel, const Launch& launch, std::span<const UserEpilogue::Extra> extras) {
  const Range groups = kernel.groupCounts(launch.sizes, launch.own);
  const auto items = static_cast<std::size_t>(kernel.groupItems);
  const auto count = [&](int dimension) { return static_cast<std::size_t>(groups.at(dimension)); };
  GemmLaunch result{kernel.name, {}, {count(0) * items, count(1), count(2)}, {items, 1, 1}};
  for (const Parameter parameter : kernel.parameters) {
    const ArgumentValue value = valueOf(parameter, launch, {handleOf(GemmArgument::workspace)});
    const auto* const bytes = reinterpret_cast<const unsigned char*>(value.bits.data());
    GemmArgument argument{GemmArgument::number, nameOf(parameter), {bytes, bytes + value.size}};
    for (const auto kind : {GemmArgument::a, GemmArgument::b, GemmArgument::c, GemmArgument::workspace}) {
      if (parameter.field == Field::buffer && value.bits[0] == reinterpret_cast<std::uintptr_t>(handleOf(kind)))
        argument = {kind, argument.name, {}};
    }
    result.arguments.push_back(argument);
  }
  for (const UserEpilogue::Extra& extra : extras) result.arguments.push_back({GemmArgument::extra, extra.name, {}});
  return result;
}

GemmProgram programFor(const GemmProblem& problem, Device device, const std::string& strategy) {
  device.countArrival = nullptr;  // That needs PTX, and counters that start at zero.
  const Call call = callOf(problem);
  if (isDouble(call.type) && !device.doubles) throw std::invalid_argument(device.name + " has no double precision");
  UserEpilogue epilogue{problem.epilogue, {}};
  for (const auto& [type, name] : problem.extras) epilogue.parameters.push_back({type, name});
  if (!problem.epilogue.empty()) epilogue.validate();

  // With no cap on workspace C is not cut into blocks, so one launch stores each element for good.
  const Catalog catalog(device);
  Planner planner(catalog, {.engines = false,
                            .strategy = strategy.empty() ? std::nullopt : std::optional(parseStrategy(strategy)),
                            .workspaceLimit = INT64_MAX / 2,
                            .usesMatvec = problem.epilogue.empty()});
  plan(planner, call);
  const Plan planned = planner.takePlan();
  GemmProgram program{"", "", {}, static_cast<std::size_t>(planned.workspaceBytes)};
  std::vector<Kernel> kernels;
  for (const Launch& launch : planned.launches) {
    const KernelSpec& spec = launch.spec;
    const bool fuses =
        !problem.epilogue.empty() &&
        (sumsParts(spec.operation) || (spec.generator == Generator::matmul && !launch[Role::c].inWorkspace));
    epilogue.transposed = spec.c.rowMajor != (call.order == clblasRowMajor);
    const Kernel& kernel = kernels.emplace_back(generate(device, spec, fuses ? &epilogue : nullptr));
    if (kernel.patchBinary != nullptr)
      throw std::invalid_argument(
          formatted("a {} kernel needs the runtime to patch its binary", nameOf(spec.strategy.engine)));
    if (kernel.needsTileRegisters)
      throw std::invalid_argument("an amx kernel needs the runtime to ask for its registers");
    program.launches.push_back(
        describeLaunch(kernel, launch, std::span(epilogue.parameters).first(fuses ? epilogue.parameters.size() : 0)));
    if (program.strategy.empty() && followsStrategy(spec.generator)) program.strategy = toString(launch.strategy);
  }
  program.source = sourceOf(kernels);
  return program;
}

/// The library's own exceptions are not part of the interface.
GemmProgram withOneException(const auto& body) {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception&) {
    throw std::invalid_argument(currentError().what());
  }
}

}  // namespace

GemmProgram generateGemm(const GemmProblem& problem, cl_device_id device, const std::string& strategy) {
  return withOneException([&] { return programFor(problem, queryDevice(cl::Device(device, true)), strategy); });
}

GemmProgram generateGemm(const GemmProblem& problem, const std::string& profile, const std::string& strategy) {
  return withOneException([&] { return programFor(problem, kgen::profile(profile), strategy); });
}

}  // namespace kgen
