#include "schedules/cuda/moves.h"

#include "schedules/cuda/threads.h"

namespace halops::schedules::cuda {

using namespace Halide;
using namespace algorithms;

void move(Func output) {
  const std::vector<Var> axes = output.args();
  // A thread takes turns along the outermost axis that allows it, so that a warp's accesses stay side by
  // side. Its last turns overlap those before, since a test between them would hold back the later loads.
  for (auto axis = axes.rbegin(); axis + 1 != axes.rend(); ++axis) {
    const Expr extent = extent_of(output, *axis);
    Stage stage = output.specialize(extent >= 4 * kTurns || extent == kTurns || extent == 2 * kTurns);
    stage.split(*axis, *axis, turn, kTurns, TailStrategy::ShiftInwards).unroll(turn);
    run_on_threads(stage, axes, {turn});
  }
  move_singly(output);
}

void move_singly(Func output) { run_on_threads(output, output.args()); }

}  // namespace halops::schedules::cuda
