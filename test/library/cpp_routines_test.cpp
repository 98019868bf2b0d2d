// Every function of clBLAS.hpp against a plain reference, on small integers. The sizes and variants are those of
// python_routines_test.py, so that the driver compiles each kernel once for both.
#include <clBLAS.hpp>

#include "support/checks.hpp"

namespace kgen {
namespace {

using Complex = std::complex<float>;

/// A column-major matrix on the host.
struct Plain {
  Plain(std::size_t rowCount, std::size_t colCount, const std::function<Complex(std::size_t, std::size_t)>& element)
      : rows(rowCount), cols(colCount) {
    for (std::size_t i = 0; i < rows * cols; ++i) values.push_back(element(i % rows, i / rows));
  }

  Complex operator()(std::size_t i, std::size_t j) const { return values.at(i + j * rows); }

  /// Transposed and conjugated.
  [[nodiscard]] Plain h() const {
    return {cols, rows, [&](auto i, auto j) { return std::conj((*this)(j, i)); }};
  }
  [[nodiscard]] Plain t() const {
    return {cols, rows, [&](auto i, auto j) { return (*this)(j, i); }};
  }
  [[nodiscard]] Plain within(std::size_t below, std::size_t above) const {
    return {rows, cols, [&](auto i, auto j) { return i <= j + below && j <= i + above ? (*this)(i, j) : 0; }};
  }
  [[nodiscard]] Plain lower() const { return within(rows, 0); }
  /// The Hermitian matrix that its lower triangle stands for.
  [[nodiscard]] Plain mirrored() const {
    return {rows, cols, [&](auto i, auto j) { return i >= j ? (*this)(i, j) : std::conj((*this)(j, i)); }};
  }
  [[nodiscard]] Plain band(std::size_t below, std::size_t above) const {
    return {below + above + 1, cols,
            [&](auto i, auto j) { return i + j - above < rows ? (*this)(i + j - above, j) : 0; }};
  }
  [[nodiscard]] Plain packed() const {
    std::vector<Complex> kept;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (i % rows >= i / rows) kept.push_back(values[i]);
    }
    return {kept.size(), 1, [&](auto i, auto /*j*/) { return kept[i]; }};
  }

  std::size_t rows;
  std::size_t cols;
  std::vector<Complex> values;
};

Plain operator+(const Plain& a, const Plain& b) {
  return {a.rows, a.cols, [&](auto i, auto j) { return a(i, j) + b(i, j); }};
}
Plain operator*(Complex scale, const Plain& a) {
  return {a.rows, a.cols, [&](auto i, auto j) { return scale * a(i, j); }};
}
Plain operator*(const Plain& a, const Plain& b) {
  return {a.rows, b.cols, [&](auto i, auto j) {
            Complex sum = 0;
            for (std::size_t p = 0; p < a.cols; ++p) sum += a(i, p) * b(p, j);
            return sum;
          }};
}

template <class T>
struct Bench {
  static constexpr bool isReal = std::is_same_v<T, float>;

  static T element(Complex value) {
    if constexpr (isReal) {
      return value.real();
    } else {
      return value;
    }
  }

  Plain make(std::size_t rows, std::size_t cols = 1) {
    const auto part = [&] { return static_cast<float>(random.between(-3, 3)); };
    return {rows, cols, [&](auto i, auto j) { return i == j ? -1 : Complex{part(), isReal ? 0 : part()}; }};
  }

  clblas::Matrix<T> matrix(const Plain& host) const {
    std::vector<T> values(host.values.size());
    std::ranges::transform(host.values, values.begin(), element);
    return clblas::upload(queue, values, host.rows, host.cols);
  }
  clblas::Vector<T> vector(const Plain& host) const { return matrix(host).col(0); }

  /// Calls a function with these arguments and then the output.
  void expect(const auto& output, const Plain& wanted, auto function, const auto&... arguments) const {
    function(queue, arguments..., output);
    const std::vector<T> values = clblas::download(queue, output);
    EXPECT_EQ(std::vector<Complex>(values.begin(), values.end()), wanted.values);
  }

