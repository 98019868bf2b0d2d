#pragma once

#include <clBLAS-ext.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <filesystem>
#include <random>

#include "harness/calls.hpp"
#include "harness/contender.hpp"
#include "planning/routines.hpp"
#include "runtime/executor.hpp"
#include "support/system.hpp"

namespace kgen {

/// The device that `KGEN_DEVICE` names, or else PoCL's.
Compute& compute();
const Device& testDevice();
inline bool hasGpuEngines() { return !testDevice().cpu && !testDevice().engines.empty(); }

/// A call with a gap in every leading dimension, odd offsets, and scalars that are neither 0 nor 1.
/// A band has `k` diagonals beside the main one; GBMV has half as many again below it.
Call makeCall(std::string_view routine, std::string_view variant, std::size_t m, std::size_t n, std::size_t k,
              clblasOrder order = clblasColumnMajor);

/// The same call with no offsets, and leading dimensions that keep every line aligned.
Call aligned(Call call);

/// Expects every element of the output within its error bound, and every other byte of all arrays as it was.
void expectRight(const DeviceProblem& problem, const cl::CommandQueue& queue = compute().queue);

void expectRight(const HostProblem& host, const std::function<HostArray(std::size_t slot)>& arrayAfter);

/// Runs the call through the C API, with NaN in all that it must not read, and expects it right.
void expectRight(const Call& call, const std::string& strategy = "");

/// The same through an executor, which may take the device for another.
Outcome expectRight(Executor& executor, const Call& call, const PlanOptions& options = {});

/// Expects our result as close to a peer's as two right results must be.
void expectAgreement(const Call& call, const std::function<std::unique_ptr<Contender>(const HostProblem&)>& makePeer);

/// The same call with these increments for its first vector and its second.
Call withIncrements(Call call, int first, int second);

std::vector<std::string> namesOfLevel(int level);

/// Each variant is a compile. The precisions share all their code, so the variants are dealt out among them.
/// KGEN_TEST_ALL=1 gives every variant to every precision.
std::vector<std::string> variantsToTest(const Call& routine);
/// Row-major order turns one variant into another, so only the last takes it too, unless KGEN_TEST_ALL is set.
std::vector<clblasOrder> ordersToTest(bool isLastVariant);

/// An executor on the test device that believes this description of it.
std::unique_ptr<Executor> executorAs(const Device& description, const DiskCache& disk = DiskCache(""));

/// A profile whose engines have the portable spelling, so that any device can run their kernels.
Device imitated(std::string_view name);

/// Calls the C API on the test queue, with no events.
clblasStatus enqueue(const Call& call);

/// An empty folder that lasts as long as the object. Its name has spaces, and letters beyond ASCII.
struct TemporaryFolder {
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  std::filesystem::path path;
};

/// The number in `KGEN_TEST_CALLS`, for a long run, or else this one.
int callsToMake(int byDefault);

/// Sets an environment variable, and makes the library read it, for as long as the object lasts.
class Setting {
 public:
  Setting(const char* name, const std::string& value);
  Setting(const Setting&) = delete;
  Setting& operator=(const Setting&) = delete;
  ~Setting();

 private:
  const char* name_;
  std::optional<std::string> before_;
};

/// Seeded choices.
class Random {
 public:
  explicit Random(unsigned seed) : engine_(seed) {}

  int between(int least, int most) {
    return least + static_cast<int>(engine_() % static_cast<unsigned>(most - least + 1));
  }
  std::size_t size(int most) { return static_cast<std::size_t>(between(1, most)); }
  template <class Value>
  Value among(const std::vector<Value>& values) {
    return values[engine_() % values.size()];
  }

 private:
  std::mt19937 engine_;
};

}  // namespace kgen
