#include "schedules/cpu/sample.h"

#include "schedules/cpu/loops.h"

namespace halops::schedules::cpu {

using namespace Halide;
using namespace algorithms;

void sample(SampleStages stages) {
  run_rows_in_parallel(stages.output);
  // Once for all channels.
  stages.positions.compute_at(stages.output, x);
  stages.footprint.compute_at(stages.output, x);
}

void affine_grid(Func output) { run_rows_in_parallel(output); }

}  // namespace halops::schedules::cpu
