// What the library asks of CUDA's driver. No address here can be read, so a touch from the host would crash.
#include <gtest/gtest.h>

#include <algorithm>
#include <set>
#include <thread>

#include "api/plan_cache.h"
#include "draw/draw.h"
#include "halops/halops.hpp"
#include "recording_driver.h"
#include "support/rig.h"

namespace halops::test::cuda {
namespace {

constexpr uint64_t kTensorSpacing = uint64_t{1} << 48;

uint64_t address_of(const halops_tensor& tensor) { return reinterpret_cast<uint64_t>(tensor.data); }

// A call on dense tensors of a device.
struct DeviceCall {
  explicit DeviceCall(Call what, int device = 0) : call(std::move(what)) {
    uint64_t address = 0;
    const auto place = [&](halops_dtype dtype, const Extents& shape) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      View view(reinterpret_cast<void*>(address += kTensorSpacing), dtype, shape);
      view.device = {HALOPS_DEVICE_CUDA, device};
      return view;
    };
    for (const Input& input : call.inputs) tensors.inputs.push_back(place(input.dtype, input.shape));
    tensors.output = place(call.output_dtype(), call.output_shape());
  }
  DeviceCall(const std::string& operation, std::vector<Input> inputs, int device = 0)
      : DeviceCall(Call{Operation::parse(operation), std::move(inputs)}, device) {}

  halops_status run() { return run_once(&context, call.operation, tensors); }

  // What a run that must succeed asks for.
  Record record() {
    take_record();
    EXPECT_EQ(run(), HALOPS_OK) << context.message;
    return take_record();
  }

  void expect_refusal(halops_status status, const std::string& words) {
    take_record();
    EXPECT_EQ(run(), status);
    EXPECT_NE(std::string(context.message).find(words), std::string::npos) << context.message;
    EXPECT_TRUE(take_record().launches.empty());
  }

