// The names of the axes, shared by algorithms and their schedules. Innermost first.
#ifndef HALOPS_ALGORITHMS_VARS_H
#define HALOPS_ALGORITHMS_VARS_H

#include <Halide.h>

namespace halops::algorithms {

// Channel, the three spatial axes, and batch. In a flat row, x counts elements and not pixels.
inline const Halide::Var c("c"), x("x"), y("y"), z("z"), n("n");

// A tap of a filter.
inline const Halide::Var k("k");

}  // namespace halops::algorithms

#endif
