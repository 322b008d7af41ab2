// The attributes that choose a filter, for resize and preprocess.
#ifndef HALOPS_OPERATORS_RESIZE_FILTER_ATTRIBUTES_H
#define HALOPS_OPERATORS_RESIZE_FILTER_ATTRIBUTES_H

#include "operators/common/shared_attributes.h"

namespace halops {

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

}  // namespace halops

#endif
