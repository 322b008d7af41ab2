#include "inputs/elements.h"

#include <cmath>

#include "session.h"

namespace halops::cli {
namespace {

uint16_t half_bits(halops_dtype dtype, double value) {
  return *tensor_of(dtype, {}, {value}).elements<uint16_t>();
}

TEST(Elements, EveryHalfSurvivesARoundTrip) {
  for (const halops_dtype dtype : {HALOPS_FLOAT16, HALOPS_BFLOAT16}) {
    int nans = 0;
    for (int pattern = 0; pattern <= UINT16_MAX; ++pattern) {
      const auto bits = static_cast<uint16_t>(pattern);
      const double value = values_of(View(&bits, dtype, {})).front();
      if (std::isnan(value)) {
        ++nans;
      } else {
        ASSERT_EQ(half_bits(dtype, value), bits);
      }
    }
    EXPECT_EQ(nans, dtype == HALOPS_FLOAT16 ? 2 * 1023 : 2 * 127);
  }
}

TEST(Elements, HalvesRoundToNearestEven) {
  EXPECT_EQ(half_bits(HALOPS_FLOAT16, 1), 0x3c00);
  EXPECT_EQ(half_bits(HALOPS_FLOAT16, 1 + 0x1p-11), 0x3c00);
  EXPECT_EQ(half_bits(HALOPS_FLOAT16, 1 + 0x3p-11), 0x3c02);
  EXPECT_EQ(half_bits(HALOPS_FLOAT16, 0x1p-24), 0x0001);
  EXPECT_EQ(half_bits(HALOPS_FLOAT16, 65519), 0x7bff);
  EXPECT_EQ(half_bits(HALOPS_FLOAT16, -65520), 0xfc00);
  EXPECT_EQ(half_bits(HALOPS_FLOAT16, NAN), 0x7e00);
  EXPECT_EQ(half_bits(HALOPS_BFLOAT16, -1.5), 0xbfc0);
}

TEST(Elements, IntegersSaturate) {
  EXPECT_EQ(values_of(tensor_of(HALOPS_INT8, {4}, {-1e30, 2.9, INFINITY, NAN})), (Values{-128, 2, 127, 0}));
}

}  // namespace
}  // namespace halops::cli
