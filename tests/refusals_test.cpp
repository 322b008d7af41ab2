// A bad call returns a status and a message that names the argument, prints nothing and writes nothing.
#include <gtest/gtest.h>

#include <cstring>
#include <functional>
#include <string>
#include <vector>

#include "support/rig.h"
#include "support/shape_refusals.h"
#include "support/text.h"

namespace halops::test {
namespace {

constexpr int64_t kLimit = int64_t{1} << 31;

void expect_refused(Rig& rig, const std::string& argument, halops_status status = HALOPS_INVALID_ARGUMENT) {
  testing::internal::CaptureStderr();
  EXPECT_EQ(rig.run(), status);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_PRED2(mentions, std::string(rig.context.message), argument);
  EXPECT_EQ(std::strchr(rig.context.message, '\n'), nullptr);
  EXPECT_TRUE(rig.output_is_untouched());
}

void expect_refused(const std::string& operation, const std::vector<Input>& inputs,
                    const std::string& argument) {
  SCOPED_TRACE(operation + " of " + halops_dtype_name(inputs.front().dtype));
  Rig rig(operation, inputs);
  expect_refused(rig, argument);
}

void for_each_operator(const std::function<void(Rig&)>& test) {
  for (Rig& rig : example_rigs()) {
    SCOPED_TRACE(rig.call.operation.text());
    test(rig);
  }
}

const char* first_input_name(Operator op) {
  if (op == Operator::kPreprocess) return "frame";
  return op == Operator::kAffineGrid ? "theta" : "x";
}

void expect_input_refused(const std::function<void(halops_tensor&)>& spoil,
                          halops_status status = HALOPS_INVALID_ARGUMENT) {
  for_each_operator([&](Rig& rig) {
    spoil(rig.tensors.inputs.front());
    expect_refused(rig, first_input_name(rig.call.operation.op), status);
  });
}

void expect_output_refused(const std::function<void(halops_tensor&)>& spoil) {
  for_each_operator([&](Rig& rig) {
    spoil(rig.tensors.output);
    expect_refused(rig, "output");
  });
}

// Spoils each attribute of a kind in turn, in every operator.
template <typename Field>
void expect_attributes_refused(AttributeKind kind, const Field& value) {
  for_each_operator([&](Rig& rig) {
    const Operation valid = rig.call.operation;
    for (const Attribute& attribute : valid.attributes()) {
      if (attribute.kind != kind) continue;
      rig.call.operation = valid;
      attribute.in<Field>(rig.call.operation.options_address()) = value;
      expect_refused(rig, attribute.name);
    }
  });
}

TEST(Refusal, OfWhateverTheShapeQueryRefuses) {
  for (const ShapeRefusal& refusal : shape_refusals()) {
    SCOPED_TRACE(std::string(refusal.operation) + " of " + comma_list(refusal.inputs.front()));
    std::vector<Input> inputs;
    for (const Extents& shape : refusal.inputs) inputs.push_back({refusal.dtype, shape});
    Rig rig(refusal.operation, inputs, Extents(refusal.inputs.front().size(), 2));
    expect_refused(rig, refusal.argument);
    const Planned planned = rig.plan();
    EXPECT_EQ(planned.status, HALOPS_INVALID_ARGUMENT);
    EXPECT_EQ(planned.plan.get(), nullptr);
  }
}

TEST(Refusal, SaysWhatWasGivenAndWhatWasExpected) {
  Rig rig("resize sizes=17,29", {{HALOPS_UINT8, {8, 8}}}, Extents{17, 23});
  expect_refused(rig, "output");
  EXPECT_PRED2(mentions, std::string(rig.context.message), "23");
  EXPECT_PRED2(mentions, std::string(rig.context.message), "29");
}

TEST(Refusal, OfMalformedInputs) {
  expect_input_refused([](halops_tensor& x) { x.data = nullptr; });
  expect_input_refused([](halops_tensor& x) { x.dtype = HALOPS_DTYPE_UNSET; });
  expect_input_refused([](halops_tensor& x) { x.dtype = HALOPS_FLOAT64 + 1; });
  expect_input_refused([](halops_tensor& x) { x.shape.rank = -1; });
  expect_input_refused([](halops_tensor& x) { x.shape.rank = HALOPS_MAX_RANK + 1; });
  expect_input_refused([](halops_tensor& x) { x.shape.extents[0] = HALOPS_UNKNOWN; });
  expect_input_refused([](halops_tensor& x) { x.shape.extents[0] = kLimit; });
  expect_input_refused([](halops_tensor& x) { x.strides[0] = INT64_MAX; });
  expect_input_refused([](halops_tensor& x) { x.strides[0] = INT64_MIN; });
}

TEST(Refusal, OfOutputsOfTheWrongShapeOrType) {
  expect_output_refused([](halops_tensor& y) { y.data = nullptr; });
  expect_output_refused([](halops_tensor& y) { y.dtype = HALOPS_INT32; });
  expect_output_refused([](halops_tensor& y) { --y.shape.rank; });
  expect_output_refused([](halops_tensor& y) { --y.shape.extents[0]; });
  expect_output_refused([](halops_tensor& y) { --y.shape.extents[2]; });
  expect_output_refused([](halops_tensor& y) { y.shape.extents[2] = HALOPS_UNKNOWN; });
}

TEST(Refusal, OfOutputsThatOverlapThemselves) {
  expect_output_refused([](halops_tensor& y) { y.strides[0] = 0; });
  expect_output_refused([](halops_tensor& y) { --y.strides[0]; });
  expect_output_refused([](halops_tensor& y) { y.strides[2] = -y.strides[3]; });
}

TEST(Refusal, OfOutputsThatOverlapAnInput) {
  for_each_operator([](Rig& rig) {
    const View output = rig.tensors.output;
    for (halops_tensor& input : rig.tensors.inputs) {
      // The two share a single element. The rest of the input is a guard page.
      void* const own_data = std::exchange(input.data, output.elements<float>() + output.element_count() - 1);
      if (input.dtype == HALOPS_BOOL) input.data = output.data;
      expect_refused(rig, "output");
      input.data = own_data;
    }
  });
}

TEST(Refusal, OfSpatialStridesPastTheLimit) {
  Rig rig("resize sizes=3,3", {{HALOPS_UINT8, {2, 2}}});
  rig.tensors.inputs.front().strides[0] = kLimit;
  expect_refused(rig, "x");
}

TEST(Refusal, OfTypesThatAnOperatorDoesNotTake) {
  const Extents image{1, 2, 6, 8};
  const Input grid{HALOPS_FLOAT32, {1, 5, 5, 2}};
  const Input mask{HALOPS_BOOL, {3, 3}};
  for (const halops_dtype dtype : {HALOPS_BOOL, HALOPS_INT32, HALOPS_UINT32, HALOPS_INT64, HALOPS_UINT64}) {
    expect_refused("resize sizes=3,3", {{dtype, image}}, "x");
    expect_refused("resize sizes=3,3 mode=nearest out_dtype=float32", {{dtype, image}}, "x");
    expect_refused("grid_sample mode=cubic", {{dtype, image}, grid}, "x");
    expect_refused("dilation2d", {{dtype, image}, mask}, "x");
  }
  const Input x{HALOPS_FLOAT32, image};
  expect_refused("grid_sample", {x, {HALOPS_FLOAT64, grid.shape}}, "grid");
  expect_refused("affine_grid sizes=3,3", {{HALOPS_FLOAT16, {1, 2, 3}}}, "theta");
  expect_refused("affine_sample sizes=3,3", {x, {HALOPS_FLOAT64, {1, 2, 3}}}, "theta");
  expect_refused("dilation2d", {x, {HALOPS_UINT8, {3, 3, 2}}}, "filter");
  expect_refused("dilation2d", {x, {HALOPS_FLOAT32, {3, 3}}}, "filter");
  expect_refused("dilation2d", {x, {HALOPS_BOOL, {3, 3, 2}}}, "filter");
  expect_refused("erosion2d out_dtype=int32", {x, mask}, "out_dtype");
  expect_refused("erosion2d out_dtype=float32", {{HALOPS_FLOAT64, image}, mask}, "out_dtype");

  const Input luma{HALOPS_UINT8, {6, 8}};
  expect_refused("preprocess sizes=3,3", {luma, {HALOPS_FLOAT32, {6, 8}}}, "uint8");
  expect_refused("preprocess sizes=3,3 format=nv12_planes", {luma, {HALOPS_INT8, {3, 4, 2}}}, "UV");
}

TEST(Refusal, OfOutputsThatPreprocessDoesNotMake) {
  Rig rig("preprocess sizes=3,3", {{HALOPS_UINT8, {6, 8, 3}}});
  auto& options = std::get<halops_preprocess_options>(rig.call.operation.options);
  options.out_format = HALOPS_RGBA;
  expect_refused(rig, "out_format");
  options.out_format = HALOPS_RGB;
  options.out_dtype = rig.tensors.output.dtype = HALOPS_INT32;
  expect_refused(rig, "out_dtype");
}

TEST(Refusal, OfTheLastTensorOfAListBeforeAnyFrameIsWritten) {
  const std::vector<void (*)(Tensors&)> changes{
      [](Tensors& tensors) { tensors.inputs.back().data = nullptr; },
      [](Tensors& tensors) { tensors.inputs.back().data = tensors.output.data; },
      [](Tensors& tensors) { tensors.inputs.back().dtype = HALOPS_INT8; },
      [](Tensors& tensors) { tensors.inputs.back().shape.extents[2] = 5; },
      [](Tensors& tensors) { tensors.inputs.back().strides[0] = kLimit; },
      [](Tensors& tensors) { tensors.inputs.back().device.type = HALOPS_DEVICE_CUDA; },
  };
  const Input rgb{HALOPS_UINT8, {6, 8, 3}};
  const Input luma{HALOPS_UINT8, {6, 8}};
  const Input chroma{HALOPS_UINT8, {3, 4, 2}};
  const auto check = [&](Rig rig, const std::string& argument) {
    const Tensors valid = rig.tensors;
    const Planned planned = rig.plan();
    ASSERT_EQ(planned.status, HALOPS_OK) << rig.context.message;
    for (size_t k = 0; k < changes.size(); ++k) {
      SCOPED_TRACE(rig.call.operation.text() + ", change " + std::to_string(k));
      changes[k](rig.tensors = valid);
      EXPECT_EQ(planned.run(&rig.context, rig.tensors), HALOPS_INVALID_ARGUMENT);
      expect_refused(rig, argument);
    }
  };
  check({"preprocess sizes=5,5 fit=letterbox", {rgb, luma, rgb}}, "frame");
  check({"preprocess sizes=5,5 fit=letterbox format=nv12_planes", {luma, chroma, luma, chroma}}, "UV");
}

TEST(Refusal, OfListsWithoutFrames) {
  Rig rig("preprocess sizes=3,3", {{HALOPS_UINT8, {6, 8, 3}}});
  const auto* const options = rig.call.operation.get<halops_preprocess_options>();
  const halops_tensor* const frames = rig.tensors.inputs.data();
  for (const auto& [list, count] : {std::pair{frames, 0}, {frames, -1}, {nullptr, 1}}) {
    EXPECT_EQ(halops_preprocess(&rig.context, list, count, options, &rig.tensors.output),
              HALOPS_INVALID_ARGUMENT);
    EXPECT_PRED2(mentions, std::string(rig.context.message), "frames");
  }
  EXPECT_TRUE(rig.output_is_untouched());
}

TEST(Refusal, OfValuesThatAnIntegerOutputCannotHold) {
  const Input x{HALOPS_UINT8, {1, 2, 6, 8}};
  for (const std::string value : {"256", "-1", "0.5", "nan", "inf"}) {
    expect_refused("pad pads=1,1 axes=2 value=" + value, {x}, "value");
    expect_refused("grid_sample fill=" + value, {x, {HALOPS_FLOAT32, {1, 5, 5, 2}}}, "fill");
    expect_refused("affine_sample sizes=3,3 fill=" + value, {x, {HALOPS_FLOAT32, {1, 2, 3}}}, "fill");
    expect_refused("dilation2d padding=SAME pad_value=" + value, {x, {HALOPS_BOOL, {3, 3}}}, "pad_value");
    expect_refused(
        "resize sizes=3,3 coordinates=tf_crop_and_resize roi=-1,0,1,1 extrapolation_value=" + value, {x},
        "extrapolation_value");
  }
  expect_refused("pad pads=1,1 value=9223372036854775808", {{HALOPS_INT64, {4}}}, "value");
  expect_refused("pad pads=1,1 value=9223372036854775808.0", {{HALOPS_INT64, {4}}}, "value");
  expect_refused("pad pads=1,1 value=-1", {{HALOPS_UINT64, {4}}}, "value");
}

TEST(Refusal, OfValueTensorsThatAreNotOneElementOfTheInputsType) {
  const Input x{HALOPS_UINT8, {4}};
  expect_refused("pad pads=1,1", {x, {HALOPS_UINT8, {2}}}, "value");
  expect_refused("pad pads=1,1", {x, {HALOPS_UINT8, {0}}}, "value");
  expect_refused("pad pads=1,1", {x, {HALOPS_INT8, {1}}}, "value");
  expect_refused("pad pads=1,1 value=3", {x, {HALOPS_UINT8, {1}}}, "value");
}

TEST(Refusal, OfAttributesOutsideTheirRange) {
  for (const int32_t value : {-1, 99}) {
    expect_attributes_refused(AttributeKind::kChoice, value);
    expect_attributes_refused(AttributeKind::kSwitch, value);
    expect_attributes_refused(AttributeKind::kNumber, halops_number{value, {}});
    expect_attributes_refused(AttributeKind::kInts, halops_ints{value, {}});
    expect_attributes_refused(AttributeKind::kReals, halops_reals{value, {}});
    expect_attributes_refused(AttributeKind::kBoxes, halops_boxes{value, nullptr, false});
  }
  expect_attributes_refused<const char*>(AttributeKind::kText, "rows and columns");
}

TEST(Refusal, OfStructsWithoutTheirSize) {
  for_each_operator([](Rig& rig) {
    *static_cast<size_t*>(rig.call.operation.options_address()) = 0;
    expect_refused(rig, "struct_size");
  });
  // Such a context cannot be trusted to have room for a message.
  for_each_operator([](Rig& rig) {
    rig.context.struct_size = 0;
    EXPECT_EQ(rig.run(), HALOPS_INVALID_ARGUMENT);
    EXPECT_TRUE(rig.output_is_untouched());
  });
}

TEST(Refusal, OfSizesThatNoStructHas) {
  Rig rig("resize sizes=3,4", {{HALOPS_UINT8, {6, 8}}});
  for (const size_t size : {sizeof(void*), offsetof(halops_resize_options, sizes) + 8}) {
    *static_cast<size_t*>(rig.call.operation.options_address()) = size;
    expect_refused(rig, "struct_size");
  }
}

// In C, `.sizes = {224, 224}` is a count and one entry.
TEST(Refusal, OfListsWithoutTheirCount) {
  for (const int32_t size : {224, 5, 2}) {
    Rig rig("resize sizes=2,2", {{HALOPS_UINT8, {6, 8}}});
    static_cast<halops_resize_options*>(rig.call.operation.options_address())->sizes = {size, {size}};
    expect_refused(rig, "HALOPS_INTS");
  }
}

TEST(Refusal, OfValuesThatOverflowAFloat) {
  for (const auto& [dtype, value] :
       {std::pair{HALOPS_FLOAT16, "=-65520"}, {HALOPS_BFLOAT16, "=1e39"}, {HALOPS_FLOAT32, "=1e39"}}) {
    const Input x{dtype, {1, 1, 4, 4}};
    const auto expect = [&, value = value](const std::string& operation, const std::vector<Input>& inputs,
                                           const char* name) {
      expect_refused(operation + " " + name + value, inputs, name);
    };
    expect("pad pads=1,1 axes=3", {x}, "value");
    expect("affine_sample sizes=2,2", {x, {HALOPS_FLOAT32, {1, 2, 3}}}, "fill");
    expect("dilation2d", {x, {HALOPS_BOOL, {2, 2}}}, "pad_value");
    expect("resize sizes=2,2 coordinates=tf_crop_and_resize", {x}, "extrapolation_value");
  }
}

TEST(Refusal, OfMalformedContexts) {
  for_each_operator([](Rig& rig) {
    rig.context.threads = -1;
    expect_refused(rig, "threads");

    rig.context = {};
    rig.context.target = HALOPS_TARGET_COUNT;
    expect_refused(rig, "target");

    rig.context = {};
    rig.context.scratch.allocate = [](void* /*user*/, size_t /*bytes*/) -> void* { return nullptr; };
    expect_refused(rig, "scratch");
  });
}

TEST(Refusal, OfTargetsAndDevicesThatAreNotHere) {
  for (halops_target target = HALOPS_TARGET_AUTO + 1; target < HALOPS_TARGET_COUNT; ++target) {
    if (halops_target_is_available(target)) continue;
    for_each_operator([&](Rig& rig) {
      rig.context.target = target;
      expect_refused(rig, "target", HALOPS_UNSUPPORTED);
    });
  }
  if (halops_target_is_available(HALOPS_TARGET_CUDA)) return;
  for_each_operator([](Rig& rig) {
    for (halops_tensor& input : rig.tensors.inputs) input.device.type = HALOPS_DEVICE_CUDA;
    rig.tensors.output.device.type = HALOPS_DEVICE_CUDA;
    expect_refused(rig, "CUDA", HALOPS_UNSUPPORTED);
  });
}

TEST(Refusal, OfNullArguments) {
  Rig rig("dilation2d", {{HALOPS_UINT8, {6, 8}}, {HALOPS_BOOL, {3, 3}}});
  const halops_tensor* const x = &rig.tensors.inputs.front();
  const halops_tensor* const mask = &rig.tensors.inputs.back();
  const halops_tensor* const y = &rig.tensors.output;
  EXPECT_EQ(halops_dilation2d(nullptr, nullptr, mask, nullptr, y), HALOPS_INVALID_ARGUMENT);
  EXPECT_EQ(halops_dilation2d(nullptr, x, nullptr, nullptr, y), HALOPS_INVALID_ARGUMENT);
  EXPECT_EQ(halops_dilation2d(nullptr, x, mask, nullptr, nullptr), HALOPS_INVALID_ARGUMENT);
  EXPECT_EQ(halops_dilation2d_plan(nullptr, x, mask, nullptr, y, nullptr), HALOPS_INVALID_ARGUMENT);
  const Planned planned = rig.plan();
  EXPECT_EQ(halops_plan_run(nullptr, nullptr, x, 2, y), HALOPS_INVALID_ARGUMENT);
  EXPECT_EQ(halops_plan_run(nullptr, planned.plan.get(), nullptr, 2, y), HALOPS_INVALID_ARGUMENT);
  EXPECT_EQ(halops_plan_run(nullptr, planned.plan.get(), x, 2, nullptr), HALOPS_INVALID_ARGUMENT);
  EXPECT_TRUE(rig.output_is_untouched());
}

TEST(Refusal, OfTensorsThatAPlanWasNotMadeFor) {
  const std::vector<void (*)(Tensors&)> changes{
      [](Tensors& tensors) { tensors.inputs.front().dtype = HALOPS_INT32; },
      [](Tensors& tensors) { --tensors.inputs.front().shape.extents[1]; },
      [](Tensors& tensors) { --tensors.inputs.front().strides[0]; },
      [](Tensors& tensors) { tensors.inputs.front().data = nullptr; },
      [](Tensors& tensors) { tensors.inputs.front().data = tensors.output.data; },
      [](Tensors& tensors) { tensors.inputs.back().dtype = HALOPS_INT8; },
      [](Tensors& tensors) { tensors.inputs.pop_back(); },
      [](Tensors& tensors) { tensors.inputs.push_back(tensors.inputs.front()); },
      [](Tensors& tensors) { tensors.output.dtype = HALOPS_INT32; },
      [](Tensors& tensors) { --tensors.output.shape.extents[1]; },
      [](Tensors& tensors) { ++tensors.output.strides[0]; },
  };
  for_each_operator([&](Rig& rig) {
    const Planned planned = rig.plan();
    ASSERT_EQ(planned.status, HALOPS_OK) << rig.context.message;
    for (size_t k = 0; k < changes.size(); ++k) {
      Tensors changed = rig.tensors;
      changes[k](changed);
      EXPECT_EQ(planned.run(&rig.context, changed), HALOPS_INVALID_ARGUMENT) << "change " << k;
      EXPECT_STRNE(rig.context.message, "") << "change " << k;
    }
    EXPECT_TRUE(rig.output_is_untouched());
  });
}

}  // namespace
}  // namespace halops::test
