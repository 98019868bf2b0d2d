// Inputs that broke other OpenCL BLAS libraries, written as their users wrote them. The other tests cover each kind.

#include "support/checks.hpp"

namespace kgen {
namespace {

template <class Real>
cl::Buffer upload(std::vector<Real> values) {
  return {compute().queue, values.begin(), values.end(), false};
}

template <class Real>
std::vector<Real> download(const cl::Buffer& buffer) {
  std::vector<Real> values(buffer.getInfo<CL_MEM_SIZE>() / sizeof(Real));
  compute().queue.enqueueReadBuffer(buffer, CL_TRUE, 0, values.size() * sizeof(Real), values.data());
  return values;
}

TEST(UserCases, DsyrkLeavesTheOtherTriangle) {
  const cl::Buffer a = upload<double>({1.342, 0.894, 0.894, 0.135});
  const cl::Buffer c = upload<double>({0, 0, 9, 0});
  ASSERT_EQ(clblasDsyrk(clblasColumnMajor, clblasLower, clblasNoTrans, 2, 2, -1, a(), 0, 2, 1, c(), 0, 2, 1,
                        &compute().queue(), 0, nullptr, nullptr),
            clblasSuccess);
  const std::array expected{-2.600, -1.320, 9.0, -0.817};
  for (std::size_t i = 0; i < expected.size(); ++i) EXPECT_NEAR(download<double>(c)[i], expected[i], 5e-4);
}

TEST(UserCases, Ssyr2TakesAnIncrementInRowMajor) {
  std::vector<float> matrix{1, 2, 3, 4, 5};
  matrix.resize(25);
  const cl::Buffer a = upload(matrix);
  const cl::Buffer x = upload<float>({1, 0, 2, 0, 3, 0, 4, 0, 5});
  const cl::Buffer y = upload<float>({5, 4, 3, 2, 1});
  ASSERT_EQ(clblasSsyr2(clblasRowMajor, clblasUpper, 5, 10, x(), 0, 2, y(), 0, 1, a(), 0, 5, 1, &compute().queue(), 0,
                        nullptr, nullptr),
            clblasSuccess);
  matrix = download<float>(a);
  matrix.resize(6);
  EXPECT_EQ(matrix, (std::vector<float>{101, 142, 183, 224, 265, 0}));
}

TEST(UserCases, DaxpyLeavesTheRestOfItsBuffer) { expectRight(makeCall("daxpy", "", 0, 144, 0)); }

TEST(UserCases, SgemvTakesAVectorThatJustFits) {
  const cl::Buffer a = upload<float>({1, 2, 3});
  const cl::Buffer x = upload<float>({NAN, 1, NAN, 10, NAN, 100});
  const cl::Buffer y = upload<float>({NAN});
  ASSERT_EQ(clblasSgemv(clblasColumnMajor, clblasNoTrans, 1, 3, 1, a(), 0, 1, x(), 1, 2, 0, y(), 0, 1, 1,
                        &compute().queue(), 0, nullptr, nullptr),
            clblasSuccess);
  EXPECT_EQ(download<float>(y).front(), 321);
}

TEST(UserCases, ASecondDeviceIsRightToo) {
  std::vector<cl::Device> devices = allDevices();
  const std::array<cl_device_partition_property, 3> oneCoreEach{CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  if (devices.size() == 1) compute().device.createSubDevices(oneCoreEach.data(), &devices);
  const HostProblem host(makeCall("sgemm", "NN", 70, 60, 50), HostProblem::Purpose::testing);
  for (const cl::Device& device : {devices.front(), devices.back()}) {
    Compute own(device);
    const DeviceProblem problem(host, own.context);
    ASSERT_EQ(callClblas(problem.call, {1, &own.queue(), 0, nullptr, nullptr}), clblasSuccess) << clblasGetErrorText();
    expectRight(problem, own.queue);
  }
  clblasTeardown();
}

TEST(UserCases, WorkspaceDoesNotGrowWithK) {
  for (const char* name : {"avx512", "h100"}) {
    const Catalog catalog(profile(name));
    for (const std::size_t k : {2100000, 21000000}) {
      Planner planner(catalog, {});
      plan(planner, makeCall("sgemm", "NT", 400, 400, k));
      EXPECT_LE(planner.takePlan().workspaceBytes, workspaceCap(catalog.device()));
    }
  }
}

}  // namespace
}  // namespace kgen
