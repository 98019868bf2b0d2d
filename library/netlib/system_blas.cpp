#include "netlib/system_blas.hpp"

#include <atomic>

#include "runtime/host_values.hpp"
#include "sharing/tiling.hpp"

namespace kgen::netlib {
namespace {

void* functionOf(const Call& call) {
  // Level 3 comes first in the table.
  static std::array<std::array<std::atomic<void*>, numericTypes.size()>, std::to_underlying(Routine::trsm) + 1> found;
  std::atomic<void*>& function = found.at(std::to_underlying(call.routine)).at(std::to_underlying(call.type));
  if (function == nullptr) function = findInSystem<void>((routineName(call) + '_').c_str());
  return function;
}

}  // namespace

bool systemHas(const Call& call) { return functionOf(call) != nullptr; }

void runInSystem(Call call) {
  call = sharing::asColumnMajor(call);
  // Fortran takes every argument by address, and then the length of each option.
  const auto invoke = [&]<class... Arguments>(Arguments... arguments) {
    reinterpret_cast<void (*)(Arguments...)>(functionOf(call))(arguments...);
  };
  constexpr std::size_t length = 1;
  const auto letter = [&](Takes option) {
    return &optionFor(option).letters.at(static_cast<std::size_t>(call.option(option)));
  };
  const auto [m, n, k] = std::array{static_cast<int>(call.m), static_cast<int>(call.n), static_cast<int>(call.k)};
  std::array<cl_double2, 2> scalars{};
  encode(call.type, call.alpha, scalars.data());
  encode(call.type, call.beta, &scalars[1]);
  const void* const alpha = scalars.data();
  const void* const beta = &scalars[1];
  const auto matrix = [&](std::size_t slot) {
    const Argument& argument = call.operands.at(slot);
    // A step with K = 0 may have no inputs at all.
    const bool isMissing = call.has(Takes::k) && k == 0 && slot < 2;
    void* const first =
        isMissing ? nullptr : static_cast<std::byte*>(argument.host) + argument.offset * bytesOf(call.type);
    return std::pair(first, isMissing ? std::max(m, n) : static_cast<int>(argument.ld));
  };
  const auto [a, lda] = matrix(0);
  const auto [b, ldb] = matrix(call.isRankK() && !call.isRankTwo() ? 0 : 1);
  const auto [c, ldc] = matrix(call.outputSlot());
  const auto in = [](const void* input) { return input; };
  if (call.routine == Routine::gemm) {
    invoke(letter(Takes::transA), letter(Takes::transB), &m, &n, &k, alpha, in(a), &lda, in(b), &ldb, beta, c, &ldc,
           length, length);
  } else if (call.isTriangular()) {
    invoke(letter(Takes::side), letter(Takes::uplo), letter(Takes::transA), letter(Takes::diag), &m, &n, alpha, in(a),
           &lda, b, &ldb, length, length, length, length);
  } else if (call.isRankTwo()) {
    invoke(letter(Takes::uplo), letter(Takes::transA), &n, &k, alpha, in(a), &lda, in(b), &ldb, beta, c, &ldc, length,
           length);
  } else if (call.isRankK()) {
    invoke(letter(Takes::uplo), letter(Takes::transA), &n, &k, alpha, in(a), &lda, beta, c, &ldc, length, length);
  } else {
    invoke(letter(Takes::side), letter(Takes::uplo), &m, &n, alpha, in(a), &lda, in(b), &ldb, beta, c, &ldc, length,
           length);
  }
}

}  // namespace kgen::netlib
