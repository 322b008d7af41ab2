#include "schedules/cuda/threads.h"

namespace halops::schedules::cuda {

using namespace Halide;
using namespace algorithms;

namespace {

constexpr int kWarp = 32;
constexpr int kWarpsToBlock = 8;

const Var thread_x("thread_x"), thread_y("thread_y");

// Fuses `axes` into `task`. Bounds inference cannot see that a remainder of a quotient is one point, so each
// axis leaves a loop of one iteration, of which `innermost` is the place to compute at.
void fuse_points(Stage stage, const std::vector<Var>& axes, const Var& innermost,
                 std::vector<VarOrRVar> order) {
  for (const Var& axis : axes) {
    const Var unit = axis.same_as(axes.front()) ? innermost : Var(axis.name() + "_unit");
    stage.split(axis, axis, unit, 1, TailStrategy::GuardWithIf);
    order.emplace_back(unit);
  }
  order.insert(order.end(), axes.begin(), axes.end());
  fuse_into_task(stage.reorder(order), axes);
}

// A warp runs along a row, and the threads step over whatever extents the loops have.
void cover_with_block(Func stage, const Var& columns, const Var& rows) {
  stage.split(columns, columns, thread_x, kWarp, TailStrategy::GuardWithIf)
      .split(rows, rows, thread_y, kWarpsToBlock, TailStrategy::GuardWithIf)
      .reorder(columns, rows, thread_x, thread_y)
      .gpu_threads(thread_x, thread_y)
      .never_partition_all();
}

}  // namespace

void run_on_threads(Stage stage, const std::vector<Var>& axes, const std::vector<VarOrRVar>& inner) {
  fuse_points(stage, axes, thread, inner);
  stage.gpu_tile(task, task, thread_x, kWarp * kWarpsToBlock, TailStrategy::GuardWithIf)
      .never_partition_all();
}

void run_rows_on_threads(Func output) {
  output.split(y, y, turn, kTurns, TailStrategy::GuardWithIf);
  run_on_threads(output, output.args(), {turn});
}

void keep_in_thread(Func stage, const LoopLevel& loop) {
  stage.compute_at(loop).store_in(MemoryType::Register);
  for (const Var& axis : stage.args()) stage.bound_extent(axis, 1);
}

void run_tiles_on_blocks(Func output, int width, int height, const std::vector<Var>& outer) {
  std::vector<Var> blocks = {xo, yo};
  blocks.insert(blocks.end(), outer.begin(), outer.end());
  output.tile(x, y, xo, yo, xi, yi, width, height, TailStrategy::GuardWithIf);
  fuse_points(output, blocks, tile, {xi, yi});
  cover_with_block(output.gpu_blocks(task), xi, yi);
}

void share_in_block(Func stage, const Func& output, const Expr& width, const Expr& height) {
  stage.compute_at(output, tile).store_in(MemoryType::GPUShared);
  for (const Var& axis : stage.args())
    stage.bound_storage(axis, axis.same_as(x) ? width : axis.same_as(y) ? height : 1);
  cover_with_block(stage, x, y);
}

}  // namespace halops::schedules::cuda
