#include "api/functions.hpp"
#include "api/layer.hpp"
#include "api/library.hpp"

/// What must be the same in all layers that use one packed copy.
static auto identityOf(const clblasLayer& layer, const kgen::Target& target) {
  return std::tuple(layer.weights, layer.weightsByteOffset, layer.format, layer.inputs, layer.outputs, layer.inputType,
                    layer.outputType, target.device);
}

// NOLINTNEXTLINE(readability-identifier-naming): the header names it.
struct clblasPackedWeights_ {
  decltype(identityOf({}, {})) identity;
  cl::Buffer weights;  ///< Held, so that no other buffer gets its address.
  cl::Buffer copy{};
  kgen::PackedAhead ahead{};
};

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
clblasStatus clblasLinear(const clblasLayer* layer, size_t rows, MATRIX(X), MATRIX(R), MATRIX(Y), QUEUE_PARAMETERS) {
  using namespace kgen;
  return guarded([&] {
    const Target target = validateQueues(QUEUES);
    LayerCall call(layer, rows, target.context);
    call.bind(MATRIX_ARGUMENT(X), MATRIX_ARGUMENT(R), MATRIX_ARGUMENT(Y));
    Product product = call.product();
    if (const clblasPackedWeights_* packed = layer->packed) {
      require(packed->identity == identityOf(*layer, target), clblasInvalidValue,
              "the packed weights are those of another layer or device");
      if (packed->ahead.strategy || packed->ahead.widened) product.ahead = &packed->ahead;
    }
    const std::shared_ptr<Library> library = Library::instance();
    run(*library, *library->executor(target.context, target.device),
        {[&](Planner& planner) { planner.multiply(product); }}, QUEUES, target, [&] { return call.title(); });
  });
}

clblasStatus clblasPackWeights(const clblasLayer* layer, size_t rows, clblasPackedWeights* packed, QUEUE_PARAMETERS) {
  using namespace kgen;
  return guarded([&] {
    const Target target = validateQueues(QUEUES);
    const LayerCall call(layer, rows, target.context);
    require(packed != nullptr, clblasInvalidValue, "packed is null");
    auto made = std::make_unique<clblasPackedWeights_>(identityOf(*layer, target), cl::Buffer(layer->weights, true));
    const std::shared_ptr<Library> library = Library::instance();
    const std::shared_ptr<Executor> executor = library->executor(target.context, target.device);
    const auto allocate = [&](std::int64_t bytes) {
      made->copy = cl::Buffer(executor->context(), CL_MEM_READ_WRITE, static_cast<std::size_t>(bytes));
      return made->copy();
    };
    run(*library, *executor, {[&](Planner& planner) { made->ahead = planner.packAhead(call.product(), allocate); }},
        QUEUES, target, [&] { return "packing for " + call.title(); });
    *packed = made.release();
  });
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

void clblasReleasePackedWeights(clblasPackedWeights packed) { delete packed; }