  Call call;
  Tensors tensors{};
  halops::Context context;
};

DeviceCall small_resize(int device = 0, int width = 50) {
  return {"resize sizes=30," + std::to_string(width), {{HALOPS_FLOAT32, {1, 3, 20, 20}}}, device};
}

bool has_address_in(const Launch& launch, const halops_tensor& tensor) {
  return std::any_of(launch.words.begin(), launch.words.end(), [&](uint64_t word) {
    return word >= address_of(tensor) && word < address_of(tensor) + View(tensor).byte_count();
  });
}

void expect_only_launches(const Record& record) {
  const std::set<std::string> harmless = {"cuCtxGetCurrent",    "cuCtxGetDevice",      "cuCtxGetId",
                                          "cuCtxPopCurrent_v2", "cuCtxPushCurrent_v2", "cuLaunchKernel",
                                          "cuStreamGetCtx",     "cuStreamIsCapturing"};
  for (const auto& [function, count] : record.calls) EXPECT_EQ(harmless.count(function), 1) << function;
}

void expect_within_limits(const Record& record) {
  for (const Launch& launch : record.launches) {
    EXPECT_TRUE(launch.blocks[0] >= 1 && launch.blocks[0] <= INT32_MAX) << launch.blocks[0];
    EXPECT_EQ(launch.blocks[1] * launch.blocks[2], 1);
    EXPECT_EQ(launch.threads[0] * launch.threads[1] * launch.threads[2], 256);
    EXPECT_LE(launch.shared_bytes, 48 * 1024);
  }
}

TEST(Cuda, EveryOperatorRunsOnTheCallersPointersAndStream) {
  Stream stream{new_context(1)};
  for (const Rig& rig : example_rigs()) {
    SCOPED_TRACE(rig.call.operation.text());
    DeviceCall call(rig.call, 1);
    call.context.stream = &stream;

    // The first call may upload its tables, and waits for that alone.
    Record cold = call.record();
    EXPECT_LT(cold.uploaded_bytes, 16 * 1024);
    EXPECT_EQ(std::count(cold.waited_for.begin(), cold.waited_for.end(), &stream), 0);
    EXPECT_EQ(std::count(cold.waited_for.begin(), cold.waited_for.end(), nullptr), 0);
    EXPECT_EQ(cold.calls["cuCtxSynchronize"], 0);

    const Record warm = call.record();
    expect_only_launches(warm);
    ASSERT_FALSE(warm.launches.empty());
    for (const Launch& launch : warm.launches) {
      EXPECT_EQ(launch.stream, &stream);
      EXPECT_EQ(launch.context, stream.context);
      EXPECT_EQ(launch.module_context, stream.context);
      EXPECT_TRUE(has_address_in(launch, call.tensors.output));
      for (const halops_tensor& input : call.tensors.inputs) EXPECT_TRUE(has_address_in(launch, input));
    }
    EXPECT_TRUE(context_stack().empty());
  }
}

TEST(Cuda, TheDefaultStreamTakesTheCurrentContextIfItIsOnTheDevice) {
  EXPECT_EQ(small_resize().record().launches.at(0).context, primary_context(0));
  Context* own = new_context(0);
  context_stack() = {own};
  const Launch launch = small_resize().record().launches.at(0);
  EXPECT_EQ(launch.context, own);
  EXPECT_EQ(launch.module_context, own);
  EXPECT_EQ(launch.stream, nullptr);
  EXPECT_EQ(small_resize(1).record().launches.at(0).context, primary_context(1));
  EXPECT_EQ(std::exchange(context_stack(), {}), std::vector{own});
}

TEST(Cuda, AKeptPlanOnlyLaunchesAndStaysInItsContext) {
  Stream stream{new_context(0)};
  Stream sibling{stream.context};
  Stream stranger{new_context(0)};
  DeviceCall call = small_resize();
  call.context.stream = &stream;
  Planned planned = make_plan(&call.context, call.call.operation, call.tensors);
  ASSERT_EQ(planned.run(&call.context, call.tensors), HALOPS_OK);
  take_record();
  call.context.stream = &sibling;
  ASSERT_EQ(planned.run(&call.context, call.tensors), HALOPS_OK);
  const Record record = take_record();
  expect_only_launches(record);
  EXPECT_EQ(record.launches.at(0).stream, &sibling);

  call.context.stream = &stranger;
  EXPECT_EQ(planned.run(&call.context, call.tensors), HALOPS_INVALID_ARGUMENT);
  const int live = live_objects(stream.context);
  planned.plan.reset();
  EXPECT_EQ(live_objects(stream.context), live - 1);
}

TEST(Cuda, RandomCallsOnlyLaunchAndKeepToTheLimits) {
  Random random(1);
  for (const Draw draw : kFamilies) {
    for (int k = 0; k < 300; ++k) {
      DeviceCall call(draw(random, k % 2 == 0 ? Size::kSmall : Size::kLarge));
      SCOPED_TRACE(call.call.operation.text());
      call.record();
      const Record warm = call.record();
      expect_only_launches(warm);
      expect_within_limits(warm);
    }
  }
}

TEST(Cuda, SharedMemoryHoldsWindowsOfEverySize) {
  const std::vector<uint8_t> ones(300 * 300, 1);
  unsigned most = 0;
  const auto check = [&](DeviceCall& call) {
    SCOPED_TRACE(call.call.operation.text());
    const Record record = call.record();
    expect_within_limits(record);
    most = std::max(most, record.launches.at(0).shared_bytes);
  };
  for (const halops_dtype dtype : {HALOPS_UINT8, HALOPS_FLOAT32}) {
    for (int64_t size = 2; size < 300; ++size) {
      const Input x{dtype, {1, 1, 3000, 600}};
      for (const char* like : {"pillow", "pytorch"}) {
        DeviceCall resize(
            "resize antialias=true mode=cubic sizes=" + std::to_string(size) + ",200 like=" + like, {x});
        check(resize);
      }
      DeviceCall weighted("dilation2d", {x, {dtype, {size, size, 1}}});
      check(weighted);
      DeviceCall flat("dilation2d", {x, {HALOPS_BOOL, {size, size}}});
      flat.tensors.inputs[1] = View(ones.data(), HALOPS_BOOL, {size, size});
      check(flat);
    }
  }
  EXPECT_GT(most, 40 * 1024);
}

TEST(Cuda, HugeTensorsTakeFewLaunches) {
  const Input theta{HALOPS_FLOAT32, {1, 2, 3}};
  for (const Extents& shape :
       {Extents{1'000'000, 4, 40, 40}, Extents{4, 1'000'000, 40, 40}, Extents{1, 1, 4'000'000, 4}}) {
    const Input x{HALOPS_FLOAT32, shape};
    for (DeviceCall call :
         {DeviceCall("resize scales=0.75,1.5", {x}), DeviceCall("affine_sample sizes=40,40", {x, theta}),
          DeviceCall("dilation2d padding=SAME", {x, {HALOPS_BOOL, {3, 3}}}),
          DeviceCall("pad pads=0,0,1,1,0,0,1,1", {x}), DeviceCall("space_to_depth block_size=2", {x})}) {
      SCOPED_TRACE(call.call.operation.text());
      const Record record = call.record();
      expect_within_limits(record);
      EXPECT_LE(record.launches.size(), 16);
    }
  }
  DeviceCall("resize sizes=50000,50000", {{HALOPS_UINT8, {2, 2}}})
      .expect_refusal(HALOPS_UNSUPPORTED, "fewer on a GPU");
}

TEST(Cuda, AChangedMaskOrAttributeGetsAPlanOfItsOwn) {
  std::vector<uint8_t> mask(9, 1);
  DeviceCall call("dilation2d", {{HALOPS_UINT8, {1, 1, 90, 90}}, {HALOPS_BOOL, {3, 3}}});
  call.tensors.inputs[1] = View(mask.data(), HALOPS_BOOL, {3, 3});
  EXPECT_GT(call.record().uploaded_bytes, 0);
  EXPECT_EQ(call.record().uploaded_bytes, 0);
  mask[4] = 0;
  EXPECT_GT(call.record().uploaded_bytes, 0);
  for (const char* pad : {"pad pads=1,1 value=0.0", "pad pads=1,1 value=-0.0", "pad pads=2,0 value=0.0"})
    EXPECT_GT(DeviceCall(pad, {{HALOPS_FLOAT32, {77}}}).record().uploaded_bytes, 0) << pad;
}

TEST(Cuda, APlanIsFoundByWhatItsBoxesHoldAndNotByWhereTheyAre) {
  std::vector<halops_box> list{{0, 0, 20, 20}, {5, 5, 25, 25}};
  DeviceCall call("preprocess sizes=16,16 boxes=0,0,1,1,0,0,1,1", {{HALOPS_UINT8, {40, 50, 3}}});
  halops_boxes& given = std::get<halops_preprocess_options>(call.call.operation.options).boxes;
  const auto reads_from = [&](const Record& record, const halops_box& box) {
    const std::vector<uint64_t>& words = record.launches.at(1).words;
    const uint64_t corner = address_of(call.tensors.inputs[0]) + 3 * (50 * box.top + box.left);
    return std::count(words.begin(), words.end(), corner) > 0;
  };
  given = boxes(list);
  EXPECT_TRUE(reads_from(call.record(), list[1]));
  list[1] = {6, 7, 26, 27};
  EXPECT_TRUE(reads_from(call.record(), list[1]));
  ++list[1].bottom;
  EXPECT_GT(call.record().uploaded_bytes, 0);

  const std::vector<halops_box> copy = list;
  given = boxes(copy);
  EXPECT_EQ(call.record().uploaded_bytes, 0);
}

TEST(Cuda, EachFrameOfAListIsReadAndIsPartOfItsPlan) {
  const Input first{HALOPS_UINT8, {40, 50, 3}};
  for (const int64_t width : {30, 31}) {
    DeviceCall call("preprocess sizes=16,16", {first, {HALOPS_UINT8, {20, width}}});
    const Record record = call.record();
    EXPECT_GT(record.uploaded_bytes, 0);
    ASSERT_EQ(record.launches.size(), 2);
    for (const size_t k : {0, 1}) EXPECT_TRUE(has_address_in(record.launches[k], call.tensors.inputs[k]));
    call.tensors.inputs[1].device.index = 1;
    call.expect_refusal(HALOPS_INVALID_ARGUMENT, "CUDA device 1");
  }
}

TEST(Cuda, OldPlansAreDroppedUnlessAGraphHoldsThem) {
  Stream stream{new_context(0)};
  const auto uploads = [&](int width) {
    DeviceCall call = small_resize(0, width);
    call.context.stream = &stream;
    return call.record().uploaded_bytes > 0;
  };
  constexpr int kMost = glue::PlanCache::kMostPlans;
  for (int width = 100; width < 100 + kMost; ++width) EXPECT_TRUE(uploads(width));
  const int full = live_objects(stream.context);
  stream.is_capturing = true;
  EXPECT_FALSE(uploads(100));
  EXPECT_TRUE(uploads(99));
  EXPECT_EQ(live_objects(stream.context), full + 1);
  stream.is_capturing = false;
  for (int width = 2000; width < 2000 + kMost; ++width) EXPECT_TRUE(uploads(width));
  EXPECT_EQ(live_objects(stream.context), full + 2);
}

TEST(Cuda, EachReleaseLeavesNothing) {
  Stream stream{new_context(0)};
  for (const halops_dtype dtype : {HALOPS_UINT8, HALOPS_INT16, HALOPS_FLOAT32, HALOPS_UINT8}) {
    DeviceCall call("pad pads=1,1", {{dtype, {9}}});
    call.context.stream = &stream;
    EXPECT_EQ(call.record().calls["cuModuleLoadDataEx"], 1);
    ASSERT_EQ(halops_release_device(&call.context, {HALOPS_DEVICE_CUDA, 0}), HALOPS_OK);
    EXPECT_EQ(live_objects(stream.context), 0);
  }
}

TEST(Cuda, NothingOutlivesAReset) {
  Stream stream{new_context(0)};
  DeviceCall call = small_resize();
  call.context.stream = &stream;
  call.record();
  Planned planned = make_plan(&call.context, call.call.operation, call.tensors);
  stream.context->id += 1000;

  Record record = call.record();
  EXPECT_EQ(record.calls["cuModuleLoadDataEx"], 1);
  EXPECT_GT(record.uploaded_bytes, 0);
  EXPECT_EQ(planned.run(&call.context, call.tensors), HALOPS_INVALID_ARGUMENT);
  planned.plan.reset();
  EXPECT_EQ(take_record().calls["cuMemFree_v2"], 0);
}

TEST(Cuda, MixedDevicesAreRefused) {
  const auto sampling = [] {
    return DeviceCall("grid_sample", {{HALOPS_FLOAT32, {1, 1, 8, 8}}, {HALOPS_FLOAT32, {1, 8, 8, 2}}});
  };
  DeviceCall call = sampling();
  call.tensors.inputs[1].device = {HALOPS_DEVICE_CPU, 0};
  call.expect_refusal(HALOPS_INVALID_ARGUMENT, "grid is on the CPU, expected CUDA device 0");
  call = sampling();
  call.tensors.output.device.index = 1;
  call.expect_refusal(HALOPS_INVALID_ARGUMENT, "the output is on CUDA device 1, expected CUDA device 0");
  call = sampling();
  Stream elsewhere{primary_context(1)};
  call.context.stream = &elsewhere;
  call.expect_refusal(HALOPS_INVALID_ARGUMENT, "context.stream is on CUDA device 1");
  small_resize(2).expect_refusal(HALOPS_INVALID_ARGUMENT, "CUDA device 2");

  Rig on_cpu("resize sizes=3,3", {{HALOPS_FLOAT32, {2, 2}}});
  on_cpu.context.target = HALOPS_TARGET_CUDA;
  EXPECT_EQ(on_cpu.run(), HALOPS_INVALID_ARGUMENT);
  EXPECT_TRUE(context_stack().empty());
}

TEST(Cuda, WordsAreNoWiderThanTheAddressesAllow) {
  DeviceCall call("pad pads=0,1,1,0,0,0,0,0", {{HALOPS_UINT8, {1, 64, 64, 64}}});
  const unsigned wide = call.record().launches.at(0).blocks[0];
  call.tensors.inputs[0].data = static_cast<char*>(call.tensors.inputs[0].data) + 1;
  EXPECT_GT(call.record().launches.at(0).blocks[0], 7 * wide);

  call = small_resize();
  call.tensors.output.data = static_cast<char*>(call.tensors.output.data) + 2;
  call.expect_refusal(HALOPS_INVALID_ARGUMENT, "expected a multiple of 4");
}

TEST(Cuda, TheDriversFailuresAreStatusesAndPass) {
  constexpr int kOutOfMemory = 2;
  constexpr int kIllegalAddress = 700;
  for (const char* function :
       {"cuMemAlloc_v2", "cuMemcpyHtoDAsync_v2", "cuModuleLoadDataEx", "cuLaunchKernel"}) {
    SCOPED_TRACE(function);
    Stream stream{new_context(0)};
    DeviceCall call = small_resize();
    call.context.stream = &stream;
    const bool allocates = std::string(function) == "cuMemAlloc_v2";
    fail_once(function, allocates ? kOutOfMemory : kIllegalAddress);
    call.expect_refusal(allocates ? HALOPS_OUT_OF_MEMORY : HALOPS_DEVICE_ERROR, "failed");
    EXPECT_TRUE(context_stack().empty());
    EXPECT_EQ(call.record().launches.size(), 1);
    EXPECT_EQ(live_objects(stream.context), 2);
  }
}

TEST(Cuda, EachThreadKeepsToItsOwnStream) {
  constexpr int kCalls = 200;
  std::vector<Stream> streams(8);
  std::vector<std::thread> threads;
  take_record();
  for (size_t i = 0; i < streams.size(); ++i) {
    streams[i].context = primary_context(static_cast<int>(i % 2));
    threads.emplace_back([stream = &streams[i]] {
      for (int k = 0; k < kCalls; ++k) {
        DeviceCall call = small_resize(stream->context->device, 40 + k % 20);
        call.context.stream = stream;
        EXPECT_EQ(call.run(), HALOPS_OK);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  std::map<Stream*, int> launches;
  for (const Launch& launch : take_record().launches) {
    EXPECT_EQ(launch.context, launch.stream->context);
    ++launches[launch.stream];
  }
  for (Stream& stream : streams) EXPECT_EQ(launches[&stream], kCalls);
}

}  // namespace
}  // namespace halops::test::cuda
