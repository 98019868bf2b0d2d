/* The linear layer of a neural network. clBLAS-ext.h includes this. */
#ifndef CLBLAS_LAYER_H_
#define CLBLAS_LAYER_H_

#include <clBLAS.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum clblasElementType_ { clblasHalf, clblasBfloat16, clblasFloat } clblasElementType;

typedef enum clblasWeightFormat_ {
  clblasWeightsHalf,
  clblasWeightsBfloat16,
  clblasWeightsFloat,
  clblasWeightsInt8, /* Signed bytes, which the layer's scales multiply. */
  clblasWeightsQ8_0, /* GGUF's blocks of 32 weights, in 34 bytes each, */
  clblasWeightsQ4_0  /* or in 18. */
} clblasWeightFormat;

typedef enum clblasActivation_ {
  clblasNoActivation,
  clblasRelu,
  clblasGelu, /* The form with tanh, as in GPT-2. */
  clblasSilu
} clblasActivation;

/* A parameter of an epilogue, such as "float" "limit", and its value as clSetKernelArg takes it. */
typedef struct clblasEpilogueArgument_ {
  const char* type;
  const char* name;
  size_t size;
  const void* value;
} clblasEpilogueArgument;

typedef struct clblasPackedWeights_* clblasPackedWeights;

/* Start from zeros, and set what the layer has. */
typedef struct clblasLayer_ {
  size_t inputs;
  size_t outputs;
  clblasElementType inputType;
  clblasElementType outputType; /* That of the bias and the residual too. */
  clblasWeightFormat format;
  cl_mem weights; /* A row of `inputs` weights for each output, with no gaps. */
  size_t weightsByteOffset;
  cl_mem scales; /* A float for each output. Only clblasWeightsInt8 has them. */
  size_t offScales;
  cl_mem bias; /* Optional. */
  size_t offBias;
  clblasActivation activation;
  /* Optional: an OpenCL C expression in `value`, `row`, `col` and the arguments, which gives what is stored. */
  const char* epilogue;
  size_t argumentCount;
  const clblasEpilogueArgument* arguments;
  clblasPackedWeights packed; /* Optional: from clblasPackWeights. */
} clblasLayer;

/* Y = epilogue(activation(X * transpose(weights) + bias) + R). The matrices are row-major, with so many rows.
 * R may be NULL, or the same matrix as Y. */
clblasStatus clblasLinear(const clblasLayer* layer, size_t rows, const cl_mem X, size_t offX, size_t ldx,
                          const cl_mem R, size_t offR, size_t ldr, cl_mem Y, size_t offY, size_t ldy,
                          cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                          const cl_event* eventWaitList, cl_event* events);

/* Makes a copy of the layer's weights in the form that is fastest for about so many rows, on the first queue's device.
 * Calls that use it must come after this work. They still need the weights, which must not change. */
clblasStatus clblasPackWeights(const clblasLayer* layer, size_t rows, clblasPackedWeights* packed,
                               cl_uint numCommandQueues, cl_command_queue* commandQueues, cl_uint numEventsInWaitList,
                               const cl_event* eventWaitList, cl_event* events);

/* Work that is already enqueued still ends properly. NULL is allowed. */
void clblasReleasePackedWeights(clblasPackedWeights packed);

#ifdef __cplusplus
}
#endif

#endif