  const cl::CommandQueue& queue = compute().queue;
  Random random{1};
  Plain square = make(5, 5), tall = make(5, 3), other = make(5, 3), wide = make(5, 7), second = make(5, 7);
  Plain x = make(5), y = make(5), brief = make(3);
  Complex scale{2, isReal ? 0.0F : 1.0F};
  T alpha = element(scale);
};

#define EXPECT_RESULT(FUNCTION, OUTPUT, WANTED, ...)                                                               \
  do {                                                                                                             \
    SCOPED_TRACE(#FUNCTION);                                                                                       \
    this->expect(OUTPUT, WANTED, [](const auto&... all) { clblas::FUNCTION(all...); } __VA_OPT__(, ) __VA_ARGS__); \
  } while (false)

// The symmetric and the Hermitian routines differ only in their names and their elements.
#define EXPECT_MIRRORED(FULL, BANDED, PACKED)                                                                         \
  const auto updated = [&](const Plain& added) { return square + added.lower(); };                                    \
  const Plain outer = scale * x * y.h();                                                                              \
  const Plain half = scale * wide * second.h();                                                                       \
  const Plain product = scale * square.mirrored() * x + 3 * y;                                                        \
  EXPECT_RESULT(FULL##mm, matrix(other), scale* square.mirrored() * tall + 3 * other, clblasLeft, clblasLower, alpha, \
                matrix(square), matrix(tall), 3.0F);                                                                  \
  EXPECT_RESULT(FULL##rk, matrix(square), updated(2 * wide * wide.h() + 2 * square), clblasLower, 2.0F, matrix(wide), \
                3.0F);                                                                                                \
  EXPECT_RESULT(FULL##r2k, matrix(square), updated(half + half.h() + 2 * square), clblasLower, alpha, matrix(wide),   \
                matrix(second), 3.0F);                                                                                \
  EXPECT_RESULT(FULL##mv, vector(y), product, clblasLower, alpha, matrix(square), vector(x), 3.0F);                   \
  EXPECT_RESULT(PACKED##mv, vector(y), product, clblasLower, alpha, vector(square.packed()), vector(x), 3.0F);        \
  EXPECT_RESULT(BANDED##mv, vector(y), scale* square.within(1, 0).mirrored() * x + 3 * y, clblasLower, alpha,         \
                matrix(square.band(1, 0)), vector(x), 3.0F);                                                          \
  EXPECT_RESULT(FULL##r, matrix(square), updated(2 * x * x.h()), clblasLower, 2.0F, vector(x));                       \
  EXPECT_RESULT(PACKED##r, vector(square.packed()), updated(2 * x * x.h()).packed(), clblasLower, 2.0F, vector(x));   \
  EXPECT_RESULT(FULL##r2, matrix(square), updated(outer + outer.h()), clblasLower, alpha, vector(x), vector(y));      \
  EXPECT_RESULT(PACKED##r2, vector(square.packed()), updated(outer + outer.h()).packed(), clblasLower, alpha,         \
                vector(x), vector(y))

struct CppReal : testing::Test, Bench<float> {};
struct CppComplex : testing::Test, Bench<Complex> {};

TEST_F(CppReal, Symmetric) { EXPECT_MIRRORED(sy, sb, sp); }
TEST_F(CppComplex, Hermitian) { EXPECT_MIRRORED(he, hb, hp); }

TEST_F(CppComplex, ProductsOfVectors) {
  EXPECT_RESULT(geru, matrix(tall), tall + scale * x * brief.t(), alpha, vector(x), vector(brief));
  EXPECT_RESULT(gerc, matrix(tall), tall + scale * x * brief.h(), alpha, vector(x), vector(brief));
  EXPECT_RESULT(dotu, vector(make(1)), x.t() * y, vector(x), vector(y));
  EXPECT_RESULT(dotc, vector(make(1)), x.h() * y, vector(x), vector(y));
}

TEST_F(CppReal, General) {
  const Plain deep = make(7, 3);
  EXPECT_RESULT(gemm, matrix(tall), 2 * wide * deep + 3 * tall, alpha, matrix(wide), matrix(deep), 3.0F);
  EXPECT_RESULT(gemv, vector(y), 2 * tall * brief + 3 * y, alpha, matrix(tall), vector(brief), 3.0F);
  EXPECT_RESULT(gbmv, vector(y), 2 * tall.within(2, 1) * brief + 3 * y, clblasNoTrans, 2U, 1U, alpha,
                matrix(tall.band(2, 1)), vector(brief), 3.0F);
  EXPECT_RESULT(ger, matrix(tall), tall + 2 * x * brief.t(), alpha, vector(x), vector(brief));
  EXPECT_RESULT(omatcopy, matrix(other), 2 * tall, alpha, matrix(tall));
}

TEST_F(CppReal, Triangular) {
  const Plain lower = square.lower();
  const Plain narrow = square.within(1, 0);
  EXPECT_RESULT(trmm, matrix(tall), 2 * lower * tall, clblasLeft, clblasLower, clblasNonUnit, alpha, matrix(square));
  EXPECT_RESULT(trsm, matrix(lower * tall), 2 * tall, clblasLeft, clblasLower, clblasNonUnit, alpha, matrix(square));
  EXPECT_RESULT(trmv, vector(x), lower * x, clblasLower, clblasNonUnit, matrix(square));
  EXPECT_RESULT(trsv, vector(lower * x), x, clblasLower, clblasNonUnit, matrix(square));
  EXPECT_RESULT(tbmv, vector(x), narrow * x, clblasLower, clblasNoTrans, clblasNonUnit, matrix(square.band(1, 0)));
  EXPECT_RESULT(tbsv, vector(narrow * x), x, clblasLower, clblasNoTrans, clblasNonUnit, matrix(square.band(1, 0)));
  EXPECT_RESULT(tpmv, vector(x), lower * x, clblasLower, clblasNoTrans, clblasNonUnit, vector(square.packed()));
  EXPECT_RESULT(tpsv, vector(lower * x), x, clblasLower, clblasNoTrans, clblasNonUnit, vector(square.packed()));
}

TEST_F(CppReal, Maps) {
  EXPECT_RESULT(swap, vector(y), x, vector(x));
  EXPECT_RESULT(scal, vector(x), 2 * x, alpha);
  EXPECT_RESULT(copy, vector(y), x, vector(x));
  EXPECT_RESULT(axpy, vector(y), 2 * x + y, alpha, vector(x));
  const Plain products(5, 1, [&](auto i, auto j) { return x(i, j) * y(i, j); });
  EXPECT_RESULT(had, vector(y), 2 * products + 3 * y, alpha, vector(x), vector(y), 3.0F);
}

TEST_F(CppReal, Reductions) {
  const auto values = clblas::upload<float>(queue, {4, -10, 1, 2});
  const auto sums = clblas::zeros<float>(queue, 1, 4);
  clblas::dot(queue, values, values, sums.col(0));
  clblas::nrm2(queue, values, sums.col(1));
  clblas::asum(queue, values, sums.col(2));
  clblas::sum(queue, values, sums.col(3));
  EXPECT_EQ(clblas::download(queue, sums), (std::vector<float>{121, 11, 17, -3}));
  const auto indices = clblas::zeros<cl_uint>(queue, 1, 4);
  const auto mixed = clblas::upload<float>(queue, {2, -10, 1, 4});
  clblas::iamax(queue, mixed, indices.col(0));
  clblas::iamin(queue, mixed, indices.col(1));
  clblas::imax(queue, mixed, indices.col(2));
  clblas::imin(queue, clblas::upload<float>(queue, {9, 0, 1, 2, -4}), indices.col(3));
  EXPECT_EQ(clblas::download(queue, indices), (std::vector<cl_uint>{1, 2, 3, 4}));
}

TEST_F(CppReal, Rotations) {
  const auto pair = clblas::upload<float>(queue, {1, 2}, 1, 2);
  clblas::rot(queue, pair.col(0), pair.col(1), 2, 3);
  clblas::rotm(queue, pair.col(0), pair.col(1), clblas::upload<float>(queue, {-1, 2, 3, 4, 5}));
  EXPECT_EQ(clblas::download(queue, pair), (std::vector<float>{20, 29}));

  const auto givens = clblas::upload<float>(queue, {0, 2, 9, 9}, 1, 4);
  clblas::rotg(queue, givens.col(0), givens.col(1), givens.col(2), givens.col(3));
  EXPECT_EQ(clblas::download(queue, givens), (std::vector<float>{2, 1, 0, 1}));
  const auto weighted = clblas::upload<float>(queue, {2, 1, 4, 2}, 1, 4);
  const auto rotation = clblas::zeros<float>(queue, 5);
  clblas::rotmg(queue, weighted.col(0), weighted.col(1), weighted.col(2), weighted.col(3), rotation);
  EXPECT_EQ(clblas::download(queue, rotation), (std::vector<float>{0, 0, -0.5, 0.25, 0}));
}

TEST_F(CppReal, Images) {
  // The padded line is 0 1 2 3 0, and the window of two fits at its first and third pixel.
  clblas::Window window(0, 2);
  window.padding[1] = 1;
  const auto image = clblas::upload<float>(queue, {1, 2, 3});
  const auto patches = clblas::zeros<float>(queue, 4);
  const auto result = clblas::zeros<float>(queue, 2);
  using Tensor = clblas::Tensor<float>;
  clblas::im2col(queue, Tensor(image, {1, 1, 3}), Tensor(patches, {1, 1, 2, 1, 2}), window);
  EXPECT_EQ(clblas::download(queue, patches), (std::vector<float>{0, 2, 1, 3}));
  clblas::col2im(queue, Tensor(patches, {1, 1, 2, 1, 2}), Tensor(image, {1, 1, 3}), window);
  EXPECT_EQ(clblas::download(queue, image), (std::vector<float>{2, 4, 6}));
  const Tensor kernel(clblas::upload<float>(queue, {10, 1}), {1, 1, 1, 2});
  clblas::convgemm(queue, Tensor(image, {1, 1, 1, 3}), kernel, Tensor(result, {1, 1, 1, 2}), window);
  EXPECT_EQ(clblas::download(queue, result), (std::vector<float>{2, 46}));
  EXPECT_THROW(Tensor(image, {2, 2}), clblas::Error);
}

}  // namespace
}  // namespace kgen
