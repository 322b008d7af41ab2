// Every operator against its reference, on each target. --gtest_random_seed=N draws other calls.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <vector>

#include "draw/contents.h"
#include "draw/draw.h"
#include "execution/kernels.h"
#include "halops/halops.hpp"
#include "operators/common/candidates.h"
#include "support/crash_note.h"
#include "support/trial.h"

namespace halops::test {
namespace {

// HALOPS_TEST_EFFORT is the percentage of the random calls to make, for emulators.
int with_effort(int calls) {
  const char* effort = std::getenv("HALOPS_TEST_EFFORT");  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  return effort == nullptr ? calls : std::max((calls * std::stoi(effort) + 99) / 100, 1);
}

// The calls that a kernel has yet to run.
struct Debt {
  int calls;
  bool is_tuned;
  Draw reached_by = nullptr;
};
using Debts = std::map<std::string, Debt>;

bool may_repay(Draw draw, const Debts& debts) {
  return std::any_of(debts.begin(), debts.end(), [&](const auto& debt) {
    return debt.second.reached_by == nullptr || debt.second.reached_by == draw;
  });
}

class ForcedCandidate {
 public:
  explicit ForcedCandidate(const char* name) { glue::forced_candidate = name; }
  ~ForcedCandidate() { glue::forced_candidate = nullptr; }
  ForcedCandidate(const ForcedCandidate&) = delete;
  ForcedCandidate& operator=(const ForcedCandidate&) = delete;
};

class OnTarget : public testing::TestWithParam<halops_target> {
 protected:
  void SetUp() override {
    if (!halops_target_is_available(GetParam()))
      GTEST_SKIP() << halops_target_name(GetParam()) << " cannot run here";
    // Each test on each target has calls of its own, whichever tests run before it.
    for (const char letter : std::string(testing::UnitTest::GetInstance()->current_test_info()->name())) {
      random_ = Random(random_.bits() + letter);
    }
  }

  Trial trial_of(Call call, Arrangement arrangement) {
    return {std::move(call), GetParam(), arrangement, random_.bits()};
  }

  // Most calls have dense rows, which reach the operator's kernel with no loader between.
  Trial draw_trial(Draw draw, Size size) {
    const Arrangement arrangement =
        random_.pick({Arrangement::kDense, Arrangement::kDense, Arrangement::kCropped, Arrangement::kView,
                      Arrangement::kAny});
    return trial_of(draw(random_, size), arrangement);
  }

  void check(const Trial& trial) {
    const std::string call = "seed " + std::to_string(GTEST_FLAG_GET(random_seed)) + ", call " +
                             std::to_string(++calls_) + ": " + trial.description();
    const CrashNote note(call);
    const std::string failure = trial.failure();
    if (!failure.empty() && ++failures_ <= kMostReported) ADD_FAILURE() << call << "\n" << failure;
  }

  void check_dense(const std::string& operation, std::vector<Input> inputs) {
    check(trial_of({Operation::parse(operation), std::move(inputs)}, Arrangement::kDense));
  }

  void check_random_calls(Draw draw, int small_calls, int large_calls) {
    for (int k = 0; k < with_effort(small_calls); ++k) check(draw_trial(draw, Size::kSmall));
    for (int k = 0; k < with_effort(large_calls); ++k) check(draw_trial(draw, Size::kLarge));
  }

