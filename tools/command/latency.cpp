#include <clBLAS-ext.h>

#include "command/commands.hpp"
#include "command/output.hpp"
#include "harness/calls.hpp"
#include "harness/contender.hpp"
#include "harness/timing.hpp"

namespace kgen {
namespace {

/// The median time that the host spends in `enqueue`. The queue is held back meanwhile, so no work competes with it.
double hostMicroseconds(const Compute& compute, const std::function<void()>& enqueue) {
  std::vector<double> seconds;
  for (int round = 0; round < 20; ++round) {
    cl::UserEvent gate(compute.context);
    const std::vector<cl::Event> waitList{gate};
    compute.queue.enqueueMarkerWithWaitList(&waitList);
    for (int i = 0; i < 50; ++i) seconds.push_back(secondsOf(enqueue));
    gate.setStatus(CL_COMPLETE);
    compute.queue.finish();
  }
  return 1e6 * median(seconds);
}

/// What libkgenblas_netlib.so adds to the smallest DGEMM, which it hands to OpenBLAS.
std::optional<double> handOverNanoseconds() {
  Call call = findRoutine("dgemm");
  call.m = call.n = call.k = 1;
  layOut(call);
  const HostProblem problem(call, HostProblem::Purpose::timing);
  const std::array contenders{openblasContender(problem), netlibContender(problem)};
  if (!contenders[0] || !contenders[1]) return std::nullopt;
  constexpr int calls = 1000;
  std::array<std::vector<double>, 2> seconds;
  for (std::size_t turn = 0; turn < 200; ++turn) {
    seconds.at(turn % 2).push_back(secondsOf([&] {
      for (int i = 0; i < calls; ++i) contenders.at(turn % 2)->run();
    }));
  }
  return 1e9 * (median(seconds[1]) - median(seconds[0])) / calls;
}

}  // namespace

int latency(const std::string& device) {
  constexpr std::size_t large = 1024;
  constexpr std::size_t small = 16;
  Compute compute(findDevice(device));
  std::vector<float> ones(large * large, 1);
  const cl::Buffer a(compute.queue, ones.begin(), ones.end(), true);
  const cl::Buffer c(compute.queue, ones.begin(), ones.end(), false);
  const auto sgemm = [&](std::size_t n) {
    if (clblasSgemm(clblasColumnMajor, clblasNoTrans, clblasNoTrans, n, n, n, 1, a(), 0, n, a(), 0, n, 0, c(), 0, n, 1,
                    &compute.queue(), 0, nullptr, nullptr) != clblasSuccess) {
      throw std::runtime_error(clblasGetErrorText());
    }
  };
  const auto finished = [&](std::size_t n) {
    return secondsOf([&] {
      sgemm(n);
      compute.queue.finish();
    });
  };
  show("{}\n", compute.device.getInfo<CL_DEVICE_NAME>());
  show("first SGEMM 1024, call and finish: {:.1f} ms\n", 1e3 * finished(large));
  show("second SGEMM 1024:                 {:.1f} ms\n", 1e3 * finished(large));

  // OpenCL's own share of a call is the launch of an empty kernel with SGEMM's arguments.
  const cl::Program program(compute.context,
                            "kernel void empty(int m, int n, int k, float alpha, float beta, global float* a, long oa, "
                            "long la, global float* b, long ob, long lb, global float* c, long oc, long lc) {}");
  program.build("-cl-std=CL1.2");
  cl::Kernel empty(program, "empty");
  const auto launchEmpty = [&] {
    cl_uint index = 0;
    while (index < 5) empty.setArg(index++, cl_int{0});
    for (const cl::Buffer* buffer : {&a, &a, &c}) {
      empty.setArg(index++, *buffer);
      for (int i = 0; i < 2; ++i) empty.setArg(index++, cl_long{0});
    }
    compute.queue.enqueueNDRangeKernel(empty, cl::NullRange, 1, 1);
  };
  finished(small);
  const double bare = hostMicroseconds(compute, launchEmpty);
  const double ours = hostMicroseconds(compute, [&] { sgemm(small); });
  show("host time of a warm SGEMM 16:      {:.2f} us, {:.2f} us more than a bare launch\n", ours, ours - bare);
  if (const std::optional<double> added = handOverNanoseconds())
    show("a call handed to the system's BLAS: {:.0f} ns more than a direct one\n", *added);
  return 0;
}

}  // namespace kgen
