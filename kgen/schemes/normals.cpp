#include "parts/vector.hpp"
#include "schemes/schemes.hpp"

namespace kgen {

std::optional<Scheme> normals(Type type) {
  if (type != Type::bf16) return std::nullopt;
  // A nonzero number below 2^-56 is packed as a NaN, which spoils every sum that depends on it. All other products are
  // multiples of 2^-126, so no sum of them is subnormal.
  const auto store = [](KgenContext& ctx, const Expr& address, const Expr& /*stride*/, const Tile& values,
                        const Row& /*row*/) {
    const HalvesOfWords words(ctx, values);
    words.store(ctx, address, words.joined([&](const Expr& x) {
      return choose((bitsAs("uint", words.lanes, x) << 1) - 1 < Expr("0x46ffffffu"), Expr("NAN"), x);
    }));
  };
  const auto finish = [](KgenContext& ctx, const Tile& sum, std::span<const Row> /*rows*/,
                         std::span<const Row> /*cols*/) {
    return call("isnan", {sumOfElements(ctx, Type::f32, sum.column(0, 0, sum.rows()), sum.rows())});
  };
  return Scheme{.plane = type, .measures = false, .storePlanes = store, .finish = finish};
}

}  // namespace kgen
