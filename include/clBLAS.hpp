// Every routine on typed views, for C++11. Sizes come from the operands. A failure throws clblas::Error.
#ifndef CLBLAS_HPP_
#define CLBLAS_HPP_

#include <clBLAS-layer.hpp>
#include <clBLAS-memory.hpp>
#include <clBLAS-request.hpp>

namespace clblas {

// Level 3. `uplo` is the triangle of the view. On real elements, a Hermitian routine is the symmetric one.

/// C = alpha * A * B + beta * C. With 16-bit inputs, C may be of any 16-bit type or float.
/// If C is a batch, A and B are each a batch as long, or one matrix for all.
template <class T, class Out>
void gemm(const Queue& queue, detail::Scalar<T> alpha, const Matrix<T>& a, const Matrix<T>& b, detail::Scalar<T> beta,
          const Matrix<Out>& c) {
  detail::apply("gemm", queue, alpha, a, b, beta, c);
}

/// C = alpha * A * B + beta * C, or from the right B * A, for a symmetric A.
template <class T>
void symm(const Queue& queue, clblasSide side, clblasUplo uplo, detail::Scalar<T> alpha, const Matrix<T>& a,
          const Matrix<T>& b, detail::Scalar<T> beta, const Matrix<T>& c) {
  detail::apply("symm", queue, side, uplo, alpha, a, b, beta, c);
}

/// The same for a Hermitian A.
template <class T>
void hemm(const Queue& queue, clblasSide side, clblasUplo uplo, detail::Scalar<T> alpha, const Matrix<T>& a,
          const Matrix<T>& b, detail::Scalar<T> beta, const Matrix<T>& c) {
  detail::apply("hemm", queue, side, uplo, alpha, a, b, beta, c);
}

/// One triangle of C = alpha * A * A.t() + beta * C.
template <class T>
void syrk(const Queue& queue, clblasUplo uplo, detail::Scalar<T> alpha, const Matrix<T>& a, detail::Scalar<T> beta,
          const Matrix<T>& c) {
  detail::apply("syrk", queue, uplo, alpha, a, beta, c);
}

/// One triangle of C = alpha * A * A.h() + beta * C.
template <class T>
void herk(const Queue& queue, clblasUplo uplo, detail::RealScalar<T> alpha, const Matrix<T>& a,
          detail::RealScalar<T> beta, const Matrix<T>& c) {
  detail::apply("herk", queue, uplo, alpha, a, beta, c);
}

/// One triangle of C = alpha * (A * B.t() + B * A.t()) + beta * C.
template <class T>
void syr2k(const Queue& queue, clblasUplo uplo, detail::Scalar<T> alpha, const Matrix<T>& a, const Matrix<T>& b,
           detail::Scalar<T> beta, const Matrix<T>& c) {
  detail::apply("syr2k", queue, uplo, alpha, a, b, beta, c);
}

/// One triangle of C = alpha * A * B.h() + conj(alpha) * B * A.h() + beta * C.
template <class T>
void her2k(const Queue& queue, clblasUplo uplo, detail::Scalar<T> alpha, const Matrix<T>& a, const Matrix<T>& b,
           detail::RealScalar<T> beta, const Matrix<T>& c) {
  detail::apply("her2k", queue, uplo, alpha, a, b, beta, c);
}

/// B = alpha * A * B, or from the right B * A, for a triangular A.
template <class T>
void trmm(const Queue& queue, clblasSide side, clblasUplo uplo, clblasDiag diag, detail::Scalar<T> alpha,
          const Matrix<T>& a, const Matrix<T>& b) {
  detail::apply("trmm", queue, side, uplo, diag, alpha, a, b);
}

/// Replaces B with the X for which A * X, or from the right X * A, is alpha * B.
template <class T>
void trsm(const Queue& queue, clblasSide side, clblasUplo uplo, clblasDiag diag, detail::Scalar<T> alpha,
          const Matrix<T>& a, const Matrix<T>& b) {
  detail::apply("trsm", queue, side, uplo, diag, alpha, a, b);
}

// Level 2. Bands and packed triangles are stored by columns, as in LAPACK. A band has a row for each diagonal.
// They are not views, so `uplo` is their stored triangle, and `trans` says how to take them.

/// y = alpha * A * x + beta * y. The next seven do the same for a symmetric, Hermitian, banded or packed A.
template <class T>
void gemv(const Queue& queue, detail::Scalar<T> alpha, const Matrix<T>& a, const Vector<T>& x, detail::Scalar<T> beta,
          const Vector<T>& y) {
  detail::apply("gemv", queue, alpha, a, x, beta, y);
}

template <class T>
void gbmv(const Queue& queue, clblasTranspose trans, size_t below, size_t above, detail::Scalar<T> alpha,
          const Matrix<T>& band, const Vector<T>& x, detail::Scalar<T> beta, const Vector<T>& y) {
  detail::apply("gbmv", queue, trans, detail::Bandwidths{below, above}, alpha, band, x, beta, y);
}

template <class T>
void symv(const Queue& queue, clblasUplo uplo, detail::Scalar<T> alpha, const Matrix<T>& a, const Vector<T>& x,
          detail::Scalar<T> beta, const Vector<T>& y) {
  detail::apply("symv", queue, uplo, alpha, a, x, beta, y);
}

template <class T>
void hemv(const Queue& queue, clblasUplo uplo, detail::Scalar<T> alpha, const Matrix<T>& a, const Vector<T>& x,
          detail::Scalar<T> beta, const Vector<T>& y) {
  detail::apply("hemv", queue, uplo, alpha, a, x, beta, y);
}

template <class T>
void sbmv(const Queue& queue, clblasUplo uplo, detail::Scalar<T> alpha, const Matrix<T>& band, const Vector<T>& x,
          detail::Scalar<T> beta, const Vector<T>& y) {
  detail::apply("sbmv", queue, uplo, alpha, band, x, beta, y);
}

template <class T>
void hbmv(const Queue& queue, clblasUplo uplo, detail::Scalar<T> alpha, const Matrix<T>& band, const Vector<T>& x,
          detail::Scalar<T> beta, const Vector<T>& y) {
  detail::apply("hbmv", queue, uplo, alpha, band, x, beta, y);
}

template <class T>
void spmv(const Queue& queue, clblasUplo uplo, detail::Scalar<T> alpha, const Vector<T>& packed, const Vector<T>& x,
          detail::Scalar<T> beta, const Vector<T>& y) {
  detail::apply("spmv", queue, uplo, alpha, packed, x, beta, y);
}

template <class T>
void hpmv(const Queue& queue, clblasUplo uplo, detail::Scalar<T> alpha, const Vector<T>& packed, const Vector<T>& x,
          detail::Scalar<T> beta, const Vector<T>& y) {
  detail::apply("hpmv", queue, uplo, alpha, packed, x, beta, y);
}

/// x = A * x, for a triangular A.
template <class T>
void trmv(const Queue& queue, clblasUplo uplo, clblasDiag diag, const Matrix<T>& a, const Vector<T>& x) {
  detail::apply("trmv", queue, uplo, diag, a, x);
}

template <class T>
void tbmv(const Queue& queue, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, const Matrix<T>& band,
          const Vector<T>& x) {
  detail::apply("tbmv", queue, uplo, trans, diag, band, x);
}

template <class T>
void tpmv(const Queue& queue, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, const Vector<T>& packed,
          const Vector<T>& x) {
  detail::apply("tpmv", queue, uplo, trans, diag, packed, x);
}

/// Replaces x with the solution of A * solution = x, for a triangular A.
template <class T>
void trsv(const Queue& queue, clblasUplo uplo, clblasDiag diag, const Matrix<T>& a, const Vector<T>& x) {
  detail::apply("trsv", queue, uplo, diag, a, x);
}

template <class T>
void tbsv(const Queue& queue, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, const Matrix<T>& band,
          const Vector<T>& x) {
  detail::apply("tbsv", queue, uplo, trans, diag, band, x);
}

template <class T>
void tpsv(const Queue& queue, clblasUplo uplo, clblasTranspose trans, clblasDiag diag, const Vector<T>& packed,
          const Vector<T>& x) {
  detail::apply("tpsv", queue, uplo, trans, diag, packed, x);
}

/// A += alpha * x * transpose(y).
template <class T>
void ger(const Queue& queue, detail::Scalar<T> alpha, const Vector<T>& x, const Vector<T>& y, const Matrix<T>& a) {
  detail::apply("ger", queue, alpha, x, y, a);
}

/// BLAS's name for `ger` on complex elements.
template <class T>
void geru(const Queue& queue, detail::Scalar<T> alpha, const Vector<T>& x, const Vector<T>& y, const Matrix<T>& a) {
  detail::apply("geru", queue, alpha, x, y, a);
}

/// The same with y conjugated.
template <class T>
void gerc(const Queue& queue, detail::Scalar<T> alpha, const Vector<T>& x, const Vector<T>& y, const Matrix<T>& a) {
  detail::apply("gerc", queue, alpha, x, y, a);
}

/// One triangle of A += alpha * x * transpose(x), which `her` and `hpr` also conjugate.
template <class T>
void syr(const Queue& queue, clblasUplo uplo, detail::RealScalar<T> alpha, const Vector<T>& x, const Matrix<T>& a) {
  detail::apply("syr", queue, uplo, alpha, x, a);
}

template <class T>
void her(const Queue& queue, clblasUplo uplo, detail::RealScalar<T> alpha, const Vector<T>& x, const Matrix<T>& a) {
  detail::apply("her", queue, uplo, alpha, x, a);
}

template <class T>
void spr(const Queue& queue, clblasUplo uplo, detail::RealScalar<T> alpha, const Vector<T>& x,
         const Vector<T>& packed) {
  detail::apply("spr", queue, uplo, alpha, x, packed);
}

template <class T>
void hpr(const Queue& queue, clblasUplo uplo, detail::RealScalar<T> alpha, const Vector<T>& x,
         const Vector<T>& packed) {
  detail::apply("hpr", queue, uplo, alpha, x, packed);
}

/// One triangle of A += U + transpose(U), where U is alpha * x * transpose(y). `her2` and `hpr2` conjugate as they
/// transpose.
template <class T>
void syr2(const Queue& queue, clblasUplo uplo, detail::Scalar<T> alpha, const Vector<T>& x, const Vector<T>& y,
          const Matrix<T>& a) {
  detail::apply("syr2", queue, uplo, alpha, x, y, a);
}

template <class T>
void her2(const Queue& queue, clblasUplo uplo, detail::Scalar<T> alpha, const Vector<T>& x, const Vector<T>& y,
          const Matrix<T>& a) {
  detail::apply("her2", queue, uplo, alpha, x, y, a);
}

template <class T>
void spr2(const Queue& queue, clblasUplo uplo, detail::Scalar<T> alpha, const Vector<T>& x, const Vector<T>& y,
          const Vector<T>& packed) {
  detail::apply("spr2", queue, uplo, alpha, x, y, packed);
}

template <class T>
void hpr2(const Queue& queue, clblasUplo uplo, detail::Scalar<T> alpha, const Vector<T>& x, const Vector<T>& y,
          const Vector<T>& packed) {
  detail::apply("hpr2", queue, uplo, alpha, x, y, packed);
}

// Level 1. A `result` is a vector of one element.

/// Exchanges the elements of x and y.
template <class T>
// NOLINTNEXTLINE(bugprone-exception-escape): this is BLAS's SWAP, not that of std::swap.
void swap(const Queue& queue, const Vector<T>& x, const Vector<T>& y) {
  detail::apply("swap", queue, x, y);
}

/// x = alpha * x.
template <class T>
void scal(const Queue& queue, detail::Scalar<T> alpha, const Vector<T>& x) {
  detail::apply("scal", queue, alpha, x);
}

/// y = x.
template <class T>
void copy(const Queue& queue, const Vector<T>& x, const Vector<T>& y) {
  detail::apply("copy", queue, x, y);
}

/// y = alpha * x + y. If y is a batch, x is a batch as long, or one vector for all.
template <class T>
void axpy(const Queue& queue, detail::Scalar<T> alpha, const Vector<T>& x, const Vector<T>& y) {
  detail::apply("axpy", queue, alpha, x, y);
}

/// z = alpha * x * y + beta * z, element by element.
template <class T>
void had(const Queue& queue, detail::Scalar<T> alpha, const Vector<T>& x, const Vector<T>& y, detail::Scalar<T> beta,
         const Vector<T>& z) {
  detail::apply("had", queue, alpha, x, y, beta, z);
}

/// The sum of the products, with nothing conjugated.
template <class T>
void dot(const Queue& queue, const Vector<T>& x, const Vector<T>& y, const Vector<T>& result) {
  detail::apply("dot", queue, result, x, y);
}

/// BLAS's name for `dot` on complex elements.
template <class T>
void dotu(const Queue& queue, const Vector<T>& x, const Vector<T>& y, const Vector<T>& result) {
  detail::apply("dotu", queue, result, x, y);
}

/// The same with x conjugated.
template <class T>
void dotc(const Queue& queue, const Vector<T>& x, const Vector<T>& y, const Vector<T>& result) {
  detail::apply("dotc", queue, result, x, y);
}

/// The Euclidean norm.
template <class T>
void nrm2(const Queue& queue, const Vector<T>& x, const Vector<detail::Real<T>>& result) {
  detail::apply("nrm2", queue, result, x);
}

/// The sum of the magnitudes of all real and imaginary parts.
template <class T>
void asum(const Queue& queue, const Vector<T>& x, const Vector<detail::Real<T>>& result) {
  detail::apply("asum", queue, result, x);
}

template <class T>
void sum(const Queue& queue, const Vector<T>& x, const Vector<T>& result) {
  detail::apply("sum", queue, result, x);
}

/// The first index, from 0, of the greatest magnitude.
template <class T>
void iamax(const Queue& queue, const Vector<T>& x, const Vector<cl_uint>& result) {
  detail::apply("amax", queue, result, x);
}

/// Of the least magnitude.
template <class T>
void iamin(const Queue& queue, const Vector<T>& x, const Vector<cl_uint>& result) {
  detail::apply("amin", queue, result, x);
}

/// Of the greatest value.
template <class T>
void imax(const Queue& queue, const Vector<T>& x, const Vector<cl_uint>& result) {
  detail::apply("max", queue, result, x);
}

/// Of the least value.
template <class T>
void imin(const Queue& queue, const Vector<T>& x, const Vector<cl_uint>& result) {
  detail::apply("min", queue, result, x);
}

/// x and y become c * x + s * y and c * y - s * x.
template <class T>
void rot(const Queue& queue, const Vector<T>& x, const Vector<T>& y, detail::RealScalar<T> c, detail::RealScalar<T> s) {
  detail::apply("rot", queue, x, y, c, s);
}

/// Finds the rotation that makes b zero, and overwrites a and b as BLAS does. Each vector has one element.
template <class T>
void rotg(const Queue& queue, const Vector<T>& a, const Vector<T>& b, const Vector<detail::Real<T>>& c,
          const Vector<T>& s) {
  detail::apply("rotg", queue, a, b, c, s);
}

/// Applies a modified rotation, which has five elements.
template <class T>
void rotm(const Queue& queue, const Vector<T>& x, const Vector<T>& y, const Vector<T>& rotation) {
  detail::apply("rotm", queue, x, y, rotation);
}

/// Finds the modified rotation that makes y1 zero. The other vectors have one element.
template <class T>
void rotmg(const Queue& queue, const Vector<T>& d1, const Vector<T>& d2, const Vector<T>& x1, const Vector<T>& y1,
           const Vector<T>& rotation) {
  detail::apply("rotmg", queue, d1, d2, x1, y1, rotation);
}

// Beyond BLAS. An image is {channels, height, width}, and its patches are {channels, window height, window width,
// places down, places across}.

/// B = alpha * A. With `a.t()`, or two orders, it transposes.
template <class T>
void omatcopy(const Queue& queue, detail::Scalar<T> alpha, const Matrix<T>& a, const Matrix<T>& b) {
  detail::apply("omatcopy", queue, alpha, a, b);
}

template <class T>
void im2col(const Queue& queue, const Tensor<T>& image, const Tensor<T>& patches, const Window& window = Window()) {
  detail::apply("im2col", queue, image, patches, window);
}

/// Adds each element of the patches to the pixel that it stands for.
template <class T>
void col2im(const Queue& queue, const Tensor<T>& patches, const Tensor<T>& image, const Window& window = Window()) {
  detail::apply("col2im", queue, patches, image, window);
}

/// Images {count, channels, height, width} and kernels {kernels, channels, window height, window width} give the result
/// {count, kernels, places down, places across}.
template <class T>
void convgemm(const Queue& queue, const Tensor<T>& images, const Tensor<T>& kernels, const Tensor<T>& result,
              const Window& window = Window()) {
  detail::apply("convgemm", queue, images, kernels, result, window);
}

}  // namespace clblas

#endif
