#include "schedules/cuda/sample.h"

#include "halops/options.h"
#include "schedules/cuda/threads.h"

namespace halops::schedules::cuda {

using namespace Halide;
using namespace algorithms;

namespace {

// Eight float32 are the 32 bytes that memory moves at a time.
constexpr int kChannelGroup = 8;

void locate_in_threads(const SampleStages& stages) {
  for (const Func& stage : {stages.positions, stages.footprint})
    keep_in_thread(stage, {stages.output, thread});
}

}  // namespace

// With every mode and three axes in one kernel, a loop over channels would run out of registers.
void sample(SampleStages stages) {
  run_on_threads(stages.output, stages.output.args());
  locate_in_threads(stages);
  // So would working on the axes side by side. Registers cannot be indexed in a loop, but shared memory can.
  stages.by_axis.compute_at(stages.output, thread).store_in(MemoryType::GPUShared).never_partition_all();
}

void sample_tuned(SampleStages stages, const Expr& is_affine, const Expr& padding_mode) {
  Func output = stages.output;
  output.split(c, co, ci, kChannelGroup, TailStrategy::GuardWithIf);
  // In wide pixels, neighbouring threads take neighbouring channels. Elsewhere they take neighbouring pixels.
  const Expr has_wide_pixels =
      output.output_buffer().dim(0).stride() == 1 && extent_of(output, c) >= kChannelGroup;
  run_on_threads(output.specialize(has_wide_pixels), {ci, x, y, z, n}, {co});
  run_on_threads(output, {x, y, z, co, n}, {ci});
  locate_in_threads(stages);
  stages.positions.specialize(is_affine);
  stages.footprint.specialize(padding_mode == int{HALOPS_PADDING_REFLECTION});
}

void affine_grid(Func output) {
  output.split(y, y, turn, kTurns, TailStrategy::GuardWithIf).unroll(turn);
  run_on_threads(output, {x, y, z, n}, {turn, c});
}

}  // namespace halops::schedules::cuda
