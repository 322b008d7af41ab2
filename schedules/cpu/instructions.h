// Teaches Halide 21 the instructions that it would not pick itself. A pipeline is right without them.
#ifndef HALOPS_SCHEDULES_CPU_INSTRUCTIONS_H
#define HALOPS_SCHEDULES_CPU_INSTRUCTIONS_H

#include <Halide.h>

#include "algorithms/look_up.h"
#include "algorithms/narrowing.h"

namespace halops::schedules::cpu {

// Each of these makes a stage one instruction, where the target has it. The stage must be scheduled a vector
// at a time, and its operands must be stored over the same range as it.

// `picked` becomes vpshufb on x86, and tbl on ARM.
void shuffle_by_table(Halide::Pipeline pipeline, const algorithms::LookUp& stages,
                      const Halide::Target& target);

// `narrow` becomes vpackssdw or vpackuswb. Halide would sort their lanes, and LLVM fail to cancel that.
void pack_in_turns(Halide::Pipeline pipeline, const algorithms::Narrowing& stages,
                   const Halide::Target& target);

}  // namespace halops::schedules::cpu

#endif
