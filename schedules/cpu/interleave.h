// Interleaves vectors with few shuffles that cross 128 bits. LLVM takes up to forty on AVX2.
#ifndef HALOPS_SCHEDULES_CPU_INTERLEAVE_H
#define HALOPS_SCHEDULES_CPU_INTERLEAVE_H

#include <Halide.h>

namespace halops::schedules::cpu {

// For three vectors of 32-bit lanes, and for four of any.
void interleave_within_groups(Halide::Pipeline pipeline);

}  // namespace halops::schedules::cpu

#endif
