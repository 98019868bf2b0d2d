#pragma once

#include <tuple>

#include "planning/level3.hpp"
#include "runtime/host_values.hpp"

// Every BLAS orders a routine's arguments alike and spells them differently. An `Api` class gives the spelling: each
// of its functions maps one argument to a tuple of native ones. The function itself is then found by name.
namespace kgen {

/// A library loaded at run time. It stays loaded.
class SharedLibrary {
 public:
  /// Tries each name in turn. A null name is the program itself.
  SharedLibrary(std::initializer_list<const char*> names);

  [[nodiscard]] bool isLoaded() const { return handle_ != nullptr; }
  /// Null if there is no such function.
  [[nodiscard]] void* find(const std::string& name) const;

 private:
  void* handle_ = nullptr;
};

/// A call that is ready to run and returns its status. It is empty if the library lacks the function.
using BoundCall = std::function<int()>;

template <class... Args>
BoundCall bindFunction(void* symbol, std::tuple<Args...> arguments) {
  if (symbol == nullptr) return {};
  return [function = reinterpret_cast<int (*)(Args...)>(symbol), arguments] { return std::apply(function, arguments); };
}

/// Calls `body` with a value of the C type in which scalars of this element type are passed.
BoundCall withScalarType(Type type, const auto& body) {
  if (isComplex(type)) return isDouble(type) ? body(cl_double2{}) : body(cl_float2{});
  return isDouble(type) ? body(cl_double{}) : body(cl_float{});
}

/// Alpha or beta as a `Value`, which is one of the C types of `withScalarType`.
template <class Value>
Value scalarAs(Scalar scalar) {
  if constexpr (std::is_floating_point_v<Value>) {
    return static_cast<Value>(scalar.real());
  } else {
    using Real = std::remove_all_extents_t<decltype(Value::s)>;
    return {{static_cast<Real>(scalar.real()), static_cast<Real>(scalar.imag())}};
  }
}

/// The arguments of GEMM from the transposes to C. `matrix` spells each of the three.
auto gemmArguments(const auto& api, const Level3Call& call, auto value, const auto& matrix) {
  return std::tuple_cat(api.transpose(call.transA), api.transpose(call.transB), api.size(call.m), api.size(call.n),
                        api.size(call.k), api.alpha(value), matrix(0), matrix(1), api.beta(value), matrix(2));
}

/// Binds an unbatched call in the precision S, D, C or Z. `api.bind` adds what stands before and after.
BoundCall bindRoutine(const auto& api, const Level3Call& call) {
  return withScalarType(call.type, [&]<class Value>(Value value) -> BoundCall {
    const std::conditional_t<sizeof(Value) == 4 || std::is_same_v<Value, cl_float2>, float, double> real{};
    const auto matrix = [&](std::size_t index) { return api.matrix(index); };
    const auto sideAndUplo = std::tuple_cat(api.side(call.side), api.uplo(call.uplo));
    const auto sizes = std::tuple_cat(api.size(call.m), api.size(call.n));
    const auto rankUpdate = [&](auto alpha, const auto& factors, auto beta) {
      return api.bind(std::tuple_cat(api.uplo(call.uplo), api.transpose(call.transA), api.size(call.n),
                                     api.size(call.k), api.alpha(alpha), factors, api.beta(beta), matrix(2)));
    };
    const auto both = std::tuple_cat(matrix(0), matrix(1));
    const auto triangular =
        std::tuple_cat(sideAndUplo, api.transpose(call.transA), api.diag(call.diag), sizes, api.alpha(value), both);
    switch (call.routine) {
      case Routine::gemm:
        return api.bind(gemmArguments(api, call, value, matrix));
      case Routine::symm:
      case Routine::hemm:
        return api.bind(std::tuple_cat(sideAndUplo, sizes, api.alpha(value), both, api.beta(value), matrix(2)));
      case Routine::syrk:
        return rankUpdate(value, matrix(0), value);
      case Routine::herk:
        return rankUpdate(real, matrix(0), real);
      case Routine::syr2k:
        return rankUpdate(value, both, value);
      case Routine::her2k:
        return rankUpdate(value, both, real);
      case Routine::trmm:
        return api.bind(std::tuple_cat(triangular, api.trmmOutput()));
      default:
        return api.bind(triangular);
    }
  });
}

/// The enum values of CBLAS, which CLBlast shares.
struct CblasEnums {
  static std::tuple<int> order(clblasOrder value) { return {101 + value}; }
  static std::tuple<int> transpose(clblasTranspose value) { return {111 + value}; }
  static std::tuple<int> uplo(clblasUplo value) { return {121 + value}; }
  static std::tuple<int> diag(clblasDiag value) { return {value == clblasUnit ? 132 : 131}; }
  static std::tuple<int> side(clblasSide value) { return {141 + value}; }
};

/// The routine's name with its precision in upper case, such as "Sgemm".
std::string capitalisedName(const Level3Call& call);

}  // namespace kgen
