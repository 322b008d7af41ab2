#ifndef HALOPS_SCHEDULES_CPU_RESIZE_H
#define HALOPS_SCHEDULES_CPU_RESIZE_H

#include <Halide.h>

#include "algorithms/resize.h"

namespace halops::schedules {

// How an axis's outputs are spread over its inputs.
struct Spacing {
  Halide::Expr slope;   // Of its tables::Envelope.
  Halide::Expr window;  // The inputs that one output reads.

  // How many outputs read about this many inputs, or enough that neighbouring tiles share few of theirs.
  // Between 1 and `most`.
  Halide::Expr outputs_for(const Halide::Expr& inputs, const Halide::Expr& most) const;
};

namespace cpu {

void resize(const algorithms::GeneralResize& stages, const Spacing& rows);

}  // namespace cpu
}  // namespace halops::schedules

#endif
