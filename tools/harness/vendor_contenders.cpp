#include <cstdlib>

#include "harness/contender.hpp"
#include "harness/foreign_call.hpp"
#include "harness/platform.hpp"
#include "runtime/system.hpp"

namespace kgen {
namespace {

/// What CBLAS and cuBLAS spell alike: an operand's address and its `int` step.
void addPointer(NativeCall& native, const Argument& argument, Form form, void* address) {
  native.add(address);
  if (form == Form::matrix || form == Form::banded) native.add(static_cast<int>(argument.ld));
  if (form == Form::vector) native.add(argument.increment);
}

const SharedLibrary& openblas() {
  // Its idle threads would otherwise spin, and slow whatever is timed next.
  if (system::environment("OPENBLAS_THREAD_TIMEOUT").empty()) setVariable("OPENBLAS_THREAD_TIMEOUT", "18");
  static const SharedLibrary library{"libopenblas.so.0", "openblas.dll", "libopenblas.dll"};
  return library;
}

class CblasContender : public Contender {
 public:
  CblasContender(const HostProblem& problem, const SharedLibrary& library) : copy_(problem), library_(library) {}

  bool bind() {
    // OpenBLAS has functions of these names that mean something else.
    if (isComplex(call_.type) &&
        std::ranges::contains(std::array{Routine::sum, Routine::max, Routine::min}, call_.routine))
      return false;
    const bool takesResult = call_.traits().operation == Operation::dot && isComplex(call_.type);
    returnsResult_ = call_.isReduction() && !takesResult;
    for (std::size_t product = 0; product < call_.batch; ++product) {
      NativeCall& native = products_.emplace_back();
      spell(native, call_, {true, false, cblasOption, true, false, true}, [&](std::size_t slot, Form form) {
        const Argument& argument = call_.operands.at(slot);
        const std::size_t first = argument.offset + product * argument.stride;
        if (call_.routine == Routine::rotmg && slot == 3)
          return native.addScalar(call_.type, copy_.array(slot).get(first), false);
        if (slot != 0 || !call_.isReduction()) addPointer(native, argument, form, copy_.array(slot).data(first));
      });
      if (takesResult) native.add(result());
      const std::string name = "cblas_" + routineName(call_) + (takesResult ? "_sub" : "");
      if (!native.bind(library_.find(name), returnsResult_ ? copy_.array(0).type() : Type::word)) return false;
    }
    return true;
  }

  void run() override {
    ffi_arg returned = 0;
    for (NativeCall& native : products_) native.run(&returned);
    if (returnsResult_) std::memcpy(result(), &returned, copy_.array(0).elementBytes());
  }

  HostArray operand(std::size_t slot) override { return countedFromOne(call_, copy_.array(slot)); }

 private:
  void* result() { return copy_.array(0).data(call_.operands[0].offset); }

  HostCopy copy_;
  const Call& call_ = copy_.call;
  const SharedLibrary& library_;
  std::deque<NativeCall> products_;
  bool returnsResult_ = false;
};

/// The CUDA driver and a cuBLAS handle, which is null if either is missing.
struct Cuda {
  Cuda() {
    if (driver.isLoaded() && cublas.isLoaded()) invoke(cublas.find("cublasCreate_v2"), &handle);
  }

  template <class... Args>
  static int invoke(void* function, Args... arguments) {
    return reinterpret_cast<int (*)(Args...)>(function)(arguments...);
  }

  void call(const char* name, auto... arguments) const { check(invoke(driver.find(name), arguments...), name); }

  SharedLibrary driver{"libcuda.so.1"};
  SharedLibrary cublas{"libcublas.so", "libcublas.so.13", "libcublas.so.12", "/usr/local/cuda/lib64/libcublas.so"};
  void* handle = nullptr;
};

const Cuda& cuda() {
  static const Cuda instance;
  return instance;
}

class CublasContender : public Contender {
 public:
  explicit CublasContender(const HostProblem& problem) : problem_(problem) {
    for (const HostArray& array : problem.arrays) {
      std::byte* address = nullptr;
      cuda().call("cuMemAlloc_v2", &address, array.bytes());
      memory_.emplace_back(address, [](std::byte* held) { Cuda::invoke(cuda().driver.find("cuMemFree_v2"), held); });
      cuda().call("cuMemcpyHtoD_v2", address, array.data(), array.bytes());
    }
  }

