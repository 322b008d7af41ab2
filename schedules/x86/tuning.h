// The schedules' choices for x86: 16 registers below AVX-512, and arithmetic that takes operands from memory.
#ifndef HALOPS_SCHEDULES_X86_TUNING_H
#define HALOPS_SCHEDULES_X86_TUNING_H

#include "schedules/cpu/tuning.h"

namespace halops::schedules::x86 {

// No group grows, since wide vectors already share a loop's overhead among many lanes.
inline cpu::Tuning tuning(int vector_bytes) {
  cpu::Tuning choices{};
  choices.vector_bytes = vector_bytes;
  choices.interleaves_in_registers = true;
  choices.resize.shuffles_by_table = vector_bytes > 16;
  choices.sample.channel_vectors = 1;
  choices.sample.grid_growth = 1;
  // Their maxima fill half of the registers.
  choices.morphology.weighted_rows = 4;
  // A fused multiply-add costs no more than the sum.
  choices.morphology.negates_at_taps = true;
  choices.morphology.flat_growth = 1;
  choices.moves.lanes_growth = 1;
  return choices;
}

}  // namespace halops::schedules::x86

#endif
