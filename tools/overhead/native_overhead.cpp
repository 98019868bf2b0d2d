// Prints the host's time for each routine through C and through C++. tools/python_overhead.py adds Python's.
// Usage: native_overhead SIDE. Matrices are SIDE x SIDE, and the vectors of level 1 have as many elements.
#include <clBLAS.hpp>
#include <cmath>
#include <cstdio>

#include "runtime/device_choice.hpp"
#include "runtime/stopwatch.hpp"

namespace {

using Complex = std::complex<float>;

/// The least time of a call, in microseconds. The queue is held back meanwhile, so no work competes with the host.
double leastMicroseconds(const cl::CommandQueue& queue, const std::function<void()>& call) {
  cl::UserEvent gate(queue.getInfo<CL_QUEUE_CONTEXT>());
  const std::vector<cl::Event> waitList{gate};
  queue.enqueueMarkerWithWaitList(&waitList);
  double least = HUGE_VAL;
  for (int i = 0; i < 20; ++i) least = std::min(least, kgen::secondsOf(call));
  gate.setStatus(CL_COMPLETE);
  queue.finish();
  return 1e6 * least;
}

void compare(const cl::CommandQueue& queue, const char* name, const std::function<void()>& inC,
             const std::function<void()>& inCpp) {
  inC();
  inCpp();
  queue.finish();
  double c = HUGE_VAL;
  double cpp = HUGE_VAL;
  for (int round = 0; round < 2; ++round) {
    c = std::min(c, leastMicroseconds(queue, inC));
    cpp = std::min(cpp, leastMicroseconds(queue, inCpp));
  }
  std::printf("%s %.2f %.2f\n", name, c, cpp);
}

template <class T>
struct Operands {
  cl::CommandQueue queue;
  std::size_t n;
  clblas::Matrix<T> a = clblas::zeros<T>(queue, n, n), b = clblas::zeros<T>(queue, n, n),
                    c = clblas::zeros<T>(queue, n, n), band = clblas::zeros<T>(queue, 3, n);
  clblas::Vector<T> x = clblas::zeros<T>(queue, n), y = clblas::zeros<T>(queue, n),
                    packed = clblas::zeros<T>(queue, n*(n + 1) / 2), u = clblas::zeros<T>(queue, n* n),
                    v = clblas::zeros<T>(queue, n* n), one = clblas::zeros<T>(queue, 1);
};

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)
#define UNWRAP(...) __VA_ARGS__
#define BOTH(NAME, FUNCTION, IN_C, ...) \
  compare(queue, #NAME, [&] { clblas::detail::check(clblas##FUNCTION(UNWRAP IN_C, 1, &queue(), 0, nullptr, nullptr)); }, \
          [&] { clblas::NAME(queue, __VA_ARGS__); })
