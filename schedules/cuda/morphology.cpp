#include "schedules/cuda/morphology.h"

#include "contracts/gpu_tiles.h"
#include "schedules/cuda/threads.h"

namespace halops::schedules::cuda {

using namespace Halide;
using namespace algorithms;

namespace {

using contracts::kWindowTile;

void share_tile(const Func& stage, const Func& output, const Reach& reach) {
  share_in_block(stage, output, kWindowTile.width + reach[0], kWindowTile.height + reach[1]);
}

}  // namespace

void dilate_windows(const RunningMaximum& maximum, const Func& output) {
  run_rows_on_threads(output);
  keep_in_thread(maximum.best, {output, turn});
}

void dilate_tiles(Func padded, RunningMaximum maximum, Func output, const Reach& reach) {
  // A thread's rows share each tap and its weight.
  output.split(y, y, turn, kTurns, TailStrategy::GuardWithIf).reorder(turn, c).unroll(turn);
  run_tiles_on_blocks(output, kWindowTile.width, kWindowTile.height / kTurns, {c, n});
  share_tile(padded, output, reach);
  maximum.best.compute_at(output, xi).bound_extent(y, kTurns).unroll(y);
  maximum.best.update().reorder(y, maximum.updates[0].tap).unroll(y);
}

void dilate_flat(const Func& first_level, const FlatDilation& stages, const Func& output,
                 const std::vector<Reach>& reaches) {
  run_tiles_on_blocks(output, kWindowTile.width, kWindowTile.height, {n});
  share_tile(first_level, output, reaches[0]);
  for (size_t i = 0; i < stages.links.size(); ++i) share_tile(stages.links[i].level, output, reaches[i + 1]);
}

}  // namespace halops::schedules::cuda
