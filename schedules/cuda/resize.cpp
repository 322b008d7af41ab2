#include "schedules/cuda/resize.h"

#include "contracts/gpu_tiles.h"
#include "schedules/cuda/threads.h"

namespace halops::schedules::cuda {

using namespace Halide;
using namespace algorithms;

void resize_windows(Pass first, Pass second, Func output) {
  run_rows_on_threads(output);
  keep_in_thread(second.sum, {output, turn});
  const auto with_taps = [&](int first_taps, int second_taps) {
    return output.specialize(first.tap_count == first_taps && second.tap_count == second_taps);
  };
  with_taps(2, 2).unroll(turn);  // Linear has too few loads in a window to hide their latency.
  with_taps(2, 4);               // Linear in a volume, whose z and y are one axis.
  with_taps(4, 4);
  for (Pass* pass : {&first, &second}) {
    for (const int taps : {2, 4}) pass->sum.update().specialize(pass->tap_count == taps).unroll(pass->tap);
  }
}

void resize_strips(Pass across, Func between, Func output, const Expr& strip_rows) {
  run_tiles_on_blocks(output, contracts::kStripTile.width, contracts::kStripTile.height, {n});
  // A thread's rows share each tap.
  between.split(y, y, turn, kTurns, TailStrategy::RoundUp).reorder(turn, x).unroll(turn);
  share_in_block(between, output, contracts::kStripTile.width, (strip_rows + kTurns - 1) / kTurns * kTurns);
  across.sum.compute_at(between, x).unroll(y);
  across.sum.update().reorder(y, across.tap).unroll(y);
}

void resize(const GeneralResize& stages) {
  run_on_threads(Func(stages.output), stages.output.args());
  for (const Func& sum : stages.last_sums) keep_in_thread(sum, {stages.output, thread});
}

}  // namespace halops::schedules::cuda
