// A program written for CLBlast.
#include <clblast.h>

#include <CL/opencl.hpp>

int main() {  // NOLINT(bugprone-exception-escape)
  std::vector<float> values{1, 2, 3, 4, 5, 6}, result(4);
  const cl::Buffer a(values.begin(), values.end(), true), c(result.begin(), result.end(), false);
  cl::CommandQueue queue = cl::CommandQueue::getDefault();
  const clblast::StatusCode status =
      clblast::Gemm(clblast::Layout::kRowMajor, clblast::Transpose::kNo, clblast::Transpose::kYes, 2, 2, 3, 1.0F, a(),
                    0, 3, a(), 0, 3, 0.0F, c(), 0, 2, &queue());
  cl::copy(c, result.begin(), result.end());
  return status == clblast::StatusCode::kSuccess && result == std::vector<float>{14, 32, 32, 77} ? 0 : 1;
}
