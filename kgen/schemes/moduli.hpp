#pragma once

#include <cstdint>
#include <vector>

#include "model/type.hpp"

// The arithmetic of Chinese remaindering, on the host.
namespace kgen {

/// A whole number below 2^120, lowest limb first. A sum of some bytes times limbs is exact in a double.
struct Limbs {
  static constexpr int bits = 40;
  std::array<std::uint64_t, 3> limb{1};

  [[nodiscard]] Limbs times(int factor) const;
  [[nodiscard]] double value() const;
  [[nodiscard]] std::uint64_t wrapped() const { return limb[0] + (limb[1] << bits); }
};

struct Modulus {
  int value;
  int root;  ///< Of -1, for a complex type. It maps x + iy to x + root y, and to x - root y.
  /// The weights of its residue in the real part and in the imaginary one. For a complex type they multiply the sum
  /// and the difference of the two maps' residues.
  std::array<Limbs, 2> weights;
};

/// Pairwise coprime moduli of at most 256, whose product leaves a scaled row some five bits more than the type has.
struct Moduli {
  explicit Moduli(Type type);

  std::vector<Modulus> each;
  Limbs product;
};

}  // namespace kgen
