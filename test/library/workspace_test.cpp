#include "support/checks.hpp"

namespace kgen {
namespace {

constexpr std::int64_t cap = 4096;

class Workspace : public testing::Test {
 protected:
  void TearDown() override { pending.setStatus(CL_COMPLETE); }

  /// Borrows a buffer for work that ends with `pending`.
  cl_mem use(std::int64_t bytes, const Submission& submission) {
    WorkspacePool::Lease lease = pool.acquire(bytes, submission);
    lease.usedUntil(pending, submission);
    return lease.buffer();
  }

  WorkspacePool pool{compute().context, cap};
  cl::UserEvent pending{compute().context};
  cl::CommandQueue other{compute().context, compute().device};
};

TEST_F(Workspace, OneQueueReusesOneBufferAfterItsLastUse) {
  cl_mem first = use(1000, {compute().queue()});
  EXPECT_EQ(use(500, {compute().queue()}), first);
  const Submission outOfOrder{compute().queue(), false};
  EXPECT_EQ(pool.acquire(500, outOfOrder).previousUse(outOfOrder), pending());
  EXPECT_EQ(pool.bytesHeld(), 1000);
}

TEST_F(Workspace, AnotherQueueGetsABufferOnlyOnceItsWorkIsComplete) {
  cl::UserEvent gate(compute().context);
  const std::vector<cl::Event> waitList{gate};
  other.enqueueBarrierWithWaitList(&waitList);
  cl_mem held = pool.acquire(100, {other()}).buffer();
  pool.acquire(100, {other()}).usedUntil({}, {other()});
  EXPECT_NE(pool.acquire(100, {compute().queue()}).buffer(), held);
  gate.setStatus(CL_COMPLETE);
  other.finish();
  EXPECT_EQ(pool.acquire(100, {compute().queue()}).buffer(), held);
}

TEST_F(Workspace, ALeasedBufferIsNotLentTwice) {
  const WorkspacePool::Lease first = pool.acquire(100, {compute().queue()});
  EXPECT_NE(pool.acquire(100, {compute().queue()}).buffer(), first.buffer());
}

TEST_F(Workspace, ACallNeverWaitsForWorkThatAUserMayHoldBack) {
  const std::array waitList{pending()};
  cl_mem held = use(100, {compute().queue(), false, waitList});
  EXPECT_NE(pool.acquire(100, {compute().queue(), false}).buffer(), held);
  EXPECT_NE(pool.acquire(100, {other()}).buffer(), held);
  EXPECT_EQ(pool.acquire(100, {other(), true, waitList}).buffer(), held);
}

TEST_F(Workspace, ThePoolIsBounded) {
  const cl::UserEvent gate(compute().context);
  const std::array waitList{gate()};
  for (int i = 0; i < WorkspacePool::capsInPool; ++i) EXPECT_NE(use(cap, {other(), false, waitList}), nullptr);
  EXPECT_EQ(use(1, {other(), false, waitList}), nullptr);
  EXPECT_EQ(pool.bytesHeld(), WorkspacePool::capsInPool * cap);
}

TEST_F(Workspace, AnOutgrownBufferIsReplaced) {
  for (std::int64_t bytes = 1; bytes <= cap; bytes += 37) ASSERT_NE(use(bytes, {other()}), nullptr);
  EXPECT_LE(pool.bytesHeld(), cap);
}

}  // namespace
}  // namespace kgen
