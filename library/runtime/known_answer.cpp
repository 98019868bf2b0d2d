#include "runtime/known_answer.hpp"

#include <numeric>
#include <random>

#include "model/integers.hpp"

namespace kgen {
namespace {

std::size_t indexOf(const Operand& operand, std::int64_t row, std::int64_t col) {
  return static_cast<std::size_t>(operand.block(row, col).offset);
}

bool isStored(const View& view, std::int64_t row, std::int64_t col) {
  return view.isGeneral() || (view.lower ? row >= col : row <= col);
}

Scalar valueOf(const Operand& operand, const HostArray& array, std::int64_t i, std::int64_t j) {
  const View& view = operand.view;
  const bool stored = isStored(view, i, j);
  const bool hermitian = view.structure == Structure::hermitian;
  if (!stored && view.isTriangular()) return 0;
  if (i == j && view.structure == Structure::unitTriangular) return 1;
  const Scalar value = array.get(stored ? indexOf(operand, i, j) : indexOf(operand, j, i));
  if (i == j && hermitian) return value.real();
  return view.conjugate != (hermitian && !stored) ? std::conj(value) : value;
}

}  // namespace

KnownAnswer::KnownAnswer(const KernelSpec& spec) {
  const Strategy& strategy = spec.strategy;
  Sizes sizes{strategy.group.rows + 8, strategy.group.cols + 8, strategy.depth * (strategy.stages + 2) + 8};
  if (!spec.a.isGeneral() || !spec.b.isGeneral()) sizes.m = sizes.n = sizes.k = std::max({sizes.m, sizes.n, sizes.k});
  const auto operand = [](const View& view, std::int64_t rows, std::int64_t cols) {
    return Operand{.view = view, .ld = roundUp(view.rowMajor ? cols : rows, alignedBytes)};
  };
  product_ = {operand(spec.a, sizes.m, sizes.k),
              operand(spec.b, sizes.n, sizes.k),
              operand(spec.c, sizes.m, sizes.n),
              sizes,
              1,
              2,
              spec.batching};
}

void KnownAnswer::upload(const cl::Context& context) {
  const auto [m, n, k, batch] = product_.sizes;
  const int largest = isNarrow(product_.a.view.type) ? 3 : 300;
  std::minstd_rand random(1);
  std::uniform_int_distribution<int> integers(-largest, largest);
  const auto fill = [&](Operand& operand, std::int64_t rows, std::int64_t cols) {
    HostArray& array = values_.emplace_back(operand.view.type, indexOf(operand, rows - 1, cols - 1) + 1);
    for (std::size_t i = 0; i < array.size(); ++i) {
      array.set(i, {static_cast<double>(integers(random)), static_cast<double>(integers(random))});
    }
    operand.buffer = buffers_.emplace_back(context, CL_MEM_COPY_HOST_PTR, array.bytes(), array.data())();
  };
  fill(product_.a, m, k);
  fill(product_.b, n, k);
  fill(product_.c, m, n);
}

bool KnownAnswer::isRight(const cl::CommandQueue& queue) const {
  const auto [m, n, k, batch] = product_.sizes;
  const auto rowsOf = [depth = k](const Operand& operand, const HostArray& array, std::int64_t count) {
    std::vector<Scalar> rows(count * depth);
    for (std::int64_t i = 0; i < count * depth; ++i) rows[i] = valueOf(operand, array, i / depth, i % depth);
    return rows;
  };
  const std::vector<Scalar> a = rowsOf(product_.a, values_[0], m);
  const std::vector<Scalar> b = rowsOf(product_.b, values_[1], n);
  HostArray expected = values_[2];
  for (std::int64_t row = 0; row < m; ++row) {
    for (std::int64_t col = 0; col < n; ++col) {
      const View& view = product_.c.view;
      if (!isStored(view, row, col)) continue;
      const Scalar old = product_.beta * valueOf(product_.c, values_[2], row, col);
      const Scalar sum = std::inner_product(a.begin() + row * k, a.begin() + (row + 1) * k, b.begin() + col * k, old);
      expected.set(indexOf(product_.c, row, col),
                   row == col && view.structure == Structure::hermitian ? sum.real() : sum);
    }
  }
  HostArray actual = expected;
  queue.enqueueReadBuffer(buffers_[2], CL_TRUE, 0, actual.bytes(), actual.data());
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (actual.get(i) != expected.get(i)) return false;
  }
  return true;
}

}  // namespace kgen
