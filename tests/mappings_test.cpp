// The way back from preprocess's output to its frames, from the library that has no kernels.
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "draw/draw.h"
#include "halops/halops.hpp"
#include "reference/preprocess_geometry.h"
#include "support/text.h"

namespace halops::test {
namespace {

halops_preprocess_options options_of(const std::string& attributes) {
  return *Operation::parse("preprocess " + attributes).get<halops_preprocess_options>();
}

void expect_near(const halops_mapping& mapping, const halops_mapping& expected) {
  EXPECT_DOUBLE_EQ(mapping.scale_x, expected.scale_x);
  EXPECT_DOUBLE_EQ(mapping.scale_y, expected.scale_y);
  EXPECT_NEAR(mapping.offset_x, expected.offset_x, 1e-9);
  EXPECT_NEAR(mapping.offset_y, expected.offset_y, 1e-9);
}

void expect_mappings(const std::string& attributes, const std::vector<Shape>& frames,
                     const std::vector<halops_mapping>& expected) {
  SCOPED_TRACE(attributes + " of " + comma_list(extents_of(frames.front())));
  const std::vector<halops_mapping> mappings = preprocess_mappings(frames, options_of(attributes));
  ASSERT_EQ(mappings.size(), expected.size());
  for (size_t k = 0; k < expected.size(); ++k) expect_near(mappings[k], expected[k]);
}

TEST(Mappings, OfALetterboxRoundAsYoloDoes) {
  const std::string yolo = "sizes=640,640 fit=letterbox";
  expect_mappings(yolo, {{1080, 1920, 3}}, {{3, 3, 0, -420}});
  // 360.5 rows become 360 and 361.5 become 362. With 361, the odd row of padding goes after.
  expect_mappings(yolo, {{721, 1280, 3}}, {{2, 721.0 / 360, 0, -140 * 721.0 / 360}});
  expect_mappings(yolo, {{723, 1280, 3}}, {{2, 723.0 / 362, 0, -139 * 723.0 / 362}});
  expect_mappings(yolo, {{1280, 722, 3}}, {{2, 2, -278, 0}});
  expect_mappings(yolo, {{1, 6400, 3}}, {{10, 1, 0, -319}});
}

TEST(Mappings, OfALetterboxFollowItsAttributes) {
  const std::string yolo = "sizes=640,640 fit=letterbox";
  expect_mappings(yolo, {{240, 320, 3}}, {{0.5, 0.5, 0, -40}});
  expect_mappings(yolo + " enlarge=false", {{240, 320, 3}}, {{1, 1, -160, -200}});
  expect_mappings(yolo + " anchor=top_left", {{1080, 1920, 3}}, {{3, 3, 0, 0}});
  expect_mappings(yolo + " pad_multiple=32", {{1080, 1920, 3}}, {{3, 3, 0, -36}});
  expect_mappings(yolo + " pad_multiple=32", {{1080, 1920, 3}, {480, 640}}, {{3, 3, 0, -180}, {1, 1, 0, 0}});
  expect_mappings(yolo + " format=nv12", {{1620, 1920}}, {{3, 3, 0, -420}});
}

TEST(Mappings, OfACenterCropRoundAsTorchvisionDoes) {
  const std::string classifier = "sizes=224,224 fit=center_crop shorter_side=256";
  expect_mappings(classifier, {{1080, 1920, 3}}, {{1920.0 / 455, 1080.0 / 256, 116 * 1920.0 / 455, 67.5}});
  expect_mappings(classifier, {{256, 257, 3}, {259, 256, 3}}, {{1, 1, 16, 16}, {1, 1, 16, 18}});
  expect_mappings("sizes=13,20 fit=center_crop shorter_side=10", {{10, 20}}, {{1, 1, 0, -1}});
  // The width needs the larger scale, and 6.67 rows become 6.
  expect_mappings("sizes=4,10 fit=center_crop", {{20, 30}}, {{3, 20.0 / 6, 0, 20.0 / 6}});
}

TEST(Mappings, LeadToTheWholeFrameForEachImageOrBox) {
  expect_mappings("sizes=10,20", {{2, 30, 40, 3}}, {{2, 3, 0, 0}, {2, 3, 0, 0}});
  expect_mappings("sizes=10,10 fit=letterbox boxes=5,7,25,17,1,2,6,7", {{30, 40, 3}},
                  {{2, 2, 5, 3}, {0.5, 0.5, 1, 2}});
  expect_mappings("sizes=10,10 boxes=empty", {{30, 40, 3}}, {});
}

TEST(Mappings, OfRandomCallsTakeTheCornersOfEachImageToThoseOfItsBox) {
  Random random(8);
  for (int k = 0; k < 1000 && !HasFailure(); ++k) {
    const Call call = draw_preprocess(random, Size::kSmall);
    SCOPED_TRACE(call.operation.text() + " of " + comma_list(call.inputs.front().shape));
    const auto& options = *call.operation.get<halops_preprocess_options>();
    const std::vector<Extents> shapes = call.input_shapes();
    const std::vector<halops_mapping> mappings = preprocess_mappings({shapes.begin(), shapes.end()}, options);
    const reference::Geometry geometry(shapes, options);
    ASSERT_EQ(mappings.size(), geometry.images.size());
    auto back = mappings.begin();
    for (const auto& [frame, image, box, resized, corner] : geometry.images) {
      EXPECT_NEAR(corner[1] * back->scale_x + back->offset_x, box.left, 1e-6);
      EXPECT_NEAR(corner[0] * back->scale_y + back->offset_y, box.top, 1e-6);
      EXPECT_NEAR((corner[1] + resized[1]) * back->scale_x + back->offset_x, box.right, 1e-6);
      EXPECT_NEAR((corner[0] + resized[0]) * back->scale_y + back->offset_y, box.bottom, 1e-6);
      ++back;
    }
  }
}

TEST(Mappings, AreRefusedForUnknownExtentsOrAnotherCount) {
  const auto expect_refused = [](const std::string& attributes, const Shape& frame, int32_t count,
                                 const std::string& words) {
    const halops_preprocess_options options = options_of(attributes);
    Context context;
    std::vector<halops_mapping> mappings(3, {7, 7, 7, 7});
    EXPECT_EQ(halops_preprocess_mappings(&context, &frame, 1, &options, mappings.data(), count),
              HALOPS_INVALID_ARGUMENT);
    EXPECT_PRED2(mentions, std::string(context.message), words);
    for (const halops_mapping& mapping : mappings) expect_near(mapping, {7, 7, 7, 7});
  };
  expect_refused("sizes=4,4", {HALOPS_UNKNOWN, 8, 3}, 1, "unknown");
  expect_refused("sizes=4,4", {HALOPS_UNKNOWN, 6, 8, 3}, 1, "unknown");
  expect_refused("sizes=4,-1", {6, 8, 3}, 1, "unknown");
  for (const int32_t count : {-1, 1, 3}) expect_refused("sizes=4,4", {2, 6, 8, 3}, count, "mapping_count");

  const Shape frame{6, 8};
  const halops_preprocess_options options = options_of("sizes=4,4");
  EXPECT_EQ(halops_preprocess_mappings(nullptr, &frame, 1, &options, nullptr, 1), HALOPS_INVALID_ARGUMENT);
}

}  // namespace
}  // namespace halops::test
