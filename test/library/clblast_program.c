/* A C99 client of CLBlast. */
#include <clblast_c.h>
#include <clblast_half.h>

int main(void) {
  half values[] = {FloatToHalf(3), FloatToHalf(-1), FloatToHalf(2)};
  float floats[] = {HalfToFloat(values[0]), HalfToFloat(values[1]), HalfToFloat(values[2])};
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_mem x = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof floats, floats, NULL);
  cl_uint index = 9;
  cl_mem result = clCreateBuffer(context, CL_MEM_READ_WRITE, sizeof index, NULL, NULL);
  cl_event done = NULL;
  if (CLBlastiSamin(3, result, 0, x, 0, 1, &queue, &done) != CLBlastSuccess) return 1;
  clEnqueueReadBuffer(queue, result, CL_TRUE, 0, sizeof index, &index, 1, &done, NULL);
  return index == 1 && CLBlastClearCache() == CLBlastSuccess ? 0 : 1;
}
