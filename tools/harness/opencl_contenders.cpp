#include <clBLAS-ext.h>

#include "harness/contender.hpp"
#include "harness/foreign_call.hpp"

namespace kgen {
namespace {

/// What clBLAS and CLBlast spell alike.
struct OpenclApi {
  const Level3Call& call;

  static std::tuple<std::size_t> size(std::size_t value) { return {value}; }
  static std::tuple<> trmmOutput() { return {}; }
  template <class Value>
  [[nodiscard]] std::tuple<Value> alpha(Value /*type*/) const {
    return {scalarAs<Value>(call.alpha)};
  }
  template <class Value>
  [[nodiscard]] std::tuple<Value> beta(Value /*type*/) const {
    return {scalarAs<Value>(call.beta)};
  }

  [[nodiscard]] auto matrix(std::size_t index) const {
    const MatrixArgument& argument = call.matrices.at(index);
    return std::tuple(argument.buffer, argument.offset, argument.ld);
  }
  [[nodiscard]] auto stridedMatrix(std::size_t index) const {
    return std::tuple_cat(matrix(index), std::tuple(call.matrices.at(index).stride));
  }
};

struct ClblasApi : OpenclApi {
  Queues queues;

  static auto transpose(clblasTranspose value) { return std::tuple(value); }
  static auto uplo(clblasUplo value) { return std::tuple(value); }
  static auto diag(clblasDiag value) { return std::tuple(value); }
  static auto side(clblasSide value) { return std::tuple(value); }

  [[nodiscard]] BoundCall bind(const auto& middle, const std::string& suffix = "") const {
    static const SharedLibrary self{nullptr};
    const auto arguments =
        std::tuple_cat(std::tuple(call.order), middle,
                       std::tuple(queues.count, queues.queues, queues.waitCount, queues.waitList, queues.events));
    if (call.type != Type::bf16 && call.outputType == call.type) {
      return bindFunction(self.find("clblas" + capitalisedName(call) + suffix), arguments);
    }
    // clblasElementType counts as Type does.
    const auto types = std::tuple(static_cast<int>(call.type), static_cast<int>(call.outputType));
    return bindFunction(self.find("clblasGemmEx" + suffix), std::tuple_cat(types, arguments));
  }

  [[nodiscard]] BoundCall bindCall() const {
    if (call.batching == Batching::none) return bindRoutine(*this, call);
    return withScalarType(call.type, [&](auto value) {
      const auto bindBatch = [&](const auto& matrix, const char* suffix) {
        return bind(std::tuple_cat(gemmArguments(*this, call, value, matrix), size(call.batch)), suffix);
      };
      const auto listed = [&](std::size_t i) {
        return std::tuple(call.matrices[i].buffer, call.matrices[i].offsets, call.matrices[i].ld);
      };
      if (call.batching == Batching::listed) return bindBatch(listed, "Batched");
      return bindBatch([&](std::size_t i) { return stridedMatrix(i); }, "StridedBatched");
    });
  }
};

struct ClblastApi : OpenclApi, CblasEnums {
  cl_command_queue* queue;

  [[nodiscard]] BoundCall bind(const auto& middle, const std::string& suffix = "") const {
    static const SharedLibrary library{"libclblast.so.1"};
    return bindFunction(library.find("CLBlast" + capitalisedName(call) + suffix),
                        std::tuple_cat(order(call.order), middle, std::tuple(queue, static_cast<cl_event*>(nullptr))));
  }

  [[nodiscard]] BoundCall bindCall() const {
    if (isNarrow(call.type)) return {};  // Its HGEMM sums in half precision.
    if (call.batching == Batching::none) return bindRoutine(*this, call);
    return withScalarType(call.type, [&](auto value) {
      const auto strided = [&](std::size_t i) { return stridedMatrix(i); };
      return bind(std::tuple_cat(gemmArguments(*this, call, value, strided), size(call.batch)), "StridedBatched");
    });
  }
};

class OpenclContender : public Contender {
 public:
  OpenclContender(const HostProblem& problem, const Compute& compute)
      : device(problem, compute.context), queue(compute.queue) {}

  void run() override {
    enqueue();
    queue.finish();
  }
  HostArray result() override { return device.download(queue, device.call.output()); }

  DeviceProblem device;
  cl::CommandQueue queue;
  std::function<void()> enqueue;
};

}  // namespace

DeviceProblem::DeviceProblem(const HostProblem& problem, const cl::Context& context)
    : host(problem), call(problem.call) {
  for (std::size_t i = 0; i < call.matrices.size(); ++i) {
    const HostArray& array = problem.arrays[i];
    call.matrices[i].buffer =
        buffers.emplace_back(context, CL_MEM_COPY_HOST_PTR, array.bytes(), const_cast<void*>(array.data()))();
  }
}

HostArray DeviceProblem::download(const cl::CommandQueue& queue, std::size_t matrix) const {
  HostArray array(host.arrays[matrix].type(), host.arrays[matrix].size());
  queue.enqueueReadBuffer(buffers[matrix], CL_TRUE, 0, array.bytes(), array.data());
  return array;
}

clblasStatus callClblas(const Level3Call& call, const Queues& queues) {
  return static_cast<clblasStatus>(ClblasApi{{call}, queues}.bindCall()());
}

std::unique_ptr<Contender> kgenContender(const HostProblem& problem, const Compute& compute,
                                         const std::string& strategy) {
  auto contender = std::make_unique<OpenclContender>(problem, compute);
  const BoundCall bound = ClblasApi{{contender->device.call}, {1, &contender->queue(), 0, nullptr, nullptr}}.bindCall();
  contender->enqueue = [bound, strategy] {
    const bool failed = (!strategy.empty() && clblasSetStrategy(strategy.c_str()) != clblasSuccess) || bound() != 0;
    const std::string reason = clblasGetErrorText();
    if (!strategy.empty()) clblasSetStrategy(nullptr);
    if (failed) throw std::runtime_error(reason);
  };
  return contender;
}

std::unique_ptr<Contender> clblastContender(const HostProblem& problem, const Compute& compute) {
  auto contender = std::make_unique<OpenclContender>(problem, compute);
  const BoundCall bound = ClblastApi{{contender->device.call}, {}, &contender->queue()}.bindCall();
  if (!bound) return nullptr;
  contender->enqueue = [bound] { check(bound(), "CLBlast"); };
  return contender;
}

}  // namespace kgen
