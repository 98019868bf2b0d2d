#include "sharing/tiling.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "model/integers.hpp"

namespace kgen::sharing {
namespace {

/// Every cut is a multiple of this, which keeps blocks as aligned as their matrix.
constexpr std::size_t grain = 32;

struct Cut {
  std::size_t first = 0;
  std::size_t count = 0;
  std::size_t owner = 0;
};

using Cuts = std::vector<Cut>;

/// Appends even pieces of at most `most`.
void chop(Cuts& cuts, const Cut& whole, std::size_t most) {
  if (whole.count == 0) return;
  const std::size_t each =
      roundUp(ceilDiv(whole.count, ceilDiv(whole.count, std::max(most / grain, std::size_t{1}) * grain)), grain);
  for (std::size_t done = 0; done < whole.count; done += each)
    cuts.push_back({whole.first + done, std::min(each, whole.count - done), whole.owner});
}

std::size_t longest(const Cuts& cuts) { return roundUp(std::ranges::max(cuts, {}, &Cut::count).count, grain); }

/// A block of an operand, and how a product takes it.
struct Factor {
  clblasTranspose transpose;
  Argument place;
};

/// The block of op(X) that starts at this row and column.
Factor blockOf(clblasTranspose transpose, Argument place, const Cut& rows, const Cut& cols) {
  const bool plain = transpose == clblasNoTrans;
  place.offset += (plain ? rows : cols).first + (plain ? cols : rows).first * place.ld;
  return {transpose, place};
}

Argument blockOf(const Argument& place, const Cut& rows, const Cut& cols) {
  return blockOf(clblasNoTrans, place, rows, cols).place;
}

/// With alpha = 0 no input may be read, so such a call becomes one with K = 0.
Call withoutUnreadInputs(Call call) {
  if (call.alpha != 0.0) return call;
  if (call.isTriangular()) {
    call.operands[2] = call.operands[1];
    call.beta = 0;
  }
  if (!call.isRankK()) call.routine = Routine::gemm;
  call.k = 0;
  return call;
}

class Grid {
 public:
  Grid(const Call& whole, std::span<const double> speeds, BlockShape shape)
      : call_(withoutUnreadInputs(whole)), speeds_(speeds) {
    const std::size_t m = call_.isRankK() ? call_.n : call_.m;
    const std::size_t k = call_.depth();
    const std::size_t side = sideOf(shape.elements);
    // Beside short sides, a block grows along the long one.
    const auto beside = [&](std::size_t other) {
      return shape.elements / roundUp(std::max(other, std::min(k, side)), grain);
    };
    cols_ =
        cut(call_.n, call_.isRankK() || (hasSquareInput_ && !left_) ? side : beside(std::min(m, side)), sharesColumns_);
    rows_ = call_.isRankK() ? cols_ : cut(m, hasSquareInput_ && left_ ? side : beside(longest(cols_)), !sharesColumns_);
    if (hasSquareInput_) {
      depths_ = left_ ? rows_ : cols_;
    } else if (k == 0 || isNarrow(call_.outputType)) {
      depths_ = {{0, k}};  // Each step would round a 16-bit C again.
    } else {
      chop(depths_, {0, k}, shape.elements / std::max(longest(rows_), longest(cols_)));
    }
    band_ = stripsInBand(shape.slots, depths_.size());
    // A solve needs the blocks that it depends on first. A product must use them before it overwrites them.
    if (call_.isTriangular() && dependsOnEarlier_ != call_.isSolve()) std::ranges::reverse(left_ ? rows_ : cols_);
  }

  [[nodiscard]] std::vector<std::vector<Step>> steps() const {
    std::vector<std::vector<Step>> owned(speeds_.size());
    const Cuts& strips = sharesColumns_ ? cols_ : rows_;
    for (auto first = strips.begin(); first != strips.end();) {
      const auto own = static_cast<std::size_t>(std::ranges::count(first, strips.end(), first->owner, &Cut::owner));
      const std::span band(first, ceilDiv(own, ceilDiv(own, band_)));
      for (const Cut& across : sharesColumns_ ? rows_ : cols_) {
        for (const Cut& strip : band) addTile(owned[strip.owner], strip, across);
      }
      first += std::ssize(band);
    }
    return owned;
  }

