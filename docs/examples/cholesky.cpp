// Factors a symmetric positive definite matrix as L * transpose(L), a block of columns at a time.
// The host factors each small diagonal block, and the device does the rest, which is nearly all of the work.
#include <CL/opencl.hpp>
#include <clBLAS.hpp>
#include <cmath>
#include <cstdio>

namespace {

const size_t n = 500;
const size_t blockSize = 64;

/// Replaces the lower triangle of a small column-major matrix with its factor.
void factorOnHost(std::vector<double>& a, size_t size) {
  for (size_t j = 0; j < size; ++j) {
    for (size_t i = j; i < size; ++i) {
      double rest = a[i + j * size];
      for (size_t k = 0; k < j; ++k) rest -= a[i + k * size] * a[j + k * size];
      a[i + j * size] = i == j ? std::sqrt(rest) : rest / a[j + j * size];
    }
  }
}

void factor(const cl::CommandQueue& queue, const clblas::Matrix<double>& a) {
  for (size_t first = 0; first < n; first += blockSize) {
    const size_t size = std::min(blockSize, n - first);
    const clblas::Matrix<double> diagonal = a.block(first, first, size, size);
    std::vector<double> block = clblas::download(queue, diagonal);
    factorOnHost(block, size);
    clblas::upload(queue, block, diagonal);

    const size_t next = first + size;
    if (next == n) break;
    const clblas::Matrix<double> below = a.block(next, first, n - next, size);
    // below = below * inverse(transpose(diagonal)). The transpose of a lower triangle is an upper one.
    clblas::trsm(queue, clblasRight, clblasUpper, clblasNonUnit, 1, diagonal.t(), below);
    // The rest of the matrix loses below * transpose(below).
    clblas::syrk(queue, clblasLower, -1, below, 1, a.block(next, next, n - next, n - next));
  }
}

}  // namespace

int main() {  // NOLINT(bugprone-exception-escape)
  // The factor of the matrix min(i, j) + 1 is a triangle of ones.
  std::vector<double> values(n * n);
  for (size_t i = 0; i < n * n; ++i) values[i] = static_cast<double>(std::min(i % n, i / n) + 1);
  const cl::CommandQueue queue = cl::CommandQueue::getDefault();
  const clblas::Matrix<double> a = clblas::upload(queue, values, n, n);
  factor(queue, a);

  values = clblas::download(queue, a);
  size_t wrong = 0;
  for (size_t i = 0; i < n * n; ++i) wrong += i % n >= i / n && values[i] != 1 ? 1 : 0;
  std::printf("%zu elements of the factor are wrong\n", wrong);
  return wrong == 0 ? 0 : 1;
}
