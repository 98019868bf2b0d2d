#include "arrays/bound_call.hpp"

#include "arrays/resolve.hpp"

namespace kgen::arrays {
namespace {

Call resolveChecked(const char* routine, const clblasOptions* options, std::span<const clblasArray> arrays) {
  KGEN_EXPECT(routine != nullptr && options != nullptr && arrays.data() != nullptr, clblasInvalidValue,
              "the routine, the options or the arrays are null");
  return resolve(routine, *options, arrays);
}

std::string_view nameInErrors(const Call& call, const Formal& formal) {
  using Names = std::array<std::string_view, mostOperands>;
  const auto among = [&](const Names& names) { return names.at(formal.slot); };
  if (call.routine == Routine::rotg) return among({"A", "B", "C", "S"});
  if (call.routine == Routine::rotmg) return among({"D1", "D2", "X1", "Y1", "the rotation"});
  if (call.routine == Routine::im2col) return among({"the image", "the patches"});
  if (call.routine == Routine::col2im) return among({"the patches", "the image"});
  if (call.routine == Routine::convgemm) return among({"the images", "the kernels", "the result"});
  if (formal.form == Form::scalars) return call.isReduction() ? "the result" : "the rotation";
  return {&formal.name, 1};
}

void expectAxes(const Strided& array, std::size_t axes, bool hasBatch = false) {
  const std::size_t own = array.shape().size();
  KGEN_EXPECT(own == axes || (hasBatch && own > axes), wrongShape, "{} must have {} {}, not {}", array.name, axes,
              axes == 1 ? "axis" : "axes", own);
}

clblasOrder otherOrder(clblasOrder order) { return order == clblasRowMajor ? clblasColumnMajor : clblasRowMajor; }
clblasUplo otherTriangle(clblasUplo uplo) { return uplo == clblasLower ? clblasUpper : clblasLower; }

}  // namespace

BoundCall::BoundCall(const char* routine, const clblasOptions* options, std::span<const clblasArray> arrays)
    : call_(resolveChecked(routine, options, arrays)) {
  takeArrays(arrays);
  takeSizes();
  checkShapesAndTypes();
  if (output_->size() == 0) {
    work_ = Work::nothing;
    return;
  }
  if (std::ranges::contains(operands(), 0U, &Bound::size)) {
    KGEN_EXPECT(!call_.isSearch(), wrongShape, "an empty array cannot be searched");
    if (!has(Takes::mode)) work_ = call_.isReduction() ? Work::zero : Work::scaling;
  }
  if (has(Takes::order)) chooseOrder();
  for (Bound& operand : operands()) {
    if (operand.size() != 0) place(operand);
  }
  if (itemAxes_ != 0) placeBatch();
  if (work_ == Work::scaling && call_.routine != Routine::gemm) standInForInputs();
}

BoundCall::Bound& BoundCall::named(char letter) {
  return *std::ranges::find(operands(), letter, [](const Bound& operand) { return operand.formal->name; });
}

bool BoundCall::isTriangle(const Bound& operand) const {
  return has(Takes::uplo) && operand.formal->name == (call_.isRankK() ? 'C' : 'A');
}

void BoundCall::takeArrays(std::span<const clblasArray> arrays) {
  if (call_.routine == Routine::gemm) itemAxes_ = 2;
  for (const Formal& formal : call_.traits().signature) {
    parameters_.set(std::to_underlying(formal.what));
    if (formal.kind != Formal::Kind::operand) continue;
    Bound& operand = operands_.at(count_);
    static_cast<Strided&>(operand) = Strided(arrays[count_], nameInErrors(call_, formal));
    operand.formal = &formal;
    if (formal.written) output_ = &operand;
    const bool isMatrix = operand.is(Form::matrix) || operand.is(Form::banded);
    if (isMatrix || call_.level() == 2) expectAxes(operand, isMatrix ? 2 : 1, itemAxes_ != 0);
    const bool mayBeListed = call_.routine == Routine::gemm || call_.routine == Routine::axpy;
    KGEN_EXPECT(arrays[count_++].starts == nullptr || (mayBeListed && operand.shape().size() > (isMatrix ? 2 : 1)),
                wrongShape, "{} must not be a listed batch", operand.name);
    KGEN_EXPECT(!operand.conjugated || (operand.is(Form::matrix) && !formal.written), clblasInvalidValue,
                "{} must not be conjugated", operand.name);
  }
  if (!std::ranges::any_of(operands(), [](const Bound& each) { return each.is(Form::matrix); })) return;
  // Transposes go into the views, and `chooseOrder` finds those that the call needs.
  for (Bound& operand : operands()) {
    if (!operand.is(Form::matrix)) continue;
    const char letter = operand.formal->name;
    const bool followsA = letter == 'A' || (letter == 'B' && call_.isRankK());
    const clblasTranspose how = followsA ? call_.transA : letter == 'B' ? call_.transB : clblasNoTrans;
    operand.transpose(how);
    if (how != clblasNoTrans && isTriangle(operand)) call_.uplo = otherTriangle(call_.uplo);
  }
  call_.transA = call_.transB = clblasNoTrans;
}

/// Arrays of any shape are vectors, if they all step evenly in one order. Otherwise AXPY takes them row by row.
void BoundCall::takeLevel1Size() {
  const Bound& first = operands_.at(call_.isReduction() ? 1 : 0);
  const auto areVectors = [&](clblasOrder order) {
    return std::ranges::all_of(operands(), [&](const Bound& each) {
      return !each.is(Form::vector) || (std::ranges::equal(each.shape(), first.shape()) &&
                                        (each.size() == 0 || each.evenStep(each.shape().size(), order)));
    });
  };
  call_.n = first.size();
  for (const clblasOrder order : {clblasRowMajor, clblasColumnMajor}) {
    call_.order = order;
    if (areVectors(order)) return;
  }
  if (call_.routine == Routine::axpy && !output_->shape().empty()) {
    itemAxes_ = 1;
    call_.n = first.shape().empty() ? 1 : first.cols();
    expectAxes(first, 1, true);
    return;
  }
  for (const Bound& each : operands()) {
    if (each.is(Form::vector)) each.expectShape(first.shape());
  }
  throw Error(wrongLayout, "arrays of several axes must be contiguous, and all in the same order");
}

void BoundCall::takeImageSizes() {
  auto& [mode, channels, y, x, images] = call_.convolution;
  const bool convolves = call_.routine == Routine::convgemm;
  const Bound& image = named(call_.routine == Routine::col2im ? 'B' : 'A');
  const Bound& windows = named(call_.routine == Routine::col2im ? 'A' : 'B');
  expectAxes(image, convolves ? 4 : 3);
  expectAxes(windows, convolves ? 4 : 5);
  channels = image.shape()[convolves ? 1 : 0];
  y.size = image.rows();
  x.size = image.cols();
  y.taps = windows.shape()[convolves ? 2 : 1];
  x.taps = windows.shape()[convolves ? 3 : 2];
  if (!convolves) return windows.expectShape(std::array{channels, y.taps, x.taps, y.places(), x.places()});
  images = image.shape()[0];
  call_.n = windows.shape()[0];
  windows.expectShape(std::array{call_.n, channels, y.taps, x.taps});
  output_->expectShape(std::array{images, call_.n, y.places(), x.places()});
}

void BoundCall::takeSizes() {
  if (has(Takes::mode)) return takeImageSizes();
  if (call_.level() == 1) return has(Takes::n) ? takeLevel1Size() : void();
  const Bound& a = named('A');
  if (call_.level() == 3) {
    if (has(Takes::m)) call_.m = output_->rows();
    call_.n = output_->cols();
    if (has(Takes::k)) call_.k = a.cols();
  } else if (has(Takes::m)) {
    call_.m = a.is(Form::banded) ? named(call_.transA == clblasNoTrans ? 'Y' : 'X').size() : a.rows();
    call_.n = a.cols();
  } else {
    call_.n = a.is(Form::packed) ? named('X').size() : a.cols();
    if (a.is(Form::banded)) call_.above = std::max<std::size_t>(a.rows(), 1) - 1;
  }
}

void BoundCall::checkShapesAndTypes() {
  // With K = 0, GEMM would have no A or B to compare with.
  const std::size_t k = call_.k;
  const bool lacksDepth = call_.routine == Routine::gemm && k == 0;
  if (lacksDepth) call_.k = 1;
  const StoredOperands all = storedOperands(call_);
  call_.k = k;
  for (const Bound& operand : operands()) {
    Stored stored = all.at(operand.formal->slot).value();
    if (lacksDepth && &operand != output_) (stored.name == 'A' ? stored.cols : stored.rows) = 0;
    KGEN_EXPECT(operand.type == stored.view.type, wrongType, "{} must hold {}, not {}", operand.name,
                plainName(stored.view.type), plainName(operand.type));
    if (operand.is(Form::matrix)) operand.expectShape(std::array{stored.rows, stored.cols}, true);
    if (operand.is(Form::banded)) operand.expectShape(std::array{stored.contiguous(), stored.cols});
    if (operand.is(Form::packed)) operand.expectShape(std::array{stored.span({})});
    if (operand.is(Form::vector) && (call_.level() == 2 || itemAxes_ != 0))
      operand.expectShape(std::array{stored.rows}, true);
    if (operand.is(Form::scalars)) {
      KGEN_EXPECT(operand.size() == stored.rows, wrongShape, "{} must have {} element{}, not {}", operand.name,
                  stored.rows, stored.rows == 1 ? "" : "s", operand.size());
    }
    if (itemAxes_ == 0) continue;
    const Shape own = operand.shape().first(batchAxes(operand));
    const Shape batch = output_->shape().first(batchAxes(*output_));
    const auto spreads = [](std::size_t from, std::size_t to) { return from == 1 || from == to; };
    const std::size_t shared = std::min(own.size(), batch.size());
    if (own.size() > shared || !std::ranges::equal(own, batch.last(shared), spreads)) {
      throw Error(wrongShape, formatted("{} is a batch of ({}), which does not broadcast to ({})", operand.name,
                                        joined(own, ", "), joined(batch, ", ")));
    }
  }
}

std::optional<clblasTranspose> BoundCall::takenIn(clblasOrder order, const Bound& matrix) const {
  const bool isInput = !matrix.formal->written;
  const bool isFactor = isInput && call_.isRankK();
  // Both factors of a rank-2k update turn together.
  const bool followsA = isFactor && matrix.formal->name == 'B';
  const bool aStays = followsA && takenIn(order, operands_[0]) == clblasNoTrans;
  if (aStays == followsA && !matrix.conjugated && matrix.leadingDimension(order) != 0) return clblasNoTrans;
  const bool isMirrored = isTriangle(matrix) && !call_.isTriangular();
  const bool mayTurn = isInput && has(matrix.formal->name == 'A' ? Takes::transA : Takes::transB);
  // A symmetric matrix is its own transpose, and a Hermitian one its own conjugate transpose.
  const bool turns = isMirrored || isFactor ? matrix.conjugated == call_.isHermitian() : mayTurn;
  if (!turns || aStays || matrix.leadingDimension(otherOrder(order)) == 0) return std::nullopt;
  return matrix.conjugated ? clblasConjTrans : clblasTrans;
}

void BoundCall::chooseOrder() {
  const auto cannotTake = [&](clblasOrder order) {
    return std::ranges::find_if(operands(),
                                [&](const Bound& each) { return each.is(Form::matrix) && !takenIn(order, each); });
  };
  const Bound& leader = output_->is(Form::matrix) ? *output_ : named('A');
  // Bands and packed triangles are stored by columns, as in LAPACK.
  if (!leader.is(Form::matrix)) return;
  const clblasOrder usual = leader.leadingDimension(clblasRowMajor) != 0 ? clblasRowMajor : clblasColumnMajor;
  const auto misfit = cannotTake(usual);
  call_.order = misfit == operands().end() ? usual : otherOrder(usual);
  if (misfit != operands().end() && cannotTake(call_.order) != operands().end()) {
    for (const Bound& each : operands()) {
      KGEN_EXPECT(!each.is(Form::matrix) || each.leadingDimension(clblasRowMajor) != 0 ||
                      each.leadingDimension(clblasColumnMajor) != 0,
                  wrongLayout, "{} must be contiguous along one axis, and step forwards along the other", each.name);
    }
    KGEN_EXPECT(!misfit->conjugated, wrongLayout, "{} is conjugated, which {} cannot do in the order of its output",
                misfit->name, call_.traits().name);
    throw Error(wrongLayout, formatted("{} must be stored in the same order as {}", misfit->name,
                                       call_.isRankK() && misfit->formal->name == 'B' ? "A" : leader.name));
  }
}

void BoundCall::place(Bound& operand) {
  KGEN_EXPECT(operand.size() != SIZE_MAX, wrongShape, "the size of {} overflows", operand.name);
  Argument& argument = argumentOf(operand);
  argument = {operand.buffer, operand.offset};
  const std::size_t axes = operand.shape().size();
  if (operand.is(Form::matrix)) {
    const clblasTranspose how = takenIn(call_.order, operand).value();
    argument.ld = operand.leadingDimension(how == clblasNoTrans ? call_.order : otherOrder(call_.order));
    if (how == clblasNoTrans) return;
    if (isTriangle(operand)) call_.uplo = otherTriangle(call_.uplo);
    if (operand.formal->name == 'A' && has(Takes::transA)) call_.transA = how;
    if (operand.formal->name == 'B' && has(Takes::transB)) call_.transB = how;
    // Outside level 3, M and N are the sides of A as it is stored.
    if (call_.level() != 3 && has(Takes::m)) std::swap(call_.m, call_.n);
  } else if (operand.is(Form::banded)) {
    argument.ld = operand.leadingDimension(clblasColumnMajor);
    KGEN_EXPECT(argument.ld != 0, wrongLayout, "the band {} must be stored by columns", operand.name);
  } else if (operand.is(Form::vector)) {
    const bool isOneRow = itemAxes_ != 0;
    argument = operand.asVector(isOneRow ? call_.n : operand.size(),
                                isOneRow ? operand.lastStep() : operand.evenStep(axes, call_.order).value());
    // BLAS would pass over a lone vector that runs backwards.
    if (argument.increment > 0 || call_.level() != 1 || count_ != (call_.isReduction() ? 2 : 1)) return;
    KGEN_EXPECT(!call_.isSearch(), wrongLayout, "{} must step forwards to be searched", operand.name);
    argument.increment = -argument.increment;
  } else {
    KGEN_EXPECT(operand.evenStep(axes) == 1, wrongLayout, "{} must be contiguous, with the last axis fastest",
                operand.name);
  }
}

void BoundCall::placeBatch() {
  const Shape batch = output_->shape().first(batchAxes(*output_));
  if (batch.empty()) return;
  call_.batch = elementsOf(batch);
  KGEN_EXPECT(call_.batch <= INT32_MAX, wrongShape, "a batch must have fewer than 2^31 items");
  call_.batching = call_.routine == Routine::gemm ? Batching::strided : Batching::listed;
  for (const Bound& operand : operands()) {
    if (operand.size() == 0) continue;
    const std::size_t items = elementsOf(operand.shape().first(batchAxes(operand)));
    const std::int64_t step = operand.evenStep(batchAxes(operand)).value_or(-1);
    if (step < 0 || (items != 1 && items != call_.batch)) call_.batching = Batching::listed;
    argumentOf(operand).stride = items == 1 ? 0 : static_cast<std::size_t>(step);
  }
}

void BoundCall::listBatch(std::size_t outputBytes) {
  // Outputs may not overlap, so this bounds the lists by memory that the caller really has.
  const std::size_t held = outputBytes / static_cast<std::size_t>(bytesOf(output_->type));
  KGEN_EXPECT(output_->size() <= held,
              output_->is(Form::matrix) ? clblasInsufficientMemMatC : clblasInsufficientMemVecY,
              "{} has {} elements, but its buffer holds {}", output_->name, output_->size(), held);
  const Shape batch = output_->shape().first(batchAxes(*output_));
  for (Bound& operand : operands()) {
    Argument& argument = argumentOf(operand);
    operand.list = operand.starts(std::exchange(argument.offset, 0), batchAxes(operand), batch);
    argument.stride = 0;
    argument.offsets = operand.list.data();
  }
}

/// Only GEMM takes an inner size of 0, but a size of 1 with alpha = 0 does the same.
void BoundCall::standInForInputs() {
  call_.alpha = 0;
  call_.below = call_.above = 0;
  for (const Takes size : {Takes::m, Takes::n, Takes::k}) {
    if (has(size) && call_.size(size) == 0) call_.setSize(size, 1);
  }
  const StoredOperands stored = storedOperands(call_);
  for (const Bound& operand : operands()) {
    if (&operand != output_)
      argumentOf(operand) = {.buffer = output_->buffer, .ld = stored.at(operand.formal->slot)->contiguous()};
  }
}

}  // namespace kgen::arrays
