// Moves on a GPU.
#ifndef HALOPS_SCHEDULES_CUDA_MOVES_H
#define HALOPS_SCHEDULES_CUDA_MOVES_H

#include <Halide.h>

namespace halops::schedules::cuda {

// Over axes in the order that the output has them in memory.
void move(Halide::Func output);

// The same, for a kernel of many axes, which is seldom needed and should stay small.
void move_singly(Halide::Func output);

}  // namespace halops::schedules::cuda

#endif
