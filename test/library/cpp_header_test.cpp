#include <clBLAS.hpp>

#include "support/checks.hpp"

namespace kgen {
namespace {

using clblas::Matrix;
using clblas::Vector;
using Complex = std::complex<float>;

template <class T>
cl::Buffer upload(std::vector<T> values) {
  return {compute().context, CL_MEM_COPY_HOST_PTR, values.size() * sizeof(T), values.data()};
}

template <class T>
void expectValues(const cl::Buffer& buffer, const std::vector<T>& expected) {
  std::vector<T> values(expected.size());
  compute().queue.enqueueReadBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(T), values.data());
  EXPECT_EQ(values, expected);
}

TEST(CppHeader, GemmTakesViewsInAnyOrderAndPrecision) {
  const cl::CommandQueue& queue = compute().queue;
  const cl::Buffer in = upload<double>({1, 2, 3, 4, 5, 6});
  const cl::Buffer out = upload<double>({1, 1, 1, 1});
  const Matrix<double> a(in, 2, 3, clblasRowMajor);
  cl::Event done;
  clblas::gemm({queue, {}, &done()}, 2, a.block(0, 1, 2, 2), a.t().block(0, 0, 2, 2), 1, Matrix<double>(out, 2, 2));
  done.wait();
  expectValues<double>(out, {17, 35, 47, 101});

  const cl::Buffer z = upload<Complex>({{1, 2}, {3, 4}});
  const cl::Buffer squares = upload<Complex>({0, 0});
  const Matrix<Complex> each = Matrix<Complex>(z, 1, 1).batch(2, 1);
  clblas::gemm(queue, {0, 1}, each.h(), each, 0, Matrix<Complex>(squares, 1, 1).batch(2, 1));
  expectValues<Complex>(squares, {{0, 5}, {0, 25}});

  const cl::Buffer halves = upload<cl_half>({0x3c00, 0x4000});
  const cl::Buffer sum = upload<float>({0});
  const Matrix<clblas::Half> row(halves, 1, 2);
  clblas::gemm(queue(), 1, row, row.t(), 0, Matrix<float>(sum, 1, 1));
  expectValues<float>(sum, {5});
}

TEST(CppHeader, TheOtherRoutinesFollowTheirViews) {
  const cl::CommandQueue& queue = compute().queue;
  const cl::Buffer in = upload<float>({2, 3, 0, 4});
  const cl::Buffer out = upload<float>({0, 0, 0, 0});
  const Matrix<float> a(in, 2, 2);
  const Matrix<float> c(out, 2, 2);
  clblas::syrk(queue, clblasLower, 1, a.t(), 0, c);
  expectValues<float>(out, {13, 12, 0, 16});
  clblas::trsm(queue, clblasLeft, clblasUpper, clblasNonUnit, 1, a.t(), c);
  expectValues<float>(out, {2, 3, -6, 4});
  clblas::gemv(queue, 1, a.t(), a.row(1), 1, c.row(0));
  clblas::axpy(queue, -1, a.col(0), c.row(1));
  expectValues<float>(out, {20, 1, 10, 1});
  clblas::dot(queue, a.col(0), a.row(1), Vector<float>(out, 1));
  clblas::nrm2(queue, Vector<float>(in, 2, -2, 1), Vector<float>(out, 1, 1, 1));
  expectValues<float>(out, {18, 5});
}

TEST(CppHeader, AnErrorNamesItsArgument) {
  const cl::Buffer buffer = upload<Complex>({1, 2, 3, 4});
  const Matrix<Complex> fits(buffer, 2, 2);
  const auto failure = [&](const Matrix<Complex>& b) {
    try {
      clblas::gemm(compute().queue, 1, fits, b, 0, fits);
    } catch (const clblas::Error& error) {
      return std::pair(error.status, std::string(error.what()).substr(0, 7));
    }
    return std::pair(clblasSuccess, std::string());
  };
  EXPECT_EQ(failure({buffer, 1, 2}), std::pair(clblasInvalidDim, std::string("B must ")));
  EXPECT_EQ(failure({buffer, 2, 2, clblasColumnMajor, 3}),
            std::pair(clblasInsufficientMemMatB, std::string("B needs")));
  EXPECT_EQ(failure(fits.h().t()), std::pair(clblasInvalidLeadDimA, std::string("B is co")));
  EXPECT_THROW(static_cast<void>(fits.col(2)), clblas::Error);
}

TEST(CppHeader, AnOwnedMatrixLivesAsLongAsItsViews) {
  using Values = std::vector<float>;
  const cl::CommandQueue& queue = compute().queue;
  const Matrix<float> a = clblas::upload<float>(queue, {1, 2, 3, 4, 5, 6}, 2, 3, clblasRowMajor);
  clblas::upload(queue, {7, 8}, a.col(1));
  clblas::upload(queue, {9}, a.block(1, 2, 1, 1));
  EXPECT_EQ(clblas::download(queue, a), (Values{1, 7, 3, 4, 8, 9}));
  EXPECT_EQ(clblas::download(queue, a.block(0, 1, 2, 2).t()), (Values{7, 3, 8, 9}));
  clblas::upload(queue, {0, 2}, Vector<float>(a.buffer, 2, -2));
  EXPECT_EQ(clblas::download(queue, Vector<float>(a.buffer, 3, -1)), (Values{0, 7, 2}));
  EXPECT_THROW(clblas::upload(queue, {1}, a), clblas::Error);
  EXPECT_THROW(clblas::download(queue, a.batch(2, 0)), clblas::Error);

  std::optional<Vector<float>> row = clblas::zeros<float>(queue, 2, 3).row(1);
  EXPECT_EQ(clblas::download(queue, *row), (Values{0, 0, 0}));
  const std::weak_ptr<void> owner = row->owner;
  EXPECT_FALSE(owner.expired());
  row.reset();
  EXPECT_TRUE(owner.expired());

  cl::Event done;
  const Vector<float> none = clblas::zeros<float>(queue, 0);
  clblas::scal({queue, {}, &done()}, 2, none);
  EXPECT_EQ(done.wait(), CL_SUCCESS);
  EXPECT_EQ(clblas::download(queue, none), Values{});
}

TEST(CppHeader, ABatchMayBeListed) {
  const cl::CommandQueue& queue = compute().queue;
  const Vector<float> x = clblas::upload<float>(queue, {1, 2, 3, 4, 5});
  const Vector<float> y = clblas::zeros<float>(queue, 5);
  clblas::axpy(queue, 2, Vector<float>(x.buffer, 2, -1).batch({3, 0}), Vector<float>(y.buffer, 2).batch(2, 3));
  EXPECT_EQ(clblas::download(queue, y), (std::vector<float>{10, 8, 0, 4, 2}));
  const Matrix<float> one(x.buffer, 1, 1);
  clblas::gemm(queue, 1, one.batch({4, 2}), one, 1, Matrix<float>(y.buffer, 1, 1).batch({2, 0}));
  EXPECT_EQ(clblas::download(queue, y), (std::vector<float>{13, 8, 5, 4, 2}));
  EXPECT_THROW(clblas::scal(queue, 2, y.batch({0})), clblas::Error);
}

TEST(CppHeader, ALayerHoldsItsWeights) {
  const cl::CommandQueue& queue = compute().queue;
  clblas::Layer<float> layer(clblas::upload<cl_char>(queue, {1, 2, 3, -4, 0, 1}, 2, 3, clblasRowMajor),
                             clblas::upload<float>(queue, {0.5, 2}));
  layer.bias(clblas::upload<float>(queue, {1, -1})).activation(clblasRelu).pack(queue, 1);
  const Matrix<float> x = clblas::upload<float>(queue, {2, 1, 2}, 1, 3, clblasRowMajor);
  const Matrix<float> y = clblas::upload<float>(queue, {10, 20}, 1, 2, clblasRowMajor);
  layer(queue, x, y, y);
  EXPECT_EQ(clblas::download(queue, y), (std::vector<float>{16, 20}));
  EXPECT_THROW(layer(queue, y, x), clblas::Error);
}

TEST(CppHeader, ApplyRefusesWhatDescribesNoCall) {
  const clblasOptions options{};
  const cl::Buffer buffer = upload<float>({1, 2});
  const clblasArray good{buffer(), 0, clblasArrayFloat, 1, {2}, {4}, nullptr, CL_FALSE};
  const auto status = [&](const char* routine, cl_uint count, const auto& change) {
    clblasArray array = good;
    change(array);
    return clblasApply(routine, &options, count, &array, compute().queue(), 0, nullptr, nullptr);
  };
  const auto keep = [](clblasArray& /*array*/) {};
  EXPECT_EQ(status(nullptr, 1, keep), clblasInvalidValue);
  EXPECT_EQ(status("sscal", 1, keep), clblasInvalidValue);
  EXPECT_EQ(status("scal", 0, keep), clblasInvalidValue);
  EXPECT_EQ(status("scal", 1, [](clblasArray& array) { array.axes = 17; }), clblasInvalidDim);
  EXPECT_EQ(status("scal", 1, [](clblasArray& array) { array.offset = 2; }), clblasInvalidLeadDimA);
  EXPECT_EQ(status("scal", 1, [](clblasArray& array) { array.strides[0] = -4; }), clblasInsufficientMemVecX);
  EXPECT_EQ(status("scal", 1, [](clblasArray& array) { array.type = clblasArrayUint; }), clblasNotImplemented);
  // In bytes, this offset would wrap around to 0.
  EXPECT_THROW(clblas::scal(compute().queue, 0, Vector<float>(buffer, 2, 1, std::size_t{1} << 62U)), clblas::Error);
  expectValues<float>(buffer, {1, 2});
}

TEST(CppHeader, ApplyRefusesAHugeBatchBeforeItListsIt) {
  const clblasOptions options{};
  const cl::Buffer buffer = upload<float>({1, 2});
  const clblasArray rows{buffer(), 0, clblasArrayFloat, 2, {INT32_MAX, 2}, {12, 4}, nullptr, CL_FALSE};
  const std::array arrays{rows, rows};
  // Its lists would take 32 GiB.
  EXPECT_EQ(clblasApply("axpy", &options, 2, arrays.data(), compute().queue(), 0, nullptr, nullptr),
            clblasInsufficientMemVecY);
}

}  // namespace
}  // namespace kgen
