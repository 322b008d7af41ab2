// Halide specializes a stage on its parameters alone. This does so on data, a vector at a time.
#ifndef HALOPS_SCHEDULES_CPU_BRANCHES_H
#define HALOPS_SCHEDULES_CPU_BRANCHES_H

#include <Halide.h>

namespace halops::schedules::cpu {

// All that is computed within the compute level of `condition` gets two copies: one in which it is true, for
// where it is so in every lane, and one in which it is false. That must be right in any lane. `condition` is
// a boolean, which is stored in registers, as a single vector or value.
void branch_on_all_lanes(Halide::Pipeline pipeline, const Halide::Func& condition);

}  // namespace halops::schedules::cpu

#endif
