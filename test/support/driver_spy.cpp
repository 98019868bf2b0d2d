#include "support/driver_spy.hpp"

#include <array>
#include <atomic>
#include <cstdint>

#include "support/system.hpp"

// The functions are defined here by their number of arguments, not by their prototypes: every argument is an integer
// or a pointer, which a 64-bit calling convention passes alike.
namespace kgen {
namespace {

using Word = std::intptr_t;
static_assert(sizeof(Word) == 8);

constexpr int outOfResources = -5;
std::atomic<DriverSpy*> watching = nullptr;

template <class... Words>
Word intercept(std::string_view name, void* real, Words... arguments) {
  const auto pass = [&] { return reinterpret_cast<Word (*)(Words...)>(real)(arguments...); };
  DriverSpy* const spy = watching;
  if (spy == nullptr) return pass();
  const std::array words{arguments...};
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  auto* const last = reinterpret_cast<int*>(words.back());
  const bool creates = name.starts_with("clCreate");
  const bool releases = name.starts_with("clRelease");
  if (!releases && (spy->calls++ == spy->failing || name == spy->refused)) {
    spy->failed = name;
    if (creates && last != nullptr) *last = outOfResources;
    return creates ? 0 : outOfResources;
  }
  const Word result = pass();
  const bool worked = creates ? result != 0 : static_cast<int>(result) == 0;
  if (worked && (creates || name.starts_with("clRetain") || (name.starts_with("clEnqueue") && last != nullptr)))
    ++spy->references;
  if (releases) --spy->references;
  if (name == "clCreateBuffer") ++spy->buffersMade;
  if constexpr (sizeof...(Words) == 5) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    auto* const answer = reinterpret_cast<void*>(words[3]);
    const int question = static_cast<int>(words[1]);
    if (name == "clGetDeviceInfo" && spy->editsDevice && answer != nullptr) spy->editsDevice(question, answer);
    if (name == "clGetPlatformInfo" && spy->editsPlatform && answer != nullptr) spy->editsPlatform(question, answer);
  }
  if constexpr (sizeof...(Words) == 6) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (name == "clBuildProgram" && words[3] != 0) spy->buildOptions = reinterpret_cast<const char*>(words[3]);
  }
  return result;
}

}  // namespace

DriverSpy::DriverSpy() { watching = this; }
DriverSpy::~DriverSpy() { watching = nullptr; }

}  // namespace kgen

// clang-format off
#define EACH_1(T) T w1
#define EACH_2(T) EACH_1(T), T w2
#define EACH_3(T) EACH_2(T), T w3
#define EACH_4(T) EACH_3(T), T w4
#define EACH_5(T) EACH_4(T), T w5
#define EACH_6(T) EACH_5(T), T w6
#define EACH_7(T) EACH_6(T), T w7
#define EACH_9(T) EACH_7(T), T w8, T w9
#define EACH_13(T) EACH_9(T), T w10, T w11, T w12, T w13
#define EACH_14(T) EACH_13(T), T w14
#define SPY(NAME, COUNT) \
  extern "C" kgen::Word NAME(EACH_##COUNT(kgen::Word)); \
  static void* const real_##NAME = kgen::divertOpencl(#NAME, reinterpret_cast<void*>(&(NAME))); \
  kgen::Word NAME(EACH_##COUNT(kgen::Word)) { return kgen::intercept(#NAME, real_##NAME, EACH_##COUNT()); }

SPY(clBuildProgram, 6) SPY(clSetKernelArg, 4) SPY(clWaitForEvents, 2) SPY(clFlush, 1) SPY(clFinish, 1)
SPY(clSetEventCallback, 4) SPY(clCreateUserEvent, 2) SPY(clSetUserEventStatus, 2) SPY(clEnqueueMigrateMemObjects, 7)
SPY(clCreateBuffer, 5) SPY(clCreateCommandQueue, 4) SPY(clCreateKernel, 3) SPY(clCreateContext, 6)
SPY(clCreateProgramWithBinary, 7) SPY(clCreateProgramWithSource, 5)
SPY(clEnqueueBarrierWithWaitList, 4) SPY(clEnqueueMarkerWithWaitList, 4) SPY(clEnqueueNDRangeKernel, 9)
SPY(clEnqueueCopyBuffer, 9) SPY(clEnqueueFillBuffer, 9) SPY(clEnqueueReadBuffer, 9) SPY(clEnqueueWriteBuffer, 9)
SPY(clEnqueueCopyBufferRect, 13) SPY(clEnqueueReadBufferRect, 14) SPY(clEnqueueWriteBufferRect, 14)
SPY(clGetCommandQueueInfo, 5) SPY(clGetContextInfo, 5) SPY(clGetDeviceInfo, 5) SPY(clGetEventInfo, 5)
SPY(clGetMemObjectInfo, 5) SPY(clGetPlatformInfo, 5) SPY(clGetProgramBuildInfo, 6) SPY(clGetProgramInfo, 5)
SPY(clReleaseCommandQueue, 1) SPY(clReleaseContext, 1) SPY(clReleaseDevice, 1) SPY(clReleaseEvent, 1)
SPY(clReleaseKernel, 1) SPY(clReleaseMemObject, 1) SPY(clReleaseProgram, 1)
SPY(clRetainCommandQueue, 1) SPY(clRetainContext, 1) SPY(clRetainDevice, 1) SPY(clRetainEvent, 1)
SPY(clRetainMemObject, 1) SPY(clRetainProgram, 1)
    // clang-format on
