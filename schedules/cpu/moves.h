// Tuned moves. All are over (c, x, y, z, n), except pad.
#ifndef HALOPS_SCHEDULES_CPU_MOVES_H
#define HALOPS_SCHEDULES_CPU_MOVES_H

#include <Halide.h>

#include "algorithms/moves.h"
#include "schedules/cpu/tuning.h"

namespace halops::schedules::cpu {

// c is a dense run of at least 4 bytes.
void move_runs(Halide::Func output, const Tuning& tuning);

// c is a dense run of 4, 8 and so on to 64 bytes, and x is 2: a short run as two moves that overlap, with no
// loop.
void move_pairs(Halide::Func output);

// c is 2 to 4 lanes, which lie side by side in `packed`: the output or the input. x is at least a vector.
void move_lanes(Halide::Func output, const Halide::OutputImageParam& packed, const Tuning& tuning);

// c is dense in the output and x in the input. Both are at least 2.
void move_tiles(Halide::Func output, Halide::ImageParam input);

// As move_runs, with no loop for a short run.
void gather_runs(Halide::Func output, const Tuning& tuning);

// c is a single element, and x is at least a vector.
void gather_columns(Halide::Func output, const Tuning& tuning);

// Rows are dense.
void pad_rows(const algorithms::PaddedRows& stages, const Halide::Expr& is_constant, const Tuning& tuning);

}  // namespace halops::schedules::cpu

#endif