 private:
  void addTile(std::vector<Step>& list, const Cut& strip, const Cut& across) const {
    if (call_.isRankK() && (lower_ ? across.first < strip.first : across.first > strip.first)) return;
    for (const Call& step : sharesColumns_ ? tile(across, strip, strip.owner) : tile(strip, across, strip.owner))
      list.push_back({step});
    list.back().endsTile = true;
  }

  [[nodiscard]] Cuts cut(std::size_t length, std::size_t most, bool shared) const {
    const std::span<const double> speeds = shared ? speeds_ : speeds_.first(1);
    const double total = std::reduce(speeds.begin(), speeds.end());
    Cuts cuts;
    double work = 0;
    for (std::size_t owner = 0, first = 0; owner < speeds.size(); ++owner) {
      work = std::min(1.0, work + speeds[owner] / total);
      const double share = !call_.isRankK() ? work : lower_ ? 1 - std::sqrt(1 - work) : std::sqrt(work);
      const std::size_t edge = std::llround(share * static_cast<double>(length) / grain) * grain;
      const std::size_t end = owner + 1 == speeds.size() ? length : std::min(edge, length);
      chop(cuts, {first, end - first, owner}, most);
      first = end;
    }
    return cuts;
  }

  [[nodiscard]] std::vector<Call> tile(const Cut& rows, const Cut& cols, std::size_t owner) const {
    std::vector<Call> steps;
    const Cut& own = left_ ? rows : cols;
    for (const Cut& depth : depths_) {
      if (!call_.isTriangular() || (dependsOnEarlier_ ? depth.first < own.first : depth.first > own.first))
        addSteps(steps, rows, cols, depth);
    }
    // Owners start at different K, so that they do not all fetch one block at once.
    std::rotate(steps.begin(), steps.begin() + owner * steps.size() / speeds_.size(), steps.end());
    if (!call_.isTriangular()) {
      steps.front().beta = call_.beta;
    } else if (!call_.isSolve()) {
      steps.insert(steps.begin(), onDiagonal(rows, cols, own));
    } else {
      for (Call& step : steps) step.alpha = -1;
      steps.push_back(onDiagonal(rows, cols, own));
      if (steps.size() == 1) return steps;
      steps.front().beta = std::exchange(steps.back().alpha, 1);
    }
    return steps;
  }

  /// Adds what one range of K gives to a tile, with beta = 1.
  void addSteps(std::vector<Call>& steps, const Cut& rows, const Cut& cols, const Cut& depth) const {
    const Argument& a = call_.operands[0];
    const Argument& b = call_.operands[1];
    const auto multiply = [&](const Factor& first, const Factor& second, Scalar alpha) {
      const Argument c = blockOf(call_.operands[call_.outputSlot()], rows, cols);
      steps.push_back({.type = call_.type,
                       .outputType = call_.outputType,
                       .transA = first.transpose,
                       .transB = second.transpose,
                       .m = rows.count,
                       .n = cols.count,
                       .k = depth.count,
                       .alpha = alpha,
                       .beta = 1,
                       .operands = {first.place, second.place, c}});
    };
    const bool meetsDiagonal = call_.isRankK() ? rows.first == cols.first : depth.first == (left_ ? rows : cols).first;
    if (call_.routine == Routine::gemm) {
      multiply(blockOf(call_.transA, a, rows, depth), blockOf(call_.transB, b, depth, cols), call_.alpha);
    } else if (meetsDiagonal) {
      steps.push_back(onDiagonal(rows, cols, depth));
    } else if (call_.isRankK()) {
      const clblasTranspose other = call_.transA == clblasNoTrans ? mirror_ : clblasNoTrans;
      const clblasTranspose given = call_.transA == clblasNoTrans ? clblasNoTrans : mirror_;
      multiply(blockOf(given, a, rows, depth), blockOf(other, isRank2K_ ? b : a, depth, cols), call_.alpha);
      if (!isRank2K_) return;
      multiply(blockOf(given, b, rows, depth), blockOf(other, a, depth, cols),
               call_.isHermitian() ? std::conj(call_.alpha) : call_.alpha);
    } else if (left_) {
      multiply(ofSquare(rows, depth), blockOf(clblasNoTrans, b, depth, cols), call_.alpha);
    } else {
      multiply(blockOf(clblasNoTrans, b, rows, depth), ofSquare(depth, cols), call_.alpha);
    }
  }

