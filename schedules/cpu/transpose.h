// Transposition in registers. What Halide 21 makes of a plain one takes three times the shuffles.
#ifndef HALOPS_SCHEDULES_CPU_TRANSPOSE_H
#define HALOPS_SCHEDULES_CPU_TRANSPOSE_H

#include <Halide.h>

namespace halops::schedules::cpu {

// One half of each group of two vectors' lanes, taken in turns, `run` at a time: x86's unpack and ARM's zip.
Halide::Expr zipped(const Halide::Expr& a, const Halide::Expr& b, int group, int run, int half);

// `tile` is scheduled into registers, in vectors of up to 128 bits along `row`, and is read in vectors of up
// to `lanes` along another axis. Loads then stack its rows, and each round after that is one native shuffle
// for each vector.
void read_transposed(Halide::Pipeline pipeline, Halide::Func tile, const Halide::Var& row, int lanes);

}  // namespace halops::schedules::cpu

#endif
