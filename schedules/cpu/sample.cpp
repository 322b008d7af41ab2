#include "schedules/cpu/sample.h"

#include "halops/options.h"
#include "schedules/cpu/loops.h"

namespace halops::schedules::cpu {

using namespace Halide;
using namespace algorithms;

void sample(SampleStages stages, const Expr& mode) {
  run_rows_in_parallel(stages.output);
  // Once for all channels.
  stages.positions.compute_at(stages.output, x);
  stages.footprint.compute_at(stages.output, x);
  // Or it would pay for the weights of cubic too.
  if (mode.defined()) stages.footprint.specialize(mode == int{HALOPS_SAMPLE_LINEAR});
}

void affine_grid(Func output) { run_rows_in_parallel(output); }

}  // namespace halops::schedules::cpu
