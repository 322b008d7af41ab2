// Each thread finds its outputs by dividing its number by their extents. Halide's division allows for
// negative numbers and for zero, which triples that work.
#ifndef HALOPS_SCHEDULES_CUDA_UNSIGNED_DIVISION_H
#define HALOPS_SCHEDULES_CUDA_UNSIGNED_DIVISION_H

#include <Halide.h>

namespace halops::schedules::cuda {

// Makes divisions unsigned where the dividend comes from the numbers of blocks and threads alone. Every
// divisor in the pipeline must be positive.
void divide_thread_numbers_unsigned(Halide::Pipeline pipeline);

}  // namespace halops::schedules::cuda

#endif
