// The kernels of grid_sample, affine_sample and affine_grid. Lists over axes start with x.
#ifndef HALOPS_CONTRACTS_SAMPLE_H
#define HALOPS_CONTRACTS_SAMPLE_H

#include "contracts/arguments.h"
#include "halops/options.h"

namespace halops::contracts {

// The pixels on each axis that an output reads.
constexpr int patch_size(halops_sample_mode mode) {
  return mode == HALOPS_SAMPLE_NEAREST ? 1 : mode == HALOPS_SAMPLE_LINEAR ? 2 : 4;
}

// Theta as two views, so that strides alone can reverse the order of its axes.
struct ThetaArguments {
  View<2> linear;
  View<1> translation;
  HALOPS_ARGUMENTS(linear, translation);
};

// One kernel serves a grid and a theta. The one that a call lacks is a constant of the right shape.
struct PositionArguments {
  View<4> grid;
  ThetaArguments theta;
  bool is_affine;
  halops_padding_mode padding_mode;
  halops_grid_units grid_units;
  bool align_corners;
  // The whole output's, and where this tile of it starts. A tile has whole rows.
  std::array<int32_t, 3> whole_extents;
  int32_t first_row, first_plane;
  HALOPS_ARGUMENTS(grid, theta, is_affine, padding_mode, grid_units, align_corners, whole_extents, first_row,
                   first_plane);
};

// Over (c, x, y, z), with any strides.
struct GeneralSampleArguments {
  View<4> input;
  halops_sample_mode mode;
  PositionArguments where;
  View<0> fill;
  View<4> output;
  HALOPS_ARGUMENTS(input, mode, where, fill, output);
};

HALOPS_FORM(sample_general, GeneralSampleArguments, any_extent);
// Nearest without conversion, for elements of any type.
HALOPS_FORM(pick_general, GeneralSampleArguments, any_extent);

// The tuned kernels are for one mode and rank, and address a pixel by a single offset from the image's
// lowest. The image is at least a patch in size. Vectors run along the output's x.
struct ImageArguments {
  std::array<int32_t, 3> extents, strides;
  int32_t origin;  // The offset of the first pixel.
  HALOPS_ARGUMENTS(extents, strides, origin);
};

struct SampleArguments {
  View<2> input;  // Over (offset, plane).
  ImageArguments image;
  PositionArguments where;
  View<0> fill;
  View<4> output;
  HALOPS_ARGUMENTS(input, image, where, fill, output);
};

// The next four may load this many pixels past a patch, so their images are at least that much wider than
// one.
constexpr int kSparePixels = 3;

// Planes with dense rows.
HALOPS_FORM(sample_planes, SampleArguments, vector_of_floats);
// Dense rows of 2, 3 and 4 interleaved channels, as one plane.
HALOPS_FORM(sample_pairs, SampleArguments, vector_of_floats);
HALOPS_FORM(sample_rgb, SampleArguments, vector_of_floats);
HALOPS_FORM(sample_rgba, SampleArguments, vector_of_floats);
// At least kLeastSampledChannels dense channels, as one plane.
HALOPS_FORM(sample_channels, SampleArguments, vector_of_floats);
// Each channel is a plane, and all strides are free.
HALOPS_FORM(sample_strided, SampleArguments, vector_of_floats);

constexpr int kLeastSampledChannels = 4;

// A sampler reads anywhere in its image, so that can be loaded beforehand only as a whole. Where that would
// not pay, these two convert what they gather instead, from any type of up to 4 bytes, and write float32.
struct SampleAnyArguments {
  View<2> bytes, halves, words;  // The image, under the name for its width. The other two have one element.
  halops_dtype dtype;
  ImageArguments image;
  PositionArguments where;
  View<0> fill;
  View<4> output;
  HALOPS_ARGUMENTS(bytes, halves, words, dtype, image, where, fill, output);
};

// The input is as for sample_strided, and the output has planes with dense rows.
HALOPS_FORM(sample_any_strided, SampleAnyArguments, vector_of_floats);
// As sample_channels, with at least a vector of channels.
HALOPS_FORM(sample_any_channels, SampleAnyArguments, vector_of_floats);

// Over (coordinate, x, y, z).
struct GridArguments {
  ThetaArguments theta;
  bool align_corners;
  std::array<int32_t, 3> output_extents;
  View<4> output;
  HALOPS_ARGUMENTS(theta, align_corners, output_extents, output);
};

HALOPS_FORM(affine_grid_general, GridArguments, any_extent);
// Rows are dense, with the coordinates interleaved or in planes. Vectors run along x.
HALOPS_FORM(affine_grid, GridArguments, vector_of_floats);

}  // namespace halops::contracts

#endif
