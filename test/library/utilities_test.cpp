// The functions that allocate, transfer and fill.

#include <numeric>

#include "support/checks.hpp"

namespace kgen {
namespace {

using Values = std::vector<int>;
constexpr std::size_t size = sizeof(int);

Values counting(int first) {
  Values values(200);
  std::iota(values.begin(), values.end(), first);
  return values;
}

cl::Buffer upload(Values values) { return {compute().queue, values.begin(), values.end(), false}; }

Values download(const cl::Buffer& buffer) {
  Values values(buffer.getInfo<CL_MEM_SIZE>() / size);
  compute().queue.enqueueReadBuffer(buffer, CL_TRUE, 0, values.size() * size, values.data());
  return values;
}

class Utilities : public testing::TestWithParam<clblasOrder> {
 protected:
  [[nodiscard]] std::size_t at(std::size_t offset, std::size_t ld, std::size_t row, std::size_t col) const {
    return offset + (order == clblasRowMajor ? row * ld + col : col * ld + row);
  }

  /// The target after a 4 x 3 block has moved from (x, y) of A, at offset 5 with ld 11, to (x + shift, y) of B, at
  /// offset 2 with ld 13.
  [[nodiscard]] Values moved(std::size_t x, std::size_t y, std::size_t shift, const Values& from) const {
    Values expected = target;
    for (std::size_t row = x; row < x + 4; ++row) {
      for (std::size_t col = y; col < y + 3; ++col) expected[at(2, 13, row + shift, col)] = from[at(5, 11, row, col)];
    }
    return expected;
  }

