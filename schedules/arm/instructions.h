// Picks NEON instructions where Halide 21 or LLVM would pick a wrong or a slow one.
#ifndef HALOPS_SCHEDULES_ARM_INSTRUCTIONS_H
#define HALOPS_SCHEDULES_ARM_INSTRUCTIONS_H

#include <Halide.h>

namespace halops::schedules::arm {

// Every kernel needs this, since it keeps the algorithms' rules for NaN.
void select_instructions(Halide::Pipeline pipeline);

}  // namespace halops::schedules::arm

#endif
