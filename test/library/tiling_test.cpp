// How calls are cut up and their blocks kept. The system's BLAS runs the steps, so nothing is compiled.

#include <map>

#include "netlib/system_blas.hpp"
#include "sharing/schedule.hpp"
#include "support/checks.hpp"

namespace kgen::sharing {
namespace {

bool neverInPlace(const Argument& /*input*/) { return false; }

double flopsOf(const std::vector<Step>& steps) {
  double flops = 0;
  for (const Step& step : steps) flops += workOf(step.call).flops;
  return flops;
}

TEST(Tiling, StepsAddUpToEveryVariantOfEveryRoutine) {
  Random random(1);
  for (const std::string& name : namesOfLevel(3)) {
    if (isNarrow(findRoutine(name).type)) continue;
    for (const std::string& variant : variantsOf(findRoutine(name))) {
      Call call = makeCall(name, variant, random.size(140), random.size(140), random.size(140),
                           random.among<clblasOrder>({clblasColumnMajor, clblasRowMajor}));
      setScalars(call, random.among<Scalar>({0, 1, {0.7, -0.3}, {-2, 1}}), random.among<Scalar>({0, {0.5, 2}}));
      std::vector<double> speeds(random.size(3));
      for (double& speed : speeds) speed = random.between(1, 4);
      const HostProblem host(call, HostProblem::Purpose::testing);
      HostCopy copy(host);
      const BlockShape shape{1024 * random.size(5), random.size(20)};
      auto owned = cutIntoSteps(asColumnMajor(copy.call), speeds, shape);
      // Owners must not depend on each other.
      if (random.between(0, 1) == 0) std::ranges::reverse(owned);
      for (const std::vector<Step>& steps : owned) {
        for (const Step& step : steps) netlib::runInSystem(step.call);
        EXPECT_LE(planItinerary(steps, SIZE_MAX, neverInPlace).value_or(Itinerary{}).slotBytes,
                  shape.elements * bytesOf(call.type));
      }
      expectRight(host, [&](std::size_t slot) { return copy.array(slot); });
    }
  }
}

TEST(Tiling, OwnersGetWorkInProportionToTheirSpeed) {
  const std::array speeds{1.0, 3.0, 4.0};
  for (const auto& [name, variant] : {std::pair{"sgemm", "NN"}, {"ssyrk", "UN"}, {"ssyr2k", "LT"}, {"strsm", "RUNN"}}) {
    const Call call = makeCall(name, variant, 9001, 7003, 5005);
    const auto owned = cutIntoSteps(call, speeds, {1U << 20U});
    for (std::size_t owner = 0; owner < speeds.size(); ++owner)
      EXPECT_NEAR(flopsOf(owned[owner]) / workOf(call).flops, speeds.at(owner) / 8, 0.01) << name;
  }
}

TEST(Tiling, OwnersStartAtDifferentK) {
  const auto owned = cutIntoSteps(makeCall("sgemm", "NN", 4096, 4096, 4096), std::array{1.0, 1.0}, {1U << 20U});
  EXPECT_NE(owned[0].front().call.operands[0].offset, owned[1].front().call.operands[0].offset);
}

TEST(Tiling, ASixteenBitOutputIsRoundedOnce) {
  const auto owned = cutIntoSteps(makeCall("hgemm", "NN", 99, 99, 5000), std::array{1.0}, {1024});
  for (const Step& step : owned.at(0)) EXPECT_TRUE(step.endsTile);
}

TEST(Itinerary, WithRoomEachBlockMovesOnce) {
  const Call call = makeCall("sgemm", "NT", 4096, 4096, 4096);
  const auto owned = cutIntoSteps(call, std::array{1.0}, {1U << 20U});
  const Itinerary roomy = planItinerary(owned[0], SIZE_MAX, neverInPlace).value_or(Itinerary{});
  EXPECT_EQ(roomy.movedBytes, workOf(call).bytes());
  EXPECT_LT(roomy.slots, 32U);
  EXPECT_FALSE(planItinerary(owned[0], 23U << 20U, neverInPlace));
}

TEST(Schedule, WithAQuarterOfTheMemoryABandOfOneInputStaysWhileTheOtherPassesBy) {
  for (const std::size_t side : {8192, 16384, 20000, 31111}) {
    const Call call = makeCall("sgemm", "NN", side, side, side);
    const std::array memory{3 * side * side};
    const auto schedule = planSchedule(call, std::array{1.0}, memory, [](auto...) { return false; });
    EXPECT_LE(schedule.value_or(Schedule{}).at(0).movedBytes, 1.3 * workOf(call).bytes()) << side;
  }
}

TEST(Itinerary, ASlotHoldsItsBlockAndIsNotRefilledWhileInUse) {
  Random random(2);
  for (int round = 0; round < 200; ++round) {
    const Call routine = findRoutine(random.among<std::string>({"dgemm", "dsymm", "dsyr2k", "dtrmm", "dtrsm"}));
    const Call call = makeCall(routineName(routine), random.among(variantsOf(routine)), random.size(300),
                               random.size(300), random.size(300));
    const std::size_t memory = 8 * 1024 * (5 + random.size(20));
    const std::vector<Step> steps = cutIntoSteps(call, std::array{1.0}, {1024}).at(0);
    const Itinerary itinerary = planItinerary(steps, memory, neverInPlace).value_or(Itinerary{});
    ASSERT_EQ(itinerary.visits.size(), steps.size());
    EXPECT_LE(itinerary.slots * itinerary.slotBytes, memory);
    std::map<std::size_t, std::pair<std::size_t, std::size_t>> offsetAndLastUse;
    for (std::size_t step = 0; step < steps.size(); ++step) {
      for (const Holding& holding : itinerary.visits[step].holdings) {
        const auto held = offsetAndLastUse.find(holding.slot);
        if (held == offsetAndLastUse.end()) {
          EXPECT_TRUE(holding.fetched);
        } else {
          EXPECT_TRUE(holding.fetched ? held->second.second + 1 < step
                                      : held->second.first == holding.block.place.offset);
        }
        offsetAndLastUse[holding.slot] = {holding.block.place.offset, step};
      }
    }
  }
}

}  // namespace
}  // namespace kgen::sharing
