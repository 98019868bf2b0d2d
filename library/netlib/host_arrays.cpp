// What the Python package needs for NumPy's arrays. It always uses the devices, never the system's BLAS.
#include <cstdio>
#include <mutex>

#include "arrays/bound_call.hpp"
#include "netlib/placement.hpp"
#include "runtime/device_choice.hpp"
#include "runtime/settings.hpp"
#include "runtime/system.hpp"

namespace kgen::netlib {
namespace {

constexpr cl_int notStreamed = 1;

void stream(Call call) {
  for (Argument& operand : call.operands) operand.host = std::exchange(operand.buffer, nullptr);
  // Never destroyed: at exit the OpenCL driver may be gone before a destructor could release its objects.
  static auto& [mutex, kept] = *new std::pair<std::mutex, std::unique_ptr<sharing::HostTeam>>;
  const std::lock_guard lock(mutex);
  const PlanOptions options{.engines = enginesByEnvironment()};
  const bool logs = logsByEnvironment();
  // A team that has thrown cannot be used again.
  std::unique_ptr<sharing::HostTeam> team = std::move(kept);
  if (!team) team = startTeam(system::environment("KGEN_DEVICE"), memoryByEnvironment(), true);
  team->run(call, options);
  if (logs) std::fprintf(stderr, "kgen: %s; on %s\n", describe(call).c_str(), team->names().c_str());
  kept = std::move(team);
}

cl_int reporting(std::span<char> reason, const auto& body) noexcept try {
  try {
    return body();
  } catch (...) {
    const Error error = currentError();
    std::snprintf(reason.data(), reason.size(), "%s", error.what());
    return error.status();
  }
} catch (...) {
  return clblasOutOfHostMemory;
}

}  // namespace

/// `clblasApply` for arrays whose `buffer` is a host address. It returns when the output is written.
/// It returns 1, having only checked the arrays, for a call that cannot be streamed.
extern "C" cl_int kgenStream(const char* routine, const clblasOptions* options, cl_uint count, const clblasArray* given,
                             char* reason, std::size_t reasonBytes) {
  return reporting({reason, reasonBytes}, [&] {
    const arrays::BoundCall bound(routine, options, {given, count});
    const Call& call = bound.call();
    if (bound.work() == arrays::BoundCall::Work::nothing) return CL_SUCCESS;
    if (bound.work() != arrays::BoundCall::Work::call || call.level() != 3 || call.batching != Batching::none ||
        isNarrow(call.type))
      return notStreamed;
    stream(call);
    return CL_SUCCESS;
  });
}

/// The device that `KGEN_DEVICE` names, or else the fastest.
extern "C" cl_int kgenDefaultDevice(cl_device_id* device, char* reason, std::size_t reasonBytes) {
  return reporting({reason, reasonBytes}, [&] {
    *device = findDevice(system::environment("KGEN_DEVICE"))();
    return CL_SUCCESS;
  });
}

}  // namespace kgen::netlib
