/* A checked SGEMM on the first OpenCL device. */
#define CL_TARGET_OPENCL_VERSION 120
#include <clBLAS-ext.h>
#include <stdio.h>

int main(void) {
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);

  float values[] = {1, 2, 3, 4, 5, 6}, result[4] = {0};
  cl_mem a = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
  cl_mem c = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof result, NULL, NULL);
  /* C = A * transpose(A), where A is 2 x 3. */
  if (clblasSgemm(clblasRowMajor, clblasNoTrans, clblasTrans, 2, 2, 3, 1, a, 0, 3, a, 0, 3, 0, c, 0, 2, 1, &queue, 0,
                  NULL, NULL) != clblasSuccess) {
    puts(clblasGetErrorText());
    return 1;
  }
  clEnqueueReadBuffer(queue, c, CL_TRUE, 0, sizeof result, result, 0, NULL, NULL);
  printf("%g %g %g %g\n", result[0], result[1], result[2], result[3]);
  return result[0] == 14 && result[1] == 32 && result[2] == 32 && result[3] == 77 ? 0 : 1;
}
