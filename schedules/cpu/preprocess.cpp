#include "schedules/cpu/preprocess.h"

#include "schedules/cpu/loops.h"

namespace halops::schedules::cpu {

using namespace Halide;
using namespace algorithms;

void preprocess_border(Func colour, Func output, const Tuning& tuning) {
  colour.compute_root().bound(c, 0, 3);
  const int lanes = 2 * tuning.vector_bytes / output.type().bytes();
  const OutputImageParam buffer = output.output_buffer();
  const Expr fills_vector = extent_of(output, x) >= lanes;
  output.split(y, yo, yi, 32, TailStrategy::GuardWithIf)
      .reorder(x, yi, c, yo)
      .parallel(yo)
      .parallel(n)
      .never_partition_all();
  output.specialize(fills_vector && buffer.dim(1).stride() == 1)
      .vectorize(x, lanes, TailStrategy::ShiftInwards);
  output
      .specialize(fills_vector && extent_of(output, c) == 3 && buffer.dim(0).stride() == 1 &&
                  buffer.dim(1).stride() == 3)
      .split(c, co, ci, 3, TailStrategy::RoundUp)
      .reorder(ci, x, yi, co)
      .unroll(ci)
      .vectorize(x, lanes, TailStrategy::ShiftInwards);
}

}  // namespace halops::schedules::cpu
