// When libkgenblas_netlib.so uses a device, and which.

#include "netlib/forecast.hpp"
#include "netlib/placement.hpp"
#include "support/checks.hpp"

namespace kgen::netlib {
namespace {

/// A program on a host of 500 GFLOP/s, beside a device that takes two seconds to start and build.
struct Machine {
  void run(std::size_t size, int repeats) {
    const Call call = makeCall("dgemm", "NN", size, size, size);
    const double onHost = workOf(call).flops / 500e9;
    for (int i = 0; i < repeats; ++i) {
      alone += onHost;
      if (const std::size_t side = forecast.sideToMeasure(call)) {
        const Call sample = makeCall("dgemm", "NN", side, side, side);
        forecast.noteHost(sample, spend(workOf(sample).flops / 500e9));
      }
      if (!forecast.favoursDevices(call)) {
        forecast.noteHost(call, spend(onHost));
        continue;
      }
      if (sent == 0) forecast.noteStart(spend(0.6), {0, 0, 0, 50e12});
      forecast.noteDevices(call, spend((sent++ == 0 ? 1.4 : 0) + 1e-4 + workOf(call).bytes() / bytesPerSecond));
    }
  }

  double spend(double seconds) {
    spent += seconds;
    return seconds;
  }

  double bytesPerSecond = 20e9;
  Forecast forecast{};
  double alone = 0;
  double spent = 0;
  int sent = 0;
};

TEST(Offload, AShortProgramNeverStartsTheDriver) {
  Machine machine;
  machine.run(3000, 20);
  EXPECT_EQ(machine.sent, 0);
}

TEST(Offload, SmallCallsStayOnTheHostForEver) {
  Machine machine;
  machine.run(300, 200000);
  EXPECT_EQ(machine.sent, 0);
}

TEST(Offload, OneLargeCallIsSentAtOnce) {
  Machine machine;
  machine.run(16384, 1);
  EXPECT_LT(machine.spent, machine.alone / 5);
}

TEST(Offload, RepeatedCallsMoveToTheDevice) {
  Machine machine;
  machine.run(3000, 2000);
  EXPECT_LT(machine.spent, machine.alone / 5);
}

TEST(Offload, ASlowDeviceIsSoonLeftAlone) {
  Machine machine{.bytesPerSecond = 0.5e9};
  machine.run(3000, 2000);
  EXPECT_GT(machine.sent, 0);
  EXPECT_LT(machine.spent, 1.03 * machine.alone);
}

TEST(Offload, RanksSpreadOverTheDevices) {
  EXPECT_EQ(placeRank(2, 2).devices, (std::vector<std::size_t>{0, 1}));
  const Setting rank("OMPI_COMM_WORLD_LOCAL_RANK", "3");
  const Setting ranks("OMPI_COMM_WORLD_LOCAL_SIZE", "4");
  EXPECT_EQ(placeRank(2, 2).devices, std::vector<std::size_t>{1});
  EXPECT_EQ(placeRank(2, 2).processes, 2U);
  EXPECT_EQ(placeRank(8, 8).devices, (std::vector<std::size_t>{3, 7}));
}

TEST(Offload, ARankThatSlurmGivesItsOwnGpuHasAllOfIt) {
  const Setting rank("SLURM_LOCALID", "3");
  const Setting ranks("SLURM_STEP_TASKS_PER_NODE", "4(x2)");
  EXPECT_EQ(placeRank(1, 1).processes, 4U);
  {
    const Setting perTask("SLURM_GPUS_PER_TASK", "1");
    EXPECT_EQ(placeRank(1, 1).processes, 1U);
  }
  const Setting onNode("SLURM_GPUS_ON_NODE", "2");
  EXPECT_EQ(placeRank(1, 1).processes, 2U);
  EXPECT_EQ(placeRank(1, 2).processes, 4U);
}

}  // namespace
}  // namespace kgen::netlib
