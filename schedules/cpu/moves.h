// Tuned moves. contracts/moves.h says what each may assume of its buffers.
#ifndef HALOPS_SCHEDULES_CPU_MOVES_H
#define HALOPS_SCHEDULES_CPU_MOVES_H

#include <Halide.h>

#include "algorithms/look_up.h"
#include "algorithms/moves.h"
#include "schedules/cpu/tuning.h"

namespace halops::schedules::cpu {

struct ShuffleStages {
  algorithms::LookUp look_up;
  Halide::Func joined;  // What all the windows of a vector give.
  Halide::RVar window;
  Halide::RDom at;  // The output's update: a byte of a group, of a vector, of a row.
  Halide::Expr is_wide;
};

void shuffle_bytes(ShuffleStages stages, const Halide::Expr& windows, Halide::Func output,
                   const Tuning& tuning);
void move_runs(Halide::Func output, const Tuning& tuning);
void move_pairs(Halide::Func output);
// `packed` is the buffer in which the lanes lie side by side.
void move_lanes(Halide::Func output, const Halide::OutputImageParam& packed, const Tuning& tuning);
void move_tiles(const Halide::Pipeline& pipeline, Halide::Func output, Halide::ImageParam input,
                const Tuning& tuning);
void gather_runs(Halide::Func output, const Tuning& tuning);
void gather_columns(Halide::Func output, const Tuning& tuning);
void pad_rows(const algorithms::PaddedRows& stages, const Halide::Expr& is_constant, const Tuning& tuning);

}  // namespace halops::schedules::cpu

#endif
