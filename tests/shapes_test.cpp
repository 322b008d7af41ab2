// The shape queries and the window query, from the library that has no kernels.
#include "halops/shapes.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "halops/halops.hpp"
#include "support/operation.h"
#include "support/shape_refusals.h"
#include "support/text.h"

namespace halops::test {
namespace {

constexpr int64_t kAny = HALOPS_UNKNOWN;

// The output's shape, or the refusal's message.
std::string shape_of(const std::string& operation, const std::vector<Extents>& inputs) {
  Context context;
  halops_shape shape{};
  const halops_status status = Operation::parse(operation).query(&context, inputs, &shape);
  return status == HALOPS_OK ? comma_list(extents_of(shape)) : context.message;
}

halops_window_options window_options(const std::string& attributes) {
  auto options = defaults<halops_window_options>();
  parse_attributes(attributes, attributes_of<halops_window_options>(), &options);
  return options;
}

std::string window_of(const Extents& shape, const std::string& attributes) {
  const Window result = window(shape, window_options(attributes));
  return comma_list(result.pads) + " -> " + comma_list(result.extents);
}

TEST(ResizeShape, KeepsUnknownExtentsOnlyWhereItMust) {
  EXPECT_EQ(shape_of("resize sizes=224,224", {{1, 3, kAny, kAny}}), "1,3,224,224");
  EXPECT_EQ(shape_of("resize sizes=-1,224", {{kAny, 3, 10, 10}}), "-1,3,-1,224");
  EXPECT_EQ(shape_of("resize scales=2,3 layout=NHWC", {{kAny, 5, kAny, 4}}), "-1,10,-1,4");
  EXPECT_EQ(shape_of("resize sizes=64,64 keep_aspect_ratio=not_larger", {{1, 3, kAny, 20}}), "1,3,-1,-1");
}

TEST(ResizeShape, RoundsScalesAsEachFrameworkDoes) {
  EXPECT_EQ(shape_of("resize scales=0.29,0.5", {{100, 7}}), "29,3");
  EXPECT_EQ(shape_of("resize scales=0.29,0.5 like=pytorch", {{100, 7}}), "28,3");
  EXPECT_EQ(shape_of("resize scales=0.5,0.5 like=opencv", {{5, 7}}), "2,4");
}

TEST(ResizeShape, KeepsTheAspectRatio) {
  EXPECT_EQ(shape_of("resize sizes=640,640 keep_aspect_ratio=not_larger", {{1080, 1920}}), "360,640");
  EXPECT_EQ(shape_of("resize sizes=640,640 keep_aspect_ratio=not_smaller", {{1080, 1920}}), "640,1138");
}

TEST(ResizeShape, ReachesTheLargestExtent) {
  EXPECT_EQ(shape_of("resize sizes=2147483647,2147483647", {{1, 2147483647}}), "2147483647,2147483647");
}

TEST(SampleShape, TakesTheBatchFromTheGridOnlyIfThatIsAboveOne) {
  EXPECT_EQ(shape_of("grid_sample", {{kAny, 3, 8, 8}, {5, 6, 7, 2}}), "5,3,6,7");
  EXPECT_EQ(shape_of("grid_sample", {{kAny, 3, 8, 8}, {1, 6, 7, 2}}), "-1,3,6,7");
  EXPECT_EQ(shape_of("grid_sample", {{4, 3, 8, 8}, {kAny, 6, 7, 2}}), "4,3,6,7");
  EXPECT_EQ(shape_of("affine_sample sizes=6,7", {{kAny, 3, 8, 8}, {5, 2, 3}}), "5,3,6,7");
  EXPECT_EQ(shape_of("affine_sample sizes=6,7", {{kAny, 3, 8, 8}, {1, 2, 3}}), "-1,3,6,7");
}

TEST(SampleShape, KeepsUnknownExtentsOnlyWhereItMust) {
  EXPECT_EQ(shape_of("grid_sample", {{2, kAny, kAny, kAny}, {2, 6, kAny, kAny}}), "2,-1,6,-1");
  EXPECT_EQ(shape_of("grid_sample layout=NDHWC grid_layout=first", {{2, 9, 9, 9, 4}, {2, 3, 5, kAny, 7}}),
            "2,5,-1,7,4");
  EXPECT_EQ(shape_of("affine_sample sizes=-1,7", {{2, 3, kAny, kAny}, {kAny, kAny, kAny}}), "2,3,-1,7");
  EXPECT_EQ(shape_of("affine_grid sizes=4,-1", {{kAny, 2, 3}}), "-1,4,-1,2");
  EXPECT_EQ(shape_of("affine_grid sizes=4,5,6 grid_layout=first", {{7, kAny, kAny}}), "7,3,4,5,6");
}

TEST(MorphologyShape, KeepsUnknownExtentsOnlyWhereItMust) {
  EXPECT_EQ(shape_of("dilation2d", {{1, kAny, 9, 9}, {3, 2, 16}}), "1,16,7,8");
  EXPECT_EQ(shape_of("erosion2d filter_layout=CHW", {{1, kAny, 9, 9}, {16, 3, 2}}), "1,16,7,8");
  EXPECT_EQ(shape_of("dilation2d", {{1, kAny, 9, 9}, {3, 3}}), "1,-1,7,7");
  EXPECT_EQ(shape_of("dilation2d", {{1, 4, 9, 9}, {kAny, 3, kAny}}), "1,4,-1,7");
  EXPECT_EQ(shape_of("erosion2d padding=SAME strides=2,2", {{kAny, 4, 9, kAny}, {kAny, kAny}}), "-1,4,5,-1");
}

TEST(MoveShape, KeepsUnknownExtentsOnlyWhereItMust) {
  EXPECT_EQ(shape_of("pad pads=0,1,-2,0,1,5", {{kAny, kAny, 9}}), "-1,-1,12");
  EXPECT_EQ(shape_of("pad pads=1,2 axes=-1 mode=wrap", {{kAny, 9}}), "-1,12");
  EXPECT_EQ(shape_of("depth_to_space block_size=3", {{2, kAny, 4, kAny}}), "2,-1,12,-1");
  EXPECT_EQ(shape_of("space_to_depth block_size=2 layout=NHWC", {{kAny, 6, kAny, 3}}), "-1,3,-1,12");
}

TEST(PreprocessShape, CountsEveryImageOrBox) {
  EXPECT_EQ(shape_of("preprocess sizes=4,5", {{9, 9}, {9, 7, 4}, {3, 6, 8, 3}, {0, 6, 8, 1}}), "5,3,4,5");
  EXPECT_EQ(shape_of("preprocess sizes=4,5 out_format=gray out_layout=NHWC", {{9, 3}}), "1,4,5,1");
  EXPECT_EQ(shape_of("preprocess sizes=4,5 format=nv12", {{6, 2}, {2, 9, 6}}), "3,3,4,5");
  EXPECT_EQ(shape_of("preprocess sizes=4,5 format=nv12_planes", {{2, 5, 7}, {2, 3, 4, 2}}), "2,3,4,5");
  EXPECT_EQ(shape_of("preprocess sizes=4,5 boxes=0,0,2,2", {{3, 6, 8, 3}}), "3,3,4,5");
  EXPECT_EQ(shape_of("preprocess sizes=4,5 boxes=0,0,2,2,1,1,8,6", {{6, 8, 3}}), "2,3,4,5");
  EXPECT_EQ(shape_of("preprocess sizes=4,5 boxes=empty", {{6, 8, 3}}), "0,3,4,5");
  EXPECT_EQ(shape_of("preprocess sizes=4,5 boxes=empty", {{2, 6, 8, 3}}), "0,3,4,5");
}

TEST(PreprocessShape, KeepsOnlyTheRemainderOfThePadding) {
  const std::string letterbox = "preprocess fit=letterbox pad_multiple=32 sizes=";
  EXPECT_EQ(shape_of(letterbox + "640,640", {{1080, 1920}}), "1,3,384,640");
  EXPECT_EQ(shape_of(letterbox + "640,640", {{1080, 810}}), "1,3,640,480");
  EXPECT_EQ(shape_of(letterbox + "650,640", {{1080, 1920}}), "1,3,362,640");
  EXPECT_EQ(shape_of(letterbox + "640,640", {{1080, 1920}, {480, 640}}), "2,3,480,640");
  EXPECT_EQ(shape_of(letterbox + "640,640 enlarge=false", {{100, 50}, {20, 70}}), "2,3,128,96");
}

TEST(PreprocessShape, KeepsUnknownExtentsOnlyWhereItMust) {
  EXPECT_EQ(shape_of("preprocess sizes=4,5 fit=center_crop", {{kAny, kAny, kAny}}), "1,3,4,5");
  EXPECT_EQ(shape_of("preprocess sizes=-1,5 fit=letterbox", {{6, 8}, {kAny, 6, 8, 3}}), "-1,3,-1,5");
  EXPECT_EQ(shape_of("preprocess sizes=4,5 format=nv12", {{kAny, kAny}}), "1,3,4,5");
  EXPECT_EQ(shape_of("preprocess sizes=4,5 format=nv12_planes", {{kAny, 5, kAny}, {2, kAny, 4, 2}}),
            "2,3,4,5");
  EXPECT_EQ(shape_of("preprocess sizes=4,5 boxes=0,0,2,2,1,1,8,6", {{kAny, kAny, kAny, 3}}), "2,3,4,5");
  const std::string letterbox = "preprocess sizes=64,64 fit=letterbox pad_multiple=8";
  EXPECT_EQ(shape_of(letterbox, {{kAny, 128}}), "1,3,-1,-1");
  EXPECT_EQ(shape_of(letterbox, {{kAny, 20, 128, 3}}), "-1,3,16,64");
  EXPECT_EQ(shape_of(letterbox + " boxes=0,0,128,20", {{kAny, kAny}}), "1,3,16,64");
}

TEST(PreprocessShape, TakesAnUnknownBatchWhereverItTakesAnEmptyOne) {
  for (const int64_t batch : {int64_t{0}, kAny}) {
    const std::string images = std::to_string(batch);
    EXPECT_EQ(shape_of("preprocess sizes=4,5", {{batch, 6, 0, 3}}), images + ",3,4,5");
    EXPECT_EQ(shape_of("preprocess sizes=4,5 boxes=0,0,9,9", {{batch, 6, 8, 3}}), images + ",3,4,5");
    EXPECT_EQ(shape_of("preprocess sizes=4,5 fit=center_crop", {{batch, 1, 1 << 28, 3}}), images + ",3,4,5");
    EXPECT_EQ(shape_of("preprocess sizes=64,64 fit=letterbox pad_multiple=8", {{batch, 20, 128, 3}}),
              images + ",3,16,64");
  }
}

TEST(ShapeQueries, RefuseWhatShapesShowAndLeaveTheResult) {
  for (const ShapeRefusal& refusal : shape_refusals()) {
    SCOPED_TRACE(std::string(refusal.operation) + " of " + comma_list(refusal.inputs.front()));
    Context context;
    const Shape before{7, 7, 7};
    Shape result = before;
    EXPECT_EQ(Operation::parse(refusal.operation).query(&context, refusal.inputs, &result),
              HALOPS_INVALID_ARGUMENT);
    EXPECT_PRED2(mentions, std::string(context.message), refusal.argument);
    EXPECT_TRUE(result == before);
  }
}

TEST(ShapeQueries, RefuseMalformedShapes) {
  const auto options = *Operation::parse("resize sizes=2,2").get<halops_resize_options>();
  for (const halops_shape& x : {halops_shape{2, {4, -2}}, halops_shape{2, {4, int64_t{1} << 31}},
                                halops_shape{-1, {}}, halops_shape{HALOPS_MAX_RANK + 1, {}}}) {
    Context context;
    Shape y;
    EXPECT_EQ(halops_resize_shape(&context, &x, &options, &y), HALOPS_INVALID_ARGUMENT);
    EXPECT_PRED2(mentions, std::string(context.message), "x");
  }
}

TEST(ShapeQueries, RefuseNullShapesAndNeedNoContext) {
  const auto options = *Operation::parse("resize sizes=2,3").get<halops_resize_options>();
  const Shape x{4, 4};
  Shape y;
  EXPECT_EQ(halops_resize_shape(nullptr, nullptr, &options, &y), HALOPS_INVALID_ARGUMENT);
  EXPECT_EQ(halops_resize_shape(nullptr, &x, &options, nullptr), HALOPS_INVALID_ARGUMENT);
  EXPECT_EQ(halops_resize_shape(nullptr, &x, &options, &y), HALOPS_OK);
  EXPECT_EQ(extents_of(y), (Extents{2, 3}));
}

TEST(Window, MatchesTheContractsTable) {
  EXPECT_EQ(window_of({2, 9, 10, 2}, "layout=NHWC kernel=4,4 explicit_paddings=0,0,0,1,2,3,0,0"),
            "0,0,2,0,0,1,3,0 -> 7,12");
  EXPECT_EQ(window_of({4, 8, 8, 16}, "layout=NHWC kernel=1,1 explicit_paddings=0,0,2,3,0,1,0,0"),
            "0,2,0,0,0,3,1,0 -> 13,9");
  EXPECT_EQ(window_of({4, 8, 8, 32},
                      "layout=NHWC transposed=true kernel=3,3 strides=2,2 explicit_paddings=0,0,1,0,1,0,0,0"),
            "0,1,1,0,0,0,0,0 -> 16,16");
}

TEST(Window, TakesEveryPaddingFormOnOneToThreeAxes) {
  EXPECT_EQ(window_of({1, 2, 10}, "kernel=3 dilations=2 strides=2"), "0,0,0,0,0,0 -> 3");
  EXPECT_EQ(window_of({10, 9}, "kernel=3,4 strides=2,1 padding=SAME"), "0,1,1,2 -> 5,9");
  EXPECT_EQ(window_of({10, 9}, "kernel=3,4 strides=2,1 padding=SAME_LOWER"), "1,2,0,1 -> 5,9");
  EXPECT_EQ(window_of({10, 9}, "kernel=1,1 strides=4,4 padding=SAME"), "0,0,0,0 -> 3,3");
  EXPECT_EQ(window_of({1, 2, 5, 6, 7}, "kernel=3,3,3 pads=1,2,3,4,5,6"), "0,0,1,2,3,0,0,4,5,6 -> 8,11,14");
  EXPECT_EQ(window_of({1, 5, 6, 7, 2}, "layout=NDHWC kernel=3,3,3 explicit_paddings=0,0,1,4,2,5,3,6,0,0"),
            "0,1,2,3,0,0,4,5,6,0 -> 8,11,14");
}

TEST(Window, InvertsTheArithmeticWhenTransposed) {
  EXPECT_EQ(window_of({5}, "transposed=true kernel=3 strides=2 dilations=2"), "0,0 -> 13");
  EXPECT_EQ(window_of({5}, "transposed=true kernel=3 strides=2 pads=1,1 output_padding=1"), "1,1 -> 10");
  EXPECT_EQ(window_of({5}, "transposed=true kernel=5 strides=2 padding=SAME"), "1,2 -> 10");
}

TEST(Window, KeepsUnknownExtentsOnlyWhereItMust) {
  EXPECT_EQ(window_of({kAny, 9}, "kernel=3,3 pads=1,2,3,4"), "1,2,3,4 -> -1,13");
  EXPECT_EQ(window_of({kAny, 9}, "kernel=3,3 strides=2,2 padding=SAME"), "-1,1,-1,1 -> -1,5");
  EXPECT_EQ(window_of({kAny, 9}, "kernel=3,3 padding=SAME"), "1,1,1,1 -> -1,9");
}

TEST(Window, RefusesWhatHasNoMeaning) {
  const std::vector<std::pair<const char*, const char*>> refusals{
      {"strides=1,1", "kernel"},
      {"kernel=3", "kernel"},
      {"kernel=0,3", "kernel"},
      {"kernel=9,3", "kernel"},
      {"kernel=3,3 strides=0,1", "strides"},
      {"kernel=3,3 pads=1,-1,1,1", "pads"},
      {"kernel=3,3 pads=1,1,1,1 padding=VALID", "padding"},
      {"kernel=3,3 explicit_paddings=0,0,1,0,0,0,0,0", "explicit_paddings"},
      {"kernel=3,3 transposed=true strides=1073741824,1", "output"},
  };
  for (const auto& [attributes, argument] : refusals) {
    SCOPED_TRACE(attributes);
    Context context;
    const Shape x{1, 3, 8, 8};
    const halops_window_options options = window_options(attributes);
    halops_ints pads{};
    halops_ints extents{};
    EXPECT_EQ(halops_window(&context, &x, &options, &pads, &extents), HALOPS_INVALID_ARGUMENT);
    EXPECT_PRED2(mentions, std::string(context.message), argument);
    EXPECT_EQ(pads.count + extents.count, 0);
  }
}

TEST(Types, HaveSizesAndNames) {
  for (halops_dtype dtype = HALOPS_BOOL; dtype <= HALOPS_FLOAT64; ++dtype) {
    EXPECT_EQ(halops_dtype_size(dtype), static_cast<size_t>(byte_width(dtype)));
  }
  EXPECT_STREQ(halops_dtype_name(HALOPS_BFLOAT16), "bfloat16");
  EXPECT_EQ(halops_dtype_size(HALOPS_FLOAT64 + 1), 0U);
  EXPECT_STREQ(halops_dtype_name(-1), "unknown");
}

}  // namespace
}  // namespace halops::test
