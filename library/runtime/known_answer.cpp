#include "runtime/known_answer.hpp"

#include <numeric>
#include <random>

#include "model/integers.hpp"
#include "model/scheme.hpp"

namespace kgen {
namespace {

std::size_t indexOf(const Operand& operand, std::int64_t row, std::int64_t col) {
  return static_cast<std::size_t>(operand.view.rowMajor ? row * operand.ld + col : col * operand.ld + row);
}

bool isStored(const Operand& operand, std::int64_t row, std::int64_t col) {
  return operand.view.isGeneral() ||
         (operand.view.lower ? row + operand.diagonal >= col : row + operand.diagonal <= col);
}

Scalar valueOf(const Operand& operand, const HostArray& array, std::int64_t i, std::int64_t j) {
  const View& view = operand.view;
  const bool stored = isStored(operand, i, j);
  const bool hermitian = view.structure == Structure::hermitian;
  if (!stored && view.isTriangular()) return 0;
  if (i + operand.diagonal == j && view.structure == Structure::unitTriangular) return 1;
  const Scalar value = array.get(stored ? indexOf(operand, i, j) : indexOf(operand, j, i));
  if (i == j && hermitian) return value.real();
  return view.conjugate != (hermitian && !stored) ? std::conj(value) : value;
}

}  // namespace

KnownAnswer::KnownAnswer(const KernelSpec& spec, const cl::Context& context, int parts) {
  const Strategy& strategy = spec.strategy;
  const bool solves = usesSolver(spec.generator);
  const Extent tile = strategy.walks() ? Extent{2 * strategy.item.rows, 2 * strategy.item.cols} : strategy.group;
  Sizes sizes{tile.rows + 8, tile.cols + 8,
              std::min(strategy.groupDepth() * (strategy.stages + 2), strategy.walks() ? 32 : 512) + 8};
  sizes.k *= parts;
  if (solves)
    sizes.n = sizes.k = std::min(strategy.group.cols, 3 * (strategy.walks() ? strategy.item.cols : strategy.depth) - 1);
  const bool isJudged = schemeOf(spec.a.type, strategy).admission.has_value();
  if (isJudged) sizes.k = std::max<std::int64_t>(sizes.k, 392);
  if (spec.a.isMirrored()) sizes.m = sizes.k = std::max(sizes.m, sizes.k);
  if (spec.b.isMirrored()) sizes.n = sizes.k = std::max(sizes.n, sizes.k);
  const bool isGram = spec.operation == Operation::gram;
  if (isGram) sizes.m = sizes.n = std::max(sizes.m, sizes.n);
  product_ = {{spec.a}, {spec.b}, {spec.c}, sizes, 1, solves ? 0 : 2, spec.batching, 0, isGram};

  std::minstd_rand random(1);
  const auto integer = [&] {
    const auto size = static_cast<double>(1 + random() % (isNarrow(spec.a.type) || solves ? 3 : 15));
    return random() % 2 == 0 ? size : -size;
  };
  const auto fill = [&](Operand& operand, std::int64_t rows, std::int64_t cols) {
    const bool isC = &operand == &product_.c;
    operand.ld = roundUp(operand.view.rowMajor ? cols : rows, alignedBytes);
    if (operand.view.isPatches()) {
      // A window of one pixel makes each channel a column.
      operand.ld = rows;
      image_ = {.channels = static_cast<std::size_t>(cols), .x = {static_cast<std::size_t>(rows)}};
      operand.patches.convolution = &image_;
    }
    // A guard admits only a triangle that is nearly full.
    if (isJudged && operand.view.isTriangular()) operand.diagonal = operand.view.lower ? cols - 8 : 8 - rows;
    HostArray& array = values_.emplace_back(operand.view.type, indexOf(operand, rows - 1, cols - 1) + 1);
    const bool takesFractions =
        !isC && !solves && !isGram && !isNarrow(operand.view.type) && !operand.view.isMirrored();
    for (std::int64_t row = 0; row < rows; ++row) {
      for (std::int64_t col = 0; col < cols; ++col) {
        // Fractions fill a second plane, and never meet each other. A's last rows are sparse, and go to the fallback.
        const double fraction = takesFractions && (col % 2 == 0) == (&operand == &product_.a) ? 0x1p-9 : 0;
        const bool isZero = isJudged && &operand == &product_.a && row >= rows - 8 && col >= 100;
        // One row of halves is subnormal, which some engines flush to zero.
        const bool isTiny = spec.a.type == Type::f16 && strategy.usesEngine() && &operand != &product_.b && row == 1 &&
                            spec.a.isGeneral();
        array.set(indexOf(operand, row, col),
                  isZero ? 0 : Scalar{integer() + fraction, integer()} * (isTiny ? 0x1p-24 : 1));
      }
    }
  };
  fill(product_.a, sizes.m, sizes.k);
  fill(product_.b, sizes.n, sizes.k);
  if (isGram) values_[1] = values_[0];
  fill(product_.c, sizes.m, sizes.n);
  if (solves) {
    for (std::int64_t i = 0; i < sizes.n; ++i) values_[1].set(indexOf(product_.b, i, i), i % 2 == 0 ? 2 : -1);
    expected_ = multiplied(product_.c, values_[2]);
    if (spec.generator == Generator::solve) std::swap(expected_, values_[2]);
  } else {
    expected_ = multiplied(product_.a, values_[0]);
  }
  for (Operand* operand : {&product_.a, &product_.b, &product_.c}) {
    HostArray& array = values_[buffers_.size()];
    operand->buffer = buffers_.emplace_back(context, CL_MEM_COPY_HOST_PTR, array.bytes(), array.data())();
  }
}

HostArray KnownAnswer::multiplied(const Operand& left, const HostArray& values) const {
  const auto [m, n, k, batch] = product_.sizes;
  const auto rowsOf = [depth = k](const Operand& operand, const HostArray& array, std::int64_t count) {
    std::vector<Scalar> rows(count * depth);
    for (std::int64_t i = 0; i < count * depth; ++i) rows[i] = valueOf(operand, array, i / depth, i % depth);
    return rows;
  };
  const std::vector<Scalar> a = rowsOf(left, values, m);
  const std::vector<Scalar> b = rowsOf(product_.b, values_[1], n);
  HostArray result = values_[2];
  for (std::int64_t row = 0; row < m; ++row) {
    for (std::int64_t col = 0; col < n; ++col) {
      const View& view = product_.c.view;
      if (!isStored(product_.c, row, col)) continue;
      const Scalar old = product_.beta * valueOf(product_.c, values_[2], row, col);
      const Scalar sum = std::inner_product(a.begin() + row * k, a.begin() + (row + 1) * k, b.begin() + col * k, old);
      result.set(indexOf(product_.c, row, col),
                 row == col && view.structure == Structure::hermitian ? sum.real() : sum);
    }
  }
  return result;
}

bool KnownAnswer::isRight(const cl::CommandQueue& queue) const {
  HostArray actual = expected_;
  queue.enqueueReadBuffer(buffers_[2], CL_TRUE, 0, actual.bytes(), actual.data());
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (actual.get(i) != expected_.get(i)) return false;
  }
  return true;
}

}  // namespace kgen
