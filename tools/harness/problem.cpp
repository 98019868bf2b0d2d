#include "harness/problem.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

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

HostProblem::HostProblem(const Level3Call& shape, Purpose purpose, unsigned seed)
    : call(shape), stored(storedMatrices(shape)) {
  std::mt19937 random(seed);
  std::vector<std::size_t> places(call.batch);
  std::iota(places.begin(), places.end(), 0);
  if (call.batching == Batching::listed) std::shuffle(places.begin(), places.end(), random);
  for (std::size_t i = 0; i < stored.size(); ++i) {
    if (!stored[i]) {
      arrays.emplace_back(call.type, 1);
      continue;
    }
    MatrixArgument& argument = call.matrices[i];
    for (const std::size_t place : places) offsets_[i].push_back(argument.offset + place * argument.stride);
    argument.offsets = offsets_[i].data();
    const std::size_t size = argument.offset + (call.batch - 1) * argument.stride +
                             (stored[i]->strided() - 1) * argument.ld + stored[i]->contiguous();
    const View& view = stored[i]->view;
    fillRandom(arrays.emplace_back(view.type, size + (purpose == Purpose::testing ? guardElements : 0)), random,
               view.isTriangular() ? 1.0 / static_cast<double>(stored[i]->rows) : 1.0);
    if (view.isTriangular()) conditionTriangle(purpose);
    if (purpose == Purpose::testing) poison(i);
  }
}

void HostProblem::conditionTriangle(Purpose purpose) {
  for (std::size_t i = 0; i < stored[0]->rows; ++i) {
    const double angle = static_cast<double>(i);
    const Scalar unit = isComplex(call.type) ? std::polar(1.0, angle) : Scalar(i % 2 == 0 ? 1 : -1);
    arrays[0].set(indexOf(0, i, i), unit * (purpose == Purpose::timing ? 1 : 1.5 + std::sin(angle) / 2));
  }
}

void HostProblem::poison(std::size_t matrix) {
  const Structure structure = stored[matrix]->view.structure;
  const bool isRead = matrix == 2 ? call.beta != 0.0 : call.alpha != 0.0;
  HostArray& array = arrays[matrix];
  const HostArray values = array;
  for (std::size_t i = 0; i < array.size(); ++i) array.set(i, {notANumber, notANumber});
  if (!isRead) return;
  forEachElement(matrix, [&](std::size_t row, std::size_t col, std::size_t index) {
    if (row == col && structure == Structure::unitTriangular) return;
    const Scalar value = values.get(index);
    array.set(index, row == col && structure == Structure::hermitian ? Scalar(value.real(), notANumber) : value);
  });
}

std::size_t HostProblem::indexOf(std::size_t matrix, std::size_t row, std::size_t col, std::size_t product) const {
  const std::size_t ld = call.matrices[matrix].ld;
  return offsets_[matrix][product] + (call.order == clblasRowMajor ? row * ld + col : col * ld + row);
}

bool HostProblem::isStored(std::size_t matrix, std::size_t row, std::size_t col) const {
  return stored[matrix]->view.isGeneral() || (call.uplo == clblasLower ? row >= col : row <= col);
}

void HostProblem::forEachElement(std::size_t matrix,
                                 const std::function<void(std::size_t, std::size_t, std::size_t)>& body) const {
  for (std::size_t product = 0; product < call.batch; ++product) {
    for (std::size_t col = 0; col < stored[matrix]->cols; ++col) {
      for (std::size_t row = 0; row < stored[matrix]->rows; ++row) {
        if (isStored(matrix, row, col)) body(row, col, indexOf(matrix, row, col, product));
      }
    }
  }
}

}  // namespace kgen
