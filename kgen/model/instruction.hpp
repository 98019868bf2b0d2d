#pragma once

#include <string_view>

#include "model/strategy.hpp"
#include "model/text.hpp"
#include "model/type.hpp"

namespace kgen {

/// Spreads one axis of a tile over a team. A lane holds `run` neighbours from position
/// `lane / divisor % modulus * run` on, and again every `modulus * run` positions.
struct LaneMap {
  int divisor;
  int modulus;
  int run;

  [[nodiscard]] constexpr int period() const { return modulus * run; }
};

/// A matrix instruction. Rows and columns are those of a column-major C, so PTX's N is `rows` and its M is `cols`:
/// that way a lane's neighbouring sums are neighbours in memory.
struct Instruction {
  Engine engine;
  Type input;
  Extent shape;  ///< A `wgmma` takes any multiple of these rows up to 256.
  int depth;
  std::string_view opcode;  ///< `{}` stands for the rows.
  int lanes = 32;           ///< Work-items that issue it together.
  int warpLanes = 32;       ///< Each warp of them holds an equal share of the columns.
  LaneMap sumRows{1, 4, 2};
  LaneMap sumCols{4, 8, 1};
  LaneMap operandOuter{4, 8, 1};  ///< The rows of A, and the columns of B.
  LaneMap operandDepth{1, 4, 1};  ///< In registers, each of which holds two 16-bit values.

  [[nodiscard]] std::string opcodeFor(int rows) const { return formattedFrom(opcode, std::make_format_args(rows)); }
  /// The values of K in one operand register.
  [[nodiscard]] constexpr int valuesPerRegister() const { return isNarrow(input) ? 2 : 1; }
  /// The registers along K that a lane holds of an operand.
  [[nodiscard]] constexpr int laneDepth() const { return depth / valuesPerRegister() / operandDepth.modulus; }
  /// The sums that a lane holds of a team's tile.
  [[nodiscard]] constexpr Extent laneSums(Extent tile) const {
    return {tile.rows / sumRows.modulus, tile.cols * warpLanes / lanes / sumCols.modulus};
  }
};

// Shapes and fragments are those of the PTX ISA, "Warp Level Matrix Multiply-Accumulate Instructions" and
// "Asynchronous Warpgroup Level Matrix Multiply-Accumulate Instructions".
namespace ptx {

inline constexpr Instruction mmaF64Small{
    Engine::mma, Type::f64, {8, 8}, 4, "mma.sync.aligned.m8n{}k4.row.col.f64.f64.f64.f64"};
inline constexpr Instruction mmaF64{
    Engine::mma, Type::f64, {8, 16}, 4, "mma.sync.aligned.m16n{}k4.row.col.f64.f64.f64.f64"};
inline constexpr Instruction mmaF16{
    Engine::mma, Type::f16, {8, 16}, 16, "mma.sync.aligned.m16n{}k16.row.col.f32.f16.f16.f32"};
inline constexpr Instruction mmaBf16{
    Engine::mma, Type::bf16, {8, 16}, 16, "mma.sync.aligned.m16n{}k16.row.col.f32.bf16.bf16.f32"};
inline constexpr Instruction wgmmaF16{
    Engine::wgmma, Type::f16, {8, 64}, 16, "wgmma.mma_async.sync.aligned.m64n{}k16.f32.f16.f16", 128};
inline constexpr Instruction wgmmaBf16{
    Engine::wgmma, Type::bf16, {8, 64}, 16, "wgmma.mma_async.sync.aligned.m64n{}k16.f32.bf16.bf16", 128};

}  // namespace ptx

/// Floats reach a matrix engine as this many bfloat16 slices, whose sum is the float.
inline constexpr int floatSlices = 3;

/// The type that a matrix engine multiplies when the operands have this one.
constexpr Type engineInput(Type type) { return realOf(type) == Type::f32 ? Type::bf16 : realOf(type); }

constexpr bool isSliced(Type type, const Strategy& strategy) {
  return strategy.engine != Engine::fma && realOf(type) == Type::f32;
}

}  // namespace kgen
