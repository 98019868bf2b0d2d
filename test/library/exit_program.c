/* Loads the library by name, starts work, and leaves in the way that its arguments say.
 * Usage: exit_program PATH_TO_LIBRARY [finish] [teardown] [dlclose] */
#define CL_TARGET_OPENCL_VERSION 120
#include <clBLAS.h>
#include <dlfcn.h>
#include <string.h>

typedef clblasStatus (*Sgemm)(clblasOrder, clblasTranspose, clblasTranspose, size_t, size_t, size_t, cl_float, cl_mem,
                              size_t, size_t, cl_mem, size_t, size_t, cl_float, cl_mem, size_t, size_t, cl_uint,
                              cl_command_queue*, cl_uint, const cl_event*, cl_event*);

int main(int argc, char** argv) {
  enum { side = 700 };
  static cl_float zeros[side * side];
  void* library = dlopen(argv[1], RTLD_NOW);
  Sgemm sgemm = NULL;
  void (*teardown)(void) = NULL;
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  if (library == NULL) return 1;
  *(void**)&sgemm = dlsym(library, "clblasSgemm");
  *(void**)&teardown = dlsym(library, "clblasTeardown");
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_mem a = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL);
  cl_mem c = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof zeros, zeros, NULL);
  for (int i = 0; i < 50; ++i) {
    if (sgemm(clblasColumnMajor, clblasNoTrans, clblasTrans, side, side, side, 1, a, 0, side, a, 0, side, 0, c, 0, side,
              1, &queue, 0, NULL, NULL) != clblasSuccess)
      return 1;
  }
  clFlush(queue);
  for (int i = 2; i < argc; ++i) {
    if (strcmp(argv[i], "finish") == 0) clFinish(queue);
    if (strcmp(argv[i], "teardown") == 0) teardown();
    if (strcmp(argv[i], "dlclose") == 0) dlclose(library);
  }
  return 0;
}
