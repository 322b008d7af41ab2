#include "operators/common/describe.h"
#include "operators/sample/query.h"

namespace halops {
namespace {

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

}  // namespace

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

namespace glue {

const Descriptor descriptors::grid_sample = describe<halops_grid_sample_options, query_grid_sample>(
    "grid_sample", "Sample at the positions in a grid of shape N,H,W,2 or N,D,H,W,3", kImageInput,
    {"grid", InputKind::kGrid});

const Descriptor descriptors::affine_grid = describe<halops_affine_grid_options, query_affine_grid>(
    "affine_grid", "Make the sampling grid of the affine maps in theta, of shape N,2,3 or N,3,4",
    {"theta", InputKind::kTheta});

const Descriptor descriptors::affine_sample = describe<halops_affine_sample_options, query_affine_sample>(
    "affine_sample", "Warp by the affine maps in theta, with no grid in memory", kImageInput,
    {"theta", InputKind::kTheta});

}  // namespace glue
}  // namespace halops
