#include "api/layer.hpp"

#include "harness/layer_problem.hpp"
#include "model/text.hpp"
#include "support/checks.hpp"
#include "vendors/spelling.hpp"

namespace kgen {
namespace {

constexpr std::size_t layerSamples = 3000;

std::string titleOf(const LayerShape& shape) {
  return formatted("{}x{}x{}, weights in {}, {} to {}, {}, bias {}, residual {}, gap {}", shape.rows, shape.outputs,
                   shape.inputs, weightFormatNames()[shape.format], weightFormatNames()[shape.type],
                   weightFormatNames()[shape.outputType], activationNames()[shape.activation], shape.hasBias,
                   shape.hasResidual, shape.gap);
}

void expectLayerRight(const LayerShape& shape, bool packs = false) {
  SCOPED_TRACE(titleOf(shape));
  const LayerProblem problem(shape, compute());
  clblasLayer layer = problem.layer();
  if (packs) {
    ASSERT_EQ(clblasPackWeights(&layer, shape.rows, &layer.packed, 1, &compute().queue(), 0, nullptr, nullptr),
              clblasSuccess)
        << clblasGetErrorText();
  }
  EXPECT_EQ(problem.enqueue(layer), clblasSuccess) << clblasGetErrorText();
  clblasReleasePackedWeights(layer.packed);
  EXPECT_LE(problem.worstError(layerSamples), 1);
}

/// Runs it without the C API. If it `packs`, the weights are then wiped, which shows that only their copy is read.
Plan expectLayerRightAs(const Device& device, const LayerShape& shape, const PlanOptions& options, bool packs = false) {
  SCOPED_TRACE(titleOf(shape));
  const LayerProblem problem(shape, compute());
  const clblasLayer layer = problem.layer();
  LayerCall call(&layer, shape.rows, compute().context());
  const auto matrix = [&](const cl::Buffer& buffer, std::size_t width) {
    return Argument{buffer(), shape.gap, width + shape.gap};
  };
  call.bind(matrix(problem.x, shape.inputs), shape.hasResidual ? matrix(problem.residual, shape.outputs) : Argument{},
            matrix(problem.y, shape.outputs));
  Product product = call.product();
  const auto executor = executorAs(device);
  PackedAhead ahead;
  cl::Buffer copy;
  if (packs) {
    const auto allocate = [&](std::int64_t bytes) {
      return (copy = cl::Buffer(compute().context, 0, static_cast<std::size_t>(bytes)))();
    };
    executor->run({[&](Planner& planner) { ahead = planner.packAhead(product, allocate); }, options},
                  {compute().queue()});
    compute().queue.enqueueFillBuffer(problem.weights, cl_uchar{0}, 0, problem.weightBytes());
    product.ahead = &ahead;
  }
  Plan plan = executor->run({[&](Planner& planner) { planner.multiply(product); }, options}, {compute().queue()}).plan;
  EXPECT_LE(problem.worstError(layerSamples), 1);
  return plan;
}

PlanOptions forced(std::string_view strategy) { return {.strategy = parseStrategy(strategy)}; }

using EveryFormat = testing::TestWithParam<int>;

TEST_P(EveryFormat, IsRightForFewRowsAndMany) {
  const auto format = static_cast<clblasWeightFormat>(GetParam());
  Random random(GetParam());
  const bool isLong = !testDevice().cpu || std::getenv("KGEN_TEST_ALL") != nullptr;
  for (int i = 0; i < (isLong ? 8 : 2); ++i) {
    const bool isFew = i % 2 == 0;
    const bool isAligned = i / 2 % 2 == 1;
    const auto type = static_cast<clblasElementType>((GetParam() + i / 2) % 3);
    expectLayerRight({isFew ? random.size(9) : 40 + random.size(isLong ? 700 : 60),
                      (isAligned ? 8 : 7) * random.size(isLong ? 300 : 30),
                      (format >= clblasWeightsQ8_0 || isAligned ? 32 : 31) * (10 + random.size(50)), format, type,
                      static_cast<clblasActivation>((GetParam() + i) % 4), random.size(3) > 1, random.size(2) > 1,
                      isAligned ? 0U : 3U, random.size(3) > 1 ? type : clblasFloat},
                     (GetParam() + i / 2) % 2 == 0);
  }
}

INSTANTIATE_TEST_SUITE_P(Layer, EveryFormat, testing::Range(0, 6),
                         [](const auto& each) { return weightFormatNames()[each.param]; });

TEST(Layer, IsRightWithFewOutputsAndManyRows) {
  expectLayerRight({48, 4, 1024, clblasWeightsInt8, clblasFloat, clblasGelu, true, true});
}

TEST(Layer, PackedWeightsAreAllThatIsRead) {
  const LayerShape shape{31, 70, 544, clblasWeightsQ8_0, clblasHalf, clblasGelu, true, true};
  expectLayerRightAs(hasGpuEngines() ? testDevice() : imitated("h100"), shape,
                     forced("panel,g32x32,i32x16,k16,r2,mma,halves"), true);
  if (testDevice().cpu) expectLayerRightAs(testDevice(), shape, forced("panel,g32x12,i16x4,k256,v8"), true);
}

TEST(Layer, BytesRunOnAnEngineForHalves) {
  expectLayerRightAs(hasGpuEngines() ? testDevice() : imitated("h100"),
                     {20, 72, 80, clblasWeightsInt8, clblasHalf, clblasSilu, true, true},
                     forced("panel,g32x32,i32x16,k32,r3,mma"));
}

TEST(Layer, BytesAreWidenedAheadForTheCopyEngine) {
  if (hasGpuEngines() && testDevice().computeCapability != 90) GTEST_SKIP() << "the device has no copy engine";
  expectLayerRightAs(hasGpuEngines() ? testDevice() : imitated("h100"),
                     {40, 72, 80, clblasWeightsInt8, clblasHalf, clblasRelu, true},
                     forced("tensor,g64x64,i64x64,k64,r2,wgmma"), true);
}

TEST(Layer, AnEngineDecodesTheWeightsOfFewRows) {
  const Device device = hasGpuEngines() ? testDevice() : imitated("h100");
  if (device.computeCapability < 80) GTEST_SKIP() << "the device has not that engine";
  for (const clblasWeightFormat format : {clblasWeightsInt8, clblasWeightsQ8_0, clblasWeightsQ4_0}) {
    // The rows of 19 blocks start at every even address.
    for (const clblasElementType type : {clblasHalf, clblasBfloat16})
      expectLayerRightAs(
          device, {9, 37, 608, format, type, clblasGelu, true, true},
          forced(type == clblasHalf ? "dots,g16x8,i16x8,k64,s4,r2,mma" : "dots,g32x16,i32x16,k32,s8,r3,mma,p2"));
  }
}

TEST(Layer, ABlockDoesNotOverflowBeforeItIsScaled) {
  const Device device = hasGpuEngines() ? testDevice() : imitated("h100");
  if (device.computeCapability < 80) GTEST_SKIP() << "the device has not that engine";
  // The scale is 2^-10, and each value of X is 2^119.
  std::array<cl_ushort, 17> block{};
  block.fill(0x7f7f);
  block[0] = 0x1400;
  std::array<cl_ushort, 32> values{};
  values.fill(0x7b00);
  const cl::Buffer weights(compute().context, CL_MEM_COPY_HOST_PTR, sizeof block, block.data());
  const cl::Buffer x(compute().context, CL_MEM_COPY_HOST_PTR, sizeof values, values.data());
  const cl::Buffer y(compute().context, 0, sizeof(float));
  const Product product{{{.rowMajor = true, .aligned = true, .encoding = Encoding::q8}, weights(), 0, 32},
                        {{.rowMajor = true, .aligned = true, .encoding = Encoding::bf16}, x(), 0, 32},
                        {{}, y(), 0, 1},
                        {1, 1, 32}};
  executorAs(device)->run(
      {[&](Planner& planner) { planner.multiply(product); }, forced("dots,g16x8,i16x8,k128,s2,r2,mma")},
      {compute().queue()});
  float result = 0;
  compute().queue.enqueueReadBuffer(y, CL_TRUE, 0, sizeof result, &result);
  EXPECT_EQ(result, 32 * 127 * 0x1p109F);
}

TEST(Layer, PartsAndBlocksAreFinishedOnce) {
  const LayerShape shape{9, 150, 4160, clblasWeightsQ4_0, clblasFloat, clblasRelu, true, true, 1};
  Device device = testDevice();
  const auto countArrival = device.cpu ? countArrivalPortably : device.countArrival;
  for (const bool gathers : {false, true}) {
    device.countArrival = gathers ? countArrival : nullptr;
    EXPECT_EQ(expectLayerRightAs(device, shape, forced("local,g16x16,i2x2,k8,p3")).launches.size(),
              device.countArrival != nullptr ? 1 : 2);
  }
  if (!testDevice().cpu) return;
  PlanOptions options = forced("panel,g32x12,i16x4,k256,v8");
  options.workspaceLimit = 600000;
  EXPECT_GT(expectLayerRightAs(testDevice(), shape, options).launches.size(), 8U);
}

TEST(Layer, NoBlockOfEncodedWeightsGoesToAMatvec) {
  const Catalog catalog(profile("avx2"));
  Planner planner(catalog, {});
  planner.multiply({{.view = {.rowMajor = true, .encoding = Encoding::q4}, .ld = 64},
                    {.view = {.rowMajor = true}, .ld = 64},
                    {.ld = 9},
                    {9, 1, 64}});
  EXPECT_EQ(planner.takePlan().launches.front().spec.generator, Generator::matmul);
}

TEST(Layer, TakesTheResidualInPlaceAndAUsersEpilogue) {
  LayerProblem problem({45, 100, 2100, clblasWeightsHalf, clblasFloat, clblasNoActivation, true, true}, compute());
  problem.residual = problem.y;
  clblasLayer layer = problem.layer();
  const cl_float limit = 0.5;
  const clblasEpilogueArgument argument{"float", "limit", sizeof limit, &limit};
  layer.epilogue = "col <= row ? fmin(value, limit) : 0";
  layer.argumentCount = 1;
  layer.arguments = &argument;
  ASSERT_EQ(problem.enqueue(layer), clblasSuccess) << clblasGetErrorText();
  EXPECT_LE(problem.worstError(4500, [](double value, std::size_t row,
                                        std::size_t col) { return col <= row ? std::min(value, 0.5) : 0; }),
            1);
}

TEST(Layer, RefusesBadArgumentsAndChangesNothing) {
  LayerProblem problem({3, 8, 64, clblasWeightsQ4_0, clblasFloat, clblasNoActivation, true, true}, compute());
  const auto expectRefused = [&](clblasStatus status, std::string_view reason,
                                 const std::function<void(clblasLayer&)>& spoil) {
    clblasLayer layer = problem.layer();
    spoil(layer);
    EXPECT_EQ(problem.enqueue(layer), status) << reason;
    EXPECT_TRUE(std::string_view(clblasGetErrorText()).contains(reason)) << clblasGetErrorText();
  };
  expectRefused(clblasInvalidDim, "multiple of 32", [](clblasLayer& layer) { layer.inputs = 48; });
  expectRefused(clblasInvalidDim, "outputs", [](clblasLayer& layer) { layer.outputs = SIZE_MAX; });
  expectRefused(clblasInvalidValue, "multiple of 2", [](clblasLayer& layer) { layer.weightsByteOffset = 1; });
  expectRefused(clblasInsufficientMemMatA, "weights", [](clblasLayer& layer) { layer.weightsByteOffset = 2; });
  expectRefused(clblasInsufficientMemMatB, "bias", [](clblasLayer& layer) { layer.offBias = 1; });
  expectRefused(clblasInvalidValue, "need scales", [](clblasLayer& layer) { layer.format = clblasWeightsInt8; });
  expectRefused(clblasInvalidValue, "overlaps bias", [&](clblasLayer& layer) { layer.bias = problem.y(); });
  expectRefused(clblasInvalidValue, "one expression", [](clblasLayer& layer) { layer.epilogue = "0); return (1"; });
  expectRefused(clblasBuildProgramFailure, "unknown", [](clblasLayer& layer) { layer.epilogue = "unknown"; });
  clblasLayer other = problem.layer();
  other.outputs = 4;
  ASSERT_EQ(clblasPackWeights(&other, 1, &other.packed, 1, &compute().queue(), 0, nullptr, nullptr), clblasSuccess);
  expectRefused(clblasInvalidValue, "another layer", [&](clblasLayer& layer) { layer.packed = other.packed; });
  clblasReleasePackedWeights(other.packed);

  const auto valuesOf = [](const cl::Buffer& buffer) {
    std::array<float, 24> values{};
    compute().queue.enqueueReadBuffer(buffer, CL_TRUE, 0, sizeof values, values.data());
    return values;
  };
  EXPECT_EQ(valuesOf(problem.y), valuesOf(problem.residual));
}

TEST(Simulated, LayersAreRight) {
  for (int format = 0; format < 6; ++format) {
    const LayerShape shape{3,
                           6,
                           format < 3 ? 43U : 96U,
                           static_cast<clblasWeightFormat>(format),
                           static_cast<clblasElementType>(2 - format % 3),
                           clblasSilu,
                           true,
                           true,
                           format < 3 ? 1U : 0U};
    expectLayerRightAs(profile("small"), shape, forced("dots,g4x2,i4x2,k8,s8"));
  }
}

TEST(Simulated, SmallNumbersAreRightWhenMovedAsWords) {
  const Device device = imitated("h100");
  expectLayerRightAs(device, {3, 8, 64, clblasWeightsInt8, clblasHalf}, forced("dots,g4x2,i4x2,k16,s4"));
  expectLayerRightAs(device, {3, 8, 64, clblasWeightsHalf, clblasBfloat16}, forced("dots,g4x2,i4x2,k8,s8"));
  expectLayerRightAs(device, {3, 5, 288, clblasWeightsQ4_0, clblasHalf}, forced("dots,g16x8,i16x8,k128,s2,r2,mma"));
  expectRight(*executorAs(device), aligned(makeCall("homatcopy", "N", 70, 66, 0)), {});
}

}  // namespace
}  // namespace kgen
