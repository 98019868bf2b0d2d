/* A C99 program as a user of clBLAS would write it. It runs on the first device. */
#define CL_TARGET_OPENCL_VERSION 120
#include <clBLAS-ext.h>
#include <clBLAS.version.h>
#include <stdio.h>

int main(void) {
  cl_double factors[] = {1, 2, 3, 4, 5, 6};
  cl_double c[] = {1, 2, 3, 4};
  cl_uint version[3];
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  cl_event done = NULL;
  if (clblasGetVersion(version, version + 1, version + 2) != clblasSuccess || version[1] != clblasVersionMinor)
    return 1;
  if (clblasGetVersion(NULL, NULL, NULL) != clblasInvalidValue || CIMAG(floatComplex(1, 2)) != 2) return 1;

  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_mem inputs = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof factors, factors, NULL);
  cl_mem output = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof c, c, NULL);
  if (clblasDgemm(clblasColumnMajor, clblasNoTrans, clblasNoTrans, 2, 2, 3, 2, inputs, 0, 2, inputs, 0, 3, 3, output, 0,
                  2, 1, &queue, 0, NULL, &done) != clblasSuccess) {
    puts(clblasGetErrorText());
    return 1;
  }
  clEnqueueReadBuffer(queue, output, CL_TRUE, 0, sizeof c, c, 1, &done, NULL);
  printf("%g %g %g %g\n", c[0], c[1], c[2], c[3]);
  return c[0] == 47 && c[1] == 62 && c[2] == 107 && c[3] == 140 ? 0 : 1;
}
