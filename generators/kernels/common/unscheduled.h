// Readies a pipeline that has no schedule for an autoscheduler.
#ifndef HALOPS_KERNELS_COMMON_UNSCHEDULED_H
#define HALOPS_KERNELS_COMMON_UNSCHEDULED_H

#include <Halide.h>

#include <string>

namespace halops::generators {

// `estimates` has each argument's extents, or a scalar's bits, as Step::estimates writes them.
void set_estimates(Halide::Internal::AbstractGenerator& generator, const std::string& estimates);

// Takes out what holds only under the hand schedules, which compute no point beyond those that are needed: a
// promise about an index becomes a clamp. Prefetches go too.
void drop_hints(const Halide::Pipeline& pipeline);

// Inlines the Funcs that only read a table or pass on another's element. A scheduler bounds an index that
// comes from a Func by the whole axis, and its search grows with every stage.
void inline_indexing(const Halide::Pipeline& pipeline);

}  // namespace halops::generators

#endif
