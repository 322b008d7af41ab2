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
  expect_choices("resize layout=NHWC sizes=60,100",
                 {{{HALOPS_UINT8, kRgb}, "resize_x_first_u8_by_i16"},
                  {{HALOPS_FLOAT32, kRgb}, "resize_x_first_f32_by_f32"},
                  {{HALOPS_FLOAT64, kRgb}, "resize_x_first_f64_by_f64"},
                  {{HALOPS_INT8, kRgb}, "convert_i8_f32 resize_x_first_f32_by_f32 convert_f32_i8"},
                  {{HALOPS_UINT16, kGray}, "resize_x_first_u16_by_f32"},
                  {{HALOPS_INT16, kGray}, "convert_i16_f32 resize_y_first_f32_by_f32 convert_f32_i16"},
                  {{HALOPS_FLOAT16, kRgb}, "convert_f16_f32 resize_x_first_f32_by_f32 convert_f32_f16"},
                  {{HALOPS_BFLOAT16, kRgb}, "convert_bf16_f32 resize_x_first_f32_by_f32 convert_f32_bf16"},
                  {{HALOPS_FLOAT32, kFeatures}, "resize_channels_f32_by_f32"},
                  {{HALOPS_FLOAT16, kFeatures}, "convert_f16_f32 resize_channels_f32_by_f32 convert_f32_f16"},
                  {kBgr, "resize_x_first_u8_by_i16 pack_pixels_u8"},
                  {kMirrored, "pack_pixels_u8 resize_x_first_u8_by_i16"},
                  {kUpsideDown, "resize_x_first_u8_by_i16"},
                  {kRgbOfRgba, "rearrange resize_x_first_u8_by_i16"},
                  {kOneChannel, "pack_pixels_u32 resize_y_first_f32_by_f32"},
                  {kPlanar, "resize_y_first_f32_by_f32 rearrange"},
                  {kFortran, "resize_x_first_f32_by_f32 transpose_u32"}});
  expect_choices(
      "resize layout=NHWC sizes=120,200 mode=cubic like=pillow",
      {{{HALOPS_UINT8, kRgb}, "resize_x_first_u8_by_i32"},
       {{HALOPS_UINT16, kGray}, "convert_u16_f32 resize_x_first_rounding_f32_by_f64 convert_f32_u16"}});
  expect_choices(
      "resize layout=NHWC sizes=60,100 alpha=true",
      {{{HALOPS_UINT8, kRgba}, "premultiply_rgba resize_x_first_u8_by_f32 unpremultiply_rgba"},
       {{HALOPS_FLOAT32, kRgba}, "premultiply_f32 resize_pixels_f32_by_f32 unpremultiply_f32"},
       {{HALOPS_UINT16, kRgba},
        "convert_u16_f32 premultiply_f32 resize_pixels_f32_by_f32 unpremultiply_f32 convert_f32_u16"}});
  expect_choices("resize layout=NHWC sizes=40,60",
                 {{{HALOPS_FLOAT32, kRgb}, "resize_pixels_f32_by_f32"},
                  {{HALOPS_FLOAT32, kRgb, with_gaps_between_pixels(kRgb)}, "resize_pixels_f32_by_f32"}});
  expect_choices("resize sizes=200", {{{HALOPS_FLOAT32, {2, 8, 100}}, "resize_signals_paired_f32_by_f32"},
                                      {{HALOPS_FLOAT32, {2, 8, 170}}, "resize_signals_f32_by_f32"}});
  expect_choices("resize layout=NHWC sizes=60,100 out_dtype=float32",
                 {{{HALOPS_UINT8, kRgb}, "resize_x_first_u8_f32_by_f32"},
                  {{HALOPS_INT16, kGray}, "convert_i16_f32 resize_y_first_f32_by_f32"},
                  {{HALOPS_FLOAT64, kRgb}, "resize_x_first_f64_by_f64 convert_f64_f32"}});
  expect_choices("resize layout=NHWC sizes=60,100 mode=nearest",
                 {{{HALOPS_UINT8, kRgb}, "shuffle_bytes"},
                  {{HALOPS_INT64, kGray}, "gather_columns_u64"},
                  {kRgbOfRgba, "gather_runs"}});
  expect_choices("resize layout=NHWC sizes=130,250 mode=nearest", {{kRgbOfRgba, "rearrange shuffle_bytes"}});
  expect_choices("resize layout=NHWC sizes=30,50 mode=nearest out_dtype=float32",
                 {{{HALOPS_UINT8, kRgb}, "shuffle_bytes convert_u8_f32"},
                  {{HALOPS_INT16, kFeatures}, "gather_runs convert_i16_f32"}});
}

