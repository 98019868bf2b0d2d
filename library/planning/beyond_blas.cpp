#include "planning/routines.hpp"

namespace kgen {
namespace {

/// An array with no gaps as a batch of column-major matrices.
Operand asMatrices(Operand array, std::size_t rows, std::size_t stride) {
  array.ld = toSigned(rows);
  array.stride = toSigned(stride);
  array.view.aligned = array.view.aligned && (rows | stride) * bytesOf(array.view.type) % alignedBytes == 0;
  return array;
}

Operand gathered(Operand images, const Convolution& shape) {
  // Its elements are read one at a time, so it need not spoil the alignment of the other operands.
  images.view = {.type = images.view.type, .aligned = true, .storage = Storage::patches};
  images.ld = 0;
  images.stride = toSigned(shape.elements());
  images.patches.convolution = &shape;
  return images;
}

Operand patchesOf(const Operand& images, const Convolution& shape) {
  const bool isPointwise = shape.y.isPointwise() && shape.x.isPointwise();
  return isPointwise ? asMatrices(images, shape.pixels(), shape.elements()) : gathered(images, shape);
}

/// Small images fill tiles badly, and each would have the kernels packed anew. So where it is faster, all are one
/// product, whose result is then copied to each image's own matrix.
void convolve(Planner& planner, const Product& each, const Operand& images, const Convolution& shape) {
  const auto [patches, kernels, depth, count] = each.sizes;
  const Type type = each.c.view.type;
  const std::int64_t rows = patches * count;
  if (count == 1 || maxOf(rows, toSigned(shape.elements()) * count) > largestSize ||
      !planner.hasRoomForMatrix(type, rows, kernels))
    return planner.multiply(each);
  Product all{gathered(images, shape), each.b, {.view = {.type = type, .aligned = true}}, {rows, kernels, depth}, 1, 0};
  all.a.stride = 0;
  all.a.patches.images = static_cast<int>(count);
  const double copying = copyNanoseconds(planner.device(), 2 * rows * kernels * bytesOf(type));
  if (planner.nanosecondsFor(each) <= planner.nanosecondsFor(all) + copying) return planner.multiply(each);
  planner.withMatrix(type, rows, kernels, [&](Operand result) {
    all.c = result;
    planner.multiply(all);
    result.stride = patches;
    result.view.aligned = patches * bytesOf(type) % alignedBytes == 0;
    planner.launch(Generator::copy,
                   {result, {.view = {type}}, each.c, {patches, kernels, kernels, count}, 1, 0, Batching::strided},
                   lastResort);
  });
}

}  // namespace

void planBeyondBlas(Planner& planner, const Call& call, const Operands& operands) {
  const auto& [a, b, c, fourth, fifth] = operands;
  if (call.routine == Routine::omatcopy) {
    const bool turns = call.transA != clblasNoTrans;
    return planner.copy(applied(call.transA, a), b, toSigned(turns ? call.n : call.m),
                        toSigned(turns ? call.m : call.n), call.alpha);
  }
  const Convolution& shape = call.convolution;
  const std::int64_t patches = toSigned(shape.patches());
  if (call.routine == Routine::im2col)
    return planner.copy(patchesOf(a, shape), asMatrices(b, shape.patches(), 0), patches, toSigned(shape.patchSize()),
                        1);
  if (call.routine == Routine::col2im) {
    Launch launch{.spec = {.generator = Generator::fold, .a = {call.type}, .c = {call.type}},
                  .sizes = {toSigned(shape.pixels()), toSigned(shape.channels), patches},
                  .operands = {{a, {}, b}}};
    launch[Role::c].patches.convolution = &shape;
    planner.requireTurns(2 * toSigned(shape.window()));
    return planner.add(launch);
  }
  const Product each{patchesOf(a, shape),
                     asMatrices(b, shape.patchSize(), 0).transposed(),
                     asMatrices(c, shape.patches(), shape.patches() * call.n),
                     {patches, toSigned(call.n), toSigned(shape.patchSize()), toSigned(shape.images)},
                     1,
                     0,
                     Batching::strided};
  convolve(planner, each, a, shape);
}

}  // namespace kgen
