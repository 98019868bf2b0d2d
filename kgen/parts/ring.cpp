#include "parts/ring.hpp"

#include "emitter/ptx.hpp"
#include "model/resources.hpp"
#include "model/text.hpp"
#include "parts/schedule.hpp"

namespace kgen {
namespace {

constexpr int scalarBytes = 2;
constexpr int wordBytes = 4;
constexpr int swizzleRowBytes = tensorBoxWidth * scalarBytes;
constexpr int squareBoxBytes = tensorBoxWidth * swizzleRowBytes;

const View& viewOf(const KgenContext& ctx, int side) { return side == 0 ? ctx.spec().a : ctx.spec().b; }
int outerOf(const Strategy& strategy, int side) { return side == 0 ? strategy.group.rows : strategy.group.cols; }

}  // namespace

Ring::Ring(KgenContext& ctx)
    : ctx_(ctx),
      strategy_(ctx.spec().strategy),
      bytesOfA_(ringOperandBytes(ctx.spec().a.type, strategy_, 0)),
      slotBytes_(bytesOfA_ + ringOperandBytes(ctx.spec().a.type, strategy_, 1)) {
  const int poolBytes = estimateResources(ctx.device(), ctx.spec().a.type, strategy_).localBytes;
  pointer_ = ctx.array("local uint", "pool", poolBytes / wordBytes, ringAlignment);
  address_ = ctx.constant("uint", "ring", sharedAddress(pointer_));
  if (strategy_.staging != Staging::panel) return;
  panels_.emplace_back(ctx, Role::a, "const global");
  panels_.emplace_back(ctx, Role::b, "const global");
}

Expr Ring::address(const Expr& slot, int side) const { return address_ + slot * slotBytes_ + side * bytesOfA_; }

Expr Ring::packedOffset(int side, int slice, const Expr& outer, const Expr& k) const {
  const PanelLayout& layout = panels(side).layout;
  return (k / layout.run * (layout.outer * layout.outerParts) + outer) * (layout.run * scalarBytes) +
         slice * bytes(side) / layout.slices;
}

Tile Ring::readFragments(const Expr& slot, int side, int slice, const Axis& outer, int k, const Expr& lane) const {
  // ldmatrix reads four blocks of 8 rows by 8 values, whose rows eight lanes each point at. The order of the blocks
  // puts the registers of one instruction's operand side by side.
  const Expr secondRows = lane / (side == 0 ? 16 : 8) % 2;
  const Expr secondRun = lane / (side == 0 ? 8 : 16) % 2;
  const Expr first =
      ctx_.constant("uint", "from",
                    address(slot, side) + packedOffset(side, slice, outer.origin + secondRows * 8 + lane % 8, 0) +
                        secondRun * packedOffset(side, 0, 0, 8));
  Tile words = Tile::zeros(ctx_, side == 0 ? "a" : "b", Type::word, {outer.count / 8, 2}, 1);
  for (int row = 0; row < words.rows(); row += 2) {
    std::vector<PtxOperand> registers;
    forEachVector({2, 2}, 1, [&](int fast, int slow) {
      registers.push_back({"=r", side == 0 ? words.scalar(row + slow, fast) : words.scalar(row + fast, slow)});
    });
    inlinePtx(ctx_, "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];", registers,
              {{"r", first + packedOffset(side, 0, 8 * row, k)}}, true);
  }
  return words;
}

void Ring::copyShare(const Expr& slot, const Corner& corner, const Expr& k, const Expr& item, int items) const {
  for (const int side : {0, 1}) {
    const int chunkScalars = alignedBytes / scalarBytes;
    const Expr from = ctx_.constant(panels(side).memory.pointerType(), "from",
                                    panels(side).block(side == 0 ? corner.row : corner.col, k) + item * chunkScalars);
    const Expr to = ctx_.constant("uint", "to", address(slot, side) + item * alignedBytes);
    const int chunks = bytes(side) / alignedBytes;
    for (int first = 0; first < chunks; first += items) {
      ctx_.ifThen(first + items <= chunks || item < chunks - first, [&] {
        inlinePtx(ctx_, "cp.async.cg.shared.global [%0], [%1], 16;", {},
                  {{"r", to + first * alignedBytes}, {"l", from + first * chunkScalars}});
      });
    }
  }
}

Expr Ring::fullBarrier(const Expr& slot) const { return address(strategy_.stages, 0) + slot * barrierBytes; }

Expr Ring::emptyBarrier(const Expr& slot) const { return fullBarrier(slot + strategy_.stages); }

void Ring::initialiseBarriers(const Expr& item, int consumerWarps) const {
  ctx_.ifThen(item < strategy_.stages, [&] {
    inlinePtx(ctx_, "mbarrier.init.shared.b64 [%0], 1;", {}, {{"r", fullBarrier(item)}});
    inlinePtx(ctx_, formatted("mbarrier.init.shared.b64 [%0], {};", consumerWarps), {}, {{"r", emptyBarrier(item)}});
    inlinePtx(ctx_, "fence.proxy.async;");
  });
  ctx_.barrier();
}

void Ring::await(const Expr& barrier, const Expr& phase) const {
  const std::string name = ctx_.helper("void", "awaitBarrier", "uint address, int phase", [&] {
    const Expr done = ctx_.variable("uint", "done", 0);
    ctx_.block("while (!done)", [&] {
      inlinePtx(ctx_, "{.reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p;}",
                {{"=r", done}}, {{"r", Expr("address")}, {"r", Expr("phase")}});
    });
  });
  ctx_.statement(call(name, {barrier, phase}));
}

void Ring::awaitFull(const Expr& slot, const Expr& phase) const { await(fullBarrier(slot), phase); }

void Ring::release(const Expr& slot) const {
  inlinePtx(ctx_, "mbarrier.arrive.shared.b64 _, [%0];", {}, {{"r", emptyBarrier(slot)}});
}

void Ring::describeTensor(const Expr& map, const Matrix& operand, int outer) const {
  const auto set = [&](std::string_view field, std::string_view index, const Expr& value, bool wide = false) {
    const std::string text = formatted("tensormap.replace.tile.{}.shared::cta.b1024.{} [%0], {}{};", field,
                                       wide ? "b64" : "b32", index, value.isConstant() ? value.str() : "%1");
    std::vector<PtxOperand> inputs{{"r", map}};
    if (!value.isConstant()) inputs.push_back({wide ? "l" : "r", value});
    hopperPtx(ctx_, text, {}, inputs);
  };
  const bool alongDepth = operand.view.rowMajor;
  set("global_address", "", operand.base, true);
  set("rank", "", 1);  // One less than the number of dimensions.
  set("box_dim", "0, ", tensorBoxWidth);
  set("box_dim", "1, ", alongDepth ? outer : tensorBoxWidth);
  set("global_dim", "0, ", alongDepth ? operand.cols : operand.rows);
  set("global_dim", "1, ", alongDepth ? operand.rows : operand.cols);
  set("global_stride", "0, ", operand.ld * scalarBytes, true);
  set("element_stride", "0, ", 1);
  set("element_stride", "1, ", 1);
  set("elemtype", "", 1);  // u16
  set("interleave_layout", "", 0);
  set("swizzle_mode", "", 3);  // 128 bytes
  set("fill_mode", "", 0);     // Zeros beyond the edges.
}

void Ring::prepareTensorMaps(const Expr& lane) {
  const int mapWords = tensorMapBytes / wordBytes;
  const Expr first = workspaceOffset(ctx_, Role::scratch) + groupId(0) * (2 * mapWords);
  maps_ = ctx_.constant("global uint*", "maps", ctx_.buffer(Role::scratch, "global uint*") + first);
  ctx_.comment("Build the maps in the first slot, which is not yet in use, and publish them.");
  for (const int side : {0, 1}) ctx_.assign(pointer_[lane + side * mapWords], 0);
  inlinePtx(ctx_, "bar.warp.sync -1;");
  ctx_.ifThen(equal(lane, 0), [&] {
    describeTensor(address_, bindOperand(ctx_, Role::a), strategy_.group.rows);
    describeTensor(address_ + tensorMapBytes, bindOperand(ctx_, Role::b), strategy_.group.cols);
  });
  inlinePtx(ctx_, "bar.warp.sync -1;");
  for (const int side : {0, 1}) {
    const PtxOperand map{"l", maps_ + side * mapWords};
    hopperPtx(ctx_,
              "tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync.aligned [%0], [%1], 128;",
              {}, {map, {"r", address_ + side * tensorMapBytes}});
    hopperPtx(ctx_, "fence.proxy.tensormap::generic.acquire.gpu [%0], 128;", {}, {map});
  }
  inlinePtx(ctx_, "cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 0; fence.proxy.async; bar.warp.sync -1;");
}

void Ring::copyTensor(const Expr& slot, int side, const Expr& outer, const Expr& k) const {
  const bool alongDepth = viewOf(ctx_, side).rowMajor;
  const int boxes = alongDepth ? 1 : outerOf(strategy_, side) / tensorBoxWidth;
  for (int box = 0; box < boxes; ++box) {
    const Expr first = outer + box * tensorBoxWidth;
    inlinePtx(ctx_,
              "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];",
              {},
              {{"r", address(slot, side) + box * squareBoxBytes},
               {"l", maps_ + side * tensorMapBytes / wordBytes},
               {"r", alongDepth ? k : first},
               {"r", alongDepth ? first : k},
               {"r", fullBarrier(slot)}});
  }
}

void Ring::fill(const Expr& slot, const Expr& phase, const Corner& corner, const Expr& k) const {
  await(emptyBarrier(slot), 1 - phase);  // A new barrier counts as having completed phase 1.
  inlinePtx(ctx_, formatted("mbarrier.arrive.expect_tx.shared.b64 _, [%0], {};", slotBytes_), {},
            {{"r", fullBarrier(slot)}});
  for (const int side : {0, 1}) {
    const Expr& outer = side == 0 ? corner.row : corner.col;
    if (panels_.empty()) {
      copyTensor(slot, side, outer, k);
      continue;
    }
    const Expr from = panels(side).block(outer, k);
    inlinePtx(ctx_,
              formatted("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], {}, [%2];",
                        bytes(side)),
              {}, {{"r", address(slot, side)}, {"l", from}, {"r", fullBarrier(slot)}});
  }
}

Expr Ring::descriptor(const Expr& slot, int side, int slice, const Expr& outer, int k) const {
  // PTX ISA, "Matrix Descriptor Format": an address, two strides in units of 16 bytes, and the swizzle.
  const auto describe = [&](const Expr& offset, int leadingBytes, int strideBytes, bool swizzled) {
    const std::uint64_t fields = static_cast<std::uint64_t>(leadingBytes / 16) << 16U |
                                 static_cast<std::uint64_t>(strideBytes / 16) << 32U |
                                 std::uint64_t{swizzled ? 1U : 0U} << 62U;
    return cast("ulong", ((address(slot, side) + offset) & 0x3ffff) >> 4) | Expr(formatted("{:#x}ul", fields));
  };
  if (!panels_.empty()) {
    const auto bytesTo = [&](int row, int depth) {
      return static_cast<int>(packedOffset(side, 0, row, depth).addend());
    };
    return describe(packedOffset(side, slice, outer, k), bytesTo(0, 8), bytesTo(8, 0), false);
  }
  if (viewOf(ctx_, side).rowMajor)
    return describe(outer * swizzleRowBytes + k * scalarBytes, 16, 8 * swizzleRowBytes, true);
  return describe(outer / tensorBoxWidth * squareBoxBytes + k * swizzleRowBytes, squareBoxBytes, 8 * swizzleRowBytes,
                  true);
}

}  // namespace kgen
