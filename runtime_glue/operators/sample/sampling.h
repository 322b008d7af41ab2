// A call of grid_sample or affine_sample, with its axes folded.
#ifndef HALOPS_OPERATORS_SAMPLE_SAMPLING_H
#define HALOPS_OPERATORS_SAMPLE_SAMPLING_H

#include "operators/sample/theta.h"
#include "operators/staging/tiler.h"

namespace halops::glue {

struct Sampling {
  int rank;
  halops_sample_mode mode;
  halops_padding_mode padding_mode;
  halops_grid_units grid_units;
  halops_grid_order grid_order;
  bool align_corners;
  halops_dtype input_dtype, output_dtype;
  Element fill;

  Image input, output;
  std::optional<Image> grid = {};  // One of these two.
  std::optional<Theta> theta = {};
  Axis channels = {};  // All that share a position.
  Axes outer = {};

  // One slice of the input or the output.
  Pixels pixels(Role role) const;

  // Nearest without conversion, which keeps every bit.
  bool picks() const { return mode == HALOPS_SAMPLE_NEAREST && input_dtype == output_dtype; }
  int64_t patch_size() const { return contracts::patch_size(mode); }

  // The positions of the whole output.
  contracts::PositionArguments positions() const;
};

Work plan_sampling(const Sampling& job, const Machine& machine);

// By a kernel for just that type and order of pixels, if there is one.
std::optional<Work> plan_dense_sampling(const Sampling& job, const Machine& machine);

}  // namespace halops::glue

#endif