  /// A block of the square input that does not meet its diagonal.
  [[nodiscard]] Factor ofSquare(const Cut& rows, const Cut& cols) const {
    const bool stored = lower_ == (rows.first > cols.first);
    return blockOf(call_.isTriangular() ? call_.transA
                   : stored             ? clblasNoTrans
                                        : mirror_,
                   call_.operands[0], rows, cols);
  }

  /// A step that meets the diagonal keeps the routine.
  [[nodiscard]] Call onDiagonal(const Cut& rows, const Cut& cols, const Cut& depth) const {
    Call step = call_;
    step.m = rows.count;
    step.n = cols.count;
    step.k = depth.count;
    step.beta = 1;
    Argument& a = step.operands[0];
    Argument& b = step.operands[1];
    a = call_.isRankK() ? blockOf(call_.transA, a, rows, depth).place : blockOf(a, depth, depth);
    b = call_.isRankK() ? blockOf(call_.transA, b, rows, depth).place : blockOf(b, rows, cols);
    step.operands[2] = blockOf(step.operands[2], rows, cols);
    return step;
  }

  const Call call_;
  const std::span<const double> speeds_;
  const bool left_ = call_.side == clblasLeft;
  const bool lower_ = call_.uplo == clblasLower;
  const bool hasSquareInput_ = call_.has(Takes::side);
  const bool isRank2K_ = call_.isRankTwo();
  const bool sharesColumns_ = call_.isTriangular() ? left_ : call_.isRankK() || call_.n >= call_.m;
  const bool dependsOnEarlier_ = left_ == (lower_ == (call_.transA == clblasNoTrans));
  const clblasTranspose mirror_ = call_.isHermitian() ? clblasConjTrans : clblasTrans;
  Cuts rows_;
  Cuts cols_;
  Cuts depths_;
  std::size_t band_ = 1;
};

}  // namespace

std::size_t sideOf(std::size_t elements) {
  return std::max(static_cast<std::size_t>(std::sqrt(elements)) / grain, std::size_t{1}) * grain;
}

std::size_t stripsInBand(std::size_t slots, std::size_t depths) {
  constexpr std::size_t outputs = 2;
  return std::max<std::size_t>((std::max(slots, outputs) - outputs) / std::max<std::size_t>(depths, 1), 2) - 1;
}

Call asColumnMajor(Call call) {
  if (call.order == clblasColumnMajor) return call;
  call.order = clblasColumnMajor;
  call.side = call.side == clblasLeft ? clblasRight : clblasLeft;
  call.uplo = call.uplo == clblasLower ? clblasUpper : clblasLower;
  if (call.isRankK()) {
    call.transA = call.transA != clblasNoTrans ? clblasNoTrans : call.isHermitian() ? clblasConjTrans : clblasTrans;
    if (call.isHermitian()) call.alpha = std::conj(call.alpha);
    return call;
  }
  std::swap(call.m, call.n);
  if (call.routine == Routine::gemm) {
    std::swap(call.transA, call.transB);
    std::swap(call.operands[0], call.operands[1]);
  }
  return call;
}

std::vector<std::vector<Step>> cutIntoSteps(const Call& call, std::span<const double> speeds, BlockShape shape) {
  return Grid(call, speeds, shape).steps();
}

}  // namespace kgen::sharing
