// From text to attributes.
#include "flags.h"

#include <cmath>

#include "session.h"

namespace halops::cli {
namespace {

using Flag = Session;

TEST_F(Flag, SetsEveryKindOfAttribute) {
  const Flags flags = {{"layout", "HWC"},        {"sizes", "?, 7"},      {"scales", "0.5,1e-3"},
                       {"mode", "bicubic"},      {"antialias", "false"}, {"alpha", "true"},
                       {"cubic_coeff_a", "-0.5"}};
  const auto options = parse_options<halops_resize_options>(flags);
  EXPECT_STREQ(options.layout, "HWC");
  EXPECT_THAT(std::tuple(options.sizes.values, options.sizes.count),
              ::testing::ElementsAre(HALOPS_UNKNOWN, 7));
  EXPECT_THAT(std::tuple(options.scales.values, options.scales.count), ::testing::ElementsAre(0.5, 1e-3));
  EXPECT_EQ(options.mode, HALOPS_RESIZE_CUBIC);
  EXPECT_EQ(options.antialias, HALOPS_OFF);
  EXPECT_EQ(options.exclude_outside, HALOPS_SWITCH_UNSET);
  EXPECT_EQ(options.alpha, HALOPS_ON);
  EXPECT_EQ(options.cubic_coeff_a.as.real, -0.5);
}

TEST_F(Flag, BoolMayBeBare) {
  const std::string command = "halops affine-grid --theta=1,0,0,0,1,0 --sizes=1,2 ";
  EXPECT_EQ(values_of(result_of(command + "--align-corners"))[0], -1);
  EXPECT_EQ(values_of(result_of(command + "--align-corners=true"))[0], -1);
  EXPECT_EQ(values_of(result_of(command + "--align-corners=false"))[0], -0.5);
  expect_refusal(command + "--align-corners=perhaps -o y.npy", "perhaps");
}

TEST_F(Flag, ListMayStartWithAMinus) {
  EXPECT_EQ(run("halops shape pad 8 --pads=-1,-2"), "5\n");
  EXPECT_EQ(run("halops shape pad --pads -1,-2 8"), "5\n");
}

TEST_F(Flag, ListMayBeEmpty) {
  EXPECT_EQ(run("halops shape resize 4,4 --roi= --sizes=2,2"), "2,2\n");
  save("scalar.npy", HALOPS_INT32, {}, {7});
  expect_same(result_of("halops pad scalar.npy --pads="), load_npy("scalar.npy"));
}

TEST_F(Flag, NumberKeepsEveryBit) {
  const auto padding = [](halops_dtype dtype, const std::string& value) {
    save("x.npy", dtype, {1}, {0});
    return result_of("halops pad x.npy --pads=1,0 --value=" + value);
  };
  EXPECT_EQ(*padding(HALOPS_INT64, "9007199254740993").elements<int64_t>(), 9007199254740993);
  EXPECT_EQ(*padding(HALOPS_INT64, "-9223372036854775808").elements<int64_t>(), INT64_MIN);
  EXPECT_EQ(*padding(HALOPS_UINT64, "18446744073709551615").elements<uint64_t>(), UINT64_MAX);
  EXPECT_EQ(*padding(HALOPS_FLOAT64, "0.1").elements<double>(), 0.1);
  EXPECT_EQ(*padding(HALOPS_FLOAT32, "-inf").elements<float>(), -INFINITY);
  EXPECT_TRUE(std::isnan(*padding(HALOPS_FLOAT32, "nan").elements<float>()));
}

TEST_F(Flag, RefusalNamesTheFlagAndTheText) {
  expect_refusal("halops shape resize 4,4 --sizes=2x2", "--sizes has '2x2'");
  expect_refusal("halops shape resize 4,4 --sizes=2,2,", "--sizes has ''");
  expect_refusal("halops shape resize 4,4 --sizes=2.5,2", "--sizes has '2.5'");
  expect_refusal("halops shape resize 4,4 --scales=2,two", "--scales has 'two'");
  expect_refusal("halops shape resize 4,4 --sizes=2,2 --mode=best", "expected one of linear, nearest");
  expect_refusal("halops shape pad 4 '--pads=?,1'", "--pads has '?'");
  expect_refusal("halops shape pad 4 --pads=99999999999999999999,1", "64-bit");
  expect_refusal("halops shape pad 4 --pads=0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0", "--pads has 17 entries");
}

}  // namespace
}  // namespace halops::cli
