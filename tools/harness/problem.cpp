#include "harness/problem.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

#include "harness/calls.hpp"

namespace kgen {
namespace {

constexpr std::size_t guardElements = 64;
constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();

/// Large arrays repeat a prime number of random values, which is much quicker than drawing them all.
void fillRandom(HostArray& array, std::mt19937& random, double magnitude) {
  const std::size_t period = std::min<std::size_t>(array.size(), 100003);
  std::uniform_real_distribution<double> uniform(-magnitude, magnitude);
  for (std::size_t i = 0; i < period; ++i) array.set(i, {uniform(random), uniform(random)});
  for (std::size_t i = period; i < array.size(); i += period) {
    std::memcpy(array.data(i), array.data(), std::min(period, array.size() - i) * array.elementBytes());
  }
}

}  // namespace

HostProblem::HostProblem(const Call& shape, Purpose purpose, unsigned seed)
    : call(shape), stored(storedOperands(shape)), purpose_(purpose) {
  std::mt19937 random(seed);
  std::vector<std::size_t> places(call.batch);
  std::iota(places.begin(), places.end(), 0);
  if (isListed(call.batching)) std::shuffle(places.begin(), places.end(), random);
  for (std::size_t i = 0; call.batching == Batching::scaled && i < call.batch; ++i)
    scalars_.push_back({call.alpha * (static_cast<double>(i % 4) - 1),
                        i % 3 == 1 && call.has(Takes::beta) ? 1 : call.beta * static_cast<double>(i % 3)});
  // A sum of magnitudes must fit a half.
  const double magnitude =
      call.type == Type::f16 && call.routine == Routine::asum ? std::min(1.0, 5e4 / static_cast<double>(call.n)) : 1;
  for (std::size_t i = 0; i < stored.size(); ++i) {
    if (!stored[i]) {
      arrays.emplace_back(call.type, 1);
      continue;
    }
    Argument& argument = call.operands[i];
    for (const std::size_t place : places) offsets_[i].push_back(argument.offset + place * argument.stride);
    argument.offsets = offsets_[i].data();
    const std::size_t size = argument.offset + (call.batch - 1) * argument.stride + stored[i]->span(argument);
    const View& view = stored[i]->view;
    const std::size_t width = std::min(stored[i]->rows, stored[i]->contiguous());
    fillRandom(arrays.emplace_back(view.type, size + (purpose == Purpose::testing ? guardElements : 0)), random,
               view.isTriangular() ? 0.5 / static_cast<double>(width) : magnitude);
    if (view.isTriangular()) conditionTriangle();
    if (stored[i]->written) outputSlots.push_back(i);
  }
  conditionRotation(seed);
  // Libraries differ on ties, which repeated values would bring.
  if (purpose == Purpose::timing && call.isSearch()) {
    const bool seeksLeast = call.routine == Routine::amin || call.routine == Routine::min;
    arrays[1].set(indexOf(1, call.n * 2 / 3), !seeksLeast                                             ? 3
                                              : call.routine == Routine::min && !isComplex(call.type) ? -3
                                                                                                      : 0);
  }
  for (std::size_t i = 0; purpose == Purpose::testing && i < stored.size(); ++i) {
    if (stored[i]) poison(i);
  }
}

void HostProblem::conditionRotation(unsigned seed) {
  if (call.routine == Routine::rotm) {
    // The seed picks the flag. Seed 1 gives a plain rotation, which keeps values tame.
    const std::array values{static_cast<double>(seed % 4) - 2, 0.6, -0.8, 0.8, 0.6};
    for (std::size_t i = 0; i < values.size(); ++i) arrays[2].set(indexOf(2, i), values[i]);
  }
  for (std::size_t weight = 0; call.routine == Routine::rotmg && weight < 2; ++weight) {
    arrays[weight].set(indexOf(weight, 0), std::abs(arrays[weight].get(indexOf(weight, 0))));
  }
}

void HostProblem::conditionTriangle() {
  for (std::size_t i = 0; i < stored[0]->rows; ++i) {
    const double angle = static_cast<double>(i);
    const Scalar unit = isComplex(call.type) ? std::polar(1.0, angle) : Scalar(i % 2 == 0 ? 1 : -1);
    arrays[0].set(indexOf(0, i, i), unit * (purpose_ == Purpose::timing ? 1 : 1.5 + std::sin(angle) / 2));
  }
}

void HostProblem::poison(std::size_t slot) {
  const Structure structure = stored[slot]->view.structure;

  HostArray& array = arrays[slot];
  const HostArray values = array;
  for (std::size_t i = 0; i < array.size(); ++i) array.set(i, {notANumber, notANumber});
  if (!stored[slot]->read) return;
  forEachElement(slot, [&](std::size_t row, std::size_t col, std::size_t index) {
    if (row == col && structure == Structure::unitTriangular) return;
    const Scalar value = values.get(index);
    array.set(index, row == col && structure == Structure::hermitian ? Scalar(value.real(), notANumber) : value);
  });
  for (std::size_t product = 0; !stored[slot]->written && product < scalars_.size(); ++product) {
    if (scalars_[product].alpha != 0.0) continue;
    for (std::size_t col = 0; col < stored[slot]->cols; ++col) {
      for (std::size_t row = 0; row < stored[slot]->rows; ++row)
        array.set(indexOf(slot, row, col, product), {notANumber, notANumber});
    }
  }
}

std::size_t HostProblem::roundingsIn(std::size_t terms) const {
  return purpose_ == Purpose::timing ? terms : std::min(terms, 32 + 2 * static_cast<std::size_t>(std::sqrt(terms)));
}

std::size_t HostProblem::indexOf(std::size_t slot, std::size_t row, std::size_t col, std::size_t product) const {
  const Stored& operand = *stored[slot];
  const Argument& argument = call.operands[slot];
  const std::size_t first = offsets_[slot][product];
  const bool rowMajor = operand.view.rowMajor;
  const std::size_t line = rowMajor ? row : col;
  const std::size_t position = rowMajor ? col : row;
  switch (operand.form) {
    case Form::vector:
      return first + (argument.increment > 0 ? row : operand.rows - 1 - row) *
                         static_cast<std::size_t>(std::abs(argument.increment));
    case Form::banded:
      return first + line * argument.ld + (rowMajor ? operand.below : operand.above) + position - line;
    case Form::packed:
      return first + position +
             (operand.view.lower == rowMajor ? line * (line + 1) : line * (2 * operand.rows - line - 1)) / 2;
    default:
      return first + line * argument.ld + position;
  }
}

std::array<std::size_t, 2> HostProblem::storedRows(std::size_t slot, std::size_t col) const {
  const Stored& operand = *stored[slot];
  if (operand.form == Form::banded)
    return {col - std::min(col, operand.above), std::min(col + operand.below + 1, operand.rows)};
  if (operand.view.isGeneral()) return {0, operand.rows};
  return {operand.view.lower ? col : 0, operand.view.lower ? operand.rows : col + 1};
}

bool HostProblem::isStored(std::size_t slot, std::size_t row, std::size_t col) const {
  const auto [begin, end] = storedRows(slot, col);
  return row >= begin && row < end;
}

void HostProblem::forEachElement(std::size_t slot,
                                 const std::function<void(std::size_t, std::size_t, std::size_t)>& body) const {
  for (std::size_t product = 0; product < call.batch; ++product) {
    for (std::size_t col = 0; col < stored[slot]->cols; ++col) {
      const auto [begin, end] = storedRows(slot, col);
      for (std::size_t row = begin; row < end; ++row) body(row, col, indexOf(slot, row, col, product));
    }
  }
}

}  // namespace kgen
