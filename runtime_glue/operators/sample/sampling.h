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

  // Nearest without conversion, which keeps every bit.
  bool picks() const { return mode == HALOPS_SAMPLE_NEAREST && input_dtype == output_dtype; }
  int64_t patch_size() const {
    return mode == HALOPS_SAMPLE_NEAREST ? 1 : mode == HALOPS_SAMPLE_LINEAR ? 2 : 4;
  }

  // The positions of the whole output.
  contracts::PositionArguments positions() const;
};

Work plan_sampling(const Sampling& job, const Machine& machine);

}  // namespace halops::glue

#endif
