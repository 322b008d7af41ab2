#include "operators/common/describe.h"
#include "operators/morphology/query.h"

namespace halops {
namespace {

template <typename Options>
Attributes window_attributes(const Attributes& own) {
  const Attributes attributes = {
      layout<Options>(),
      {HALOPS_FIELD(strides, kInts), "the step from one window to the next [1]"},
      {HALOPS_FIELD(dilations, kInts), "the step from one tap to the next [1]"},
      {HALOPS_FIELD(padding, kChoice),
       "SAME puts an odd pad after and SAME_LOWER before; a list of pads implies EXPLICIT [VALID]",
       {{"VALID", HALOPS_VALID},
        {"SAME", HALOPS_SAME},
        {"SAME_LOWER", HALOPS_SAME_LOWER},
        {"EXPLICIT", HALOPS_EXPLICIT}}},
      {HALOPS_FIELD(pads, kInts), "every spatial axis's before, then every after: top,left,bottom,right"},
      {HALOPS_FIELD(explicit_paddings, kInts), "a before,after pair for each axis in layout order"},
  };
  return joined({attributes, own});
}

}  // namespace

template <>
const Attributes& attributes_of<halops_morphology_options>() {
  using Options = halops_morphology_options;
  static const Attributes attributes = window_attributes<Options>({
      {HALOPS_FIELD(pad_value, kNumber), "the value of x outside the image [such taps are skipped]"},
      {HALOPS_FIELD(filter_layout, kChoice),
       "the axes of the weights [HWC]",
       {{"HWC", HALOPS_FILTER_HWC}, {"CHW", HALOPS_FILTER_CHW}}},
      out_dtype<Options>("the input's type, or int32 or float32 to widen to before adding [the input's]"),
  });
  return attributes;
}

template <>
const Attributes& attributes_of<halops_window_options>() {
  using Options = halops_window_options;
  static const Attributes attributes = window_attributes<Options>({
      {HALOPS_FIELD(kernel, kInts), "the taps along each spatial axis"},
      {HALOPS_FIELD(transposed, kFlag), "a transposed convolution [false]"},
      {HALOPS_FIELD(output_padding, kInts), "added to each extent of a transposed convolution [0]"},
  });
  return attributes;
}

namespace glue {

const Descriptor descriptors::dilation2d = describe<halops_morphology_options, query_morphology>(
    "dilation2d", "Take the maximum over a mask, or over a window after adding weights", kImageInput,
    {"filter", InputKind::kFilter});

const Descriptor descriptors::erosion2d = describe<halops_morphology_options, query_morphology>(
    "erosion2d", "Take the minimum over a reversed mask, or over a window after subtracting reversed weights",
    kImageInput, {"filter", InputKind::kFilter});

}  // namespace glue
}  // namespace halops
