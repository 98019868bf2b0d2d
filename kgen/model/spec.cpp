#include "model/spec.hpp"

#include "model/geometry.hpp"
#include "model/local_memory.hpp"
#include "model/panels.hpp"
#include "model/resources.hpp"
#include "model/scheme.hpp"

namespace kgen {

Strategy canonical(Strategy strategy) {
  strategy.parts = 1;
  strategy.orientation = Orientation::plain;
  return strategy;
}

KernelSpec canonical(KernelSpec spec) {
  const Strategy& strategy = spec.strategy;
  spec.strategy = canonical(strategy);
  if (spec.generator == Generator::copy) {
    spec.a.aligned = spec.c.aligned = spec.a.aligned && spec.c.aligned;
    return spec;
  }
  if (!followsStrategy(spec.generator) || usesSolver(spec.generator)) {
    spec.a.aligned = spec.b.aligned = spec.c.aligned = false;
    return spec;
  }
  // A single product is a batch of one, where that costs the kernel nothing.
  const bool isFree =
      strategy.usesPlanes() ? strategy.cuts() || !isNarrow(spec.a.type) : !strategy.usesEngine() && !strategy.packs();
  if (spec.batching == Batching::none && spec.a.isGeneral() && spec.b.isGeneral() && isFree)
    spec.batching = Batching::strided;

  const Scheme& scheme = schemeOf(spec.a.type, strategy);
  const bool skipsA = spec.operation == Operation::packedAhead || spec.operation == Operation::packAhead;
  const bool prepares = spec.generator == Generator::pack || spec.generator == Generator::measure;
  if (skipsA ? !prepares : !strategy.usesPlanes()) spec.operation = Operation::none;
  const bool samples = spec.generator == Generator::judge && scheme.admission->samples;
  const bool packing = prepares || samples;
  const auto reduce = [&](View& view, bool packed) {
    // The kernel that does not read the operand itself needs at most its triangle, to clip K.
    if (packing && !packed) view = {view.type};
    if (!packing && packed) {
      view = view.isTriangular() ? View{.type = view.type, .structure = Structure::triangular, .lower = view.lower}
                                 : View{view.type};
    }
  };
  // One alignment class for the whole problem keeps the number of kernels down.
  const bool allAligned = spec.a.aligned && spec.b.aligned && (spec.c.aligned || strategy.takesDots());
  if (strategy.isTiled() || strategy.cuts()) spec.c.aligned = allAligned;
  if (strategy.feed != Feed::tensor)
    spec.a.aligned = spec.b.aligned = (strategy.isTiled() || strategy.cuts() ||
                                       (strategy.takesDots() && (strategy.split > 1 || strategy.usesEngine()))) &&
                                      allAligned;
  reduce(spec.a, strategy.packsA());
  reduce(spec.b, strategy.packsB());
  if (packing && !samples) spec.c = {spec.c.type};
  // Reading 16 bits as a bfloat16 and storing them again keeps them as they are, whatever they mean.
  if (packing && strategy.usesPlanes() && isNarrow(spec.a.type) && !spec.a.isEncoded())
    spec.a.type = spec.b.type = spec.c.type = Type::bf16;
  if (strategy.usesRing() && (prepares || spec.generator == Generator::judge)) {
    spec.strategy.stages = 2;
    spec.strategy.output = Output::lanes;
  }
  if (strategy.usesRing() && spec.generator == Generator::measure) {
    spec.strategy.group = spec.strategy.item = {stripeRows, stripeRows};
    spec.strategy.depth = stripeRows;
  }
  const bool storesC = spec.generator == (scheme.passes > 1 ? Generator::rebuild : Generator::matmul);
  if (strategy.hasOneItem() || strategy.takesDots() || !storesC) spec.c.aligned = false;
  if (!storesC) spec.fused = {};
  return spec;
}

std::int64_t scratchBytes(const Device& device, const KernelSpec& spec, const Sizes& sizes) {
  if (spec.strategy.feed == Feed::tensor)
    return tileGroups(sizes, spec, residentGroups(device, spec)) * 2 * tensorMapBytes;
  // A CPU's groups count their turns in a word after the flags.
  return (flagCount(spec, sizes) + (takesTurns(spec.strategy) ? 1 : 0)) * bytesOf(Type::word);
}

}  // namespace kgen
