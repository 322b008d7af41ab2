// Resize on a GPU. No pass is stored in global memory.
#ifndef HALOPS_SCHEDULES_CUDA_RESIZE_H
#define HALOPS_SCHEDULES_CUDA_RESIZE_H

#include "algorithms/resize.h"

namespace halops::schedules::cuda {

// For few taps. Each thread filters the windows of its own outputs, in registers.
void resize_windows(algorithms::Pass first, algorithms::Pass second, Halide::Func output);

// For windows that overlap, over flat rows. A block filters its strip along x once, into shared memory.
void resize_strips(algorithms::Pass across, Halide::Func between, Halide::Func output,
                   const Halide::Expr& strip_rows);

void resize(const algorithms::GeneralResize& stages);

}  // namespace halops::schedules::cuda

#endif
