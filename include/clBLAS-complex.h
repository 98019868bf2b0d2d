/* Complex scalars. The OpenCL types must be declared first, as clBLAS.h does. */
#ifndef CLBLAS_COMPLEX_H_
#define CLBLAS_COMPLEX_H_

typedef cl_float2 FloatComplex;
typedef cl_double2 DoubleComplex;

#define CREAL(v) ((v).s[0])
#define CIMAG(v) ((v).s[1])

static __inline FloatComplex floatComplex(float real, float imag) {
  FloatComplex z;
  CREAL(z) = real;
  CIMAG(z) = imag;
  return z;
}

static __inline DoubleComplex doubleComplex(double real, double imag) {
  DoubleComplex z;
  CREAL(z) = real;
  CIMAG(z) = imag;
  return z;
}

#endif
