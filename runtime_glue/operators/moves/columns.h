// Moves in which a table names the input index that each output index reads.
#ifndef HALOPS_OPERATORS_MOVES_COLUMNS_H
#define HALOPS_OPERATORS_MOVES_COLUMNS_H

#include <array>
#include <optional>
#include <vector>

#include "contracts/moves.h"
#include "execution/step.h"

namespace halops::glue {

using Sources = std::vector<int32_t>;

// Output index i reads input index sources[i].
struct GatherAxis {
  Dim input, output;
  Sources sources;
  int64_t input_offset = 0;  // Of a row that holds an axis which runs backwards, in bytes.
};

// A row, and two axes around it.
using GatherAxes = std::array<GatherAxis, 3>;

GatherAxis copied(const Axis& axis);

// Puts an axis around a flat row of columns: index i of it reads the row's sources, sources[i] strides on.
// Fails unless the output stays dense.
bool extend_row(GatherAxis& row, const GatherAxis& axis, int64_t element_bytes);

// How many bytes of the input lie side by side, with no gap.
int64_t dense_bytes(Axes axes, int64_t element_bytes);

Step gather(KernelOf<contracts::GatherArguments> kernel, const Axis& inner, GatherAxes axes,
            const Axes& outer, int64_t element_bytes);

// The tables of a flat row, which any number of steps can share.
class RowShuffle {
 public:
  // None if the row does not suit the kernel. Every byte that it spans must be the tensor's.
  static std::optional<RowShuffle> of(const GatherAxis& row, int64_t element_bytes, const Machine& machine);

  Step step(GatherAxis y, GatherAxis z, Axes outer) const;

 private:
  KernelOf<contracts::ShuffleArguments> kernel_;
  contracts::ShuffleArguments arguments_{};
};

// In these two, the first axis is a flat row.

// The input has runs of `dense` bytes.
std::optional<Step> try_shuffle(const GatherAxes& axes, const Axes& outer, int64_t dense,
                                int64_t element_bytes, const Machine& machine);
std::optional<Step> try_columns(GatherAxes axes, const Axes& outer, int64_t element_bytes,
                                const Machine& machine);

// For many short rows whose sources lie near each other. Axes go innermost first. It may take
// tables::kNoSource.
std::optional<Step> shuffle_step(std::vector<GatherAxis> axes, const Axes& outer, int64_t element_bytes,
                                 const Machine& machine);

}  // namespace halops::glue

#endif