#define AT(X) X.buffer, 0
#define M(X) AT(X), X.ld
#define V(X) AT(X), 1
#define MIRRORED(P, FULL, BANDED, PACKED, ONE) \
  BOTH(FULL##mm, P##FULL##mm, (order, left, lower, n, n, ONE, M(a), M(b), ONE, M(c)), left, lower, 1, a, b, 1, c); \
  BOTH(FULL##rk, P##FULL##rk, (order, lower, plain, n, n, 1, M(a), 1, M(c)), lower, 1, a, 1, c); \
  BOTH(FULL##r2k, P##FULL##r2k, (order, lower, plain, n, n, ONE, M(a), M(b), 1, M(c)), lower, 1, a, b, 1, c); \
  BOTH(FULL##mv, P##FULL##mv, (order, lower, n, ONE, M(a), V(x), ONE, V(y)), lower, 1, a, x, 1, y); \
  BOTH(BANDED##mv, P##BANDED##mv, (order, lower, n, 2, ONE, M(band), V(x), ONE, V(y)), lower, 1, band, x, 1, y); \
  BOTH(PACKED##mv, P##PACKED##mv, (order, lower, n, ONE, AT(packed), V(x), ONE, V(y)), lower, 1, packed, x, 1, y); \
  BOTH(FULL##r, P##FULL##r, (order, lower, n, 1, V(x), M(a)), lower, 1, x, a); \
  BOTH(PACKED##r, P##PACKED##r, (order, lower, n, 1, V(x), AT(packed)), lower, 1, x, packed); \
  BOTH(FULL##r2, P##FULL##r2, (order, lower, n, ONE, V(x), V(y), M(a)), lower, 1, x, y, a); \
  BOTH(PACKED##r2, P##PACKED##r2, (order, lower, n, ONE, V(x), V(y), AT(packed)), lower, 1, x, y, packed)
#define TRIANGULAR(MATRICES, VECTOR, ...) \
  BOTH(tr##MATRICES, Str##MATRICES, (order, left, lower, plain, unit, n, n, 1, M(a), M(b)), left, lower, unit, 1, a, b); \
  BOTH(tr##VECTOR, Str##VECTOR, (order, lower, plain, unit, n, M(a), V(x) __VA_ARGS__), lower, unit, a, x); \
  BOTH(tb##VECTOR, Stb##VECTOR, (order, lower, plain, unit, n, 2, M(band), V(x) __VA_ARGS__), lower, plain, unit, band, x); \
  BOTH(tp##VECTOR, Stp##VECTOR, (order, lower, plain, unit, n, AT(packed), V(x) __VA_ARGS__), lower, plain, unit, packed, x)
#define REDUCE(NAME, FUNCTION, RESULT) BOTH(NAME, FUNCTION, (n * n, AT(RESULT), V(u), nullptr), u, RESULT)
#define IMAGE clblasCrossCorrelation, 1, n, n, 3, 3, 1, 1, 1, 1, 1, 1

constexpr auto order = clblasColumnMajor;
constexpr auto left = clblasLeft;
constexpr auto lower = clblasLower;
constexpr auto plain = clblasNoTrans;
constexpr auto unit = clblasUnit;

void compareAll(Operands<float> operands) {
  auto& [queue, n, a, b, c, band, x, y, packed, u, v, one] = operands;
  BOTH(gemm, Sgemm, (order, plain, plain, n, n, n, 1, M(a), M(b), 1, M(c)), 1, a, b, 1, c);
  // As Python's matmul does, these also make their output.
  const cl::Context context = queue.getInfo<CL_QUEUE_CONTEXT>();
  const auto output = [&] { return cl::Buffer(context, CL_MEM_READ_WRITE, n * n * sizeof(float)); };
  compare(queue, "matmul", [&] {
    clblas::detail::check(clblasSgemm(clblasRowMajor, clblasTrans, clblasTrans, n, n, n, 1, M(a), M(b), 0, output()(), 0, n, 1, &queue(), 0, nullptr, nullptr));
  }, [&] { clblas::gemm(queue, 1, a, b, 0, clblas::Matrix<float>(output(), n, n, clblasRowMajor)); });
  BOTH(gemv, Sgemv, (order, plain, n, n, 1, M(a), V(x), 1, V(y)), 1, a, x, 1, y);
  BOTH(gbmv, Sgbmv, (order, plain, n, n, 1, 1, 1, M(band), V(x), 1, V(y)), plain, 1, 1, 1, band, x, 1, y);
  BOTH(ger, Sger, (order, n, n, 1, V(x), V(y), M(a)), 1, x, y, a);
  MIRRORED(S, sy, sb, sp, 1);
  TRIANGULAR(mm, mv, , nullptr);
  TRIANGULAR(sm, sv);

  const auto w = clblas::zeros<float>(queue, n * n), rotation = clblas::zeros<float>(queue, 5);
  const auto p = clblas::zeros<float>(queue, 1), q = clblas::zeros<float>(queue, 1), r = clblas::zeros<float>(queue, 1);
  const auto index = clblas::zeros<cl_uint>(queue, 1);
  BOTH(swap, Sswap, (n * n, V(u), V(v)), u, v);
  BOTH(scal, Sscal, (n * n, 2, V(u)), 2, u);
  BOTH(copy, Scopy, (n * n, V(u), V(v)), u, v);
  BOTH(axpy, Saxpy, (n * n, 1, V(u), V(v)), 1, u, v);
  BOTH(had, Shad, (n * n, 1, V(u), V(v), 1, V(w)), 1, u, v, 1, w);
  BOTH(dot, Sdot, (n * n, AT(one), V(u), V(v), nullptr), u, v, one);
  REDUCE(nrm2, Snrm2, one); REDUCE(asum, Sasum, one); REDUCE(sum, Ssum, one);
  REDUCE(iamax, iSamax, index); REDUCE(iamin, iSamin, index); REDUCE(imax, iSmax, index); REDUCE(imin, iSmin, index);
  BOTH(rot, Srot, (n * n, V(u), V(v), 0, 1), u, v, 0, 1);
  BOTH(rotm, Srotm, (n * n, V(u), V(v), AT(rotation)), u, v, rotation);
  BOTH(rotg, Srotg, (AT(one), AT(p), AT(q), AT(r)), one, p, q, r);
  BOTH(rotmg, Srotmg, (AT(one), AT(p), AT(q), AT(r), AT(rotation)), one, p, q, r, rotation);

  const clblas::Window window(1);
  const auto unfolded = clblas::zeros<float>(queue, 9 * n * n), taps = clblas::zeros<float>(queue, 9);
  const clblas::Tensor<float> image(u, {1, n, n}), patches(unfolded, {1, 3, 3, n, n});
  const clblas::Tensor<float> images(u, {1, 1, n, n}), kernels(taps, {1, 1, 3, 3}), result(v, {1, 1, n, n});
  BOTH(omatcopy, Somatcopy, (order, plain, n, n, 1, M(a), M(b)), 1, a, b);
  BOTH(im2col, Sim2col, (IMAGE, AT(u), AT(unfolded)), image, patches, window);
  BOTH(col2im, Scol2im, (IMAGE, AT(unfolded), AT(u)), patches, image, window);
  BOTH(convgemm, Sconvgemm, (IMAGE, 1, 1, AT(u), AT(taps), AT(v)), images, kernels, result, window);
}

void compareAll(Operands<Complex> operands) {
  auto& [queue, n, a, b, c, band, x, y, packed, u, v, one] = operands;
  const FloatComplex unity = floatComplex(1, 0);
  MIRRORED(C, he, hb, hp, unity);
  BOTH(geru, Cgeru, (order, n, n, unity, V(x), V(y), M(a)), 1, x, y, a);
  BOTH(gerc, Cgerc, (order, n, n, unity, V(x), V(y), M(a)), 1, x, y, a);
  BOTH(dotu, Cdotu, (n * n, AT(one), V(u), V(v), nullptr), u, v, one);
  BOTH(dotc, Cdotc, (n * n, AT(one), V(u), V(v), nullptr), u, v, one);
}
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

}  // namespace

int main(int count, char** arguments) try {
  if (count != 2) throw std::invalid_argument("give the side of the matrices");
  const std::size_t side = std::stoul(arguments[1]);
  const cl::Device device = kgen::allDevices().at(0);
  const cl::CommandQueue queue(cl::Context(device), device);
  compareAll(Operands<float>{queue, side});
  compareAll(Operands<Complex>{queue, side});
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "native_overhead: %s\n", error.what());
  return 1;
}
