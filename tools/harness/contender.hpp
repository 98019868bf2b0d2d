#pragma once

#include <map>
#include <memory>

#include "api/validate.hpp"
#include "harness/devices.hpp"
#include "harness/problem.hpp"
#include "model/device.hpp"

namespace kgen {

/// A library with its own copy of one problem's operands.
class Contender {
 public:
  Contender() = default;
  Contender(const Contender&) = delete;
  Contender& operator=(const Contender&) = delete;
  virtual ~Contender() = default;

  /// Makes the call and waits for it. Throws if it fails.
  virtual void run() = 0;
  /// The whole array of one operand, as it is now.
  virtual HostArray operand(std::size_t slot) = 0;
};

class SharedLibrary;
/// Our library with CLBlast's interface.
const SharedLibrary& dropInLibrary();

Outputs outputsOf(const HostProblem& problem, Contender& contender);

/// A contender of this class, unless it cannot `bind` to its library's function.
template <class Library>
std::unique_ptr<Contender> bound(const auto&... arguments) {
  auto contender = std::make_unique<Library>(arguments...);
  return contender->bind() ? std::move(contender) : nullptr;
}

// Each gives null if the library is not installed or lacks the routine. The problem must outlive the contender.

/// Ours, through the public C API. An empty strategy leaves the choice to the library.
/// The queues of `others` follow the first, and must outlive the contender.
std::unique_ptr<Contender> kgenContender(const HostProblem& problem, const Compute& compute,
                                         const std::string& strategy = "", std::span<const Compute> others = {});
/// Ours on host matrices, through CBLAS. It reads the environment at its first call.
std::unique_ptr<Contender> netlibContender(const HostProblem& problem);
/// Ours, through CLBlast's C API.
std::unique_ptr<Contender> dropInContender(const HostProblem& problem, const Compute& compute);
std::unique_ptr<Contender> clblastContender(const HostProblem& problem, const Compute& compute);
std::unique_ptr<Contender> openblasContender(const HostProblem& problem);
/// For column-major calls of levels 2 and 3.
std::unique_ptr<Contender> mklContender(const HostProblem& problem);
/// For a GEMM in floats or 16 bits, with an alpha of 1 and a beta of 0.
std::unique_ptr<Contender> onednnContender(const HostProblem& problem);
/// On the first CUDA device, for column-major calls.
std::unique_ptr<Contender> cublasContender(const HostProblem& problem);

/// Ours without the C API, on a device that is taken to be as described.
std::unique_ptr<Contender> describedContender(const HostProblem& problem, const Compute& compute,
                                              const Device& description);
/// What `Tally` says of one call.
std::string fallbacksOf(const HostProblem& problem, const Compute& compute);

// The scheduler itself, for level 3. Unless it `multiplies`, it only moves blocks, and its result is wrong.
std::unique_ptr<Contender> hostTeamContender(const HostProblem& problem, std::span<const cl::Device> devices,
                                             std::optional<std::size_t> memoryBytes, bool multiplies = true);
std::unique_ptr<Contender> queueTeamContender(const HostProblem& problem, std::span<const Compute> computes,
                                              std::optional<std::size_t> memoryBytes, bool multiplies = true);

/// CBLAS and CLBlast count a search's result from zero. Any other array stays as it is.
HostArray countedFromOne(const Call& call, HostArray array);

/// Calls the function of our C API that takes these arguments.
clblasStatus callClblas(const Call& call, const Queues& queues);

/// A problem's operands in host memory. Only those that the call writes are copies.
struct HostCopy {
  explicit HostCopy(const HostProblem& problem);

  [[nodiscard]] HostArray& array(std::size_t slot);

  const HostProblem& host;
  Call call;
  std::map<std::size_t, HostArray> outputs;
};

/// A problem's operands in OpenCL buffers.
struct DeviceProblem {
  DeviceProblem(const HostProblem& problem, const cl::Context& context);

  /// Waits for the queue and reads a whole array back.
  [[nodiscard]] HostArray download(const cl::CommandQueue& queue, std::size_t slot) const;

  const HostProblem& host;
  Call call;
  std::vector<cl::Buffer> buffers;
};

}  // namespace kgen
