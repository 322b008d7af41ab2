#include "schedules/cuda/morphology.h"

#include "plan/gpu_tiles.h"
#include "schedules/cuda/threads.h"

namespace halops::schedules::cuda {

using namespace Halide;
using namespace algorithms;

using tables::kWindowTile;

void dilate_windows(Func output) { run_rows_on_threads(output); }

void dilate_tiles(Func padded, RunningMaximum maximum, Func output) {
  // A thread's rows share each tap and its weight.
  output.split(y, y, turn, kTurns, TailStrategy::GuardWithIf).reorder(turn, c).unroll(turn);
  run_tiles_on_blocks(output, kWindowTile.width, kWindowTile.height / kTurns, {c, n});
  share_in_block(padded.reorder_storage(x, y, c), output, y);
  maximum.best.compute_at(output, xi).bound_extent(y, kTurns).unroll(y);
  maximum.best.update().reorder(y, maximum.updates[0].tap).unroll(y);
}

void dilate_flat(Func first_level, const FlatDilation& stages, const Func& output) {
  run_tiles_on_blocks(output, kWindowTile.width, kWindowTile.height, {n});
  share_in_block(first_level, output, y);
  for (const FlatDilation::Link& link : stages.links) share_in_block(link.level, output, y);
}

}  // namespace halops::schedules::cuda
