// Moves branches out of one loop. Func::specialize would copy the whole nest, and every producer within it.
#ifndef HALOPS_SCHEDULES_CPU_UNSWITCH_H
#define HALOPS_SCHEDULES_CPU_UNSWITCH_H

#include <Halide.h>

namespace halops::schedules::cpu {

// The loop gets a copy for each way that the specializations within it can go. What those compute from
// constants of the loop, such as a row's taps, can then stay in registers.
void unswitch(Halide::Pipeline pipeline, const Halide::Func& func, const Halide::VarOrRVar& loop);

}  // namespace halops::schedules::cpu

#endif
