#include "schedules/cuda/threads.h"

namespace halops::schedules::cuda {

using namespace Halide;
using namespace algorithms;

namespace {

constexpr int kWarp = 32;
constexpr int kWarpsToBlock = 8;

// A warp runs along a row, and the threads step over whatever extents the loops have.
void cover_with_block(Func stage, const Var& columns, const Var& rows) {
  stage.split(columns, columns, thread, kWarp, TailStrategy::GuardWithIf)
      .split(rows, rows, thread_row, kWarpsToBlock, TailStrategy::GuardWithIf)
      .reorder(columns, rows, thread, thread_row)
      .gpu_threads(thread, thread_row)
      .never_partition_all();
}

}  // namespace

void run_on_threads(Stage stage, const std::vector<Var>& axes, const std::vector<VarOrRVar>& inner) {
  std::vector<VarOrRVar> order = inner;
  order.insert(order.end(), axes.begin(), axes.end());
  fuse_into_task(stage.reorder(order), axes);
  stage.gpu_tile(task, task, thread, kWarp * kWarpsToBlock, TailStrategy::GuardWithIf).never_partition_all();
}

void run_rows_on_threads(Func output) {
  output.split(y, y, turn, kTurns, TailStrategy::GuardWithIf);
  run_on_threads(output, output.args(), {turn});
}

void run_tiles_on_blocks(Func output, int width, int height, const std::vector<Var>& outer) {
  std::vector<Var> blocks = {xo, yo};
  blocks.insert(blocks.end(), outer.begin(), outer.end());
  std::vector<VarOrRVar> order = {xi, yi};
  order.insert(order.end(), blocks.begin(), blocks.end());
  output.tile(x, y, xo, yo, xi, yi, width, height, TailStrategy::GuardWithIf).reorder(order);
  fuse_into_task(output, blocks);
  cover_with_block(output.gpu_blocks(task), xi, yi);
}

void share_in_block(Func stage, const Func& output, const Var& rows) {
  cover_with_block(stage.compute_at(output, task).store_in(MemoryType::GPUShared), x, rows);
}

}  // namespace halops::schedules::cuda
