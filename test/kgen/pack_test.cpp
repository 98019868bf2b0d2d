// The engines' packing is portable OpenCL C, so it is tested on any device.

#include <cfloat>

#include "kernels/generate.hpp"
#include "model/panels.hpp"
#include "support/checks.hpp"

namespace kgen {
namespace {

/// Runs only the packing of a product on the H100's profile, and reads the panels back.
class Packed {
 public:
  Packed(const HostProblem& host, const char* strategy) {
    const DeviceProblem problem(host, compute().context);
    const Catalog catalog(profile("h100"));
    Planner planner(catalog, {.strategy = parseStrategy(strategy)});
    plan(planner, problem.call);
    const Plan whole = planner.takePlan();
    launch_ = whole.launches.front();
    scalars_ = HostArray(schemeOf(host.call.type, parseStrategy(strategy)).plane,
                         static_cast<std::size_t>(whole.workspaceBytes) / 2);
    const cl::Buffer workspace(compute().context, CL_MEM_READ_WRITE, scalars_.bytes());
    KernelCache cache(compute().context, compute().device, catalog.device(), DiskCache(""));
    Origin origin{};
    cache.get(launch_.spec, origin).enqueue(compute().queue(), launch_, {workspace()}, {}, nullptr);
    compute().queue.enqueueReadBuffer(workspace, CL_TRUE, 0, scalars_.bytes(), scalars_.data());
  }

  /// One slice of an element of the operand's real form.
  [[nodiscard]] double at(Role operand, std::int64_t outer, std::int64_t k, int slice = 0) const {
    const PanelLayout layout(launch_.spec, operand);
    const std::int64_t rows = std::int64_t{layout.outer} * layout.outerParts;
    const std::int64_t depth = std::int64_t{layout.depthLimit} * layout.depthParts;
    const std::int64_t panels = ceilDiv(operand == Role::a ? launch_.sizes.m : launch_.sizes.n, layout.outer);
    const std::int64_t tile = (k / depth * panels + outer / rows) * layout.scheme.planes + slice;
    const std::int64_t inTile = (k % depth / layout.run * rows + outer % rows) * layout.run + k % layout.run;
    return scalars_.get(launch_[operand == Role::a ? Role::panelA : Role::panelB].offset + tile * rows * depth + inTile)
        .real();
  }

  [[nodiscard]] double sumOfSlices(Role operand, std::int64_t outer, std::int64_t k) const {
    return at(operand, outer, k, 0) + at(operand, outer, k, 1) + at(operand, outer, k, 2);
  }

 private:
  Launch launch_;
  HostArray scalars_{Type::bf16, 0};
};

constexpr const char* slicedStrategy = "panel,g128x128,i128x64,k32,r4,wgmma";

TEST(Pack, SlicesAddUpToTheFloatAndEdgesAreZero) {
  const HostProblem host(makeCall("sgemm", "NN", 130, 9, 37), HostProblem::Purpose::testing);
  const Packed packed(host, slicedStrategy);
  for (int k = 0; k < 64; ++k) {
    for (int i = 0; i < 256; ++i) {
      const double value = i < 130 && k < 37 ? host.arrays[0].get(host.indexOf(0, i, k)).real() : 0;
      ASSERT_EQ(packed.sumOfSlices(Role::a, i, k), value);
      ASSERT_LE(std::abs(packed.at(Role::a, i, k, 1)), std::ldexp(std::abs(value), -8));
      ASSERT_LE(std::abs(packed.at(Role::a, i, k, 2)), std::ldexp(std::abs(value), -16));
    }
    for (int j = 0; j < 128; ++j) {
      ASSERT_EQ(packed.sumOfSlices(Role::b, j, k),
                j < 9 && k < 37 ? host.arrays[1].get(host.indexOf(1, k, j)).real() : 0);
    }
  }
}

TEST(Pack, WhatSlicesCannotRepresentBecomesNan) {
  const std::vector<double> unsliceable{INFINITY, -INFINITY,    NAN,    FLT_MAX,
                                        FLT_MIN,  FLT_TRUE_MIN, 0x1p48, -0x1.fffffep-49};
  const std::vector<double> sliceable{0, -0.0, 0x1p-48, 0x1.000002p-48, -0x1.fffffep47};
  HostProblem host(makeCall("sgemm", "NN", 8, 1, 2), HostProblem::Purpose::testing);
  for (std::size_t i = 0; i < unsliceable.size(); ++i) host.arrays[0].set(host.indexOf(0, i, 0), unsliceable[i]);
  for (std::size_t i = 0; i < sliceable.size(); ++i) host.arrays[0].set(host.indexOf(0, i, 1), sliceable[i]);
  const Packed packed(host, slicedStrategy);
  for (int i = 0; i < std::ssize(unsliceable); ++i) EXPECT_TRUE(std::isnan(packed.at(Role::a, i, 0))) << unsliceable[i];
  for (int i = 0; i < std::ssize(sliceable); ++i) EXPECT_EQ(packed.sumOfSlices(Role::a, i, 1), sliceable[i]);
}

TEST(Pack, ComplexOperandsTakeTheirRealForm) {
  const HostProblem host(makeCall("cgemm", "CT", 70, 5, 19), HostProblem::Purpose::testing);
  const Packed packed(host, "panel,g64x128,i64x64,k16,r4,wgmma");
  for (std::int64_t k = 0; k < 19; ++k) {
    for (std::int64_t i = 0; i < 70; ++i) {
      const Scalar a = std::conj(host.arrays[0].get(host.indexOf(0, k, i)));
      ASSERT_EQ(Scalar(packed.sumOfSlices(Role::a, 2 * i, 2 * k), packed.sumOfSlices(Role::a, 2 * i + 1, 2 * k)), a);
      ASSERT_EQ(
          Scalar(packed.sumOfSlices(Role::a, 2 * i, 2 * k + 1), packed.sumOfSlices(Role::a, 2 * i + 1, 2 * k + 1)),
          a * Scalar(0, 1));
    }
    ASSERT_EQ(Scalar(packed.sumOfSlices(Role::b, 4, 2 * k), packed.sumOfSlices(Role::b, 4, 2 * k + 1)),
              host.arrays[1].get(host.indexOf(1, 4, k)));
  }
}

TEST(Pack, HalvesKeepTheirBits) {
  HostProblem host(makeCall("hgemm", "TN", 33, 2, 70), HostProblem::Purpose::testing);
  host.arrays[0].set(host.indexOf(0, 0, 0), 0x1p-24);
  host.arrays[0].set(host.indexOf(0, 1, 0), 65504);
  const Packed packed(host, "panel,g256x128,i64x64,k32,r4,mma");
  host.forEachElement(0, [&](std::size_t k, std::size_t i, std::size_t index) {
    ASSERT_EQ(packed.at(Role::a, static_cast<int>(i), static_cast<int>(k)), host.arrays[0].get(index).real());
  });
}

}  // namespace
}  // namespace kgen
