#include <CL/opencl.hpp>
#include <clBLAS.hpp>

int main() {  // NOLINT(bugprone-exception-escape)
  std::vector<float> values{1, 2, 3, 4, 5, 6}, result(4);
  const cl::Buffer in(values.begin(), values.end(), true), out(result.begin(), result.end(), false);
  const clblas::Matrix<float> a(in, 2, 3, clblasRowMajor), c(out, 2, 2);
  clblas::gemm(cl::CommandQueue::getDefault(), 1, a, a.t(), 0, c);
  cl::copy(out, result.begin(), result.end());
  return result == std::vector<float>{14, 32, 32, 77} ? 0 : 1;
}
