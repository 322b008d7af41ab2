// Tuned moves. All are over (c, x, y, z, n), except pad.
#ifndef HALOPS_SCHEDULES_X86_MOVES_H
#define HALOPS_SCHEDULES_X86_MOVES_H

#include <Halide.h>

#include "algorithms/moves.h"

namespace halops::schedules::x86 {

// c is a dense run of at least 4 bytes.
void move_runs(Halide::Func output, int vector_bytes);

// c is a dense run of 4, 8 and so on to 64 bytes, and x is 2: a short run as two moves that overlap, with no
// loop.
void move_pairs(Halide::Func output);

// c is 2 to 4 lanes, which lie side by side in `packed`: the output or the input. x is at least a vector.
void move_lanes(Halide::Func output, const Halide::OutputImageParam& packed, int vector_bytes);

// c is a single element, and x is at least a vector.
void gather_columns(Halide::Func output, int vector_bytes);

// Rows are dense.
void pad_rows(const algorithms::PaddedRows& stages, const Halide::Expr& is_constant, int vector_bytes);

}  // namespace halops::schedules::x86

#endif
