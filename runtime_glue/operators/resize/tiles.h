// Runs a kernel of two passes on a resize: directly where it takes the tensors as they are, and otherwise
// tile by tile between a loader and a finisher.
#ifndef HALOPS_OPERATORS_RESIZE_TILES_H
#define HALOPS_OPERATORS_RESIZE_TILES_H

#include "operators/resize/planes.h"

namespace halops::glue {

struct PlaneKernel {
  using BindRows =
      std::function<Step(tables::TapTable rows, const Pixels& input, const Pixels& output, Axes outer)>;

  halops_dtype input, output;
  // Tiles that lie above each other share the tables of their columns, so those are bound first.
  std::function<BindRows(tables::TapTable columns, int64_t input_width)> bind_columns;

  int64_t least_input_width = 0, least_output_width = 0;
  bool takes_gaps_between_pixels = false;
  // It works on strips of this many rows, of the input or else of the output.
  int64_t strip_rows = 1;
  bool has_input_strips = false;
};

std::optional<Work> run_on_planes(const PlaneResize& job, const PlaneKernel& kernel, const Machine& machine);

// The same, always in tiles. A tile's `outer` axis is then that of its pixels' planes.
std::optional<Work> in_tiles(const PlaneResize& job, const PlaneKernel& kernel, const Machine& machine);

// Whether the kernel takes the tensors as they are.
bool runs_directly(const PlaneResize& job, const PlaneKernel& kernel, const Machine& machine);

}  // namespace halops::glue

#endif
