// Wild positions and extreme attributes, between guard pages and on each CPU target.
#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>
#include <ctime>

#include "draw/contents.h"
#include "halops/halops.hpp"
#include "support/crash_note.h"
#include "support/trial.h"

namespace halops::test {
namespace {

std::vector<halops_target> cpu_targets() {
  std::vector<halops_target> targets;
  for (halops_target target = HALOPS_TARGET_AUTO + 1; target < HALOPS_TARGET_CUDA; ++target) {
    if (halops_target_is_available(target)) targets.push_back(target);
  }
  return targets;
}

void fill_wild(Random& random, Array& array) {
  for (int64_t offset = 0; offset < array.size(); ++offset) {
    const auto magnitude =
        random.pick<double>({NAN, INFINITY, FLT_MAX, 1e30, 0x1p63, 0x1p32, 0x1p31, 0x1p24, 0.3});
    array.set(offset, random.pick({magnitude, -magnitude}));
  }
}

// Calls `visit(attributes, image, spatial rank)` for each form that the sampling kernels have.
template <typename Visit>
void for_each_sampling(Visit visit) {
  const std::vector<std::pair<const char*, Extents>> images = {
      {"NCHW", {1, 2, 5, 6}},     {"NHWC", {1, 5, 6, 2}},     {"NHWC", {1, 5, 6, 3}},
      {"NHWC", {1, 5, 6, 4}},     {"NCHW", {1, 1, 1, 1}},     {"NHWC", {1, 5, 6, 17}},
      {"NCDHW", {1, 1, 4, 5, 6}}, {"NDHWC", {1, 4, 5, 6, 17}}};
  for (const auto& [layout, shape] : images) {
    for (const halops_dtype dtype : {HALOPS_UINT8, HALOPS_FLOAT32, HALOPS_INT16}) {
      for (const char* mode : {"nearest", "linear", "cubic"}) {
        for (const char* padding : {"zeros", "border", "reflection"}) {
          visit(std::string(" layout=") + layout + " mode=" + mode + " padding_mode=" + padding,
                Input{dtype, shape, fill_noise}, static_cast<int64_t>(shape.size()) - 2);
        }
      }
    }
  }
}

// For calls that the reference cannot follow. The image holds only 7, and the gaps around it do not, so any
// other result shows a read outside. Returns whether the call was accepted.
bool expect_sevens_or_refusal(const std::string& text, std::vector<Input> inputs, uint64_t seed = 0) {
  constexpr double kMostSeconds = 5;
  SCOPED_TRACE(text);
  const CrashNote note(text);
  inputs.front().fill = uniform(7, 7);
  const Call call{Operation::parse(text), inputs};
  Context context;
  Shape shape;
  halops_status status = call.operation.query(&context, call.input_shapes(), &shape);
  for (const halops_target target : status == HALOPS_OK ? cpu_targets() : std::vector<halops_target>()) {
    for (const Guard guard : {Guard::kLow, Guard::kHigh}) {
      Random random(seed);
      std::vector<GuardedTensor> memory;
      Tensors tensors;
      for (const Input& input : inputs) {
        Array array(input.dtype, input.shape);
        input.fill(random, array);
        memory.emplace_back(input.dtype, input.shape, Placement{dense_strides(input.shape)}, guard)
            .poison(0xFF);
        memory.back().store(array);
        tensors.inputs.push_back(memory.back().tensor());
      }
      GuardedTensor output(call.output_dtype(), extents_of(shape), {dense_strides(extents_of(shape))}, guard);
      output.poison(0xFF);
      tensors.output = output.tensor();
      GuardedScratch scratch(guard);
      context.target = target;
      context.scratch = scratch.allocator();

      const std::clock_t start = std::clock();
      status = run_once(&context, call.operation, tensors);
      EXPECT_LT(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC, kMostSeconds);
      if (status != HALOPS_OK) break;
      const Array result = output.load();
      int64_t others = 0;
      for (int64_t offset = 0; offset < result.size(); ++offset)
        others += std::abs(result.at(offset) - 7) < 0.01 ? 0 : 1;
      EXPECT_EQ(others, 0) << halops_target_name(target) << " " << halops_dtype_name(result.dtype);
      EXPECT_TRUE(output.gaps_hold(0xFF) && scratch.is_intact());
    }
  }
  EXPECT_TRUE(status == HALOPS_OK || status == HALOPS_INVALID_ARGUMENT) << context.message;
  return status == HALOPS_OK;
}

TEST(Extremes, WildGridsGiveWhatTheContractSays) {
  uint64_t seed = 0;
  for_each_sampling([&](const std::string& attributes, const Input& image, int64_t rank) {
    const Input grid{HALOPS_FLOAT32, rank == 2 ? Extents{1, 2, 35, 2} : Extents{1, 1, 2, 35, 3}, fill_wild};
    const std::array<const char*, 4> rules = {"", " align_corners=true", " grid_units=pixels",
                                              " grid_units=flow"};
    for (const halops_target target : cpu_targets()) {
      ++seed;
      const Operation operation = Operation::parse("grid_sample" + attributes + rules[seed % rules.size()]);
      const Trial trial({operation, {image, grid}}, target, Arrangement::kDense, seed);
      const CrashNote note(trial.description());
      EXPECT_EQ(trial.failure(), "") << trial.description();
    }
  });
}

TEST(Extremes, WildThetasReadOnlyTheImage) {
  uint64_t seed = 0;
  for_each_sampling([&](const std::string& attributes, const Input& image, int64_t rank) {
    EXPECT_TRUE(expect_sevens_or_refusal(
        "affine_sample fill=7 sizes=" + std::string(rank == 2 ? "2,35" : "2,2,35") + attributes,
        {image, {HALOPS_FLOAT32, {1, rank, rank + 1}, fill_wild}}, ++seed));
  });
}

TEST(Extremes, ResizeAttributesNeitherHangNorReadOutside) {
  int accepted = 0;
  for (const char* geometry :
       {"scales=1e-300,1e-300", "scales=1e300,1", "scales=0.03,0.02", "sizes=1,1 coordinates=align_corners",
        "sizes=2147483647,1 keep_aspect_ratio=not_larger", "sizes=9,40 cubic_coeff_a=1e-300",
        "sizes=9,40 coordinates=tf_crop_and_resize extrapolation_value=7 roi=-1e300,-1e300,1e300,1e300",
        "sizes=9,41 coordinates=tf_crop_and_resize extrapolation_value=7 roi=-1e9,-1e9,1e9,1e9",
        "sizes=1,1 coordinates=tf_crop_and_resize extrapolation_value=7 roi=1e18,-1e18,-1e18,1e18",
        "sizes=9,40 coordinates=tf_crop_and_resize extrapolation_value=7 roi=1,1e-300,0,0"}) {
    for (const char* mode : {"nearest", "linear", "cubic", "area", "lanczos5", "box"}) {
      for (const char* like : {"onnx", "onnx antialias=true", "pytorch", "tensorflow", "opencv", "pillow"}) {
        for (const halops_dtype dtype : {HALOPS_UINT8, HALOPS_FLOAT32}) {
          const std::string text = std::string("resize ") + geometry + " mode=" + mode + " like=" + like;
          accepted += expect_sevens_or_refusal(text, {{dtype, {35, 70}}}) ? 1 : 0;
        }
      }
    }
  }
  EXPECT_GT(accepted, 300);
}

TEST(Extremes, ALongCropOutsideTheImageIsPlannedAtOnce) {
  for (const std::string roi : {"2,3", "3,2", "-3,-2", "-1e9,1e9"}) {
    const Operation crop =
        Operation::parse("resize sizes=2147483647 coordinates=tf_crop_and_resize roi=" + roi);
    const Tensors tensors{{View(nullptr, HALOPS_UINT8, {8})}, View(nullptr, HALOPS_UINT8, {INT32_MAX})};
    const std::clock_t start = std::clock();
    EXPECT_EQ(make_plan(nullptr, crop, tensors).status, HALOPS_OK) << roi;
    EXPECT_LT(std::clock() - start, CLOCKS_PER_SEC / 2) << roi;
  }
}

TEST(Extremes, PreprocessGeometryNeitherHangsNorReadsOutside) {
  for (const char* geometry : {"fit=center_crop shorter_side=1", "fit=center_crop shorter_side=30000000",
                               "fit=letterbox pad_multiple=2147483647", "fit=letterbox boxes=69,0,70,35",
                               "fit=center_crop boxes=0,34,70,35"}) {
    for (const char* mode : {"nearest", "linear", "area", "lanczos5"}) {
      for (const char* like : {"onnx", "pytorch", "tensorflow", "opencv", "pillow"}) {
        EXPECT_TRUE(expect_sevens_or_refusal(std::string("preprocess sizes=9,40 scale=1 pad_value=7 ") +
                                                 geometry + " mode=" + mode + " like=" + like,
                                             {{HALOPS_UINT8, {35, 70, 3}}}));
      }
    }
  }
}

TEST(Extremes, WindowAndPadAttributesNeitherHangNorReadOutside) {
  for (const halops_dtype dtype : {HALOPS_UINT8, HALOPS_FLOAT32}) {
    const Input x{dtype, {1, 2, 35, 140}};
    for (const Input& filter :
         {Input{HALOPS_BOOL, {3, 3}, uniform(1, 1)}, Input{dtype, {3, 3, 2}, uniform(0, 0)}}) {
      for (const char* window :
           {"strides=2147483647,2147483647", "padding=SAME dilations=1000000000,1000000000",
            "padding=SAME dilations=1,100000", "padding=SAME dilations=100000,1",
            "pads=1000000000,1000000000,1000000000,1000000000 strides=500000000,50000000",
            "pads=0,1073741700,0,1073741700 dilations=1,1073741700"}) {
        for (const std::string name : {"dilation2d", "erosion2d"})
          EXPECT_TRUE(expect_sevens_or_refusal(name + " pad_value=7 " + window, {x, filter})) << window;
      }
    }
    for (const std::string mode : {"constant", "edge", "reflect", "symmetric", "wrap"}) {
      for (const char* pads :
           {"axes=2,3 pads=-34,-139,40,900", "axes=2,3 pads=0,3000,-34,-139", "axes=1 pads=-1,30"})
        EXPECT_TRUE(expect_sevens_or_refusal("pad value=7 mode=" + mode + " " + pads, {x})) << pads;
      // Only a constant may be cropped again.
      EXPECT_EQ(expect_sevens_or_refusal("pad value=7 axes=3 pads=2147483647,-2147483647 mode=" + mode, {x}),
                mode == "constant");
    }
  }
}

}  // namespace
}  // namespace halops::test
