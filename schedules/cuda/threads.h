// The two ways in which GPU schedules spread an output over threads. Both launch along x alone, which has no
// limit of 65,535 blocks.
#ifndef HALOPS_SCHEDULES_CUDA_THREADS_H
#define HALOPS_SCHEDULES_CUDA_THREADS_H

#include <Halide.h>

#include <vector>

#include "schedules/cpu/loops.h"

namespace halops::schedules::cuda {

// Loops of one iteration, around all that a thread or a block does, and a thread's loop over its outputs.
inline const Halide::Var thread("thread"), tile("tile"), turn("turn");

// Outputs to a thread. They share its index arithmetic, and their loads are in flight together.
constexpr int kTurns = 4;

// Numbers the points of `axes`, innermost first, and gives each a `thread`, in which `inner` loops run.
// Neighbours in memory are neighbours in a warp, however short the innermost axis is.
void run_on_threads(Halide::Stage stage, const std::vector<Halide::Var>& axes,
                    const std::vector<Halide::VarOrRVar>& inner = {});

// The same over all of an output's axes, with a loop `turn` over kTurns of y in each thread.
void run_rows_on_threads(Halide::Func output);

// Keeps the one point of a stage that an iteration of `loop` needs in registers.
void keep_in_thread(Halide::Func stage, const Halide::LoopLevel& loop);

// Gives each tile of x and y to a block, `tile`, whose threads share memory. `outer` are the other axes.
void run_tiles_on_blocks(Halide::Func output, int width, int height, const std::vector<Halide::Var>& outer);

// Has the threads of such a block compute a stage into their shared memory, of which it gets this much.
// Halide would work that out on the host, for every block of every launch.
void share_in_block(Halide::Func stage, const Halide::Func& output, const Halide::Expr& width,
                    const Halide::Expr& height);

}  // namespace halops::schedules::cuda

#endif
