#pragma once

#include <CL/cl.h>

#include <complex>
#include <optional>

#include "model/kernel.hpp"
#include "model/user_epilogue.hpp"
#include "planning/convolution.hpp"

namespace kgen {

inline constexpr int workspaceAlignment = 128;

/// The largest N for which the loop 'dots' is considered.
inline constexpr int mostDotsColumns = 32;

using Scalar = std::complex<double>;

struct Scalars {
  Scalar alpha;
  Scalar beta;

  bool operator==(const Scalars&) const = default;
};

/// A view of a place in a buffer. Offsets and strides count elements. A vector is one row: `ld` is its increment.
struct Operand {
  View view{};  ///< Its `aligned` speaks of everything but `offset`.
  cl_mem buffer = nullptr;
  std::int64_t offset = 0;
  std::int64_t ld = 0;
  std::int64_t stride = 0;                 ///< Between the products of a batch.
  std::int64_t origin = 0;                 ///< The byte at which blocks start. The offset counts from there.
  std::int64_t diagonal = 0;               ///< The column at which row 0 meets the diagonal.
  std::int64_t lowest = -2 * largestSize;  ///< In level 2, the least column less row of an element,
  std::int64_t highest = 2 * largestSize;  ///< and the greatest.
  bool inWorkspace = false;                ///< If so, `buffer` is not known until the plan runs.
  bool writeOnly = false;                  ///< No kernel may read it.
  const std::size_t* offsets = nullptr;    ///< Those of a listed batch.
  int placeInList = 0;                     ///< Which of each product's three offsets is this operand's.
  /// Patches have no addresses, so a block of them is known by where it starts.
  struct {
    int row = 0;
    int col = 0;
    int colStride = 0;  ///< Between the products of a batch.
    int images = 1;     ///< Whose rows lie below each other.
    const Convolution* convolution = nullptr;
  } patches{};

  /// The part from this row and column on.
  [[nodiscard]] Operand block(std::int64_t row, std::int64_t col) const {
    Operand part = *this;
    if (view.isPatches()) {
      part.patches.row += static_cast<int>(row);
      part.patches.col += static_cast<int>(col);
      return part;
    }
    const std::int64_t line = view.rowMajor ? row : col;
    const std::int64_t growth = view.storage == Storage::strided ? 0 : view.storage == Storage::growing ? 1 : -1;
    part.offset += line * ld + growth * line * (line + 1) / 2 + (view.rowMajor ? col : row);
    part.ld += growth * line;
    for (std::int64_t* shifted : {&part.diagonal, &part.lowest, &part.highest}) *shifted += row - col;
    return part;
  }

  [[nodiscard]] Operand transposed() const {
    Operand other = *this;
    other.view = view.transposed();
    other.diagonal = -diagonal;
    other.lowest = -highest;
    other.highest = -lowest;
    return other;
  }

  [[nodiscard]] Operand conjugated() const {
    Operand other = *this;
    other.view.conjugate = isComplex(view.type) && !view.conjugate;
    return other;
  }

  [[nodiscard]] Operand general() const {
    Operand other = *this;
    other.view = view.general();
    return other;
  }

  /// A level-2 triangle with its diagonal out of the band.
  [[nodiscard]] Operand withoutDiagonal() const {
    Operand other = *this;
    (view.lower ? other.highest : other.lowest) = view.lower ? -1 : 1;
    return other;
  }

  /// The most elements that a row has among n columns.
  [[nodiscard]] std::int64_t bandWidth(std::int64_t n) const { return std::min(highest - lowest + 1, n); }