  bool bind() {
    const Call& call = problem_.call;
    const bool batched = call.batching != Batching::none;
    const bool typed = batched || isNarrow(call.type);
    if (typed && call.routine != Routine::gemm) return false;
    const auto address = [&](std::size_t slot) {
      return memory_[slot].get() + call.operands.at(slot).offset * problem_.arrays[slot].elementBytes();
    };
    const auto addOperand = [&](std::size_t slot, Form form) {
      const Argument& argument = call.operands.at(slot);
      if (slot == 0 && call.isReduction()) return;
      if (!typed) return addPointer(native_, argument, form, address(slot));
      constexpr std::array dataTypes{2, 14, 0, 1, 4, 5};  // cudaDataType, in the order of Type.
      native_.add(address(slot), dataTypes.at(static_cast<std::size_t>(problem_.arrays[slot].type())),
                  static_cast<int>(argument.ld));
      if (batched) native_.add(argument.stride);
    };
    const auto option = [](Takes parameter, int value) {
      return parameter == Takes::uplo || parameter == Takes::diag ? 1 - value : value;
    };
    native_.add(cuda().handle);
    spell(native_, call, {false, false, option, true, true, true}, addOperand);
    if (call.isReduction()) native_.add(address(0));
    // Given B as its result, its TRMM works in place as the others do.
    if (call.routine == Routine::trmm) addOperand(1, Form::matrix);
    if (batched) native_.add(static_cast<int>(call.batch));
    // CUBLAS_COMPUTE_64F or _32F, and CUBLAS_GEMM_DEFAULT.
    if (typed) native_.add(isDouble(call.type) ? 70 : 68, -1);
    // Scalars in buffers stay on the device, as ours do.
    Cuda::invoke(cuda().cublas.find("cublasSetPointerMode_v2"), cuda().handle,
                 std::ranges::contains(call.traits().signature, Form::scalars, &Formal::form) ? 1 : 0);
    const std::string name = batched ? "GemmStridedBatchedEx" : typed ? "GemmEx" : capitalisedName(call) + "_v2";
    return native_.bind(cuda().cublas.find("cublas" + name));
  }

  void run() override {
    check(native_.run(), "cuBLAS");
    check(Cuda::invoke(synchronise_), "cuCtxSynchronize");
  }

  HostArray operand(std::size_t slot) override {
    HostArray array(problem_.arrays[slot].type(), problem_.arrays[slot].size());
    cuda().call("cuMemcpyDtoH_v2", array.data(), memory_[slot].get(), array.bytes());
    return array;
  }

 private:
  const HostProblem& problem_;
  std::vector<std::shared_ptr<std::byte>> memory_;
  NativeCall native_;
  void* synchronise_ = cuda().driver.find("cuCtxSynchronize");
};

}  // namespace

HostCopy::HostCopy(const HostProblem& problem) : host(problem), call(problem.call) {
  for (const std::size_t slot : problem.outputSlots) outputs.emplace(slot, problem.arrays[slot]);
  for (std::size_t slot = 0; slot < problem.arrays.size(); ++slot) call.operands.at(slot).host = array(slot).data();
}

HostArray& HostCopy::array(std::size_t slot) {
  return outputs.contains(slot) ? outputs.at(slot) : const_cast<HostArray&>(host.arrays[slot]);
}

HostArray countedFromOne(const Call& call, HostArray array) {
  const Argument& result = call.operands[0];
  if (array.type() == Type::word && call.operands[1].increment > 0)
    array.set(result.offset, array.get(result.offset) + 1.0);
  return array;
}

std::unique_ptr<Contender> openblasContender(const HostProblem& problem) {
  return openblas().isLoaded() && !isNarrow(problem.call.type) ? bound<CblasContender>(problem, openblas()) : nullptr;
}

std::unique_ptr<Contender> netlibContender(const HostProblem& problem) {
  openblas();  // So that it is the system's BLAS.
  static const SharedLibrary library{"libkgenblas_netlib.so.0"};
  return bound<CblasContender>(problem, library);
}

std::unique_ptr<Contender> cublasContender(const HostProblem& problem) {
  return cuda().handle != nullptr && problem.call.order == clblasColumnMajor ? bound<CublasContender>(problem)
                                                                             : nullptr;
}

}  // namespace kgen
