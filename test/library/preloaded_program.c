/* A program on OpenBLAS, for libkgenblas_netlib.so to be preloaded under. It exits with 0 if all its results are right.
 */
#define _POSIX_C_SOURCE 200809L
#define CL_TARGET_OPENCL_VERSION 120
#include <clBLAS.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

void dgemm_(const char*, const char*, const int*, const int*, const int*, const double*, const double*, const int*,
            const double*, const int*, const double*, double*, const int*, size_t, size_t);
void cblas_zgemm(int, int, int, int, int, int, const void*, const void*, int, const void*, int, const void*, void*,
                 int);

enum { side = 300, elements = side * side };
static double ones[2 * elements];

static void* multiplies(void* c) {
  const int n = side;
  const double zero = 0;
  dgemm_("N", "N", &n, &n, &n, ones, ones, &n, ones, &n, &zero, c, &n, 1, 1);
  return ((double*)c)[elements - 1] == (double)side ? c : NULL;
}

static int childMultiplies(void) {
  static double c[elements];
  int status = 1;
  const pid_t child = fork();
  if (child == 0) {
    alarm(20);
    _exit(multiplies(c) == NULL);
  }
  return waitpid(child, &status, 0) == child && status == 0;
}

static int usesClblas(void) {
  cl_platform_id platforms[8];
  cl_uint count = 0;
  cl_device_id device = NULL;
  clGetPlatformIDs(8, platforms, &count);
  for (cl_uint i = 0; i < count && device == NULL; ++i)
    clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_mem x = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, 64, ones, NULL);
  return clblasSscal(4, 2, x, 0, 1, 1, &queue, 0, NULL, NULL) == clblasSuccess && clFinish(queue) == CL_SUCCESS;
}

int main(int argc, char** argv) {
  static double c[2 * elements];
  for (int i = 0; i < 2 * elements; ++i) ones[i] = 1;
  if (argc != 2) return 2;
  if (strcmp(argv[1], "extension") == 0) {
    enum { columnMajor = 102, plain = 111, conjugatedOnly = 114 };
    const double one[] = {1, 0}, zero[] = {0, 0};
    cblas_zgemm(columnMajor, conjugatedOnly, plain, side, side, side, one, ones, side, ones, side, zero, c, side);
    return c[0] != 2 * side || c[1] != 0;
  }
  if (strcmp(argv[1], "after-clblas") == 0) return !usesClblas() || !childMultiplies();

  pthread_t thread;
  void* result = NULL;
  int right = pthread_create(&thread, NULL, multiplies, c) == 0;
  for (int i = 0; i < 10; ++i) right = right && childMultiplies();
  pthread_join(thread, &result);
  return !right || result == NULL;
}
