#include "operators/common/describe.h"
#include "operators/preprocess/query.h"
#include "operators/resize/filter_attributes.h"

namespace halops {

template <>
const Attributes& attributes_of<halops_preprocess_options>() {
  using Options = halops_preprocess_options;
  const auto frame = [] {
    return Attributes{
        {HALOPS_FIELD(format, kChoice),
         "what the frames hold; nv12_planes is a Y and a UV tensor for each [gray, rgb or rgba, by channels]",
         {{"gray", HALOPS_GRAY},
          {"rgb", HALOPS_RGB},
          {"bgr", HALOPS_BGR},
          {"rgba", HALOPS_RGBA},
          {"bgra", HALOPS_BGRA},
          {"nv12", HALOPS_NV12},
          {"nv12_planes", HALOPS_NV12_PLANES}}},
        {HALOPS_FIELD(color_matrix, kChoice),
         "of NV12 [bt601]",
         {{"bt601", HALOPS_BT601}, {"bt709", HALOPS_BT709}}},
        {HALOPS_FIELD(full_range, kFlag), "NV12's Y runs from 0 to 255, and not from 16 to 235 [false]"},
        {HALOPS_FIELD(boxes, kBoxes),
         "crops, as left,top,right,bottom: one for all images, one for each, or many from one [whole "
         "frames]"},
    };
  };
  const auto geometry = [] {
    return Attributes{
        sizes<Options>(),
        {HALOPS_FIELD(fit, kChoice),
         "how a frame is made to fit sizes [stretch]",
         {{"stretch", HALOPS_FIT_STRETCH},
          {"center_crop", HALOPS_FIT_CENTER_CROP},
          {"letterbox", HALOPS_FIT_LETTERBOX}}},
        {HALOPS_FIELD(shorter_side, kInteger),
         "what center_crop resizes the shorter side to [the least that covers sizes]"},
        {HALOPS_FIELD(anchor, kChoice),
         "where a letterbox has its image [center]",
         {{"center", HALOPS_ANCHOR_CENTER}, {"top_left", HALOPS_ANCHOR_TOP_LEFT}}},
        {HALOPS_FIELD(enlarge, kSwitch), "a letterbox may enlarge its image [true]"},
        {HALOPS_FIELD(pad_multiple, kInteger),
         "a letterbox drops whole multiples of this from its padding [none]"},
        {HALOPS_FIELD(pad_value, kReals),
         "the padding's level from 0 to 255, or each channel's [114; 0 for center_crop]"},
    };
  };
  const auto tensor = [] {
    return Attributes{
        {HALOPS_FIELD(scale, kNumber), "the output is (pixel * scale - mean) / std [1/255]"},
        {HALOPS_FIELD(mean, kReals), "one, or one for each channel of the output [0]"},
        {HALOPS_FIELD(std, kReals), "one, or one for each channel of the output [1]"},
        {HALOPS_FIELD(out_format, kChoice),
         "the output's channels; gray is for gray frames [rgb]",
         {{"rgb", HALOPS_RGB}, {"bgr", HALOPS_BGR}, {"gray", HALOPS_GRAY}}},
        {HALOPS_FIELD(out_layout, kChoice),
         "the output's axes [NCHW]",
         {{"NCHW", HALOPS_NCHW}, {"NHWC", HALOPS_NHWC}}},
        out_dtype<Options>("float32, float16, int8 or uint8 [float32]"),
        {HALOPS_FIELD(quant_scale, kNumber),
         "an integer output is round(value / quant_scale) + zero_point [for plain uint8, the pixels]"},
        {HALOPS_FIELD(zero_point, kInteger), "of an integer output [0]"},
    };
  };
  static const Attributes attributes = joined({frame(), geometry(), filter_attributes<Options>(), tensor()});
  return attributes;
}

namespace glue {

const Descriptor descriptors::preprocess = describe<halops_preprocess_options, query_preprocess>(
    "preprocess", "Turn frames into a model's input: crop, resize, pad and normalize",
    {"frames", InputKind::kFrame}, {}, HALOPS_FLOAT32);

}  // namespace glue
}  // namespace halops
