#pragma once

#include "parts/memory.hpp"
#include "parts/tile.hpp"

namespace kgen {

/// A rectangle of a matrix, by its first and last rows and columns.
struct Region {
  Expr row, lastRow, col, lastCol;
};

inline Region regionOf(const Axis& rows, const Axis& cols) {
  return {rows.origin, rows.last(), cols.origin, cols.last()};
}

/// How far element (row, col) lies inside the stored triangle: 0 on the diagonal, negative outside.
/// `diagonal` is the column at which row 0 meets the diagonal, which need not be 0 in a block of a larger matrix.
inline Expr depthInTriangle(bool lower, const Expr& diagonal, const Expr& row, const Expr& col) {
  return lower ? row + diagonal - col : col - row - diagonal;
}

/// A view bound to the names that a kernel has for its memory and size.
struct Matrix {
  View view;
  std::string_view space;
  Expr base;
  Expr ld;
  Expr rows = 0;
  Expr cols = 0;
  Expr diagonal = 0;
  Role role = Role::a;  ///< Whose arguments describe its patches.
  Expr blocks = 0;      ///< See `Memory`.

  [[nodiscard]] Memory memory() const { return {view.type, space, view.aligned, view.encoding, blocks}; }
  [[nodiscard]] Expr address(const Expr& row, const Expr& col) const;
  [[nodiscard]] Matrix transposed() const;

  /// The general matrix that equals a symmetric or Hermitian one outside its stored triangle.
  [[nodiscard]] Matrix mirror() const;

  /// Whether all of the region is in bounds and is the elements stored there.
  [[nodiscard]] Expr isPlain(const Region& region) const;
  /// Whether all of the region is outside the stored triangle.
  [[nodiscard]] Expr isUnstored(const Region& region) const;
};

/// Binds the kernel's arguments for operand A, B or C, at this group's place in the batch.
Matrix bindOperand(KgenContext& ctx, Role role);

/// Reads a tile that `isPlain`, with vectors of at most `length` elements along the contiguous axis.
/// Patches are never plain, and any tile of them may be read.
Tile read(KgenContext& ctx, std::string_view name, const Matrix& matrix, const Axis& rows, const Axis& cols,
          int length);

/// As `read`, with a load for each real and each imaginary part, so that a CPU can broadcast it from memory.
Tile readScalars(KgenContext& ctx, std::string_view name, const Matrix& matrix, const Axis& rows, const Axis& cols);

/// Writes a tile that `isPlain`.
void write(KgenContext& ctx, const Matrix& matrix, const Axis& rows, const Axis& cols, const Tile& tile, int length);

/// Reads any tile, one element at a time: the structure gives each value, and those out of bounds are zero.
Tile readGuarded(KgenContext& ctx, std::string_view name, const Matrix& matrix, const Axis& rows, const Axis& cols);

/// Emits `regular` with a general matrix for each way that a region can be stored in one piece (as it is, or
/// mirrored), and `irregular` for the rest.
void branchOnStorage(KgenContext& ctx, const Matrix& matrix, const Region& region,
                     const std::function<void(const Matrix&)>& regular, const KgenContext::Body& irregular);

/// Reads any tile, by the fastest way that its place allows. If `wanted` is false the tile is zero.
Tile load(KgenContext& ctx, std::string_view name, const Matrix& matrix, const Axis& rows, const Axis& cols, int length,
          const Expr& wanted = 1);

}  // namespace kgen
