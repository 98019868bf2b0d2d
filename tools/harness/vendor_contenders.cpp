#include <cstdlib>

#include "harness/contender.hpp"
#include "harness/foreign_call.hpp"

namespace kgen {
namespace {

/// What CBLAS and cuBLAS spell alike: `int` sizes, and matrices by address.
struct PointerApi {
  const Level3Call& call;
  std::array<std::byte*, 3> bases;
  std::array<cl_double2, 2>& scalars;  ///< Keeps alpha and beta for the functions that take their addresses.

  static std::tuple<int> size(std::size_t value) { return {static_cast<int>(value)}; }

  [[nodiscard]] auto matrix(std::size_t index) const {
    const MatrixArgument& argument = call.matrices.at(index);
    const auto bytes = static_cast<std::size_t>(bytesOf(index == 2 ? call.outputType : call.type));
    return std::tuple_cat(std::tuple(bases.at(index) + argument.offset * bytes), size(argument.ld));
  }

  /// A real scalar is the first part of a complex one, so one encoding serves both.
  [[nodiscard]] std::tuple<const void*> addressOf(std::size_t slot) const {
    encode(computedAs(call.type), slot == 0 ? call.alpha : call.beta, &scalars.at(slot));
    return {&scalars.at(slot)};
  }
};

const SharedLibrary& openblas() {
  // Its idle threads would otherwise spin, and slow whatever is timed next.
  static const int unused [[maybe_unused]] = setenv("OPENBLAS_THREAD_TIMEOUT", "18", 0);
  static const SharedLibrary library{"libopenblas.so.0"};
  return library;
}

struct CblasApi : PointerApi, CblasEnums {
  static std::tuple<> trmmOutput() { return {}; }

  template <class Value>
  [[nodiscard]] auto scalar(std::size_t slot) const {
    if constexpr (std::is_floating_point_v<Value>) {
      return std::tuple(scalarAs<Value>(slot == 0 ? call.alpha : call.beta));
    } else {
      return addressOf(slot);
    }
  }
  [[nodiscard]] auto alpha(auto type) const { return scalar<decltype(type)>(0); }
  [[nodiscard]] auto beta(auto type) const { return scalar<decltype(type)>(1); }

  [[nodiscard]] BoundCall bind(const auto& middle) const {
    return bindFunction(openblas().find("cblas_" + routineName(call)), std::tuple_cat(order(call.order), middle));
  }
};

class OpenblasContender : public Contender {
 public:
  explicit OpenblasContender(const HostProblem& problem) : arrays_(problem.arrays), output_(problem.call.output()) {
    for (std::size_t product = 0; product < problem.call.batch; ++product) {
      std::array<std::byte*, 3> bases{};
      for (std::size_t i = 0; i < bases.size(); ++i) {
        bases[i] = static_cast<std::byte*>(arrays_[i].data(product * problem.call.matrices[i].stride));
      }
      calls_.push_back(bindRoutine(CblasApi{{problem.call, bases, scalars_}, {}}, problem.call));
    }
  }

  void run() override {
    for (const BoundCall& call : calls_) call();
  }
  HostArray result() override { return arrays_[output_]; }

 private:
  std::vector<HostArray> arrays_;
  std::size_t output_;
  std::array<cl_double2, 2> scalars_{};
  std::vector<BoundCall> calls_;
};

/// The CUDA driver and a cuBLAS handle, which is null if either is missing.
struct Cuda {
  Cuda() {
    if (driver.isLoaded() && cublas.isLoaded()) bindFunction(cublas.find("cublasCreate_v2"), std::tuple(&handle))();
  }

  void call(const char* name, auto... arguments) const {
    check(bindFunction(driver.find(name), std::tuple(arguments...))(), name);
  }