  const clblasOrder order = GetParam();
  cl_command_queue queue = compute().queue();
  const Values source = counting(0);
  Values target = counting(1000);
  const cl::Buffer a = upload(source);
  const cl::Buffer b = upload(target);
};

TEST_P(Utilities, WriteASubMatrix) {
  ASSERT_EQ(clblasWriteSubMatrix(order, size, source.data(), 5, 11, 9, 8, 1, 2, b(), 2, 13, 10, 7, 3, 2, 4, 3, queue, 0,
                                 nullptr),
            clblasSuccess);
  EXPECT_EQ(download(b), moved(1, 2, 2, source));
}

TEST_P(Utilities, CopyASubMatrix) {
  ASSERT_EQ(clblasCopySubMatrix(order, size, a(), 5, 11, 9, 8, 1, 2, b(), 2, 13, 10, 7, 3, 2, 4, 3, queue, 0, nullptr),
            clblasSuccess);
  EXPECT_EQ(download(b), moved(1, 2, 2, source));
}

TEST_P(Utilities, ReadAMatrixWithoutBlocking) {
  const Values expected = moved(0, 0, 0, source);
  cl::UserEvent gate(compute().context);
  cl::Event done;
  ASSERT_EQ(clblasReadMatrixAsync(order, 4, 3, size, a(), 5, 11, target.data(), 2, 13, queue, 1, &gate(), &done()),
            clblasSuccess);
  EXPECT_NE(target, expected);
  gate.setStatus(CL_COMPLETE);
  done.wait();
  EXPECT_EQ(target, expected);
}

TEST_P(Utilities, MoveAMatrixThatEndsWithItsBuffer) {
  for (const std::size_t offset : {2, 11}) {
    const cl::Buffer tight = upload(Values(at(offset, 13, 3, 2) + 1));
    const cl::Buffer other = upload(Values(at(offset, 12, 3, 2) + 1));
    Values read = target;
    ASSERT_EQ(clblasWriteMatrix(order, 4, 3, size, source.data(), 5, 11, tight(), offset, 13, queue, 0, nullptr), 0);
    ASSERT_EQ(clblasCopyMatrix(order, 4, 3, size, tight(), offset, 13, other(), offset, 12, queue, 0, nullptr), 0);
    ASSERT_EQ(clblasReadMatrix(order, 4, 3, size, other(), offset, 12, read.data(), 2, 13, queue, 0, nullptr), 0);
    EXPECT_EQ(read, moved(0, 0, 0, source));
  }
}

TEST_P(Utilities, CopyWithinABufferUnlessTheRegionsOverlap) {
  const auto copyTo = [&](std::size_t offset) {
    return clblasCopyMatrix(order, 3, 3, size, b(), 141, 13, b(), offset, 13, queue, 0, nullptr);
  };
  for (const std::size_t offset : {141, 143, 152, 169}) EXPECT_EQ(copyTo(offset), CL_MEM_COPY_OVERLAP) << offset;
  EXPECT_EQ(download(b), target);
  for (const std::size_t offset : {144, 151, 170}) {
    ASSERT_EQ(copyTo(offset), clblasSuccess) << offset;
    EXPECT_EQ(download(b)[at(offset, 13, 2, 2)], target[at(141, 13, 2, 2)]);
  }
}

TEST_P(Utilities, MoveVectors) {
  ASSERT_EQ(clblasWriteVector(3, size, source.data(), 7, b(), 1, queue, 0, nullptr), clblasSuccess);
  ASSERT_EQ(clblasCopyVectorAsync(2, size, a(), 50, b(), 4, queue, 0, nullptr, nullptr), clblasSuccess);
  ASSERT_EQ(clblasFillVector(1, size, b(), 6, &source[99], queue, 0, nullptr), clblasSuccess);
  Values read(9);
  ASSERT_EQ(clblasReadVector(8, size, b(), 0, read.data(), 1, queue, 0, nullptr), clblasSuccess);
  EXPECT_EQ(read, (Values{0, 1000, 7, 8, 9, 50, 51, 99, 1007}));
}

TEST_P(Utilities, FillLeavesThePaddingAlone) {
  const Values sevens(200, 7);
  ASSERT_EQ(clblasFillSubMatrix(order, size, b(), 2, 13, 10, 7, 3, 2, 4, 3, sevens.data(), queue, 0, nullptr),
            clblasSuccess);
  EXPECT_EQ(download(b), target = moved(1, 2, 2, sevens));
  ASSERT_EQ(clblasFillMatrixAsync(order, size, b(), 2, 13, 4, 3, sevens.data(), queue, 0, nullptr, nullptr),
            clblasSuccess);
  EXPECT_EQ(download(b), moved(0, 0, 0, sevens));
}

TEST_P(Utilities, FillTakesEachElementSize) {
  const std::string pattern = "0123456789abcdef";
  for (const std::size_t bytes : {1, 2, 8, 16}) {
    ASSERT_EQ(clblasFillMatrix(order, bytes, b(), 1, 3, 2, 2, pattern.data(), queue, 0, nullptr), clblasSuccess);
    std::string read(bytes, ' ');
    ASSERT_EQ(clblasReadVector(1, bytes, b(), 5, read.data(), 0, queue, 0, nullptr), clblasSuccess);
    EXPECT_EQ(read, pattern.substr(0, bytes));
  }
  EXPECT_EQ(clblasFillMatrix(order, 3, b(), 1, 3, 2, 2, pattern.data(), queue, 0, nullptr), clblasInvalidValue);
}

TEST_P(Utilities, CreateMatrices) {
  std::size_t ld = 0;
  std::size_t bytes = 0;
  cl_int status = 1;
  const cl::Buffer padded(clblasCreateMatrix(compute().context(), order, 4, 3, size, 2, &ld, &bytes, &status));
  EXPECT_EQ(status, CL_SUCCESS);
  EXPECT_EQ(ld, order == clblasRowMajor ? 5 : 6);
  EXPECT_EQ(bytes, size * (order == clblasRowMajor ? 20 : 18));
  EXPECT_EQ(padded.getInfo<CL_MEM_SIZE>(), bytes);
  EXPECT_EQ(clblasCreateMatrixWithLd(compute().context(), order, 4, 3, size, 2, nullptr, &status), nullptr);
  EXPECT_EQ(status, clblasInvalidValue);
  EXPECT_EQ(clblasMatrixSizeInfo(order, SIZE_MAX / 2, 3, size, 0, &ld, &bytes), clblasInvalidValue);
  const cl::Buffer filled(clblasCreateMatrixFromHost(compute().context(), order, 4, 3, size, 6, target.data(), 5, 11,
                                                     queue, 0, nullptr, nullptr));
  EXPECT_EQ(download(filled)[at(0, 6, 3, 2)], target[at(5, 11, 3, 2)]);
}

TEST_P(Utilities, RefuseARegionOutOfBoundsAndAcceptAnEmptyOne) {
  const auto copy = [&](std::size_t offset, std::size_t x, std::size_t nx, cl_event* event) {
    return clblasCopySubMatrixAsync(order, size, a(), 5, 11, 9, 8, x, 2, b(), offset, 13, 10, 7, 3, 2, nx, 3, queue, 0,
                                    nullptr, event);
  };
  EXPECT_EQ(copy(2, 6, 4, nullptr), clblasInvalidValue);
  EXPECT_EQ(copy(190, 1, 4, nullptr), clblasInvalidValue);
  EXPECT_EQ(copy(SIZE_MAX - 3, 1, 4, nullptr), clblasInvalidValue);
  cl::Event done;
  ASSERT_EQ(copy(2, 99, 0, &done()), clblasSuccess);
  done.wait();
  EXPECT_EQ(download(b), target);
}

INSTANTIATE_TEST_SUITE_P(Order, Utilities, testing::Values(clblasRowMajor, clblasColumnMajor));

}  // namespace
}  // namespace kgen
