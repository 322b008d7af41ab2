#include "schedules/cpu/sample.h"

#include "halops/options.h"
#include "schedules/cpu/loops.h"

namespace halops::schedules::cpu {

using namespace Halide;
using namespace algorithms;

void sample(SampleStages stages, const Expr& mode) {
  run_rows_in_parallel(stages.output);
  // Once for all channels.
  for (Func stage : {stages.positions, stages.by_axis, stages.footprint}) stage.compute_at(stages.output, x);
  stages.by_axis.never_partition_all();
  // Or it would pay for the weights of cubic too.
  if (mode.defined()) stages.by_axis.specialize(mode == int{HALOPS_SAMPLE_LINEAR});
}

void affine_grid(Func output) { run_rows_in_parallel(output); }

}  // namespace halops::schedules::cpu
