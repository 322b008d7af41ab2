// What the random calls of preprocess cannot show: known colours, a camera's views, and plans that are kept.
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "halops/halops.hpp"
#include "support/rig.h"

namespace halops::test {
namespace {

using Levels = std::vector<uint8_t>;

Levels pixels_of(const std::vector<View>& frames, const std::string& attributes) {
  const Operation operation = Operation::parse("preprocess out_dtype=uint8 out_layout=NHWC " + attributes);
  const Tensor result = preprocess(frames, *operation.get<halops_preprocess_options>());
  return {result.elements<uint8_t>(), result.elements<uint8_t>() + result.element_count()};
}

Levels noise(size_t count) {
  Random random(count);
  Levels levels(count);
  for (uint8_t& level : levels) level = static_cast<uint8_t>(random.bits());
  return levels;
}

View with_last_axis_reversed(View view) {
  const int last = view.shape.rank - 1;
  view.data = view.elements<uint8_t>() + (view.shape.extents[last] - 1) * view.strides[last];
  view.strides[last] *= -1;
  return view;
}

TEST(Preprocess, DecodesTheColourBarsOfEachStandard) {
  // White, red, green, blue and black.
  const Levels rgb{255, 255, 255, 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0};
  const std::vector<std::pair<std::string, Levels>> standards{
      {"bt601", {235, 128, 128, 81, 90, 240, 145, 54, 34, 41, 240, 110, 16, 128, 128}},
      {"bt709", {235, 128, 128, 63, 102, 240, 173, 42, 26, 32, 240, 118, 16, 128, 128}},
      {"bt601 full_range=true", {255, 128, 128, 76, 85, 255, 150, 44, 21, 29, 255, 107, 0, 128, 128}},
      {"bt709 full_range=true", {255, 128, 128, 54, 99, 255, 182, 30, 12, 18, 255, 116, 0, 128, 128}}};
  for (const auto& [standard, yuv] : standards) {
    std::vector<View> planes;
    for (size_t at = 0; at < yuv.size(); at += 3)
      planes.insert(planes.end(), {View(&yuv[at], {1, 1}), View(&yuv[at + 1], {1, 1, 2})});
    const Levels result = pixels_of(planes, "sizes=1,1 format=nv12_planes color_matrix=" + standard);
    ASSERT_EQ(result.size(), rgb.size());
    // The bars' own Y, U and V are rounded.
    for (size_t at = 0; at < rgb.size(); ++at) EXPECT_NEAR(result[at], rgb[at], 1) << standard << ", " << at;
  }
}

TEST(Preprocess, TakesNv21AsPlanesWithTheLastAxisReversed) {
  constexpr int64_t kLuma = 40 * 150;
  const Levels nv12 = noise(kLuma * 3 / 2);
  Levels nv21 = nv12;
  for (size_t at = kLuma; at < nv21.size(); at += 2) std::swap(nv21[at], nv21[at + 1]);
  const std::vector<View> planes{View(nv21.data(), {40, 150}),
                                 with_last_axis_reversed(View(&nv21[kLuma], {20, 75, 2}))};
  for (const std::string attributes :
       {"sizes=40,150", "sizes=17,90 boxes=1,3,150,40", "sizes=70,99 like=pillow"}) {
    EXPECT_EQ(pixels_of(planes, attributes + " format=nv12_planes"),
              pixels_of({View(nv12.data(), {60, 150})}, attributes + " format=nv12"))
        << attributes;
  }
}

TEST(Preprocess, TakesReversedChannelsAsTheOtherOrder) {
  const Levels pixels = noise(40 * 150 * 3);
  const View frame(pixels.data(), {40, 150, 3});
  EXPECT_EQ(pixels_of({with_last_axis_reversed(frame)}, "sizes=17,90"),
            pixels_of({frame}, "sizes=17,90 format=bgr"));
}

TEST(Preprocess, PadsInTheOutputsOrderWithTheOddPixelAfter) {
  const Levels pixel{1, 2, 3};
  const View frame(pixel.data(), {1, 1, 3});
  EXPECT_EQ(pixels_of({frame}, "sizes=1,4 fit=letterbox pad_value=7,8,9 out_format=bgr"),
            (Levels{7, 8, 9, 3, 2, 1, 7, 8, 9, 7, 8, 9}));
  EXPECT_EQ(pixels_of({frame}, "sizes=2,1 fit=center_crop shorter_side=1"), (Levels{1, 2, 3, 0, 0, 0}));
}

TEST(Plan, OfSeveralFramesRunsOnOthersAndKeepsNoPointerToItsBoxes) {
  const auto input = [](const Extents& shape) { return Input{HALOPS_UINT8, shape}; };
  const std::vector<std::pair<std::string, std::vector<Input>>> lists{
      {"", {input({2, 50, 90, 3}), input({0, 9, 9, 3}), input({70, 31})}},
      {" format=nv12_planes",
       {input({2, 50, 90}), input({2, 25, 45, 2}), input({71, 31}), input({36, 16, 2})}}};
  for (const auto& [format, frames] : lists) {
    const std::string text =
        "preprocess sizes=48,64 fit=letterbox boxes=1,1,90,50,0,3,9,40,5,5,30,70" + format;
    Rig first(text, frames);
    halops_boxes& given = std::get<halops_preprocess_options>(first.call.operation.options).boxes;
    std::vector<halops_box> list(given.values, given.values + given.count);
    given = boxes(list);
    const Planned planned = first.plan();
    ASSERT_EQ(planned.status, HALOPS_OK) << first.context.message;
    std::fill(list.begin(), list.end(), halops_box{0, 0, 1, 1});
    for (const uint64_t seed : {1, 2}) {
      Rig rig(text, frames, seed);
      ASSERT_EQ(planned.run(&rig.context, rig.tensors), HALOPS_OK) << rig.context.message;
      EXPECT_EQ(rig.mismatch(), "") << text;
      rig.tensors.inputs.pop_back();
      EXPECT_EQ(planned.run(&rig.context, rig.tensors), HALOPS_INVALID_ARGUMENT);
    }
  }
}

}  // namespace
}  // namespace halops::test
