#pragma once

#include <memory>

#include "api/validate.hpp"
#include "harness/devices.hpp"
#include "harness/problem.hpp"

namespace kgen {

/// A library with its own copy of one problem's matrices.
class Contender {
 public:
  Contender() = default;
  Contender(const Contender&) = delete;
  Contender& operator=(const Contender&) = delete;
  virtual ~Contender() = default;

  /// Makes the call and waits for it. Throws if it fails.
  virtual void run() = 0;
  /// The whole array that holds the output.
  virtual HostArray result() = 0;
};

// Each gives null if the library is not installed or lacks the routine. The problem must outlive the contender.

/// Ours, through the public C API. An empty strategy leaves the choice to the library.
std::unique_ptr<Contender> kgenContender(const HostProblem& problem, const Compute& compute,
                                         const std::string& strategy = "");
std::unique_ptr<Contender> clblastContender(const HostProblem& problem, const Compute& compute);
std::unique_ptr<Contender> openblasContender(const HostProblem& problem);
/// On the first CUDA device, for column-major calls.
std::unique_ptr<Contender> cublasContender(const HostProblem& problem);

/// Calls the function of our C API that takes these arguments.
clblasStatus callClblas(const Level3Call& call, const Queues& queues);

/// A problem's matrices in OpenCL buffers.
struct DeviceProblem {
  DeviceProblem(const HostProblem& problem, const cl::Context& context);

  /// Waits for the queue and reads a whole array back.
  [[nodiscard]] HostArray download(const cl::CommandQueue& queue, std::size_t matrix) const;

  const HostProblem& host;
  Level3Call call;
  std::vector<cl::Buffer> buffers;
};

}  // namespace kgen
