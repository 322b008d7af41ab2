// Calls that shapes and attributes alone show to be wrong. Both the query and the operator must refuse them.
#ifndef HALOPS_TESTS_SUPPORT_SHAPE_REFUSALS_H
#define HALOPS_TESTS_SUPPORT_SHAPE_REFUSALS_H

#include <vector>

#include "reference/array.h"

namespace halops::test {

struct ShapeRefusal {
  const char* operation;
  std::vector<Extents> inputs;
  const char* argument;                 // What the message has to name.
  halops_dtype dtype = HALOPS_FLOAT32;  // One that the operator takes.
};

inline std::vector<ShapeRefusal> preprocess_refusals() {
  const Extents rgb{6, 8, 3};
  const Extents luma{5, 7};
  const Extents chroma{3, 4, 2};
  std::vector<ShapeRefusal> refusals{
      {"preprocess sizes=4,4", {{8}}, "frame"},
      {"preprocess sizes=4,4", {{1, 1, 6, 8, 3}}, "frame"},
      {"preprocess sizes=4,4", {{3, 6, 8}}, "frame"},
      {"preprocess sizes=4,4", {{0, 8, 3}}, "frame"},
      {"preprocess sizes=4,4", {rgb, rgb, {6, 8, 2}}, "frame 2"},
      {"preprocess sizes=4,4 fit=letterbox", {rgb, {6, 0, 3}}, "frame 1"},
      {"preprocess sizes=4,4 format=bgra", {rgb}, "format"},
      {"preprocess sizes=4,4 format=rgb", {{6, 3}}, "format"},
      {"preprocess sizes=4,4 format=gray", {rgb}, "format"},
      {"preprocess sizes=4,4 format=nv12", {{8, 8}}, "nv12"},
      {"preprocess sizes=4,4 format=nv12", {{6, 7}}, "nv12"},
      {"preprocess sizes=4,4 format=nv12", {{6, 6, 4}}, "nv12"},
      {"preprocess sizes=4,4 format=nv12_planes", {luma, chroma, luma}, "nv12_planes"},
      {"preprocess sizes=4,4 format=nv12_planes", {luma, {2, 3, 2}}, "UV"},
      {"preprocess sizes=4,4 format=nv12_planes", {luma, {3, 8}}, "UV"},
      {"preprocess sizes=4,4 format=nv12_planes", {{2, 5, 7}, {3, 3, 4, 2}}, "UV"},
      {"preprocess sizes=4,4 format=nv12_planes", {luma, chroma, luma, {3, 4, 1}}, "frame 1"},

      {"preprocess sizes=4,4 boxes=0,0,9,6", {rgb}, "boxes"},
      {"preprocess sizes=4,4 boxes=0,-1,8,6", {rgb}, "boxes"},
      {"preprocess sizes=4,4 boxes=2,2,2,4", {rgb}, "boxes"},
      {"preprocess sizes=4,4 boxes=2,4,4,2", {rgb}, "boxes"},
      {"preprocess sizes=4,4 boxes=-2147483648,0,2147483647,1", {rgb}, "boxes"},
      {"preprocess sizes=4,4 boxes=0,0,8,6,0,0,8,7", {rgb}, "index 1"},
      {"preprocess sizes=4,4 boxes=0,0,8,6", {rgb, {5, 8, 3}}, "frame 1"},
      {"preprocess sizes=4,4 boxes=0,0,1,1,0,0,2,2", {{3, 6, 8, 3}}, "boxes"},
      {"preprocess sizes=4,4 boxes=0,0,8,5 format=nv12", {{6, 8}}, "boxes"},

      {"preprocess", {rgb}, "sizes"},
      {"preprocess sizes=1,3,4,4", {rgb}, "sizes"},
      {"preprocess sizes=0,4", {rgb}, "sizes"},
      {"preprocess sizes=4,2147483648", {rgb}, "sizes"},
      {"preprocess sizes=4,4 shorter_side=5", {rgb}, "shorter_side"},
      {"preprocess sizes=4,4 fit=center_crop shorter_side=-1", {rgb}, "shorter_side"},
      {"preprocess sizes=4,4 fit=center_crop shorter_side=2147483647", {rgb}, "shorter_side"},
      {"preprocess sizes=4,4 fit=center_crop shorter_side=100000000", {rgb}, "shorter_side"},
      {"preprocess sizes=4,4 fit=center_crop anchor=top_left", {rgb}, "anchor"},
      {"preprocess sizes=4,4 enlarge=false", {rgb}, "enlarge"},
      {"preprocess sizes=4,4 pad_multiple=2", {rgb}, "pad_multiple"},
      {"preprocess sizes=4,4 fit=letterbox pad_multiple=-2", {rgb}, "pad_multiple"},
      {"preprocess sizes=4,4 fit=letterbox pad_value=256", {rgb}, "pad_value"},
      {"preprocess sizes=4,4 fit=letterbox pad_value=1,2,0.5", {rgb}, "pad_value"},
      {"preprocess sizes=4,4 fit=letterbox pad_value=nan", {rgb}, "pad_value"},
      {"preprocess sizes=4,4 fit=letterbox pad_value=1,2", {rgb}, "pad_value"},
      {"preprocess sizes=4,4 coordinates=tf_crop_and_resize", {rgb}, "coordinates"},
      {"preprocess sizes=4,4 mode=nearest like=pytorch nearest_rounding=ceil", {rgb}, "nearest_rounding"},
      {"preprocess sizes=4,4 mode=cubic cubic_coeff_a=nan", {rgb}, "cubic_coeff_a"},

      {"preprocess sizes=4,4 scale=0", {rgb}, "scale"},
      {"preprocess sizes=4,4 scale=nan", {rgb}, "scale"},
      {"preprocess sizes=4,4 mean=1,2", {rgb}, "mean"},
      {"preprocess sizes=4,4 mean=1e39", {rgb}, "mean"},
      {"preprocess sizes=4,4 mean=1,2,3 out_format=gray", {luma}, "mean"},
      {"preprocess sizes=4,4 std=1,1,0", {rgb}, "std"},
      {"preprocess sizes=4,4 out_format=gray", {luma, rgb}, "out_format"},
      {"preprocess sizes=4,4 out_format=gray format=nv12", {{6, 8}}, "out_format"},
      {"preprocess sizes=4,4 out_dtype=int8", {rgb}, "quant_scale"},
      {"preprocess sizes=4,4 quant_scale=0.02", {rgb}, "quant_scale"},
      {"preprocess sizes=4,4 out_dtype=float16 zero_point=3", {rgb}, "zero_point"},
      {"preprocess sizes=4,4 out_dtype=uint8 mean=0.5", {rgb}, "quant_scale"},
      {"preprocess sizes=4,4 out_dtype=uint8 zero_point=1", {rgb}, "quant_scale"},
      {"preprocess sizes=4,4 out_dtype=uint8 quant_scale=-1", {rgb}, "quant_scale"},
      {"preprocess sizes=4,4 out_dtype=uint8 quant_scale=nan", {rgb}, "quant_scale"},
      {"preprocess sizes=4,4 out_dtype=uint8 quant_scale=1e-50", {rgb}, "quant_scale"},
      {"preprocess sizes=4,4 out_dtype=uint8 quant_scale=1 zero_point=-1", {rgb}, "zero_point"},
      {"preprocess sizes=4,4 out_dtype=int8 quant_scale=1 zero_point=128", {rgb}, "zero_point"},
  };
  for (ShapeRefusal& refusal : refusals) refusal.dtype = HALOPS_UINT8;
  return refusals;
}

inline std::vector<ShapeRefusal> shape_refusals() {
  const Extents x{2, 4, 6, 8};
  const Extents grid{2, 5, 5, 2};
  const Extents theta{2, 2, 3};
  const Extents weights{3, 3, 4};
  std::vector<ShapeRefusal> refusals{
      {"resize", {x}, "sizes"},
      {"resize sizes=2,2 scales=2,2", {x}, "scales"},
      {"resize sizes=2,2,2", {x}, "sizes"},
      {"resize sizes=2,2", {{6, 8, 3}}, "layout"},
      {"resize sizes=2,-2", {x}, "sizes"},
      {"resize sizes=2,2147483648", {x}, "sizes"},
      {"resize sizes=2,5,3,3", {x}, "sizes"},
      {"resize scales=1,2,2,2", {x}, "scales"},
      {"resize scales=-1,2", {x}, "scales"},
      {"resize scales=0,2", {x}, "scales"},
      {"resize scales=nan,2", {x}, "scales"},
      {"resize scales=inf,2", {x}, "scales"},
      {"resize scales=1e30,2", {x}, "scales"},
      {"resize scales=1e30,2 like=opencv", {x}, "scales"},
      {"resize sizes=2,2", {{2, 4, 0, 8}}, "x"},
      {"resize sizes=2,2 layout=NCDHW", {x}, "layout"},
      {"resize sizes=2,2 layout=NCHH", {x}, "layout"},
      {"resize sizes=2,2 layout=NQHW", {x}, "layout"},
      {"resize sizes=2,2 mode=nearest like=pytorch nearest_rounding=ceil", {x}, "nearest_rounding"},
      {"resize sizes=2,2 mode=nearest like=opencv coordinates=tf_half_pixel_for_nn", {x}, "coordinates"},
      {"resize sizes=2,2 roi=0,0,1,1", {x}, "roi"},
      {"resize sizes=2,2 coordinates=tf_crop_and_resize roi=0,0,1", {x}, "roi"},
      {"resize sizes=2,2 coordinates=tf_crop_and_resize roi=0,nan,1,1", {x}, "roi"},
      {"resize sizes=2,2 mode=cubic cubic_coeff_a=nan", {x}, "cubic_coeff_a"},

      {"grid_sample", {x, {2, 5, 5, 3}}, "grid"},
      {"grid_sample", {x, {3, 5, 5, 2}}, "grid"},
      {"grid_sample", {x, {2, 5, 5, 5, 2}}, "grid"},
      {"grid_sample grid_layout=first", {x, grid}, "grid"},
      {"grid_sample", {{2, 4, 8}, {2, 5, 1}}, "layout"},
      {"grid_sample padding_mode=border", {{2, 4, 0, 8}, grid}, "x"},

      {"affine_grid", {theta}, "sizes"},
      {"affine_grid sizes=4", {theta}, "sizes"},
      {"affine_grid sizes=4,4", {{2, 3, 3}}, "theta"},
      {"affine_grid sizes=4,4,4", {theta}, "theta"},
      {"affine_sample sizes=4,4,4", {x, theta}, "sizes"},
      {"affine_sample sizes=4,4", {x, {3, 2, 3}}, "theta"},
      {"affine_sample sizes=4,4", {x, {2, 3, 4}}, "theta"},
      {"affine_sample sizes=4,4 grid_units=flow", {x, theta}, "grid_units"},

      {"dilation2d", {x, {3, 3, 5}}, "filter"},
      {"dilation2d", {x, {7, 3, 4}}, "filter"},
      {"dilation2d", {x, {0, 3, 4}}, "filter"},
      {"dilation2d", {x, {3, 3, 4, 1}}, "filter"},
      {"erosion2d dilations=3,1", {x, weights}, "filter"},
      {"erosion2d dilations=0,1", {x, weights}, "dilations"},
      {"erosion2d strides=1,-1", {x, weights}, "strides"},
      {"erosion2d strides=2,1,1,1", {x, weights}, "strides"},
      {"erosion2d padding=SAME dilations=4611686018427387904,1", {x, weights}, "dilations"},
      {"dilation2d padding=SAME pads=1,1,1,1", {x, weights}, "pads"},
      {"dilation2d padding=EXPLICIT", {x, weights}, "pads"},
      {"dilation2d pads=1,1", {x, weights}, "pads"},
      {"dilation2d pads=1,-1,1,1", {x, weights}, "pads"},
      {"dilation2d pads=2147483647,0,2147483647,0", {x, weights}, "pads"},
      {"dilation2d pads=1,1,1,1 explicit_paddings=0,0,0,0,1,1,1,1", {x, weights}, "explicit_paddings"},
      {"dilation2d explicit_paddings=1,0,0,0,1,1,1,1", {x, weights}, "explicit_paddings"},
      {"dilation2d", {{2, 4, 6, 6, 8}, weights}, "layout"},
      {"dilation2d layout=NCHWc", {{2, 1, 6, 8, 4}, weights}, "layout"},

      {"pad pads=1,1", {x}, "pads"},
      {"pad pads=-4,0,-3,0", {{6, 8}}, "pads"},
      {"pad pads=-12,0,5,0", {{6, 8}}, "pads"},
      {"pad pads=-7,0,5,0 mode=edge", {{6, 8}}, "pads"},
      {"pad pads=2147483640,0,2,0", {{6, 8}}, "pads"},
      {"pad pads=9223372036854775807,0,9223372036854775807,0", {{6, 8}}, "pads"},
      {"pad pads=-9223372036854775808,0,-9223372036854775808,0", {{6, 8}}, "pads"},
      {"pad pads=1,0,0,0 mode=edge", {{0, 8}}, "mode"},
      {"pad pads=-6,0,1,0 mode=wrap", {{6, 8}}, "mode"},
      {"pad pads=1,1 axes=4", {x}, "axes"},
      {"pad pads=1,1 axes=-5", {x}, "axes"},
      {"pad pads=1,1,1,1 axes=3,-1", {x}, "axes"},

      {"depth_to_space", {x}, "block_size"},
      {"depth_to_space block_size=3", {x}, "block_size"},
      {"depth_to_space block_size=4294967296", {x}, "block_size"},
      {"depth_to_space block_size=2 layout=NCHWc", {{2, 4, 6, 8, 4}}, "layout"},
      {"space_to_depth block_size=-2", {x}, "block_size"},
      {"space_to_depth block_size=3", {x}, "block_size"},
      {"space_to_depth block_size=65536", {{1, 1, 0, 0}}, "block_size"},
  };
  for (const ShapeRefusal& refusal : preprocess_refusals()) refusals.push_back(refusal);
  return refusals;
}

}  // namespace halops::test

#endif