  SharedLibrary driver{"libcuda.so.1"};
  SharedLibrary cublas{"libcublas.so", "libcublas.so.13", "libcublas.so.12", "/usr/local/cuda/lib64/libcublas.so"};
  void* handle = nullptr;
};

const Cuda& cuda() {
  static const Cuda instance;
  return instance;
}

struct CublasApi : PointerApi {
  static std::tuple<int> transpose(clblasTranspose value) { return {value}; }
  static std::tuple<int> uplo(clblasUplo value) { return {value == clblasUpper ? 1 : 0}; }
  static std::tuple<int> diag(clblasDiag value) { return {value == clblasUnit ? 1 : 0}; }
  static std::tuple<int> side(clblasSide value) { return {value}; }
  [[nodiscard]] auto alpha(auto /*type*/) const { return addressOf(0); }
  [[nodiscard]] auto beta(auto /*type*/) const { return addressOf(1); }
  /// Given B as its result, its TRMM works in place as the others do.
  [[nodiscard]] auto trmmOutput() const { return matrix(1); }

  [[nodiscard]] BoundCall bind(const auto& middle, const std::string& name = "") const {
    return bindFunction(cuda().cublas.find(name.empty() ? "cublas" + capitalisedName(call) + "_v2" : name),
                        std::tuple_cat(std::tuple(cuda().handle), middle));
  }

  [[nodiscard]] BoundCall bindCall() const {
    if (call.batching == Batching::none && !isNarrow(call.type)) return bindRoutine(*this, call);
    const auto typed = [&](std::size_t index) {
      constexpr std::array dataTypes{2, 14, 0, 1, 4, 5};  // cudaDataType, in the order of Type.
      const auto [address, ld] = matrix(index);
      return std::tuple(address, dataTypes.at(static_cast<std::size_t>(index == 2 ? call.outputType : call.type)), ld);
    };
    const auto strided = [&](std::size_t index) {
      return std::tuple_cat(typed(index), std::tuple(call.matrices.at(index).stride));
    };
    // CUBLAS_COMPUTE_64F or _32F, and CUBLAS_GEMM_DEFAULT.
    const std::tuple how(isDouble(call.type) ? 70 : 68, -1);
    if (call.batching == Batching::none)
      return bind(std::tuple_cat(gemmArguments(*this, call, 0, typed), how), "cublasGemmEx");
    return bind(std::tuple_cat(gemmArguments(*this, call, 0, strided), size(call.batch), how),
                "cublasGemmStridedBatchedEx");
  }
};

class CublasContender : public Contender {
 public:
  explicit CublasContender(const HostProblem& problem) : problem_(problem) {
    std::array<std::byte*, 3> bases{};
    for (std::size_t i = 0; i < bases.size(); ++i) {
      const HostArray& array = problem.arrays[i];
      cuda().call("cuMemAlloc_v2", &bases[i], array.bytes());
      memory_.emplace_back(bases[i], [](std::byte* address) {
        bindFunction(cuda().driver.find("cuMemFree_v2"), std::tuple(address))();
      });
      cuda().call("cuMemcpyHtoD_v2", bases[i], array.data(), array.bytes());
    }
    call_ = CublasApi{{problem.call, bases, scalars_}}.bindCall();
  }

  void run() override {
    check(call_(), "cuBLAS");
    check(synchronise_(), "cuCtxSynchronize");
  }

  HostArray result() override {
    HostArray array(problem_.output().type(), problem_.output().size());
    cuda().call("cuMemcpyDtoH_v2", array.data(), memory_[problem_.call.output()].get(), array.bytes());
    return array;
  }

 private:
  const HostProblem& problem_;
  std::vector<std::shared_ptr<std::byte>> memory_;
  std::array<cl_double2, 2> scalars_{};
  BoundCall call_;
  BoundCall synchronise_ = bindFunction(cuda().driver.find("cuCtxSynchronize"), std::tuple());
};

}  // namespace

std::unique_ptr<Contender> openblasContender(const HostProblem& problem) {
  if (!openblas().isLoaded() || isNarrow(problem.call.type)) return nullptr;
  return std::make_unique<OpenblasContender>(problem);
}

std::unique_ptr<Contender> cublasContender(const HostProblem& problem) {
  if (cuda().handle == nullptr || problem.call.order == clblasRowMajor) return nullptr;
  return std::make_unique<CublasContender>(problem);
}

}  // namespace kgen