TEST(Choice, OfSamplingAtAFewPoints) {
  const Input grid{HALOPS_FLOAT32, {1, 2, 16, 2}, uniform(-1, 1)};
  expect_choices("grid_sample layout=NHWC",
                 {{{HALOPS_UINT8, kRgb}, "sample_rgb_linear2d_u8"},
                  {{HALOPS_UINT8, kRgba}, "sample_rgba_linear2d_u8"},
                  {{HALOPS_FLOAT32, kGray}, "sample_planes_linear2d_f32"},
                  {{HALOPS_FLOAT64, kGray}, "sample_strided_linear2d_f64"},
                  {{HALOPS_INT8, kRgb}, "sample_any_strided_linear2d convert_f32_i8 interleave_u8"},
                  {{HALOPS_UINT16, kGray}, "sample_any_strided_linear2d convert_f32_u16"},
                  {{HALOPS_INT16, kGray}, "sample_any_strided_linear2d convert_f32_i16"},
                  {{HALOPS_BFLOAT16, kRgb}, "sample_any_strided_linear2d convert_f32_bf16 interleave_u16"},
                  {{HALOPS_FLOAT32, kFeatures}, "sample_channels_linear2d_f32"},
                  {{HALOPS_FLOAT16, kFeatures}, "sample_any_channels_linear2d convert_f32_f16"},
                  {kBgr, "sample_rgb_linear2d_u8 pack_pixels_u8"},
                  {kMirrored, "sample_any_strided_linear2d convert_f32_u8 interleave_u8"},
                  {kRgbOfRgba, "sample_any_strided_linear2d convert_f32_u8 interleave_u8"},
                  {kOneChannel, "sample_any_strided_linear2d"},
                  {kPlanar, "sample_planes_linear2d_f32 interleave_u32"},
                  {kFortran, "sample_any_strided_linear2d"}},
                 {grid});
  expect_choices("grid_sample layout=NHWC out_dtype=float32",
                 {{{HALOPS_UINT8, kRgb}, "sample_any_strided_linear2d interleave_u32"}}, {grid});
  expect_choices("grid_sample layout=NHWC mode=nearest",
                 {{{HALOPS_UINT8, kRgb}, "sample_rgb_nearest2d_u8"},
                  {{HALOPS_UINT8, kRgba}, "sample_planes_nearest2d_u32"},
                  {{HALOPS_INT16, kGray}, "sample_strided_nearest2d_u16"}},
                 {grid});
}

TEST(Choice, OfSamplingThatReadsMostOfItsImage) {
  expect_choices(
      "affine_sample layout=NHWC sizes=96,160",
      {{{HALOPS_INT8, kRgb}, "convert_i8_f32 sample_rgb_linear2d_f32 convert_f32_i8"},
       {{HALOPS_UINT16, kGray}, "convert_u16_f32 sample_planes_linear2d_f32 convert_f32_u16"},
       {{HALOPS_FLOAT16, kFeatures}, "convert_f16_f32 sample_channels_linear2d_f32 convert_f32_f16"},
       {kMirrored, "pack_pixels_u8 sample_rgb_linear2d_u8"},
       {kRgbOfRgba, "rearrange sample_rgb_linear2d_u8"},
       {kOneChannel, "pack_pixels_u32 sample_planes_linear2d_f32"}},
      {{HALOPS_FLOAT32, {1, 2, 3}, uniform(-1, 1)}});
}

