#include "operators/common/describe.h"
#include "operators/resize/filter_attributes.h"
#include "operators/resize/query.h"

namespace halops {

template <>
const Attributes& attributes_of<halops_resize_options>() {
  using Options = halops_resize_options;
  static const Attributes attributes = joined(
      {{
           layout<Options>(),
           sizes<Options>(),
           {HALOPS_FIELD(scales, kReals), "a factor for each spatial axis, in place of sizes"},
       },
       filter_attributes<Options>(),
       {
           {HALOPS_FIELD(roi, kReals),
            "for tf_crop_and_resize: every lower bound, then every upper one, from 0 to 1"},
           {HALOPS_FIELD(extrapolation_value, kNumber), "the value where the roi leaves the image [0]"},
           {HALOPS_FIELD(keep_aspect_ratio, kChoice),
            "scale every axis alike, to fit within sizes or to cover them [stretch]",
            {{"stretch", HALOPS_STRETCH},
             {"not_larger", HALOPS_NOT_LARGER},
             {"not_smaller", HALOPS_NOT_SMALLER}}},
           {HALOPS_FIELD(alpha, kSwitch),
            "the last channel is straight alpha: premultiply for the filter [under pillow, true for uint8 "
            "with 2 or 4 channels last]",
            {},
            offsetof(Options, reserved)},
           out_dtype<Options>(),
       }});
  return attributes;
}

namespace glue {

const Descriptor descriptors::resize = describe<halops_resize_options, query_resize>(
    "resize", "Resample to other extents, with the arithmetic of a chosen framework", kImageInput);

}  // namespace glue
}  // namespace halops
