#include "operators/common/describe.h"
#include "operators/pad/query.h"

namespace halops {

template <>
const Attributes& attributes_of<halops_pad_options>() {
  using Options = halops_pad_options;
  static const Attributes attributes = {
      {HALOPS_FIELD(pads, kInts), "every axis's before, then every axis's after; negative pads crop"},
      {HALOPS_FIELD(axes, kInts), "the axes that pads are for [all]"},
      {HALOPS_FIELD(mode, kChoice),
       "what the pads hold [constant]",
       {{"constant", HALOPS_PAD_CONSTANT},
        {"edge", HALOPS_PAD_EDGE},
        {"reflect", HALOPS_PAD_REFLECT},
        {"symmetric", HALOPS_PAD_SYMMETRIC},
        {"wrap", HALOPS_PAD_WRAP}}},
      {HALOPS_FIELD(value, kNumber), "the constant [0]"},
  };
  return attributes;
}

namespace glue {

const Descriptor descriptors::pad = describe<halops_pad_options, query_pad>(
    "pad", "Pad or crop any axes", kImageInput, {"value", InputKind::kPadValue});

}  // namespace glue
}  // namespace halops
