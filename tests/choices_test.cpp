// The kernels that ordinary calls get. A planner that falls to a slow kernel is still right, so no other test
// would notice.
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "draw/contents.h"
#include "support/trial.h"

namespace halops::test {
namespace {

const Extents kRgb = {1, 96, 160, 3};
const Extents kRgba = {1, 96, 160, 4};
const Extents kGray = {1, 96, 160, 1};
const Extents kFeatures = {1, 24, 40, 64};

struct Image {
  halops_dtype dtype;
  Extents shape;
  Extents strides = dense_strides(shape);
};

const Image kBgr{HALOPS_UINT8, kRgb, flipped(kRgb, 3)};
const Image kMirrored{HALOPS_UINT8, kRgb, flipped(kRgb, 2)};
const Image kUpsideDown{HALOPS_UINT8, kRgb, flipped(kRgb, 1)};
const Image kRgbOfRgba{HALOPS_UINT8, kRgb, with_gaps_between_pixels(kRgb)};
const Image kOneChannel{HALOPS_FLOAT32, kGray, dense_strides(kRgb)};
const Image kPlanar{HALOPS_FLOAT32, kRgb, with_axis_outermost(kRgb, 3)};
const Image kFortran{HALOPS_FLOAT32, kGray, in_fortran_order(kGray)};

struct Choice {
  Image image;
  const char* kernels;  // For AVX2, in the order in which they run.
};

// Other CPUs have other vectors and so may choose otherwise, but never a general kernel.
void expect_choices(const std::string& operation, const std::vector<Choice>& choices,
                    const std::vector<Input>& other_inputs = {}) {
  for (halops_target target = HALOPS_TARGET_X86_64; target <= HALOPS_TARGET_NEON; ++target) {
    if (!halops_target_is_available(target) || !has_tuned_filters(target)) continue;
    for (const auto& [image, kernels] : choices) {
      Call call{Operation::parse(operation), {{image.dtype, image.shape, fill_noise}}};
      call.inputs.insert(call.inputs.end(), other_inputs.begin(), other_inputs.end());
      Trial trial(call, target, Arrangement::kDense, 0);
      trial.set_input_strides(image.strides);
      SCOPED_TRACE(trial.description());
      if (target == HALOPS_TARGET_AVX2) {
        EXPECT_EQ(trial.kernel_names(), kernels);
      }
      EXPECT_TRUE(trial.kernel().tuned);
      EXPECT_EQ(trial.failure(), "");
    }
  }
}

TEST(Choice, OfResize) {
  expect_choices("resize layout=NHWC sizes=60,100", {{{HALOPS_UINT8, kRgb}, "?"},
                                                     {{HALOPS_FLOAT32, kRgb}, "?"},
                                                     {{HALOPS_FLOAT64, kRgb}, "?"},
                                                     {{HALOPS_INT8, kRgb}, "?"},
                                                     {{HALOPS_UINT16, kGray}, "?"},
                                                     {{HALOPS_INT16, kGray}, "?"},
                                                     {{HALOPS_FLOAT16, kRgb}, "?"},
                                                     {{HALOPS_BFLOAT16, kRgb}, "?"},
                                                     {{HALOPS_FLOAT32, kFeatures}, "?"},
                                                     {{HALOPS_FLOAT16, kFeatures}, "?"},
                                                     {kBgr, "?"},
                                                     {kMirrored, "?"},
                                                     {kUpsideDown, "?"},
                                                     {kRgbOfRgba, "?"},
                                                     {kOneChannel, "?"},
                                                     {kPlanar, "?"},
                                                     {kFortran, "?"}});
  expect_choices("resize layout=NHWC sizes=120,200 mode=cubic like=pillow",
                 {{{HALOPS_UINT8, kRgb}, "?"}, {{HALOPS_UINT16, kGray}, "?"}});
  expect_choices(
      "resize layout=NHWC sizes=60,100 alpha=true",
      {{{HALOPS_UINT8, kRgba}, "?"}, {{HALOPS_FLOAT32, kRgba}, "?"}, {{HALOPS_UINT16, kRgba}, "?"}});
  expect_choices("resize layout=NHWC sizes=60,100 out_dtype=float32",
                 {{{HALOPS_UINT8, kRgb}, "?"}, {{HALOPS_INT16, kGray}, "?"}, {{HALOPS_FLOAT64, kRgb}, "?"}});
  expect_choices("resize layout=NHWC sizes=60,100 mode=nearest",
                 {{{HALOPS_UINT8, kRgb}, "?"}, {{HALOPS_INT64, kGray}, "?"}, {kRgbOfRgba, "?"}});
}

TEST(Choice, OfSampling) {
  const Input grid{HALOPS_FLOAT32, {1, 40, 64, 2}, uniform(-1, 1)};
  expect_choices("grid_sample layout=NHWC",
                 {{{HALOPS_UINT8, kRgb}, "?"},
                  {{HALOPS_UINT8, kRgba}, "?"},
                  {{HALOPS_FLOAT32, kGray}, "?"},
                  {{HALOPS_FLOAT64, kGray}, "?"},
                  {{HALOPS_INT8, kRgb}, "?"},
                  {{HALOPS_UINT16, kGray}, "?"},
                  {{HALOPS_INT16, kGray}, "?"},
                  {{HALOPS_BFLOAT16, kRgb}, "?"},
                  {{HALOPS_FLOAT32, kFeatures}, "?"},
                  {{HALOPS_FLOAT16, kFeatures}, "?"},
                  {kBgr, "?"},
                  {kMirrored, "?"},
                  {kRgbOfRgba, "?"},
                  {kOneChannel, "?"},
                  {kPlanar, "?"},
                  {kFortran, "?"}},
                 {grid});
  expect_choices("grid_sample layout=NHWC out_dtype=float32", {{{HALOPS_UINT8, kRgb}, "?"}}, {grid});
  expect_choices("grid_sample layout=NHWC mode=nearest",
                 {{{HALOPS_UINT8, kRgb}, "?"}, {{HALOPS_INT16, kGray}, "?"}}, {grid});
}

TEST(Choice, OfMorphology) {
  const Input box{HALOPS_BOOL, {5, 5}, uniform(1, 1)};
  expect_choices("dilation2d layout=NHWC padding=SAME",
                 {{{HALOPS_UINT8, kRgb}, "?"},
                  {{HALOPS_FLOAT32, kRgb}, "?"},
                  {{HALOPS_FLOAT64, kRgb}, "?"},
                  {{HALOPS_INT8, kRgb}, "?"},
                  {{HALOPS_UINT16, kRgb}, "?"},
                  {{HALOPS_INT16, kRgb}, "?"},
                  {{HALOPS_FLOAT16, kRgb}, "?"},
                  {{HALOPS_BFLOAT16, kRgb}, "?"},
                  {kBgr, "?"},
                  {kMirrored, "?"},
                  {kRgbOfRgba, "?"},
                  {kOneChannel, "?"},
                  {kPlanar, "?"},
                  {kFortran, "?"}},
                 {box});
  for (const Choice& choice :
       {Choice{{HALOPS_UINT8, kRgb}, "?"}, {{HALOPS_FLOAT32, kFeatures}, "?"}, {{HALOPS_INT16, kRgb}, "?"}}) {
    const Input weights{choice.image.dtype, {3, 3, choice.image.shape.back()}, uniform(0, 9)};
    expect_choices("erosion2d layout=NHWC padding=SAME", {choice}, {weights});
  }
  expect_choices("dilation2d layout=NHWC out_dtype=int32", {{{HALOPS_UINT8, kRgb}, "?"}},
                 {{HALOPS_UINT8, {3, 3, 3}, uniform(0, 9)}});
}

TEST(Choice, OfPreprocess) {
  expect_choices("preprocess sizes=64,64", {{{HALOPS_UINT8, kRgb}, "?"},
                                            {{HALOPS_UINT8, kRgba}, "?"},
                                            {kBgr, "?"},
                                            {kMirrored, "?"},
                                            {kRgbOfRgba, "?"}});
  expect_choices("preprocess sizes=64,64 format=nv12 out_dtype=float16", {{{HALOPS_UINT8, {144, 160}}, "?"}});
  expect_choices("preprocess sizes=64,64 mode=nearest", {{{HALOPS_UINT8, kRgb}, "?"}});
}

TEST(Choice, OfMoves) {
  expect_choices("pad pads=0,2,2,0,0,2,2,0",
                 {{{HALOPS_UINT8, kRgb}, "?"}, {{HALOPS_FLOAT32, kFeatures}, "?"}});
  expect_choices("depth_to_space layout=NHWC block_size=2", {{{HALOPS_FLOAT32, kFeatures}, "?"}});
  expect_choices("space_to_depth layout=NHWC block_size=2", {{{HALOPS_UINT8, kRgb}, "?"}});
}

}  // namespace
}  // namespace halops::test
