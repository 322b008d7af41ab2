// halops bench, and the inputs that it makes.
#include <cmath>
#include <thread>

#include "commands/race.h"
#include "halops/halops.hpp"
#include "inputs/synthetic.h"
#include "session.h"

namespace halops::cli {
namespace {

using Bench = Session;
using ::testing::AllOf;
using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::Ge;
using ::testing::Le;

TEST_F(Bench, PrintsOneLineOfFields) {
  const std::string fields =
      "op=resize ms=[0-9.]+ copy_ms=[0-9.]+ ratio=[0-9.]+ kernel=[^ ]+ isa=[^ ]+ tuned=true threads=3\n";
  for (const std::string input : {"64,256,3 --layout=HWC --dtype=uint8", "'" HALOPS_PHOTO "'"}) {
    EXPECT_THAT(run("halops bench --threads=3 resize --sizes=32,128 --seconds=0 " + input),
                ::testing::MatchesRegex(fields));
  }
}

TEST_F(Bench, RefusesWhatItCannotMake) {
  expect_refusal("halops bench resize 4,4 --sizes=2,2 --dtype=float128", "--dtype");
  expect_refusal("halops bench resize 4,4 --sizes=2,2 --seconds=-1", "--seconds");
  expect_refusal("halops bench resize '?,4' --sizes=2,2", "known extents");
  expect_refusal("halops bench resize 100000,100000 --sizes=2,2", "limit");
  expect_refusal("halops bench grid-sample 1,1,4,4 1,4,4,2 --grid=spiral", "--grid");
  expect_refusal("halops bench grid-sample 1,1,4,4 1,4,4,9", "grid");
  expect_refusal("halops bench affine-grid 5 --sizes=2,2", "theta");
}

TEST(Race, TimesTheCallAndTheCopyApart) {
  const Seconds pause(0.002);
  const RaceResult times = race_against_copy([&] { std::this_thread::sleep_for(pause); }, 64, Seconds(0.05));
  EXPECT_GE(times.call, pause);
  EXPECT_LT(times.rival, pause);
}

TEST(Synthetic, NoiseIsSeededAndFillsItsRange) {
  const Values bytes = values_of(make_noise(HALOPS_UINT8, {4099}));
  EXPECT_EQ(bytes, values_of(make_noise(HALOPS_UINT8, {4099})));
  EXPECT_THAT(bytes, ::testing::IsSupersetOf({0, 255}));
  EXPECT_THAT(values_of(make_noise(HALOPS_FLOAT16, {1000})),
              AllOf(Each(AllOf(Ge(0), Le(1))), ::testing::Contains(Ge(0.9))));
}

TEST(Synthetic, ThetaIsAShiftedRotation) {
  const Values theta = values_of(make_theta({2, 2, 3}));
  for (const double* matrix : {theta.data(), theta.data() + 6}) {
    const double angle = std::atan2(matrix[3], matrix[0]);
    EXPECT_THAT(angle, AllOf(Ge(0.2), Le(0.5)));
    const Values expected = {std::cos(angle), -std::sin(angle), 0.1, std::sin(angle), std::cos(angle), 0};
    EXPECT_THAT(Values(matrix, matrix + 6), ::testing::Pointwise(DoubleNear(1e-6), expected));
  }
}

TEST(Synthetic, FlowIsTheIdentityPlusAWave) {
  auto options = defaults<halops_grid_sample_options>();
  options.align_corners = true;
  const Values grid = values_of(make_grid(GridPattern::kFlow, {1, 2, 3, 2}, {1, 1, 2, 3}, options));
  EXPECT_NEAR(grid[4], 1 + 0.04 * std::sin(5 * -1 + 3 * 1), 1e-6);  // x and y of the top right corner.
  EXPECT_NEAR(grid[5], -1 + 0.04 * std::sin(5 * 1 + 3 * -1), 1e-6);
}

TEST(Synthetic, EveryFormOfAGridSamplesTheSamePlaces) {
  const Tensor image = make_noise(HALOPS_FLOAT32, {2, 3, 4, 5, 1});
  const auto sampled = [&](halops_grid_sample_options options, const Shape& shape) {
    options.layout = "NDHWC";
    return values_of(
        grid_sample(image, make_grid(GridPattern::kScatter, shape, image.shape, options), options));
  };
  auto options = defaults<halops_grid_sample_options>();
  const Values expected = sampled(options, {2, 2, 6, 7, 3});
  options.grid_layout = HALOPS_GRID_FIRST;
  options.grid_order = HALOPS_GRID_ZYX;
  for (const halops_grid_units units : {HALOPS_GRID_PIXELS, HALOPS_GRID_FLOW}) {
    options.grid_units = units;
    EXPECT_THAT(sampled(options, {2, 3, 2, 6, 7}), ::testing::Pointwise(DoubleNear(1e-5), expected));
  }
}

}  // namespace
}  // namespace halops::cli
