// An operator's second input: its conversions, and the flags that stand in for it.
#include "session.h"

namespace halops::cli {
namespace {

class SecondInput : public Session {
 protected:
  void SetUp() override {
    Session::SetUp();
    save("x.npy", HALOPS_UINT8, {1, 1, 2, 3}, {1, 2, 3, 4, 5, 6});
  }
};

TEST_F(SecondInput, GridOfAnyNumbersBecomesFloat32) {
  for (const halops_dtype dtype : {HALOPS_FLOAT64, HALOPS_FLOAT16, HALOPS_INT64, HALOPS_UINT8}) {
    save("grid.npy", dtype, {1, 1, 2, 2}, {2, 1, 1, 0});
    EXPECT_EQ(values_of(result_of("halops grid-sample x.npy grid.npy --grid-units=pixels")), (Values{6, 2}));
  }
  save("grid.npy", HALOPS_BOOL, {1, 1, 2, 2}, {1});
  expect_refusal("halops grid-sample x.npy grid.npy -o y.npy", "the grid is bool");
}

TEST_F(SecondInput, ThetaIsAFileOrAFlag) {
  save("theta.npy", HALOPS_FLOAT64, {1, 2, 3}, {-1, 0, 0, 0, 1, 0});
  const Values mirrored = {3, 2, 1, 6, 5, 4};
  EXPECT_EQ(values_of(result_of("halops affine-sample x.npy theta.npy --sizes=2,3")), mirrored);
  EXPECT_EQ(values_of(result_of("halops affine-sample x.npy --theta=-1,0,0,0,1,0 --sizes=2,3")), mirrored);
  EXPECT_EQ(run("halops shape affine-grid --theta=1,0,0,0,0,1,0,0,0,0,1,0 --sizes=2,3,4"), "1,2,3,4,3\n");
  expect_refusal("halops affine-sample x.npy -o y.npy --sizes=2,3", "or give --theta");
  expect_refusal("halops affine-sample x.npy -o y.npy --sizes=2,3 --theta=1,0,0,1", "--theta has 4 entries");
  expect_refusal("halops affine-sample x.npy theta.npy -o y.npy --theta=1,0,0,0,1,0", "theta twice");
}

TEST_F(SecondInput, MaskIsZerosAndOnes) {
  save("mask.npy", HALOPS_INT64, {2, 2}, {1, 1, 1, 0});
  EXPECT_EQ(values_of(result_of("halops dilation2d x.npy mask.npy")), (Values{4, 5}));
  save("mask.npy", HALOPS_UINT8, {2, 2}, {1, 255});
  expect_refusal("halops dilation2d x.npy mask.npy -o y.npy", "the value 255");
  save("mask.npy", HALOPS_FLOAT32, {2, 2}, {1});
  expect_refusal("halops dilation2d x.npy mask.npy -o y.npy", "float32[2,2]");
}

TEST_F(SecondInput, IntegerWeightsMustBeExact) {
  save("weights.npy", HALOPS_FLOAT64, {2, 3, 1}, {10});
  EXPECT_EQ(values_of(result_of("halops dilation2d x.npy weights.npy")), Values{16});
  for (const double weight : {0.5, -1.0, 256.0}) {
    save("weights.npy", HALOPS_FLOAT64, {2, 3, 1}, {weight});
    expect_refusal("halops dilation2d x.npy weights.npy -o y.npy", "which uint8 cannot hold");
  }
}

TEST_F(SecondInput, FloatWeightsRoundButDoNotOverflow) {
  save("x.npy", HALOPS_FLOAT32, {1, 1, 1, 1}, {0});
  save("weights.npy", HALOPS_FLOAT64, {1, 1, 1}, {0.1});
  EXPECT_EQ(values_of(result_of("halops dilation2d x.npy weights.npy")), Values{0.1F});
  save("weights.npy", HALOPS_FLOAT64, {1, 1, 1}, {1e300});
  expect_refusal("halops dilation2d x.npy weights.npy -o y.npy", "which float32 cannot hold");
}

TEST_F(SecondInput, BoxAndDiskAreMasks) {
  EXPECT_EQ(values_of(result_of("halops erosion2d x.npy --box=1,2")), (Values{1, 2, 4, 5}));

  Values dot(25);
  dot[12] = 1;
  save("dot.npy", HALOPS_UINT8, {5, 5}, dot);
  const Values disk = {0, 1, 1, 1, 0,  //
                       1, 1, 1, 1, 1,  //
                       1, 1, 1, 1, 1,  //
                       1, 1, 1, 1, 1,  //
                       0, 1, 1, 1, 0};
  EXPECT_EQ(values_of(result_of("halops dilation2d dot.npy --disk=5 --padding=SAME")), disk);

  expect_refusal("halops dilation2d x.npy -o y.npy", "or give --box or --disk");
  expect_refusal("halops dilation2d x.npy -o y.npy --box=1,1 --disk=1", "excludes");
  expect_refusal("halops dilation2d x.npy -o y.npy --box=0,1", "positive");
  expect_refusal("halops dilation2d x.npy -o y.npy --disk=100000", "at most");
}

TEST_F(SecondInput, PadTakesItsValueFromAFile) {
  save("value.npy", HALOPS_INT64, {}, {9});
  EXPECT_EQ(values_of(result_of("halops pad x.npy value.npy --axes=3 --pads=1,-2")), (Values{9, 1, 9, 4}));
  save("value.npy", HALOPS_INT64, {}, {300});
  expect_refusal("halops pad x.npy value.npy --axes=3 --pads=1,0 -o y.npy", "the value 300");
}

}  // namespace
}  // namespace halops::cli
