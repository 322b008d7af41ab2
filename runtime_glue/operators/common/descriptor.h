// One description of each operator. The C API, the command line, Python, the fixer and the lab all go by it.
#ifndef HALOPS_OPERATORS_COMMON_DESCRIPTOR_H
#define HALOPS_OPERATORS_COMMON_DESCRIPTOR_H

#include <array>
#include <cstddef>

#include "base/attributes.h"
#include "halops/types.h"

// The one list of operators, which CMake reads too. Each has a descriptor below and a planner in planners.h.
#define HALOPS_OPERATORS(EACH) \
  EACH(resize)                 \
  EACH(grid_sample)            \
  EACH(affine_grid)            \
  EACH(affine_sample)          \
  EACH(dilation2d)             \
  EACH(erosion2d)              \
  EACH(pad)                    \
  EACH(depth_to_space)         \
  EACH(space_to_depth)         \
  EACH(preprocess)

namespace halops::glue {

// What an input is to its operator. It decides how an interface converts the input, and what can stand in for
// it.
enum class InputKind {
  kImage,
  kGrid,
  kTheta,
  kFilter,    // Weights, or a mask. A mask may stay on the CPU in a call on a device.
  kPadValue,  // Optional.
  kFrame,     // Any number of them.
};

struct Input {
  const char* name;
  InputKind kind;
};

// `options` is always the operator's own struct, which read_options has checked.
struct Descriptor {
  const char* name;
  const char* summary;
  int input_count;
  std::array<Input, 2> inputs;

  size_t options_size;
  const Attributes& (*attributes)();

  // Refuses what the operator would, as far as shapes show it. An optional input may be left out.
  halops_shape (*output_shape)(const halops_shape* inputs, int32_t count, const void* options);
  // The output's type where `out_dtype` is unset. Unset too, if that is the first input's.
  halops_dtype default_dtype = HALOPS_DTYPE_UNSET;

  bool takes_frames() const { return inputs[0].kind == InputKind::kFrame; }
  const Input& input(size_t index) const { return inputs[takes_frames() ? 0 : index]; }
  int least_inputs() const { return inputs[input_count - 1].kind == InputKind::kPadValue ? 1 : input_count; }

  // Null if the operator has no attribute of that name.
  const Attribute* attribute(const char* attribute_name) const;
  halops_dtype output_dtype(halops_dtype first_input, const void* options) const;
};

// Room for any operator's options.
union AnyOptions {
  size_t struct_size;
  halops_preprocess_options largest;
};

namespace descriptors {
#define HALOPS_DECLARE(name) extern const Descriptor name;
HALOPS_OPERATORS(HALOPS_DECLARE)
#undef HALOPS_DECLARE
}  // namespace descriptors

#define HALOPS_ADDRESS(name) &descriptors::name,
inline constexpr std::array kDescriptors = {HALOPS_OPERATORS(HALOPS_ADDRESS)};
#undef HALOPS_ADDRESS

}  // namespace halops::glue

#endif
