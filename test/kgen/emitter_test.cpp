#include <gtest/gtest.h>

#include "emitter/context.hpp"

namespace kgen {
namespace {

const Expr x("x");
const Expr y("y");

TEST(Expr, FoldsIntegers) {
  EXPECT_EQ((Expr(6) * 7 / 2 % 8).str(), "5");
  EXPECT_EQ((x + 1 + 2).str(), "x + 3");
  EXPECT_EQ((x + 3 - 3).str(), "x");
  EXPECT_EQ(((x + 2) * 4).str(), "x * 4 + 8");
  EXPECT_EQ((x * 1 + y * 0).str(), "x");
  EXPECT_EQ((x / 1 + y % 1).str(), "x");
  EXPECT_EQ(ceilDiv(x, 16).str(), "(x + 15) / 16");
  EXPECT_EQ(minOf(Expr(3), 2).str(), "2");
}

TEST(Expr, FoldsConditions) {
  EXPECT_EQ((Expr(1) < 2 && x < y).str(), "x < y");
  EXPECT_TRUE((x < y && Expr(2) < 1).is(0));
  EXPECT_TRUE((x < y || Expr(1) < 2).is(1));
  EXPECT_EQ(choose(0, x, y).str(), "y");
}

TEST(Expr, KeepsTheMeaningWithParentheses) {
  EXPECT_EQ((x - (y + x)).str(), "x - (y + x)");
  EXPECT_EQ((x - (y - 1)).str(), "x - y + 1");
  EXPECT_EQ((1 - (x + y)).str(), "-(x + y) + 1");
  EXPECT_EQ((x * (y / 2)).str(), "x * (y / 2)");
  EXPECT_EQ((x * -2).str(), "x * (-2)");
  EXPECT_EQ((-(-x)).str(), "-(-x)");
  EXPECT_EQ(equal(x & 1, 0).str(), "(x & 1) == 0");
  EXPECT_EQ((choose(x < y, x, y) + 1).str(), "(x < y ? x : y) + 1");
  EXPECT_EQ((x + 1)[y].str(), "(x + 1)[y]");
}

Kernel emit(const std::function<void(KgenContext&)>& body) {
  const Device device = profile("amd");
  KgenContext ctx(device, {});
  body(ctx);
  return ctx.finish("test", 64, "one", [](const Sizes& sizes, const OwnArguments&) { return Range{sizes.m, 1, 1}; });
}

TEST(KgenContext, IndentsBlocksAndKeepsNamesApart) {
  const Kernel kernel = emit([](KgenContext& ctx) {
    const Expr sum = ctx.variable("int", "i", 0);
    ctx.forRange("i", 0, ctx.scalar(Field::m), 2, [&](const Expr& i) {
      ctx.ifThen(i > 3, [&] { ctx.assign(sum, sum + i); }, [&] { ctx.barrier(); });
      ctx.ifThen(0, [&] { ctx.line("never;"); });
    });
  });
  EXPECT_TRUE(kernel.definition.ends_with(R"((
    int m) {
  int i = 0;
  for (int i_2 = 0; i_2 < m; i_2 += 2) {
    if (i_2 > 3) {
      i = i + i_2;
    } else {
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  }
}
)")) << kernel.definition;
}

TEST(KgenContext, CarriesItsArgumentsAndGeometry) {
  const Kernel kernel = emit([](KgenContext& ctx) {
    ctx.assign(ctx.buffer(Role::c, "global float*")[ctx.field(Role::c, Field::offset)], ctx.scalar(Field::alpha));
    ctx.scalar(Field::alpha);
  });
  EXPECT_EQ(kernel.parameters,
            (std::vector<Parameter>{{Field::alpha}, {Field::buffer, Role::c}, {Field::offset, Role::c}}));
  EXPECT_NE(kernel.definition.find("float alpha,\n    global float* bufferC, long offsetC)"), std::string::npos);
  EXPECT_NE(kernel.definition.find("reqd_work_group_size(64, 1, 1)"), std::string::npos);
  EXPECT_EQ(kernel.groupCounts({5}, {}), (Range{5, 1, 1}));
}

TEST(KgenContext, WritesAHelperOnceInAFile) {
  const Kernel kernel = emit([](KgenContext& ctx) {
    for (int i = 0; i < 2; ++i)
      ctx.statement(call(ctx.helper("int", "one", "void", [&] { ctx.line("return 1;"); }), {}));
  });
  const std::string source = sourceOf(std::array{kernel, kernel});
  const std::string helper = "int one(void) {\n  return 1;\n}\n";
  EXPECT_EQ(source.find(helper), 0U);
  EXPECT_EQ(source.rfind(helper), 0U);
}

}  // namespace
}  // namespace kgen
