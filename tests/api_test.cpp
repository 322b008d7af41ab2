// What surrounds the operators: plans, contexts, targets, and the C and C++ interfaces.
#include <gtest/gtest.h>

#include <atomic>
#include <map>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "c99_caller.h"
#include "halops/halops.hpp"
#include "support/compare.h"
#include "support/rig.h"
#include "support/text.h"

namespace halops::test {
namespace {

template <typename T>
std::vector<T> elements_of(const View& view) {
  return {view.elements<T>(), view.elements<T>() + view.element_count()};
}

// ---- Plans ----

TEST(Plan, RunsAgainOnOtherDataAfterItsArgumentsAreGone) {
  std::vector<Planned> plans;
  for (Rig& rig : example_rigs()) plans.push_back(rig.plan());
  for (const uint64_t seed : {1, 2}) {
    auto planned = plans.begin();
    for (Rig& rig : example_rigs(seed)) {
      SCOPED_TRACE(rig.call.operation.text());
      ASSERT_EQ((planned++)->run(&rig.context, rig.tensors), HALOPS_OK) << rig.context.message;
      EXPECT_EQ(rig.mismatch(), "");
    }
  }
}

TEST(Plan, RunsOnManyThreadsAtOnceBesideOneShotCalls) {
  constexpr int kCallers = 4;
  std::vector<Planned> plans;
  for (Rig& rig : example_rigs()) plans.push_back(rig.plan());
  std::vector<std::vector<Rig>> work;
  work.reserve(kCallers);
  for (int seed = 0; seed < kCallers; ++seed) work.push_back(example_rigs(seed));

  std::atomic<int> failures = 0;
  std::vector<std::thread> callers;
  callers.reserve(kCallers);
  for (std::vector<Rig>& rigs : work) {
    callers.emplace_back([&] {
      for (size_t turn = 0; turn < 10 * rigs.size(); ++turn) {
        Rig& rig = rigs[turn % rigs.size()];
        rig.context.threads = 3;
        if (rig.run() != HALOPS_OK || plans[turn % rigs.size()].run(&rig.context, rig.tensors) != HALOPS_OK)
          ++failures;
      }
    });
  }
  for (std::thread& caller : callers) caller.join();

  EXPECT_EQ(failures, 0);
  for (const std::vector<Rig>& rigs : work) {
    for (const Rig& rig : rigs) EXPECT_EQ(rig.mismatch(), "") << rig.call.operation.text();
  }
}

TEST(Plan, HasNoKernelForAnEmptyOutput) {
  Rig rig("resize sizes=0,4", {{HALOPS_UINT8, {6, 8}}});
  EXPECT_STREQ(halops_plan_kernel(rig.plan().plan.get()).name, "none");
}

// ---- Older callers ----

TEST(OlderCaller, HasTheStructSizesOfTheFirstRelease) {
  const std::map<Operator, size_t> sizes = {
      {Operator::kResize, 496},       {Operator::kGridSample, 64},   {Operator::kAffineGrid, 152},
      {Operator::kAffineSample, 192}, {Operator::kDilation2d, 592},  {Operator::kErosion2d, 592},
      {Operator::kPad, 304},          {Operator::kDepthToSpace, 32}, {Operator::kSpaceToDepth, 32},
      {Operator::kPreprocess, 720},
  };
  for (Rig& rig : example_rigs()) {
    SCOPED_TRACE(rig.call.operation.text());
    *static_cast<size_t*>(rig.call.operation.options_address()) = sizes.at(rig.call.operation.op);
    rig.context.struct_size = 320;
    ASSERT_EQ(rig.run(), HALOPS_OK) << rig.context.message;
    EXPECT_EQ(rig.mismatch(), "");
  }
}

TEST(OlderCaller, GetsDefaultsForTheFieldsThatItLacks) {
  const std::vector<float> row = {0, 8};
  auto options = defaults<halops_resize_options>();
  options.sizes = ints({4});
  options.mode = -1;
  options.struct_size = offsetof(halops_resize_options, mode);
  Context context;
  context.scratch.release = [](void* /*user*/, void* /*block*/) { ADD_FAILURE(); };
  context.struct_size = offsetof(halops_context, scratch);
  EXPECT_EQ(elements_of<float>(resize(View(row.data(), {2}), options, context)),
            (std::vector<float>{0, 2, 6, 8}));
}

TEST(OlderCaller, HasAlphaAsABool) {
  const std::vector<uint8_t> clear_and_opaque = {200, 0, 100, 255};
  auto options = defaults<halops_resize_options>();
  options.layout = "WC";
  options.sizes = ints({1});
  options.struct_size = offsetof(halops_resize_options, alpha);
  for (const auto& [alpha, colour] : {std::pair{0, 150}, {1, 99}}) {
    options.reserved[0] = alpha;
    EXPECT_EQ(resize(View(clear_and_opaque.data(), {2, 2}), options).elements<uint8_t>()[0], colour);
  }
}

TEST(Version, IsThatOfTheHeaders) { EXPECT_STREQ(halops_version(), HALOPS_VERSION); }

static_assert(!std::is_assignable_v<halops_switch&, bool>);

TEST(Switch, HasTheSameValuesInC) {
  const halops_resize_options options = options_in_c();
  EXPECT_EQ(options.antialias, HALOPS_ON);
  EXPECT_EQ(options.exclude_outside, HALOPS_OFF);
  EXPECT_EQ(options.alpha, HALOPS_ON);
  EXPECT_EQ(options.struct_size, sizeof options);
  EXPECT_EQ(Extents(options.sizes.values, options.sizes.values + options.sizes.count), (Extents{224, 2}));
}

// ---- Contexts ----

TEST(Context, MayBeNullAndSoMayOptions) {
  Rig rig("dilation2d", {{HALOPS_UINT8, {6, 8}}, {HALOPS_BOOL, {3, 3}}});
  const std::vector<halops_tensor>& inputs = rig.tensors.inputs;
  ASSERT_EQ(halops_dilation2d(nullptr, &inputs.front(), &inputs.back(), nullptr, &rig.tensors.output),
            HALOPS_OK);
  EXPECT_EQ(rig.mismatch(), "");
}

TEST(Context, LosesItsMessageOnSuccess) {
  Rig rig("resize sizes=3,4", {{HALOPS_UINT8, {6, 8}}});
  ASSERT_NE(halops_resize(&rig.context, nullptr, nullptr, nullptr), HALOPS_OK);
  EXPECT_STRNE(rig.context.message, "");
  ASSERT_EQ(rig.run(), HALOPS_OK);
  EXPECT_STREQ(rig.context.message, "");
}

TEST(Context, ReportsScratchMemoryThatRunsOut) {
  int starved_calls = 0;
  for (Rig& rig : example_rigs()) {
    SCOPED_TRACE(rig.call.operation.text());
    std::atomic<bool> asked = false;
    rig.context.threads = 3;
    rig.context.scratch.user = &asked;
    rig.context.scratch.allocate = [](void* user, size_t /*bytes*/) -> void* {
      *static_cast<std::atomic<bool>*>(user) = true;
      return nullptr;
    };
    rig.context.scratch.release = [](void* /*user*/, void* /*block*/) {
      ADD_FAILURE() << "nothing was allocated";
    };
    const halops_status status = rig.run();
    EXPECT_EQ(status, asked ? HALOPS_OUT_OF_MEMORY : HALOPS_OK) << rig.context.message;
    EXPECT_EQ(rig.context.message[0] != '\0', asked);
    starved_calls += asked ? 1 : 0;
  }
  EXPECT_GT(starved_calls, 0);
}

// ---- Memory ----

TEST(Memory, ImagesOfABatchMayLieAnyDistanceApart) {
  constexpr int64_t kDistance = (int64_t{1} << 32) + 3;
  for (Rig& rig : example_rigs()) {
    SCOPED_TRACE(rig.call.operation.text());
    const auto spread_out = [](const halops_tensor& tensor) {
      const Extents shape = extents_of(tensor.shape);
      Placement placement{dense_strides(shape)};
      placement.strides.front() = kDistance;
      return GuardedTensor(tensor.dtype, shape, placement, Guard::kLow);
    };
    GuardedTensor x = spread_out(rig.tensors.inputs.front());
    const GuardedTensor y = spread_out(rig.tensors.output);
    x.store(rig.input(0));
    rig.tensors.inputs.front() = x.tensor();
    rig.tensors.output = y.tensor();
    ASSERT_EQ(rig.run(), HALOPS_OK) << rig.context.message;
    EXPECT_EQ(describe_mismatch(y.load(), rig.expected()), "");
  }
}

TEST(Memory, AnOutputMayBeginWhereItsInputEnds) {
  std::vector<uint8_t> memory{1, 2, 3, 0, 0, 0, 0, 0};
  const View x(memory.data(), {3});
  const View y(memory.data() + 3, {5});
  const Operation pad = Operation::parse("pad pads=1,1 mode=wrap");
  ASSERT_EQ(run_once(nullptr, pad, {{x}, y}), HALOPS_OK);
  EXPECT_EQ(memory, (std::vector<uint8_t>{1, 2, 3, 3, 1, 2, 3, 1}));
}

// ---- Targets ----

TEST(Target, DefaultsToTheBestAvailable) {
  const halops_target best = halops_default_target();
  EXPECT_TRUE(halops_target_is_available(best));
  for (halops_target target = best + 1; target <= HALOPS_TARGET_NEON; ++target) {
    EXPECT_FALSE(halops_target_is_available(target)) << halops_target_name(target);
  }
  EXPECT_GE(halops_default_threads(), 1);
}

TEST(Target, CanBeForcedAndReadBack) {
  Rig rig("resize sizes=300,400", {{HALOPS_FLOAT32, {200, 300}}});
  for (halops_target target = HALOPS_TARGET_AUTO; target <= HALOPS_TARGET_NEON; ++target) {
    if (target != HALOPS_TARGET_AUTO && !halops_target_is_available(target)) continue;
    rig.context.target = target;
    const halops_kernel kernel = halops_plan_kernel(rig.plan().plan.get());
    EXPECT_EQ(kernel.target, target == HALOPS_TARGET_AUTO ? halops_default_target() : target);
    EXPECT_EQ(kernel.tuned, has_tuned_filters(target)) << kernel.name;
  }
}

TEST(Target, HasAName) {
  std::string names;
  for (halops_target target = -1; target <= HALOPS_TARGET_COUNT; ++target) {
    names.append(halops_target_name(target)).append(" ");
  }
  EXPECT_EQ(names, "unknown auto x86-64 avx2 avx512 neon cuda opencl unknown ");
}

// The coverage of kernels relies on this.
TEST(KernelList, NamesEachKernelOfABuiltTargetOnce) {
  std::set<std::pair<std::string, halops_target>> seen;
  for (int32_t index = 0; index < halops_kernel_count(); ++index) {
    const halops_kernel kernel = halops_kernel_at(index);
    ASSERT_NE(kernel.name, nullptr);
    EXPECT_TRUE(halops_target_is_built(kernel.target)) << kernel.name;
    EXPECT_TRUE(seen.emplace(kernel.name, kernel.target).second) << kernel.name;
  }
  EXPECT_EQ(halops_kernel_at(-1).name, nullptr);
  EXPECT_EQ(halops_kernel_at(halops_kernel_count()).name, nullptr);
}

// ---- From C and C++ ----

TEST(C99, QueriesAndResizes) {
  std::vector<uint8_t> pixels{1, 2};
  std::vector<uint8_t> doubled(8);
  ASSERT_EQ(double_in_c(pixels.data(), 1, 2, doubled.data()), HALOPS_OK);
  EXPECT_EQ(doubled, (std::vector<uint8_t>{1, 1, 2, 2, 1, 1, 2, 2}));
}

TEST(C99, LetterboxesABox) {
  const std::vector<uint8_t> pixels{1, 2, 3, 4, 5, 6};
  std::vector<uint8_t> square(4);
  halops_mapping back{};
  ASSERT_EQ(letterbox_in_c(View(pixels.data(), {2, 3}), {1, 1, 3, 2}, 2, square.data(), &back), HALOPS_OK);
  EXPECT_EQ(square, (std::vector<uint8_t>{5, 6, 114, 114}));
  EXPECT_EQ(back.offset_x, 1);
}

TEST(CppLayer, ResizesIntoAnOwningResultOfTheTypeAskedFor) {
  const std::vector<uint8_t> pixels{0, 1};
  auto options = defaults<halops_resize_options>();
  options.sizes = ints({4});
  options.out_dtype = HALOPS_FLOAT32;
  const Tensor result = resize(View(pixels.data(), {2}), options);
  ASSERT_EQ(result.dtype, HALOPS_FLOAT32);
  EXPECT_EQ(elements_of<float>(result), (std::vector<float>{0, 0.25, 0.75, 1}));
}

TEST(CppLayer, Samples) {
  const std::vector<int16_t> pixels{1, 2, 3, 4};
  const std::vector<float> mirror{-1, 0, 0, 0, 1, 0};
  const std::vector<int16_t> mirrored{2, 1, 4, 3};
  const View x(pixels.data(), {1, 1, 2, 2});
  const View theta(mirror.data(), {1, 2, 3});

  auto grid_options = defaults<halops_affine_grid_options>();
  grid_options.sizes = ints({2, 2});
  const Tensor grid = affine_grid(theta, grid_options);
  EXPECT_EQ(elements_of<float>(grid), (std::vector<float>{0.5, -0.5, -0.5, -0.5, 0.5, 0.5, -0.5, 0.5}));
  EXPECT_EQ(elements_of<int16_t>(grid_sample(x, grid, defaults<halops_grid_sample_options>())), mirrored);

  auto sample_options = defaults<halops_affine_sample_options>();
  sample_options.sizes = ints({2, 2});
  EXPECT_EQ(elements_of<int16_t>(affine_sample(x, theta, sample_options)), mirrored);
}

TEST(CppLayer, DilatesAndErodes) {
  const std::vector<double> pixels{5, 1, 7};
  const bool pair[] = {true, true};
  const View x(pixels.data(), {1, 3});
  const View mask(pair, {1, 2});
  const auto options = defaults<halops_morphology_options>();
  EXPECT_EQ(elements_of<double>(dilation2d(x, mask, options)), (std::vector<double>{5, 7}));
  EXPECT_EQ(elements_of<double>(erosion2d(x, mask, options)), (std::vector<double>{1, 1}));
}

TEST(CppLayer, PadsWithANumberOrATensor) {
  const int64_t pixel = 1;
  const int64_t beyond_doubles = (int64_t{1} << 53) + 1;
  const std::vector<int64_t> padded{beyond_doubles, 1};
  auto options = defaults<halops_pad_options>();
  options.pads = ints({1, 0});
  EXPECT_EQ(elements_of<int64_t>(pad(View(&pixel, {1}), View(&beyond_doubles, {1}), options)), padded);
  options.value = number(beyond_doubles);
  EXPECT_EQ(elements_of<int64_t>(pad(View(&pixel, {1}), options)), padded);
}

TEST(CppLayer, MovesBlocksThereAndBack) {
  const std::vector<uint32_t> pixels{0, 1, 2, 3, 4, 5, 6, 7};
  auto options = defaults<halops_block_options>();
  options.block_size = 2;
  const Tensor spread = depth_to_space(View(pixels.data(), {1, 8, 1, 1}), options);
  EXPECT_EQ(extents_of(spread.shape), (Extents{1, 2, 2, 2}));
  EXPECT_EQ(elements_of<uint32_t>(spread), (std::vector<uint32_t>{0, 2, 4, 6, 1, 3, 5, 7}));
  EXPECT_EQ(elements_of<uint32_t>(space_to_depth(spread, options)), pixels);
}

TEST(CppLayer, PreprocessesAListOrItsBoxes) {
  const std::vector<uint8_t> pixels{10, 20, 30, 40};
  const View gray(pixels.data(), {1, 4});
  const View rgba(pixels.data(), {1, 1, 4});
  auto options = defaults<halops_preprocess_options>();
  options.sizes = ints({1, 1});
  options.scale = number(0.5);
  const Tensor batch = preprocess({gray, rgba}, options);
  ASSERT_EQ(batch.dtype, HALOPS_FLOAT32);
  EXPECT_EQ(elements_of<float>(batch), (std::vector<float>{12.5, 12.5, 12.5, 5, 10, 15}));

  std::vector<halops_box> found{{3, 0, 4, 1}, {0, 0, 1, 1}};
  options.boxes = boxes(found);
  options.out_dtype = HALOPS_INT8;
  options.quant_scale = number(5);
  EXPECT_EQ(elements_of<int8_t>(preprocess({gray}, options)), (std::vector<int8_t>{4, 4, 4, 1, 1, 1}));
  found.clear();
  options.boxes = boxes(found);
  EXPECT_EQ(extents_of(preprocess({gray}, options).shape), (Extents{0, 3, 1, 1}));
  EXPECT_THROW(preprocess({}, options), Error);
}

TEST(CppLayer, KeepsAPlan) {
  Rig rig("resize sizes=30,40", {{HALOPS_UINT8, {20, 30}}});
  const Plan plan(Context(), halops_resize_plan, &rig.tensors.inputs.front(),
                  rig.call.operation.get<halops_resize_options>(), &rig.tensors.output);
  plan.run(rig.tensors.inputs, rig.tensors.output);
  EXPECT_EQ(rig.mismatch(), "");
  EXPECT_NE(plan.kernel().name, nullptr);
  EXPECT_THROW(plan.run({}, rig.tensors.output), Error);
}

TEST(CppLayer, ThrowsARefusalWithItsStatusAndMessage) {
  const float pixel = 0;
  try {
    resize(View(&pixel, {1, 1}), defaults<halops_resize_options>());
    FAIL() << "a resize without sizes was accepted";
  } catch (const Error& error) {
    EXPECT_EQ(error.status(), HALOPS_INVALID_ARGUMENT);
    EXPECT_PRED2(mentions, error.what(), "sizes");
  }
}

TEST(CppLayer, ThrowsForWhatItsStructsCannotHold) {
  EXPECT_THROW(ints(Extents(HALOPS_MAX_LIST + 1)), Error);
  EXPECT_THROW(Shape(Extents(HALOPS_MAX_RANK + 1)), Error);
  EXPECT_THROW(Tensor(HALOPS_UINT8, {2, HALOPS_UNKNOWN}), Error);
  EXPECT_THROW(Tensor(HALOPS_UINT8, {INT32_MAX, INT32_MAX, INT32_MAX}), Error);
}

}  // namespace
}  // namespace halops::test
