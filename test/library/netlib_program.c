/* A program that links libkgenblas_netlib.so and no other BLAS. */
#include <stdio.h>

void cblas_sgemm(int, int, int, int, int, int, float, const float*, int, const float*, int, float, float*, int);

int main(void) {
  enum { rowMajor = 101, plain = 111, transposed = 112 };
  const float a[] = {1, 2, 3, 4, 5, 6};
  float c[] = {1, 1, 1, 1};
  cblas_sgemm(rowMajor, plain, transposed, 2, 2, 3, 1, a, 3, a, 3, 1, c, 2);
  printf("%g %g %g %g\n", c[0], c[1], c[2], c[3]);
  return 0;
}
