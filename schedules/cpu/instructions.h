// Teaches Halide 21 the instructions that it would not pick itself. A pipeline is right without them.
#ifndef HALOPS_SCHEDULES_CPU_INSTRUCTIONS_H
#define HALOPS_SCHEDULES_CPU_INSTRUCTIONS_H

#include <Halide.h>

#include "algorithms/terms.h"

namespace halops::schedules::cpu {

// `picked` becomes one shuffle by table: vpshufb on x86, and tbl on ARM. On x86, `narrow` becomes one
// vpackssdw. Each of the two must be scheduled as a single vector, from stages that hold nothing but its
// operands.
void teach_instructions(Halide::Pipeline pipeline, const algorithms::TermPass& stages,
                        const Halide::Target& target);

}  // namespace halops::schedules::cpu

#endif
