#include "schemes/moduli.hpp"

#include <cmath>
#include <span>

namespace kgen {
namespace {

constexpr std::array realModuli{256, 255, 253, 251, 247, 241, 239, 233, 229, 227, 223, 217, 211, 199, 197};
/// Their prime factors are all 1 modulo 4, so -1 has a square root.
constexpr std::array complexModuli{241, 233, 229, 221, 205, 197, 193, 181, 173, 157, 149, 137, 113, 109, 101, 97};

/// The least number from 1 up that has the property.
int leastWith(const auto& property) {
  int number = 1;
  while (!property(number)) ++number;
  return number;
}

}  // namespace

Limbs Limbs::times(int factor) const {
  Limbs result;
  std::uint64_t carry = 0;
  for (std::size_t i = 0; i < limb.size(); ++i) {
    carry += limb[i] * static_cast<std::uint64_t>(factor);
    result.limb[i] = carry % (std::uint64_t{1} << bits);
    carry >>= bits;
  }
  return result;
}

double Limbs::value() const {
  return std::ldexp(static_cast<double>(limb[2]), 2 * bits) + std::ldexp(static_cast<double>(limb[1]), bits) +
         static_cast<double>(limb[0]);
}

Moduli::Moduli(Type type) {
  std::span<const int> values = isComplex(type) ? std::span<const int>(complexModuli) : realModuli;
  if (!isDouble(type)) values = values.first(8);
  for (const int value : values) {
    Limbs others;
    int residue = 1;
    for (const int other : values) {
      if (other == value) continue;
      others = others.times(other);
      residue = residue * other % value;
    }
    // It is the inverse of `divisor` modulo this value, and 0 modulo the others.
    const auto weightOver = [&](int divisor) {
      return others.times(leastWith([&](int inverse) { return inverse * residue * divisor % value == 1; }));
    };
    const int root = isComplex(type) ? leastWith([&](int x) { return (x * x + 1) % value == 0; }) : 1;
    each.push_back({value, root, {weightOver(partsOf(type)), weightOver(partsOf(type) * root)}});
    product = product.times(value);
  }
}

}  // namespace kgen
