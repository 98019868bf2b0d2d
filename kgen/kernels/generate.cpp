#include "kernels/generate.hpp"

#include "kernels/generators.hpp"
#include "model/resources.hpp"
#include "model/spec.hpp"

namespace kgen {

Kernel generate(const Device& device, const KernelSpec& spec, const UserEpilogue* epilogue) {
  const Strategy& strategy = spec.strategy;
  // Packing may take halves for bfloat16s, for which the device need have no engine. Measuring has no tiles.
  if (followsStrategy(spec.generator) && spec.generator != Generator::pack && spec.generator != Generator::measure)
    validate(device, spec.a.type, strategy);
  if (!canRead(strategy, spec.a) || !canRead(strategy, spec.b)) {
    throw StrategyError(
        strategy.feed == Feed::tensor
            ? "the feed 'tensor' needs general operands whose offsets and leading dimensions span 16 bytes"
        : strategy.takesDots()
            ? "the loop 'dots' needs general operands that both lie along K, and for an engine are aligned to 16 bytes"
        : strategy.cuts()  ? "the feed 'cut' needs general operands that need no decoding"
        : strategy.walks() ? "a walking item cannot read blocks in place"
                           : "an engine cannot multiply by a 16-bit triangle, or take blocks for 16-bit values");
  }
  KgenContext ctx(device, spec, epilogue);
  // clang-format off
  switch (spec.generator) {
    case Generator::matmul: break;
    case Generator::pack: return strategy.walks() ? packForWalking(ctx) : packPlanes(ctx);
    case Generator::measure: return measure(ctx);
    case Generator::judge: return judge(ctx);
    case Generator::rebuild: return rebuild(ctx);
    case Generator::solve: case Generator::unsolve: return solve(ctx);
    case Generator::copy: return copy(ctx);
    case Generator::store: return store(ctx);
    case Generator::fill: return fill(ctx);
    case Generator::fold: return fold(ctx);
    case Generator::map: return map(ctx);
    case Generator::reduce: case Generator::combine: return reduce(ctx);
    case Generator::makeRotation: return makeRotation(ctx);
    case Generator::matvec: return device.cpu ? walkingMatvec(ctx) : tiledMatvec(ctx);
    case Generator::rankUpdate: return rankUpdate(ctx);
    case Generator::solveVector: return solveVector(ctx);
    case Generator::probe: return probe(ctx);
  }
  // clang-format on
  if (strategy.isTiled()) return tiledMatmul(ctx);
  if (strategy.takesDots()) return strategy.usesEngine() ? engineDotsMatmul(ctx) : dotsMatmul(ctx);
  if (strategy.walksOnEngine()) return engineWalkMatmul(ctx);
  return strategy.walks() ? walkingMatmul(ctx) : ringMatmul(ctx);
}

}  // namespace kgen