  /// The view that a kernel may assume.
  [[nodiscard]] View kernelView() const {
    View exact = view;
    exact.aligned = view.aligned && offset % view.alignedElements() == 0;
    return exact;
  }
};

/// What a linear layer does with each element of its product.
struct Finish {
  Fused fused{};
  Operand scales{};  ///< One column, as the bias is.
  Operand bias{};
  Operand residual{};
  std::optional<UserEpilogue> epilogue{};
  std::vector<std::span<const std::byte>> arguments{};  ///< For the epilogue's parameters.
};

/// A `Finish`, if there is one, for the block of C that starts here.
struct FinishOfBlock {
  const Finish* finish = nullptr;
  std::int64_t row = 0;
  std::int64_t col = 0;
};

/// An A that is measured and packed once, for products with one strategy.
struct PackedAhead {
  std::optional<Strategy> strategy{};  ///< While that is being chosen, any strategy counts.
  Operand measures{};
  Operand panels{};
  std::optional<Operand> widened{};  ///< In place of those, a plain A for a strategy that reads it where it lies.
};

/// C = alpha * A * transpose(B) + beta * C, where A is m x k and B is n x k.
struct Product {
  Operand a;
  Operand b;
  Operand c;
  Sizes sizes;
  Scalar alpha = 1;
  Scalar beta = 0;
  Batching batching = Batching::none;
  std::int64_t shortfall = 0;        ///< By which the K of the last product of a batch is less.
  bool isGram = false;               ///< Whether B is the same matrix as A.
  const Scalars* scalars = nullptr;  ///< Each product's, if the batch is `scaled`.
  FinishOfBlock last{};              ///< If it has one, C is column-major.
  const PackedAhead* ahead = nullptr;
  bool gathers = false;  ///< Whether the batch is the parts of one K, which its launch adds up.

  [[nodiscard]] bool isPackedFor(const Strategy& strategy) const {
    return ahead != nullptr && !ahead->widened && strategy.packsA() && strategy.parts == 1 &&
           ahead->strategy.value_or(strategy) == strategy;
  }

  [[nodiscard]] bool isLayer() const { return last.finish != nullptr || a.view.isEncoded() || b.view.isEncoded(); }
  /// A layer's fused steps need C as it is, and its weights must stay A.
  [[nodiscard]] bool suits(const Strategy& strategy) const { return !strategy.flips() || !isLayer(); }

  /// One product of the batch.
  [[nodiscard]] Product single(std::int64_t index) const {
    Product one{a, b, c, {sizes.m, sizes.n, sizes.k}, alpha, beta};
    one.last = last;
    if (scalars != nullptr) std::tie(one.alpha, one.beta) = std::pair(scalars[index].alpha, scalars[index].beta);
    for (Operand* operand : {&one.a, &one.b, &one.c}) {
      operand->offset +=
          operand->offsets != nullptr ? static_cast<std::int64_t>(operand->offsets[index]) : index * operand->stride;
      operand->offsets = nullptr;
    }
    return one;
  }

  /// The same product as C' = B * A'.
  [[nodiscard]] Product transposed() const {
    return {b,         a,      c.transposed(), {sizes.n, sizes.m, sizes.k, sizes.batch}, alpha, beta, batching,
            shortfall, isGram, scalars};
  }
};

struct Launch {
  KernelSpec spec;
  Sizes sizes{};
  Scalar alpha{};
  Scalar beta{};
  std::array<Operand, roleCount> operands{};
  OwnArguments own{};
  Strategy strategy{};  ///< As it was chosen. The spec has only what shapes the kernel.
  const Finish* finish = nullptr;

  void finishWith(const FinishOfBlock& block) {
    finish = block.finish;
    if (finish == nullptr) return;
    spec.fused = finish->fused;
    own.corner = {block.row, block.col};
    (*this)[Role::scales] = finish->scales.block(block.row, 0);
    (*this)[Role::bias] = finish->bias.block(block.row, 0);
    (*this)[Role::residual] = finish->residual.block(block.row, block.col);
  }
  [[nodiscard]] const UserEpilogue* epilogue() const {
    return spec.fused.hasExpression() ? &*finish->epilogue : nullptr;
  }

  [[nodiscard]] Operand& operator[](Role role) { return operands[std::to_underlying(role)]; }
  [[nodiscard]] const Operand& operator[](Role role) const { return operands[std::to_underlying(role)]; }
};

/// Sets each element of a column-major matrix to the first `elementBytes` of a pattern.
inline Launch fillOf(const Operand& matrix, const Sizes& sizes, int elementBytes,
                     const std::array<std::int64_t, 2>& pattern) {
  return {.spec = {.generator = Generator::fill, .accessBytes = elementBytes},
          .sizes = sizes,
          .operands = {{{}, {}, matrix}},
          .own = {.pattern = pattern}};
}

/// Launches that run one after another, and the workspace that they share.
struct Plan {
  std::vector<Launch> launches;
  std::int64_t workspaceBytes = 0;

  [[nodiscard]] bool countsArrivals() const {
    return std::ranges::any_of(launches, [](const Launch& launch) { return launch.own.batch.parts != 0; });
  }
};

}  // namespace kgen
