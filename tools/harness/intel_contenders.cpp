#include "harness/contender.hpp"
#include "harness/foreign_call.hpp"

namespace kgen {
namespace {

/// A library that works on a copy of the problem in host memory.
class HostContender : public Contender {
 public:
  explicit HostContender(const HostProblem& problem) : copy(problem) {}

  HostArray operand(std::size_t slot) override { return copy.array(slot); }

 protected:
  void* address(std::size_t slot) { return copy.array(slot).data(call.operands.at(slot).offset); }

  HostCopy copy;
  const Call& call = copy.call;
};

/// Through its Fortran interface, which PyTorch's copy of it exports too.
class Mkl : public HostContender {
 public:
  using HostContender::HostContender;

  bool bind() {
    static const SharedLibrary library{"libmkl_rt.so", "libmkl_rt.so.2", "libtorch_cpu.so"};
    // PyTorch may be built on another BLAS.
    if (library.find("MKL_Get_Max_Threads") == nullptr) return false;
    const auto letter = [](Takes parameter, int value) { return int{optionFor(parameter).letters.at(value)}; };
    spell(native_, call, {false, false, letter, true, true, true, true}, [&](std::size_t slot, Form form) {
      native_.add(address(slot));
      if (form == Form::vector) native_.addByAddress(call.operands.at(slot).increment);
      if (form == Form::matrix || form == Form::banded)
        native_.addByAddress(static_cast<int>(call.operands.at(slot).ld));
    });
    return native_.bind(library.find(routineName(call) + '_'));
  }

  void run() override { native_.run(); }

 private:
  NativeCall native_;
};

/// The constants are those of oneDNN 3's dnnl_types.h.
class Onednn : public HostContender {
 public:
  using HostContender::HostContender;

  bool bind() {
    if (library_.find("dnnl_matmul_primitive_desc_create") == nullptr) return false;
    void* const engine = create("engine", "create", 1, std::size_t{0});
    stream_ = create("stream", "create", engine, 1U);
    // Its matrices are row-major, so for column-major ones it computes the transpose.
    const bool swaps = call.order == clblasColumnMajor;
    const auto k = static_cast<std::int64_t>(call.k);
    const auto rows = static_cast<std::int64_t>(swaps ? call.n : call.m);
    const auto cols = static_cast<std::int64_t>(swaps ? call.m : call.n);
    const auto describe = [&](int role, std::size_t slot, std::array<std::int64_t, 12> sides) {
      const bool turned = slot != 2 && (slot == 0 ? call.transA : call.transB) != clblasNoTrans;
      std::array<std::int64_t, 12> strides{1, 1};
      strides.at(turned ? 1 : 0) = static_cast<std::int64_t>(call.operands.at(slot).ld);
      void* const description = create("memory_desc", "create_with_strides", 2, sides.data(),
                                       1 + std::to_underlying(copy.array(slot).type()), strides.data());
      arguments_.push_back({role, create("memory", "create", description, engine, address(slot))});
      return description;
    };
    void* const source = describe(1, swaps ? 1 : 0, {rows, k});
    void* const weights = describe(33, swaps ? 0 : 1, {k, cols});
    void* const result = describe(17, 2, {rows, cols});
    void* product = nullptr;
    if (invoke("matmul_primitive_desc_create", &product, engine, source, weights, nullptr, result, nullptr) != 0)
      return false;
    own("primitive_desc", product);
    primitive_ = create("primitive", "create", product);
    return true;
  }

  void run() override {
    check(invoke("primitive_execute", primitive_, stream_, 3, arguments_.data()), "oneDNN");
    check(invoke("stream_wait", stream_), "oneDNN");
  }

 private:
  template <class... Args>
  int invoke(const std::string& name, Args... arguments) const {
    return reinterpret_cast<int (*)(Args...)>(library_.find("dnnl_" + name))(arguments...);
  }

  void* create(const std::string& kind, const std::string& how, auto... arguments) {
    void* object = nullptr;
    check(invoke(kind + '_' + how, &object, arguments...), "oneDNN");
    return own(kind, object);
  }

  /// Objects are destroyed in the reverse order of their making.
  void* own(const std::string& kind, void* object) {
    objects_ = {object, [this, kind, earlier = objects_](void* held) { invoke(kind + "_destroy", held); }};
    return object;
  }

  struct MemoryArgument {
    int role;
    void* memory;
  };

  const SharedLibrary library_{"libdnnl.so.3"};
  std::shared_ptr<void> objects_;
  std::vector<MemoryArgument> arguments_;
  void* stream_ = nullptr;
  void* primitive_ = nullptr;
};

}  // namespace

std::unique_ptr<Contender> mklContender(const HostProblem& problem) {
  const Call& call = problem.call;
  const bool suits = (call.level() == 2 || call.level() == 3) && call.order == clblasColumnMajor &&
                     !isNarrow(call.type) && call.batching == Batching::none;
  return suits ? bound<Mkl>(problem) : nullptr;
}

std::unique_ptr<Contender> onednnContender(const HostProblem& problem) {
  const Call& call = problem.call;
  const bool suits = call.routine == Routine::gemm && computedAs(call.type) == Type::f32 && call.alpha == 1.0 &&
                     call.beta == 0.0 && call.batching == Batching::none;
  return suits ? bound<Onednn>(problem) : nullptr;
}

}  // namespace kgen