  // Plans random calls and runs those whose kernel is still owed some, so that rare kernels get their share.
  void check_every_kernel(Size size, int calls_if_tuned, int calls_if_general) {
    constexpr int kMostRounds = 200'000;
    Debts debts;
    for (int32_t index = 0; index < halops_kernel_count(); ++index) {
      const halops_kernel kernel = halops_kernel_at(index);
      if (kernel.target == GetParam())
        debts[kernel.name] = {with_effort(kernel.tuned ? calls_if_tuned : calls_if_general), kernel.tuned};
    }
    ASSERT_FALSE(debts.empty());
    for (int round = 0; round < kMostRounds && !debts.empty(); ++round) {
      // Where one target has both kinds, the tuned kernels leave the general ones almost no call.
      const auto is_general = [](const auto& debt) { return !debt.second.is_tuned; };
      glue::skips_tuned_kernels = round % 2 == 1 && std::any_of(debts.begin(), debts.end(), is_general);
      // A large image is nearly always worth loading, which leaves these no call.
      const ForcedCandidate forced(round % 4 != 2   ? nullptr
                                   : round % 8 == 2 ? "sample_any_channels"
                                                    : "sample_any_strided");
      for (const Draw draw : kFamilies) {
        if (!may_repay(draw, debts)) continue;
        const Trial trial = draw_trial(draw, size);
        std::set<std::string> repaid;
        for (const halops_kernel& kernel : trial.kernels()) {
          if (kernel.target == GetParam() && debts.count(kernel.name) > 0) repaid.insert(kernel.name);
        }
        if (!repaid.empty()) check(trial);
        for (const std::string& name : repaid) {
          debts[name].reached_by = draw;
          if (--debts[name].calls == 0) debts.erase(name);
        }
      }
    }
    glue::skips_tuned_kernels = false;
    for (const auto& [name, debt] : debts)
      ADD_FAILURE() << name << " is still owed " << debt.calls << " calls";
  }

  // Runs random calls that the candidate accepts but would not win. Returns how many it found.
  int check_forced(const char* candidate, Draw draw) {
    constexpr int kMostDraws = 8000;
    const int wanted = with_effort(12);
    int found = 0;
    for (int k = 0; k < with_effort(kMostDraws) && found < wanted; ++k) {
      Trial trial = draw_trial(draw, Size::kSmall);
      trial.skip_separate_steps();
      const std::string usual = trial.kernel_names();
      const ForcedCandidate forced(candidate);
      if (trial.kernel_names() == usual) continue;
      check(trial);
      ++found;
    }
    return found;
  }

  Random& random() { return random_; }

 private:
  static constexpr int kMostReported = 10;

