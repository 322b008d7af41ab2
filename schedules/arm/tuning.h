// The schedules' choices for NEON: 32 registers of 128 bits. docs/arm.md says how they are judged.
#ifndef HALOPS_SCHEDULES_ARM_TUNING_H
#define HALOPS_SCHEDULES_ARM_TUNING_H

#include "schedules/cpu/tuning.h"

namespace halops::schedules::arm {

// A Cortex-A76 decodes four instructions a cycle, so with x86's groups its vector units would wait for the
// loops' scalar work.
inline cpu::Tuning tuning(int vector_bytes) {
  cpu::Tuning choices{};
  choices.vector_bytes = vector_bytes;
  choices.interleaves_in_registers = false;
  choices.resize.shuffles_by_table = true;
  choices.sample.channel_vectors = 4;
  choices.sample.grid_growth = 4;
  // Each maximum needs a register for its sum too, so eight rows would spill.
  choices.morphology.weighted_rows = 6;
  // fmla overwrites its addend, so each tap would first have to copy its weight.
  choices.morphology.negates_at_taps = false;
  choices.morphology.flat_growth = 2;
  // ld2 to ld4 and st2 to st4 leave a loop little else to do than count.
  choices.moves.lanes_growth = 2;
  return choices;
}

}  // namespace halops::schedules::arm

#endif