TEST(Choice, OfMorphology) {
  const Input box{HALOPS_BOOL, {5, 5}, uniform(1, 1)};
  expect_choices("dilation2d layout=NHWC padding=SAME",
                 {{{HALOPS_UINT8, kRgb}, "dilate_flat_u8"},
                  {{HALOPS_FLOAT32, kRgb}, "dilate_flat_f32"},
                  {{HALOPS_FLOAT64, kRgb}, "dilate_flat_f64"},
                  {{HALOPS_INT8, kRgb}, "dilate_flat_u8"},
                  {{HALOPS_UINT16, kRgb}, "dilate_flat_u16"},
                  {{HALOPS_INT16, kRgb}, "dilate_flat_u16"},
                  {{HALOPS_FLOAT16, kRgb}, "convert_f16_f32 dilate_flat_f32 convert_f32_f16"},
                  {{HALOPS_BFLOAT16, kRgb}, "convert_bf16_f32 dilate_flat_f32 convert_f32_bf16"},
                  {kBgr, "pack_pixels_u8 dilate_flat_u8"},
                  {kMirrored, "pack_pixels_u8 dilate_flat_u8"},
                  {kRgbOfRgba, "rearrange dilate_flat_u8"},
                  {kOneChannel, "pack_pixels_u32 dilate_flat_f32"},
                  {kPlanar, "interleave_u32 dilate_flat_f32"},
                  {kFortran, "transpose_u32 dilate_flat_f32"},
                  {{HALOPS_UINT8, {1, 16, 16, 3}}, "dilate_small_u8"}},
                 {box});
  for (const Choice& choice :
       {Choice{{HALOPS_UINT8, kRgb}, "dilate_pixels_u8"},
        {{HALOPS_FLOAT32, kFeatures}, "dilate_rows_f32"},
        {{HALOPS_INT16, kRgb}, "convert_i16_f32 rearrange dilate_rows_f32 convert_f32_i16"}}) {
    const Input weights{choice.image.dtype, {3, 3, choice.image.shape.back()}, uniform(0, 9)};
    expect_choices("erosion2d layout=NHWC padding=SAME", {choice}, {weights});
  }
  expect_choices("dilation2d layout=NHWC padding=SAME strides=2,2",
                 {{{HALOPS_FLOAT32, kFeatures}, "dilate_pool_f32"},
                  {{HALOPS_INT8, kFeatures}, "dilate_pool_u8"},
                  {{HALOPS_FLOAT16, kFeatures}, "convert_f16_f32 dilate_pool_f32 convert_f32_f16"}},
                 {{HALOPS_BOOL, {3, 3}, uniform(1, 1)}});
  expect_choices("dilation2d layout=NHWC out_dtype=int32",
                 {{{HALOPS_UINT8, kRgb}, "convert_u8_f32 dilate_rows_f32 convert_f32_i32"}},
                 {{HALOPS_UINT8, {3, 3, 3}, uniform(0, 9)}});
}

TEST(Choice, OfPreprocess) {
  expect_choices("preprocess sizes=64,64",
                 {{{HALOPS_UINT8, kRgb}, "resize_x_first_u8_by_i16 normalize_u8_f32"},
                  {{HALOPS_UINT8, kRgba}, "resize_x_first_u8_by_i16 normalize_u8_f32"},
                  {kBgr, "resize_x_first_u8_by_i16 normalize_u8_f32"},
                  {kMirrored, "pack_pixels_u8 resize_x_first_u8_by_i16 normalize_u8_f32"},
                  {kRgbOfRgba, "rearrange resize_x_first_u8_by_i16 normalize_u8_f32"}});
  expect_choices("preprocess sizes=64,64 format=nv12 out_dtype=float16",
                 {{{HALOPS_UINT8, {144, 160}}, "load_nv12 resize_x_first_u8_by_i16 normalize_u8_f16"}});
  expect_choices("preprocess sizes=64,64 mode=nearest",
                 {{{HALOPS_UINT8, kRgb}, "preprocess_nearest_u8_f32"}});
}

TEST(Choice, OfMoves) {
  expect_choices("pad pads=0,2,2,0,0,2,2,0", {{{HALOPS_UINT8, kRgb}, "pad_rows_u8"},
                                              {{HALOPS_FLOAT32, kFeatures}, "fill_u32 pad_rows_u32"}});
  expect_choices("pad pads=0,2,2,0,0,2,2,0",
                 {{kBgr, "fill_u8 shuffle_bytes"}, {kMirrored, "fill_u8 shuffle_bytes"}});
  expect_choices("pad pads=0,0,1,1,0,0,1,1", {{{HALOPS_FLOAT32, {1, 128, 7, 7}}, "shuffle_bytes"}});
  expect_choices("depth_to_space layout=NHWC block_size=2", {{{HALOPS_FLOAT32, kFeatures}, "copy_pairs"}});
  expect_choices("space_to_depth layout=NHWC block_size=2", {{{HALOPS_UINT8, kRgb}, "copy_pairs"}});
}

}  // namespace
}  // namespace halops::test
