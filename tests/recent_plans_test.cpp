// A one-shot call reuses the plan of an earlier one only if nothing that decides a plan differs.
#include "api/recent_plans.h"

#include <gtest/gtest.h>

#include <cfenv>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "api/plan.h"
#include "draw/contents.h"
#include "support/rig.h"

namespace halops::test {
namespace {

void expect_right(Rig& rig) {
  ASSERT_EQ(rig.run(), HALOPS_OK) << rig.context.message;
  EXPECT_EQ(rig.mismatch(), "") << rig.call.operation.text();
}

std::shared_ptr<const halops_plan> empty_plan() { return std::make_shared<halops_plan>(); }

TEST(RecentPlans, ServeOtherTensors) {
  for (const uint64_t seed : {1, 2}) {
    std::vector<Rig> rigs = example_rigs(seed);
    // Few enough for all to stay.
    for (size_t i = 0; i < glue::kMostRecentPlans; ++i) expect_right(rigs[i]);
  }
}

TEST(RecentPlans, SeeAChangeToAnyOneAttribute) {
  const Input picture{HALOPS_UINT8, {1, 40, 50, 4}};
  const std::vector<std::pair<std::string, std::vector<std::string>>> calls = {
      {"resize layout=NHWC sizes=23,31 mode=cubic",
       {"like=pillow", "antialias=true", "coordinates=asymmetric", "cubic_coeff_a=-0.3",
        "exclude_outside=true", "alpha=true", "out_dtype=float32", "keep_aspect_ratio=not_larger"}},
      {"preprocess sizes=23,31",
       {"format=bgra", "mean=0.5", "std=1,2,3", "scale=2", "fit=letterbox", "boxes=1,2,30,40",
        "boxes=1,2,30,39", "like=opencv", "out_layout=NHWC"}},
      {"pad pads=0,1,2,0,0,3,4,0", {"mode=edge", "mode=wrap", "value=7", "value=8"}}};
  for (const auto& [common, changes] : calls) {
    for (const std::string& change : changes) {
      for (const std::string& operation : {common, std::string(common).append(" ").append(change)}) {
        Rig rig(operation, {picture});
        expect_right(rig);
      }
    }
  }
}

TEST(RecentPlans, SeeAChangeToAMask) {
  for (const uint64_t seed : {1, 2, 3}) {
    Rig rig("dilation2d", {{HALOPS_UINT8, {40, 50}}, {HALOPS_BOOL, {5, 5}, fill_bits}}, seed);
    expect_right(rig);
  }
}

TEST(RecentPlans, SeeAChangeToAStride) {
  const std::vector<uint8_t> pixels = {1, 2, 3, 4};
  auto options = defaults<halops_resize_options>();
  options.sizes = ints({1, 2});
  options.mode = HALOPS_RESIZE_NEAREST;
  View image(pixels.data(), {2, 2});
  EXPECT_EQ(resize(image, options).elements<uint8_t>()[1], 2);
  std::swap(image.strides[0], image.strides[1]);
  EXPECT_EQ(resize(image, options).elements<uint8_t>()[1], 3);
}

TEST(RecentPlans, AreKeptForOneTargetModeAndThread) {
  const auto plan = empty_plan();
  glue::keep_recent_plan("key", HALOPS_TARGET_AVX2, plan);
  EXPECT_EQ(glue::recent_plan("key", HALOPS_TARGET_AVX2), plan);
  EXPECT_EQ(glue::recent_plan("key", HALOPS_TARGET_X86_64), nullptr);
  std::fesetround(FE_UPWARD);
  EXPECT_EQ(glue::recent_plan("key", HALOPS_TARGET_AVX2), nullptr);
  std::fesetround(FE_TONEAREST);
  std::thread([] { EXPECT_EQ(glue::recent_plan("key", HALOPS_TARGET_AVX2), nullptr); }).join();
}

TEST(RecentPlans, DropTheLeastRecentlyUsedAtEitherLimit) {
  const auto has = [](const std::string& key) {
    return glue::recent_plan(key, HALOPS_TARGET_NEON) != nullptr;
  };
  const auto keep = [](const std::string& key) {
    glue::keep_recent_plan(key, HALOPS_TARGET_NEON, empty_plan());
  };
  for (size_t i = 0; i < glue::kMostRecentPlans; ++i) keep(std::to_string(i));
  EXPECT_TRUE(has("0"));
  keep("one more");
  EXPECT_TRUE(has("0"));
  EXPECT_FALSE(has("1"));

  const std::string first(glue::kMostRecentBytes * 2 / 3, 'a');
  const std::string second(glue::kMostRecentBytes * 2 / 3, 'b');
  for (const std::string& key : {first, second, first + second}) keep(key);
  EXPECT_FALSE(has(first));
  EXPECT_TRUE(has(second));
  EXPECT_FALSE(has(first + second));
}

TEST(RecentPlans, LetADestructorCallWhileItsThreadEnds) {
  Rig rig("resize sizes=23,31", {{HALOPS_UINT8, {40, 50}}});
  struct LastCall {
    Rig* rig;
    ~LastCall() { expect_right(*rig); }
  };
  std::thread([&] {
    // Made before the thread's plans, and so destroyed after them.
    thread_local const LastCall last{&rig};
    expect_right(*last.rig);
  }).join();
}

}  // namespace
}  // namespace halops::test