  Random random_{static_cast<uint64_t>(GTEST_FLAG_GET(random_seed))};
  int calls_ = 0;
  int failures_ = 0;
};

TEST_P(OnTarget, FilteredResize) { check_random_calls(draw_filtered_resize, 2500, 16); }
TEST_P(OnTarget, NearestResize) { check_random_calls(draw_nearest_resize, 1000, 8); }
TEST_P(OnTarget, GridSample) { check_random_calls(draw_grid_sample, 800, 4); }
TEST_P(OnTarget, AffineGrid) { check_random_calls(draw_affine_grid, 150, 2); }
TEST_P(OnTarget, AffineSample) { check_random_calls(draw_affine_sample, 500, 4); }
TEST_P(OnTarget, WeightedMorphology) { check_random_calls(draw_weighted_morphology, 700, 4); }
TEST_P(OnTarget, FlatMorphology) { check_random_calls(draw_flat_morphology, 700, 8); }
TEST_P(OnTarget, Pad) { check_random_calls(draw_pad, 1500, 16); }
TEST_P(OnTarget, DepthToSpace) { check_random_calls(draw_depth_to_space, 600, 8); }
TEST_P(OnTarget, SpaceToDepth) { check_random_calls(draw_space_to_depth, 600, 8); }
TEST_P(OnTarget, Preprocess) { check_random_calls(draw_preprocess, 1200, 12); }

TEST_P(OnTarget, EveryKernelRunsOnAwkwardExtents) { check_every_kernel(Size::kSmall, 12, 12); }
TEST_P(OnTarget, EveryKernelRunsOverManyTiles) { check_every_kernel(Size::kLarge, 2, 1); }

// A change of costs or of order may give a candidate any call that it accepts. The ones that are not listed
// come first wherever they accept a call, so the random calls above have covered them.
TEST_P(OnTarget, CandidatesAreRightWhereTheyWouldLose) {
  if (!has_narrow_kernels(GetParam())) GTEST_SKIP() << "the target lacks most of their kernels";
  const std::vector<std::pair<Draw, std::vector<const char*>>> candidates = {
      {draw_filtered_resize,
       {"resize_rows", "resize_x_first", "resize_y_first", "resize_signals", "resize_pixels",
        "resize_crosswise"}},
      {draw_nearest_resize, {"gather_runs", "copy_columns"}},
      {draw_grid_sample,
       {"sample_channels", "sample_loaded", "sample_strided", "sample_any_channels", "sample_any_strided"}},
      {draw_weighted_morphology,
       {"dilate_across_planes", "dilate_rows", "dilate_pixels", "dilate_channels", "dilate_planes",
        "dilate_staged", "dilate_crosswise", "dilate_general"}},
      {draw_flat_morphology,
       {"dilate_across_planes", "dilate_flat", "dilate_rows", "dilate_pixels", "dilate_channels",
        "dilate_planes", "dilate_staged", "dilate_staged_for_chain", "dilate_crosswise",
        "dilate_crosswise_for_chain", "dilate_general"}},
      {draw_pad, {"pad_by_overwriting", "pad_rows", "pad_by_slabs"}},
      {draw_depth_to_space, {"deinterleave", "transpose", "copy_columns"}},
      {draw_preprocess, {"preprocess_tuned", "preprocess_general"}},
  };
  // With other vectors or fewer draws, a candidate may never be seen to lose.
  const bool finds_each = GetParam() == HALOPS_TARGET_AVX2 && with_effort(100) >= 100;
  for (const auto& [draw, names] : candidates) {
    for (const char* name : names) {
      SCOPED_TRACE(name);
      EXPECT_TRUE(check_forced(name, draw) > 0 || !finds_each) << "forcing it changes no plan";
    }
  }
}

// Each is too small for two threads, which then take whole boxes.
TEST_P(OnTarget, ManyBoxesAreRightOnSeveralThreads) {
  std::string corners;
  for (int i = 0; i < 24; ++i) {
    for (const int corner : {i, 2 * i, 60 + 3 * i, 70 + i}) corners += "," + std::to_string(corner);
  }
  check_dense("preprocess sizes=48,40 fit=letterbox boxes=" + corners.substr(1),
              {{HALOPS_UINT8, {100, 140, 3}, fill_noise}});
}

// Resize makes the tables of such an axis part by part, as it runs.
TEST_P(OnTarget, AVeryLongAxisIsRightInEveryPart) {
  const std::vector<std::pair<const char*, Input>> calls = {
      {"resize sizes=2,270001 mode=cubic", {HALOPS_FLOAT32, {2, 100'003}, fill_noise}},
      {"resize sizes=200003,1 mode=lanczos3 like=pillow", {HALOPS_UINT8, {70'001, 1}, fill_noise}},
      {"resize sizes=1,9001 antialias=true", {HALOPS_INT16, {1, 600'011}, fill_noise}},
      {"resize sizes=1,400001 mode=cubic coordinates=tf_crop_and_resize roi=0,-0.1,1,1.1 "
       "extrapolation_value=7",
       {HALOPS_UINT8, {1, 50'000}, fill_noise}},
  };
  for (const auto& [operation, input] : calls) {
    const Trial trial = trial_of({Operation::parse(operation), {input}}, Arrangement::kDense);
    EXPECT_EQ(trial.defers_parts(), GetParam() < HALOPS_TARGET_CUDA) << operation;
    check(trial);
  }
}

// Its sums are in float64, and are rounded to levels before they are normalized.
TEST_P(OnTarget, PreprocessTakesThousandsOfTaps) {
  check_dense("preprocess sizes=2,2 mode=area", {{HALOPS_UINT8, {4, 9000, 3}, fill_noise}});
  check_dense("preprocess sizes=2,2 mode=area format=nv12", {{HALOPS_UINT8, {6, 9000}, fill_noise}});
}

TEST_P(OnTarget, OffsetsMayPass32Bits) {
  if (GetParam() == HALOPS_TARGET_CUDA) GTEST_SKIP() << "a copy on the device would need the gaps too";
  // An emulator takes seconds and gigabytes to map the gaps of each call.
  const int calls = with_effort(100) >= 100 ? 30 : 1;
  for (const Draw draw : kFamilies) {
    for (int k = 0; k < calls; ++k) check(trial_of(draw(random(), Size::kSmall), Arrangement::kFarApart));
  }
}

TEST_P(OnTarget, ConstantImageSurvivesHundredThousandFoldShrink) {
  for (const char* filter : {"mode=area", "mode=area like=opencv", "antialias=true", "mode=box like=pillow",
                             "mode=cubic antialias=true like=pytorch"}) {
    for (const halops_dtype dtype :
         {HALOPS_UINT8, HALOPS_UINT16, HALOPS_INT16, HALOPS_FLOAT32, HALOPS_FLOAT64}) {
      check_dense(std::string("resize sizes=1,2 ") + filter, {{dtype, {1, 200'000}, fill_constant}});
      check_dense(std::string("resize sizes=1,3 ") + filter, {{dtype, {100'000, 3}, fill_constant}});
    }
  }
}

// Their tables repeat, and all but the ends are copied.
TEST_P(OnTarget, StepsInEighthsAreRightAlongTheWholeAxis) {
  for (const char* filter : {"mode=linear", "mode=cubic coordinates=asymmetric", "mode=box like=pillow",
                             "mode=lanczos3 like=pillow", "mode=gaussian antialias=true"}) {
    for (const int size : {30, 40, 64, 192, 320, 960}) {
      for (const halops_dtype dtype : {HALOPS_UINT8, HALOPS_FLOAT64})
        check_dense("resize sizes=2," + std::to_string(size) + " " + filter, {{dtype, {3, 120}, fill_noise}});
    }
  }
}

TEST_P(OnTarget, OpenCvAveragesOnlyThePartOfACellThatIsInside) {
  const std::vector<uint8_t> row = {0, 0, 0, 0, 0, 0, 240};
  auto options = defaults<halops_resize_options>();
  options.scales = reals({0.25});
  options.mode = HALOPS_RESIZE_AREA;
  options.like = HALOPS_LIKE_OPENCV;
  EXPECT_EQ(halops::resize(View(row.data(), {7}), options).elements<uint8_t>()[1], 80);
}

TEST_P(OnTarget, AScaleNearAHalfIsNoHalving) {
  check_dense("resize layout=HWC like=opencv scales=0.503,0.503",
              {{HALOPS_UINT8, {100, 100, 3}, fill_noise}});
  check_dense("resize layout=HWC like=opencv scales=0.3,0.5", {{HALOPS_UINT8, {2, 128, 3}, fill_noise}});
}

// A first pass that rounds the other way shows where the second weighs it above 1.
TEST_P(OnTarget, PillowsUint16IsWithinOneAfterAnyRounding) {
  for (int k = 0; k < with_effort(20); ++k)
    check_dense("resize like=pillow mode=lanczos3 sizes=381,57",
                {{HALOPS_UINT16, {50, 78}, uniform(0, 65535)}});
}

// These would run for minutes if their cost grew faster than the job.
TEST_P(OnTarget, WideWindowsStayOnKernelsThatSuitThem) {
  if (!has_narrow_kernels(GetParam())) GTEST_SKIP() << "the target lacks these kernels";
  const auto kernel_of = [&](const char* operation, std::vector<Input> inputs) {
    return std::string(
        trial_of({Operation::parse(operation), std::move(inputs)}, Arrangement::kDense).kernel().name);
  };
  const Input sequence{HALOPS_FLOAT32, {1, 3000, 64}, fill_noise};
  EXPECT_EQ(kernel_of("resize layout=NWC sizes=1 mode=area", {sequence}), "resize_channels_f32_by_f64");
  check_dense("resize layout=NWC sizes=1 mode=area", {sequence});
  EXPECT_EQ(kernel_of("resize layout=HWC like=pillow mode=lanczos3 sizes=2,2000",
                      {{HALOPS_UINT8, {2, 4000, 64}, fill_noise}}),
            "resize_general_u8_by_f64");
  const Input strip{HALOPS_INT16, {3, 4000}, fill_noise};
  EXPECT_EQ(kernel_of("resize sizes=500,20 antialias=true", {strip}), "resize_x_first_f32_by_f64");
  check_dense("resize sizes=500,20 antialias=true", {strip});
  EXPECT_EQ(kernel_of("dilation2d padding=SAME",
                      {{HALOPS_UINT8, {300, 300}, fill_noise}, {HALOPS_BOOL, {501, 501}, fill_bits}}),
            "dilate_flat_u8");
}

TEST_P(OnTarget, AMaskMayReachFarPastANarrowImage) {
  for (const Extents& shape : {Extents{700, 6}, Extents{5, 600}}) {
    for (const std::string rest : {"", " pad_value=200", " strides=2,3"}) {
      const Call call{Operation::parse("dilation2d padding=SAME dilations=3,3" + rest),
                      {{HALOPS_UINT8, shape, uniform(0, 210)}, {HALOPS_BOOL, {201, 201}, fill_bits}}};
      const Trial trial = trial_of(call, Arrangement::kDense);
      EXPECT_TRUE(trial.kernel().tuned || !has_narrow_kernels(GetParam())) << trial.description();
      if (with_effort(100) >= 100) check(trial);
    }
  }
}

TEST_P(OnTarget, PillowFiltersHeightFirstOnlyWhereItShrinksASliver) {
  for (const int64_t height : {700, 701, 2000}) {
    for (const char* sizes : {"sizes=90,40", "sizes=300,5", "sizes=2100,20"}) {
      check_dense(std::string("resize like=pillow12 mode=lanczos3 layout=HWC ") + sizes,
                  {{HALOPS_UINT8, {height, 7, 3}, fill_extremes}});
    }
  }
}

TEST_P(OnTarget, RgbaIsExactForEveryColourAndAlpha) {
  const Fill every_pair = [](Random& /*random*/, Array& image) {
    for (int64_t offset = 0; offset < image.size(); ++offset) {
      const int64_t colour = offset / 4 + 85 * (offset % 4);
      image.set(offset, static_cast<double>(offset % 4 == 3 ? offset / 1024 : colour % 256));
    }
  };
  for (const char* attributes :
       {"like=pillow sizes=256,512 mode=cubic", "like=pillow13 sizes=100,256", "sizes=256,512"}) {
    check_dense(std::string("resize alpha=true layout=HWC ") + attributes,
                {{HALOPS_UINT8, {256, 256, 4}, every_pair}});
  }
}

// The random calls take the library's own colours for the separate steps, and rely on this.
TEST_P(OnTarget, PreprocessConvertsEveryChromaOfNv12) {
  const Fill every_pair = [](Random& /*random*/, Array& chroma) {
    for (int64_t offset = 0; offset < chroma.size(); ++offset)
      chroma.bits[offset] = offset % 2 == 0 ? offset / 2 % 256 : offset / 512;
  };
  for (const std::string matrix : {"bt601", "bt709", "bt601 full_range=true", "bt709 full_range=true"}) {
    check_dense("preprocess format=nv12_planes sizes=512,512 out_dtype=uint8 color_matrix=" + matrix,
                {{HALOPS_UINT8, {512, 512}, fill_noise}, {HALOPS_UINT8, {256, 256, 2}, every_pair}});
  }
}

TEST_P(OnTarget, PreprocessNormalizesEveryLevelExactly) {
  const Fill every_level = [](Random& /*random*/, Array& image) {
    std::iota(image.bits.begin(), image.bits.end(), 0);
  };
  for (const std::string values : {
           "mean=0.485,0.456,0.406 std=0.229,0.224,0.225",
           "mean=0.485,0.456,0.406 std=0.229,0.224,0.225 out_dtype=int8 quant_scale=0.0186 zero_point=-14",
           // Ties, on both sides of zero, with zero points that must be added after rounding.
           "scale=1 mean=0,127,255 out_dtype=int8 quant_scale=2 zero_point=1",
           "scale=1 mean=0.5,127.5,-0.5 out_dtype=uint8 quant_scale=1 zero_point=3",
           // A product with the reciprocal misses some of these ties.
           "scale=7 mean=0,896,7 out_dtype=int8 quant_scale=14",
           "scale=41 out_dtype=uint8 quant_scale=82",
           // Quotients beyond int32.
           "mean=0.5 out_dtype=int8 quant_scale=1e-30",
           // float16's ties, its overflow and its denormals.
           "scale=1 mean=-2048,-4000,2200 out_dtype=float16",
           "scale=1 mean=-65400,65600,0 out_dtype=float16",
           "scale=1 mean=128 std=33554432,1e6,-1e7 out_dtype=float16",
       }) {
    for (const char* layout : {"NCHW", "NHWC"}) {
      for (const Arrangement arrangement : {Arrangement::kDense, Arrangement::kAny, Arrangement::kAny}) {
        check(trial_of({Operation::parse("preprocess sizes=2,128 " + values + " out_layout=" + layout),
                        {{HALOPS_UINT8, {2, 128}, every_level}}},
                       arrangement));
      }
    }
  }
}

// Most of the resized image is cropped away, and need not be planned.
TEST_P(OnTarget, PreprocessKeepsTheMiddleOfASliver) {
  for (const std::string filter : {"mode=nearest like=pillow", "mode=cubic like=pillow", "like=opencv"}) {
    for (const Extents& shape : {Extents{3, 2500}, Extents{2500, 3}})
      check_dense("preprocess sizes=12,12 fit=center_crop " + filter, {{HALOPS_UINT8, shape, fill_noise}});
  }
}

// With extents that are powers of two, a normalized grid reaches the ties without rounding.
TEST_P(OnTarget, NearestSamplingRoundsHalvesToEven) {
  const Fill half_pixels = [](Random& random, Array& grid) {
    for (int64_t offset = 0; offset < grid.size(); ++offset) {
      grid.set(offset, static_cast<double>(random.between(-200, 200)) / 64);
    }
  };
  for (const char* padding : {"zeros", "border", "reflection"}) {
    for (const halops_dtype dtype : {HALOPS_UINT8, HALOPS_FLOAT32, HALOPS_INT64}) {
      const std::string operation = std::string("grid_sample mode=nearest padding_mode=") + padding;
      const Input grid{HALOPS_FLOAT32, {1, 40, 70, 2}, half_pixels};
      check_dense(operation, {{dtype, {1, 2, 32, 64}, fill_bits}, grid});
      check_dense(operation + " align_corners=true", {{dtype, {1, 2, 33, 65}, fill_bits}, grid});
    }
  }
}

// A GPU launches at most 65,535 blocks along y and z.
TEST_P(OnTarget, AnyAxisMayBeLong) {
  constexpr int64_t kLong = 70'000;
  for (const Extents& shape :
       {Extents{kLong, 1, 2, 2}, Extents{1, kLong, 2, 2}, Extents{1, 1, 2 * kLong, 2}}) {
    const Input x{HALOPS_FLOAT32, shape, fill_noise};
    check_dense("resize scales=1.5,1.5", {x});
    check_dense("affine_sample sizes=2," + std::to_string(shape[2]),
                {x, {HALOPS_FLOAT32, {1, 2, 3}, uniform(-1, 1)}});
    check_dense("dilation2d padding=SAME", {x, {HALOPS_FLOAT32, {2, 2, shape[1]}, fill_noise}});
    check_dense("pad pads=0,0,1,0,0,0,0,1 mode=reflect", {x});
    check_dense("space_to_depth block_size=2", {x});
  }
  check_dense("preprocess sizes=2,3 fit=letterbox", {{HALOPS_UINT8, {kLong, 1, 1, 1}, fill_noise}});
  check_dense("preprocess sizes=140000,3 fit=letterbox", {{HALOPS_UINT8, {kLong, 1}, fill_noise}});
}

// ARM's maximum skips only quiet ones.
TEST_P(OnTarget, MorphologySkipsSignallingNans) {
  const Fill signalling = [](Random& random, Array& image) {
    fill_noise(random, image);
    for (Bits& element : image.bits) element = random.chance(0.3) ? 0x7F800001 : element;
  };
  const Input x{HALOPS_FLOAT32, {1, 2, 40, 150}, signalling};
  for (const std::string operation : {"dilation2d padding=SAME", "erosion2d"}) {
    check_dense(operation, {x, {HALOPS_FLOAT32, {3, 3, 2}, fill_noise}});
    for (const Extents& box : {Extents{1, 1}, Extents{3, 3}, Extents{31, 9}})
      check_dense(operation, {x, {HALOPS_BOOL, box, uniform(1, 1)}});
  }
}

TEST_P(OnTarget, MasksKeepInfinities) {
  for (const halops_dtype dtype : {HALOPS_FLOAT16, HALOPS_BFLOAT16, HALOPS_FLOAT32, HALOPS_FLOAT64}) {
    for (const auto& [operation, value] : {std::pair{"dilation2d", -HUGE_VAL}, {"erosion2d", HUGE_VAL}}) {
      const Fill infinite = [value = value](Random& /*random*/, Array& image) {
        image.bits.assign(image.bits.size(), encode(image.dtype, value));
      };
      for (const Extents& shape : {Extents{1, 1, 5, 5}, Extents{1, 2, 40, 150}}) {
        for (const Extents& box : {Extents{3, 3}, Extents{31, 9}}) {
          for (const char* rest : {" padding=SAME", " padding=SAME strides=2,2", " padding=SAME pad_value=1"})
            check_dense(std::string(operation) + rest,
                        {{dtype, shape, infinite}, {HALOPS_BOOL, box, uniform(1, 1)}});
        }
      }
    }
  }
}

TEST_P(OnTarget, EmptyInputsGiveEmptyOutputs) {
  const Input empty{HALOPS_FLOAT32, {1, 4, 0, 6}, fill_noise};
  check_dense("resize sizes=0,9", {empty});
  check_dense("resize scales=2,2 mode=nearest", {empty});
  check_dense("resize sizes=5,9", {{HALOPS_UINT8, {0, 3, 0, 6}, fill_noise}});
  check_dense("grid_sample", {empty, {HALOPS_FLOAT32, {1, 0, 5, 2}, fill_noise}});
  check_dense("affine_sample sizes=3,0", {empty, {HALOPS_FLOAT32, {1, 2, 3}, fill_noise}});
  check_dense("dilation2d padding=SAME", {empty, {HALOPS_BOOL, {3, 3}, fill_bits}});
  check_dense("pad pads=0,1,0,2,0,1,0,2 mode=reflect", {empty});
  check_dense("depth_to_space block_size=2", {empty});
  check_dense("space_to_depth block_size=2", {empty});
  check_dense("preprocess sizes=5,9", {{HALOPS_UINT8, {0, 4, 6, 3}, fill_noise}});
  check_dense("preprocess sizes=5,9 boxes=empty", {{HALOPS_UINT8, {4, 6, 3}, fill_noise}});
}

std::vector<halops_target> built_targets() {
  std::vector<halops_target> targets;
  for (halops_target target = HALOPS_TARGET_AUTO + 1; target < HALOPS_TARGET_COUNT; ++target) {
    if (halops_target_is_built(target)) targets.push_back(target);
  }
  return targets;
}

std::string test_name(const testing::TestParamInfo<halops_target>& info) {
  std::string name = halops_target_name(info.param);
  std::replace(name.begin(), name.end(), '-', '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(, OnTarget, testing::ValuesIn(built_targets()), test_name);

}  // namespace
}  // namespace halops::test
