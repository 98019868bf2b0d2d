#pragma once

#include "emitter/context.hpp"

namespace kgen {

/// The positions that a tile covers along one axis of a matrix: runs of neighbours, `stride` apart.
/// The origin and the stride are multiples of the run wherever vectors are taken to be aligned.
struct Axis {
  Expr origin;
  int count = 1;
  int run = count;
  int stride = run;

  [[nodiscard]] Expr offset(const Expr& index) const {
    return run >= count || stride == run ? index : index / run * stride + index % run;
  }
  [[nodiscard]] Expr at(const Expr& index) const { return origin + offset(index); }
  [[nodiscard]] Expr last() const { return at(count - 1); }
  [[nodiscard]] Axis shifted(const Expr& by) const { return {origin + by, count, run, stride}; }
};

struct Interval {
  Expr begin;
  Expr end;
};

/// One scalar of a register vector, perhaps negated.
struct Lane {
  Expr vector = 0;
  int index = 0;
  int width = 1;
  bool negated = false;
};

/// The lanes as one value of 1, 2, 4, 8 or 16 scalars.
Expr join(Type type, std::span<const Lane> lanes);

/// A small matrix in registers. Transposing, conjugating and the like only rename lanes and emit no code.
class Tile {
 public:
  /// Gives the vector that starts at a row and column.
  using VectorSource = std::function<Expr(int row, int col)>;

  /// A tile held in vectors of `width` scalars that run down its columns.
  Tile(Type type, Extent extent, int width, const VectorSource& source);

  /// Declares the vectors as variables, all zero.
  static Tile zeros(KgenContext& ctx, std::string_view name, Type type, Extent extent, int width);

  /// The tiles of one row each, one below the other.
  static Tile stacked(const std::vector<Tile>& rows);

  /// Declares a variable for each scalar, for a value that passes from one turn of a loop to the next.
  [[nodiscard]] Tile copied(KgenContext& ctx, std::string_view name) const;
  /// Sets the variables of a `copied` tile.
  void assign(KgenContext& ctx, const Tile& value) const;

  /// Sets a tile of `zeros` whose vectors have `length` elements.
  void assignVectors(KgenContext& ctx, const Tile& value, int length) const;

  /// Sets one element of a tile that is held in scalars.
  void assignElement(KgenContext& ctx, int row, int col, const Expr& value) const;

  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] int rows() const { return extent_.rows; }
  [[nodiscard]] int cols() const { return extent_.cols; }

  [[nodiscard]] const Lane& lane(int row, int col, int part = 0) const;
  [[nodiscard]] Expr scalar(int row, int col, int part = 0) const;
  /// `length` elements down a column, as one vector.
  [[nodiscard]] Expr column(int row, int col, int length) const;
  /// The real or imaginary parts of a whole row, as one vector.
  [[nodiscard]] Expr rowOfParts(int row, int part) const;

  [[nodiscard]] Tile transposed() const;
  [[nodiscard]] Tile conjugated() const;
  [[nodiscard]] Tile negated() const;
  [[nodiscard]] Tile columnTile(int col) const;
  /// A complex tile as a real one with twice the rows: real and imaginary parts in turn.
  [[nodiscard]] Tile interleaved() const;

  /// The real operands whose product is the `interleaved` complex product (the 1m method of Van Zee and Smith).
  /// An element of A becomes [re -im; im re], and an element of B becomes [re im].
  [[nodiscard]] Tile realFormOfA() const;
  [[nodiscard]] Tile realFormOfB() const;

 private:
  using LaneSource = std::function<Lane(int row, int col, int part)>;

  Tile(Type type, Extent extent, const LaneSource& source);

  Type type_;
  Extent extent_;
  std::vector<Lane> lanes_;
};

/// Where element `first + item` lies in lines of `length`, and in which. `first` is a multiple of `items`.
inline std::array<Expr, 2> placeInLines(const Expr& item, int first, int items, int length) {
  // Where the items take whole lines, the compiler can see that an item's elements are a constant apart.
  if (items % length == 0) return {item % length, item / length + first / length};
  return {(item + first) % length, (item + first) / length};
}

/// Calls `body` with the first row and the column of each vector of `length` elements in a tile.
void forEachVector(Extent extent, int length, const std::function<void(int row, int col)>& body);

}  // namespace kgen
