#ifndef HALOPS_SCHEDULES_CPU_RESIZE_H
#define HALOPS_SCHEDULES_CPU_RESIZE_H

#include <Halide.h>

#include "algorithms/resize.h"

namespace halops::schedules {

// How an axis's outputs are spread over its inputs.
struct Spacing {
  Halide::Expr slope;   // Of its tables::Envelope.
  Halide::Expr window;  // The inputs that one output reads.

  // How many outputs read about this many inputs, or a few windows, so that neighbouring tiles share few
  // of theirs. Between 1 and `most`.
  Halide::Expr outputs_for(const Halide::Expr& inputs, const Halide::Expr& most) const;
};

namespace cpu {

// Linear and cubic without antialiasing, where a loop over taps would cost as much as the taps.
constexpr std::array<int, 2> kUnrolledTaps = {2, 4};

// Keeps a pass's sums in registers: those of one iteration of `loop`, which spans `width` of `axis`.
void sum_in_registers(algorithms::Pass& pass, const Halide::LoopLevel& loop, const Halide::Var& axis,
                      const Halide::Expr& width);

void resize(const algorithms::GeneralResize& stages, const Spacing& rows);

void resize_windows(Halide::Func output);

}  // namespace cpu
}  // namespace halops::schedules

#endif
