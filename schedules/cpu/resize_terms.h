// The resize whose pass along x goes first, by terms.
#ifndef HALOPS_SCHEDULES_CPU_RESIZE_TERMS_H
#define HALOPS_SCHEDULES_CPU_RESIZE_TERMS_H

#include "algorithms/terms.h"
#include "schedules/cpu/resize.h"
#include "schedules/cpu/tuning.h"

namespace halops::schedules::cpu {

// An output row has at least `least` elements.
void resize_x_first(const Halide::Pipeline& pipeline, const algorithms::Terms& terms,
                    algorithms::TermPass across, algorithms::Pass down, Halide::Func output,
                    const Spacing& rows, int least, const Tuning& tuning);

void resize_signals(const algorithms::Terms& terms, algorithms::TermPass across, Halide::Func output);

}  // namespace halops::schedules::cpu

#endif
