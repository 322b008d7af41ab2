// Each fixed pipeline of CMakeLists.txt against the reference.
#include <gtest/gtest.h>

#include <sstream>

#include "draw/contents.h"
#include "halops/adapters/halide.h"
#include "support/rig.h"

#define HALOPS_FIXED(function, call) extern "C" int function(void**);
#include "fixed_calls.inc"
#undef HALOPS_FIXED

namespace halops::test {
namespace {

struct FixedCall {
  int (*function)(void**);
  const char* text;
};

#define HALOPS_FIXED(function, call) {function, call},
const FixedCall kCalls[] = {
#include "fixed_calls.inc"
};

// TYPE:SHAPE, and a mask's elements.
Input parse_input(std::string word) {
  std::replace(word.begin(), word.end(), ':', ' ');
  std::istringstream parts(word);
  std::string type;
  std::string shape;
  std::string mask;
  parts >> type >> shape >> mask;
  Input input{HALOPS_BOOL, {}};
  while (type != halops_dtype_name(input.dtype)) ++input.dtype;
  std::istringstream extents(shape);
  for (std::string extent; std::getline(extents, extent, ',');) input.shape.push_back(std::stoll(extent));
  if (input.dtype == HALOPS_FLOAT32) input.fill = uniform(-1.1, 1.1);
  if (input.dtype == HALOPS_BOOL) {
    input.fill = [mask](Random& /*random*/, Array& array) {
      std::transform(mask.begin(), mask.end(), array.bits.begin(), [](char bit) { return bit - '0'; });
    };
  }
  return input;
}

Rig rig_for(const FixedCall& call) {
  std::istringstream words(call.text);
  std::string operation;
  std::vector<Input> inputs;
  for (std::string word; words >> word;) {
    if (word.find(':') != std::string::npos) {
      inputs.push_back(parse_input(word));
    } else {
      operation += (operation.empty() ? "" : " ") + word;
    }
  }
  return {operation, inputs};
}

struct Arguments {
  explicit Arguments(const Tensors& tensors) {
    for (const halops_tensor& input : tensors.inputs) {
      if (input.dtype != HALOPS_BOOL) add(input);
    }
    add(tensors.output);
  }
  void add(const halops_tensor& tensor) {
    const size_t i = pointers.size();
    ASSERT_EQ(halops_to_halide(&tensor, dims.at(i).data(), &buffers[i]), HALOPS_OK);
    pointers.push_back(&buffers[i]);
  }

  static constexpr size_t kMostBuffers = 5;
  std::array<std::array<halide_dimension_t, HALOPS_MAX_RANK>, kMostBuffers> dims{};
  std::array<halide_buffer_t, kMostBuffers> buffers{};
  std::vector<void*> pointers;
};

TEST(FixedPipeline, GivesTheOperatorsResultDirectlyAndUnderAContext) {
  for (const FixedCall& call : kCalls) {
    SCOPED_TRACE(call.text);
    const Rig direct = rig_for(call);
    ASSERT_EQ(call.function(Arguments(direct.tensors).pointers.data()), 0);
    EXPECT_EQ(direct.mismatch(), "");

    Rig hosted = rig_for(call);
    GuardedScratch scratch(Guard::kHigh);
    hosted.context.scratch = scratch.allocator();
    hosted.context.threads = 3;
    ASSERT_EQ(halops_pipeline_run(&hosted.context, call.function, Arguments(hosted.tensors).pointers.data()),
              HALOPS_OK);
    EXPECT_EQ(hosted.mismatch(), "");
    EXPECT_TRUE(scratch.is_intact());
  }
}

TEST(FixedPipeline, RefusesAnotherShapeOrTypeWithoutAborting) {
  for (const FixedCall& call : kCalls) {
    SCOPED_TRACE(call.text);
    Rig rig = rig_for(call);
    Arguments arguments(rig.tensors);
    --arguments.dims[0][0].extent;
    EXPECT_EQ(call.function(arguments.pointers.data()), halide_error_code_constraint_violated);
    arguments.buffers[0].type = halide_type_of<int64_t>();
    EXPECT_EQ(halops_pipeline_run(&rig.context, call.function, arguments.pointers.data()),
              HALOPS_INVALID_ARGUMENT);
    EXPECT_NE(std::string(rig.context.message).find("int64"), std::string::npos) << rig.context.message;
    EXPECT_TRUE(rig.output_is_untouched());
  }
}

}  // namespace
}  // namespace halops::test
