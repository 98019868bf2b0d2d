#pragma once

#include <string>

#include "model/type.hpp"

namespace kgen {

/// What a matrix's value is, given the elements that are stored.
enum class Structure : std::uint8_t { general, symmetric, hermitian, triangular, unitTriangular };

/// How far apart the lines of a matrix are: the leading dimension, or in packed storage that plus or minus the line's
/// number. Banded storage is strided, with each line shifted by one.
/// With `patches` only an image is stored. Each row of the matrix is what one place of a convolution's window covers.
enum class Storage : std::uint8_t { strided, growing, shrinking, patches };

/// The alignment class that `View::aligned` promises.
inline constexpr int alignedBytes = 16;

/// What a kernel knows of an operand when it is generated. Sizes, offsets and strides come at run time.
struct View {
  Type type = Type::f32;
  bool rowMajor = false;
  bool conjugate = false;
  Structure structure = Structure::general;
  bool lower = false;    ///< The stored triangle, unless the structure is general.
  bool aligned = false;  ///< Every column (or row, if row-major) starts on a multiple of `alignedBytes`.

  Storage storage = Storage::strided;

  bool operator==(const View&) const = default;

  [[nodiscard]] bool isGeneral() const { return structure == Structure::general; }
  [[nodiscard]] bool isTriangular() const {
    return structure == Structure::triangular || structure == Structure::unitTriangular;
  }
  [[nodiscard]] bool isPatches() const { return storage == Storage::patches; }
  [[nodiscard]] bool isMirrored() const { return !isGeneral() && !isTriangular(); }

  [[nodiscard]] View transposed() const {
    View view = *this;
    view.rowMajor = !rowMajor;
    view.lower = !isGeneral() && !lower;
    return view;
  }

  /// The same storage with every element taken as it is stored.
  [[nodiscard]] View general() const {
    return {type, rowMajor, conjugate, Structure::general, false, aligned, storage};
  }
};

/// The view's traits in words, such as "c32 row conj hermitian lower".
std::string describe(const View& view, char separator = ' ');

}  // namespace kgen
