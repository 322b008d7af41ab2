#include "shapes/attributes.h"

#include "halops/shapes.h"

namespace halops {
namespace {

// Takes the name from the field, so that the two cannot differ.
#define HALOPS_FIELD(name, kind) #name, AttributeKind::kind, offsetof(Options, name)

template <typename Options>
Attribute layout() {
  return {HALOPS_FIELD(layout, kText), "the axes in order, such as NCHW, NHWC, HWC or NCHWc [by rank]"};
}

template <typename Options>
Attribute sizes() {
  return {HALOPS_FIELD(sizes, kInts), "the output's spatial extents, outermost first"};
}

// Any type is a choice, since any may be the input's. The operator refuses the others.
template <typename Options>
Attribute out_dtype(
    const char* help = "the input's type, or float32, which is rounded in no pass [the input's]") {
  Choices types;
  for (halops_dtype type = HALOPS_BOOL; type <= HALOPS_FLOAT64; ++type)
    types.push_back({halops_dtype_name(type), type});
  return {HALOPS_FIELD(out_dtype, kChoice), help, types};
}

template <typename Options>
Attribute align_corners() {
  return {HALOPS_FIELD(align_corners, kFlag), "-1 and 1 are the centres of the corner pixels [false]"};
}

template <typename Options>
Attribute grid_layout() {
  return {HALOPS_FIELD(grid_layout, kChoice),
          "where the grid has its coordinates: N,H,W,2 or N,2,H,W [last]",
          {{"last", HALOPS_GRID_LAST}, {"first", HALOPS_GRID_FIRST}}};
}

Attributes joined(std::initializer_list<Attributes> groups) {
  Attributes attributes;
  for (const Attributes& group : groups) attributes.insert(attributes.end(), group.begin(), group.end());
  return attributes;
}

template <typename Options>
Attributes filter_attributes() {
  return {
      {HALOPS_FIELD(mode, kChoice),
       "the filter [linear]",
       {{"linear", HALOPS_RESIZE_LINEAR},
        {"nearest", HALOPS_RESIZE_NEAREST},
        {"cubic", HALOPS_RESIZE_CUBIC},
        {"area", HALOPS_RESIZE_AREA},
        {"lanczos3", HALOPS_RESIZE_LANCZOS3},
        {"lanczos4", HALOPS_RESIZE_LANCZOS4},
        {"lanczos5", HALOPS_RESIZE_LANCZOS5},
        {"box", HALOPS_RESIZE_BOX},
        {"hamming", HALOPS_RESIZE_HAMMING},
        {"gaussian", HALOPS_RESIZE_GAUSSIAN},
        {"mitchell", HALOPS_RESIZE_MITCHELL},
        {"bilinear", HALOPS_RESIZE_LINEAR},
        {"trilinear", HALOPS_RESIZE_LINEAR},
        {"bicubic", HALOPS_RESIZE_CUBIC}}},
      {HALOPS_FIELD(like, kChoice),
       "the framework whose defaults and arithmetic to follow; pillow is the current Pillow, 13 [onnx]",
       {{"onnx", HALOPS_LIKE_ONNX},
        {"pytorch", HALOPS_LIKE_PYTORCH},
        {"tensorflow", HALOPS_LIKE_TENSORFLOW},
        {"opencv", HALOPS_LIKE_OPENCV},
        {"pillow", HALOPS_LIKE_PILLOW},
        {"pillow12", HALOPS_LIKE_PILLOW12},
        {"pillow13", HALOPS_LIKE_PILLOW13}}},
      {HALOPS_FIELD(coordinates, kChoice),
       "how an output index maps to a source position [half_pixel; asymmetric for nearest under pytorch "
       "and opencv]",
       {{"half_pixel", HALOPS_HALF_PIXEL},
        {"half_pixel_symmetric", HALOPS_HALF_PIXEL_SYMMETRIC},
        {"pytorch_half_pixel", HALOPS_PYTORCH_HALF_PIXEL},
        {"align_corners", HALOPS_ALIGN_CORNERS},
        {"asymmetric", HALOPS_ASYMMETRIC},
        {"tf_half_pixel_for_nn", HALOPS_TF_HALF_PIXEL_FOR_NN},
        {"tf_crop_and_resize", HALOPS_TF_CROP_AND_RESIZE}}},
      {HALOPS_FIELD(nearest_rounding, kChoice),
       "how nearest rounds a position under onnx [round_prefer_floor]",
       {{"round_prefer_floor", HALOPS_ROUND_PREFER_FLOOR},
        {"round_prefer_ceil", HALOPS_ROUND_PREFER_CEIL},
        {"floor", HALOPS_ROUND_FLOOR},
        {"ceil", HALOPS_ROUND_CEIL}}},
      {HALOPS_FIELD(antialias, kSwitch), "widen the filter when shrinking [false; true under pillow]"},
      {HALOPS_FIELD(cubic_coeff_a, kNumber), "the cubic's coefficient [-0.75 or -0.5, by like]"},
      {HALOPS_FIELD(exclude_outside, kSwitch),
       "drop taps outside the image rather than repeat its edge [by like]"},
  };
}

template <typename Options>
Attributes sampling_attributes(const Attribute& own) {
  return {
      layout<Options>(),
      own,
      {HALOPS_FIELD(mode, kChoice),
       "the interpolation [linear]",
       {{"linear", HALOPS_SAMPLE_LINEAR},
        {"nearest", HALOPS_SAMPLE_NEAREST},
        {"cubic", HALOPS_SAMPLE_CUBIC},
        {"bilinear", HALOPS_SAMPLE_LINEAR},
        {"trilinear", HALOPS_SAMPLE_LINEAR},
        {"bicubic", HALOPS_SAMPLE_CUBIC}}},
      {HALOPS_FIELD(padding_mode, kChoice),
       "what lies outside the image [zeros]",
       {{"zeros", HALOPS_PADDING_ZEROS},
        {"border", HALOPS_PADDING_BORDER},
        {"reflection", HALOPS_PADDING_REFLECTION}}},
      align_corners<Options>(),
      {HALOPS_FIELD(fill, kNumber), "the value outside the image under zeros, and at a NaN position [0]"},
      {HALOPS_FIELD(grid_units, kChoice),
       "positions run from -1 to 1, are pixel indices, or are offsets in pixels [normalized]",
       {{"normalized", HALOPS_GRID_NORMALIZED}, {"pixels", HALOPS_GRID_PIXELS}, {"flow", HALOPS_GRID_FLOW}}},
      {HALOPS_FIELD(grid_order, kChoice),
       "the order of a position's coordinates [xyz]",
       {{"xyz", HALOPS_GRID_XYZ}, {"zyx", HALOPS_GRID_ZYX}}},
      out_dtype<Options>(),
  };
}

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

template <>
const Attributes& attributes_of<halops_grid_sample_options>() {
  using Options = halops_grid_sample_options;
  static const Attributes attributes = sampling_attributes<Options>(grid_layout<Options>());
  return attributes;
}

template <>
const Attributes& attributes_of<halops_affine_sample_options>() {
  using Options = halops_affine_sample_options;
  static const Attributes attributes = sampling_attributes<Options>(sizes<Options>());
  return attributes;
}

template <>
const Attributes& attributes_of<halops_affine_grid_options>() {
  using Options = halops_affine_grid_options;
  static const Attributes attributes = {sizes<Options>(), align_corners<Options>(), grid_layout<Options>()};
  return attributes;
}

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

template <>
const Attributes& attributes_of<halops_block_options>() {
  using Options = halops_block_options;
  static const Attributes attributes = {
      layout<Options>(),
      {HALOPS_FIELD(block_size, kInteger), "the side of a block of pixels"},
      {HALOPS_FIELD(mode, kChoice),
       "the order of the channels: DCR as in TensorFlow, CRD as in PyTorch [DCR]",
       {{"DCR", HALOPS_DCR}, {"CRD", HALOPS_CRD}}},
  };
  return attributes;
}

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

}  // namespace halops
