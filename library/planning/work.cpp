#include "planning/work.hpp"

namespace kgen {
namespace {

double real(std::size_t count) { return static_cast<double>(count); }

double elementsOf(const Stored& stored) {
  const double all = real(stored.rows) * real(stored.cols);
  const auto corner = [](double side) { return side > 0 ? side * (side + 1) / 2 : 0; };
  if (stored.form != Form::banded) return stored.view.isGeneral() ? all : corner(real(stored.rows));
  const auto beyond = [&](std::size_t band, std::size_t along, std::size_t across) {
    const double side = real(along) - 1 - real(band);
    return corner(side) - corner(side - real(across));
  };
  return all - beyond(stored.below, stored.rows, stored.cols) - beyond(stored.above, stored.cols, stored.rows);
}

}  // namespace

Work workOf(const Call& call) {
  const StoredOperands stored = storedOperands(call);
  Work work;
  for (const std::optional<Stored>& operand : stored) {
    if (!operand) continue;
    const double bytes = elementsOf(*operand) * bytesOf(operand->view.type) * real(call.batch);
    (!operand->written ? work.read : operand->read ? work.updated : work.written) += bytes;
  }
  const double m = real(call.m);
  const double n = real(call.n);
  const double k = real(call.depth());
  double products = m * n * k * real(call.batch) / (call.isTriangular() ? 2 : 1);
  if (call.isRankK()) products = n * n * k / (call.isRankTwo() ? 1 : 2);
  if (call.level() == 2) {
    const Stored& matrix = *stored[!call.isUpdate() ? 0 : 2];
    const bool twice = !call.isUpdate() ? matrix.view.isMirrored() : call.isRankTwo();
    products = elementsOf(matrix) * (twice ? 2 : 1);
  }
  if (call.level() == 1) products = (call.has(Takes::n) ? n : 1) * real(call.batch);
  const Convolution& shape = call.convolution;
  if (call.routine == Routine::omatcopy) products = m * n / 2;
  if (call.hasImage())
    products = real(shape.patches() * shape.patchSize()) * (call.has(Takes::n) ? n * real(shape.images) : 0.5);
  work.flops = products * (isComplex(call.type) ? 8 : 2);
  return work;
}

}  // namespace kgen
