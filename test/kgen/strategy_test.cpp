#include <gtest/gtest.h>

#include "model/resources.hpp"

namespace kgen {
namespace {

std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const StrategyError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Strategy, TextRoundTrips) {
  for (const char* text : {"direct,g16x8,i4x4,k8,v4,s8", "local,g128x128,i8x8,k8,v4", "panela,g64x768,i16x6,k1024,v8",
                           "tensor,g256x128,i256x64,k64,r4,wgmma", "local,g128x128,i64x32,k32,r3,mma"}) {
    EXPECT_EQ(toString(parseStrategy(text)), text);
  }
}

TEST(Strategy, MalformedTextIsRefused) {
  for (const char* text : {"", ",", "g8x8", "g8,i2x2,k1", "g8x8,i2x2,k0", "g8x8,i2x2,k-1", "g8x8,i2x2,k99999999999",
                           "g8x8,i2x2,k1,", "g8x8,i2x2,k1,fast", "g8x8,i2x2x2,k1", "g8x8,i2x2,k1 "}) {
    EXPECT_THROW(parseStrategy(text), StrategyError) << text;
  }
  EXPECT_THROW(parseStrategy(std::string(1 << 20, 'g')), StrategyError);
}

TEST(Strategy, ARefusalNamesTheLimit) {
  struct Case {
    const char* device;
    Type type;
    const char* strategy;
    const char* reason;
  };
  for (const Case& bad : std::initializer_list<Case>{
           {"small", Type::f32, "local,g64x64,i4x4,k8,v4", "256 work-items; the device allows 64"},
           {"small", Type::f32, "local,g64x64,i8x8,k32,v4", "34816 bytes of local memory; the device has 16384"},
           {"amd", Type::f32, "local,g64x64,i5x4,k8", "must divide the group tile"},
           {"amd", Type::f32, "local,g48x48,i6x6,k8,v4", "must divide the item's 6 rows"},
           {"amd", Type::c32, "walk,g64x64,i16x4,k8,v16", "power of two up to 8"},
           {"amd", Type::f32, "walk,g64x64,i4x4,k8,s2", "cannot divide K"},
           {"amd", Type::f32, "direct,g64x64,i64x64,k1", "4096 sums; the limit is 512"},
           {"amd", Type::f32, "direct,g1024x1024,i1x1,k1,s1024", "1073741824 work-items"},
           {"amd", Type::f64, "local,g64x64,i32x32,k16,r3,mma", "no such matrix engine for f64"},
           {"a100", Type::f16, "panel,g256x128,i256x64,k64,r4,wgmma", "no such matrix engine"},
           {"h100", Type::f32, "tensor,g128x128,i128x64,k64,r2,wgmma", "16-bit operands"},
           {"h100", Type::f32, "panel,g128x128,i128x64,k32,r5,wgmma", "bytes of local memory"},
           {"h100", Type::f16, "panel,g128x128,i64x64,k24,r4,mma", "multiple of 16"}}) {
    const std::string reason = refusal([&] { validate(profile(bad.device), bad.type, parseStrategy(bad.strategy)); });
    EXPECT_NE(reason.find(bad.reason), std::string::npos) << bad.strategy << ": " << reason;
  }
}

TEST(Merge, StepsFollowTheRegisterEstimate) {
  Device device = profile("amd");
  device.registerBytes = 16;
  device.laneRegisters = 240;
  device.registerOverhead = 10;
  device.localBytes = 32768;
  const auto perStep = [&](Type type, int depth) {
    return estimateResources(device, type, {.group = {16, 8}, .item = {4, 4}, .depth = depth, .split = 8})
        .subgroupsPerMerge;
  };
  EXPECT_EQ(perStep(Type::f32, 8), 8);
  EXPECT_EQ(perStep(Type::f64, 4), 4);
  EXPECT_EQ(perStep(Type::c32, 4), 4);
  EXPECT_EQ(perStep(Type::c64, 2), 3);
  device.localBytes = 2048;
  EXPECT_EQ(perStep(Type::c64, 2), 1);
}

}  // namespace
}  // namespace kgen
