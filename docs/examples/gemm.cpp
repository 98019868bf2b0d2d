#include <CL/opencl.hpp>
#include <clBLAS.hpp>

int main() {  // NOLINT(bugprone-exception-escape)
  const cl::CommandQueue queue = cl::CommandQueue::getDefault();
  const auto a = clblas::upload<float>(queue, {1, 2, 3, 4, 5, 6}, 2, 3, clblasRowMajor);
  const auto c = clblas::zeros<float>(queue, 2, 2);
  clblas::gemm(queue, 1, a, a.t(), 0, c);
  return clblas::download(queue, c) == std::vector<float>{14, 32, 32, 77} ? 0 : 1;
}
