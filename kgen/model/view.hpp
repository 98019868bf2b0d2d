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

/// How the elements of a product's operand are stored, if that is not as their type. The last two are GGUF's blocks.
enum class Encoding : std::uint8_t { plain, f16, bf16, i8, q8, q4 };

/// A block is a half, by which it is scaled, and then so many integers.
inline constexpr int blockElements = 32;
constexpr int blockBytes(Encoding encoding) { return 2 + (encoding == Encoding::q8 ? 32 : 16); }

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
  Encoding encoding = Encoding::plain;

  bool operator==(const View&) const = default;

  [[nodiscard]] bool isGeneral() const { return structure == Structure::general; }
  [[nodiscard]] bool isTriangular() const {
    return structure == Structure::triangular || structure == Structure::unitTriangular;
  }
  [[nodiscard]] bool isPatches() const { return storage == Storage::patches; }
  [[nodiscard]] bool isMirrored() const { return !isGeneral() && !isTriangular(); }
  [[nodiscard]] bool isEncoded() const { return encoding != Encoding::plain; }
  [[nodiscard]] bool hasBlocks() const { return encoding == Encoding::q8 || encoding == Encoding::q4; }
  /// The type in memory. That of blocks is bytes.
  [[nodiscard]] Type storedType() const {
    return std::array{type, Type::f16, Type::bf16, Type::i8, Type::i8, Type::i8}.at(std::to_underlying(encoding));
  }
  /// The elements between two places that are `aligned`.
  [[nodiscard]] int alignedElements() const {
    return hasBlocks() ? blockElements : alignedBytes / bytesOf(storedType());
  }

  [[nodiscard]] View transposed() const {
    View view = *this;
    view.rowMajor = !rowMajor;
    view.lower = !isGeneral() && !lower;
    return view;
  }

  /// The same storage with every element taken as it is stored.
  [[nodiscard]] View general() const {
    return {type, rowMajor, conjugate, Structure::general, false, aligned, storage, encoding};
  }
};

/// The view's traits in words, such as "c32 row conj hermitian lower".
std::string describe(const View& view, char separator = ' ');

}  // namespace kgen
