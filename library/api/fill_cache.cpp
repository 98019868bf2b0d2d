#include "api/library.hpp"
#include "api/validate.hpp"
#include "planning/routines.hpp"
#include "runtime/device_query.hpp"
#include "runtime/settings.hpp"

namespace kgen {
namespace {

/// A call of middling size, with no gaps in its operands.
Call sized(Call call) {
  call.m = call.n = call.k = 256;
  call.below = call.above = 8;
  call.convolution = {.channels = 64, .y = {28, 3, 1}, .x = {28, 3, 1}};
  const StoredOperands stored = storedOperands(call);
  for (std::size_t slot = 0; slot < stored.size(); ++slot) {
    if (stored[slot]) call.operands[slot].ld = stored[slot]->contiguous();
  }
  return call;
}

void fillCache(cl_device_id handle) {
  if (handle == nullptr) throw Error(clblasInvalidDevice, "the device is null");
  const cl::Device device(handle, true);
  const Device description = queryDevice(device);
  const DiskCache disk = DiskCache::fromEnvironment();
  if (!disk.isUsable()) return;
  Executor executor(cl::Context(device), device, description, disk, storedTuning(description.name));
  for (Call call : allRoutines()) {
    if (isDouble(call.type) && !description.doubles) continue;
    const bool isGeneral = call.traits().structure == Structure::general;
    const int variants = call.has(Takes::transB) ? 4 : isGeneral && call.has(Takes::transA) ? 2 : 1;
    for (int variant = 0; variant < variants; ++variant) {
      call.setOption(Takes::transA, variant % 2);
      call.setOption(Takes::transB, variant / 2);
      const Call each = sized(call);
      executor.build({[&](Planner& planner) { plan(planner, each); }, {.engines = enginesByEnvironment()}});
    }
  }
}

}  // namespace
}  // namespace kgen

clblasStatus clblasFillCache(cl_device_id device) {
  return kgen::guarded([&] { kgen::fillCache(device); });
}
