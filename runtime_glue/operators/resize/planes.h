// A resize as two passes over planes of pixels, which is what the tuned kernels take.
#ifndef HALOPS_OPERATORS_RESIZE_PLANES_H
#define HALOPS_OPERATORS_RESIZE_PLANES_H

#include <functional>
#include <memory>

#include "operators/resize/passes.h"
#include "operators/staging/tiler.h"

namespace halops::glue {

struct Filtering : Passes {
  Image input, output;
  halops_dtype input_dtype, output_dtype;
};

// The input that one tile reads. With a list, it has only those rows, counted from the first of `rows`.
struct InputWindow {
  IndexRange columns, rows;
  contracts::List picked;
};

struct PlaneResize {
  const Passes* passes;
  const tables::TapTable *columns, *rows;
  Pixels input, output;
  Axes outer;
  // Inputs to an output, of the whole resize.
  double column_step, row_step;

  // A volume's z and y are one axis here, with a table of its own.
  std::shared_ptr<const tables::TapTable> own_rows = {};
  bool is_volume = false;
  // Where its planes do not follow each other: only the rows that a tap names exist in the input,
  bool has_sparse_rows = false;
  // and the output has this many rows to a plane, this far apart.
  Dim output_planes = {};
  int64_t rows_to_plane = 0;

  // If set, these take the place of the usual loader and finisher. Both deal in flat rows of the input's
  // type.
  std::function<Pixels(Tiler&, const InputWindow&, int64_t least_width)> load = {};
  std::function<void(Tiler&, const Pixels& result, const Pixels& destination)> finish = {};

  bool needs_tiles() const { return passes->alpha || has_sparse_rows || rows_to_plane > 0 || load || finish; }
  // The type that the passes round to.
  halops_dtype result_dtype() const { return finish ? input.dtype : output.dtype; }
  // Whether the first pass has to be the one along x, since it clips what overshoots.
  bool clips() const { return passes->clips && overshoots(*columns); }
  // If not, only the general kernel will do.
  bool has_small_gains() const;
  // Too many for sums in float32.
  bool has_many_taps() const;
  // Roughly, in copies of the output.
  int64_t work_of_output() const;
};

// None for a volume whose passes along z and y cannot be one.
std::optional<PlaneResize> as_planes(const Filtering& job, Role leading);

// The same in the order of the larger tensor, since the smaller is the cheaper one to rearrange.
std::optional<PlaneResize> as_planes_for_cpu(const Filtering& job);

}  // namespace halops::glue

#endif
