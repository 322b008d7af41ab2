#include "schedules/x86/moves.h"

#include <algorithm>

#include "schedules/cpu/loops.h"

namespace halops::schedules::x86 {

using namespace Halide;
using namespace algorithms;

namespace {

Expr row_bytes(const Func& output) {
  return min(extent_of(output, c) * extent_of(output, x), 1 << 20) * output.type().bytes();
}

}  // namespace

void move_runs(Func output, int vector_bytes) {
  const int element_bytes = output.type().bytes();
  run_as_tasks(output, {y, z, n}, row_bytes(output));
  // A run takes the widest moves that fit in it, and the last one overlaps the one before.
  for (int bytes = vector_bytes; bytes >= std::max(4, element_bytes); bytes /= 2) {
    const int lanes = bytes / element_bytes;
    output.specialize(extent_of(output, c) >= lanes).vectorize(c, lanes).never_partition({c});
  }
  output.specialize_fail("runs are too short");
}

void move_lanes(Func output, const OutputImageParam& packed, int vector_bytes) {
  run_as_tasks(output, {y, z, n}, row_bytes(output));
  output.vectorize(x, vector_bytes / output.type().bytes()).never_partition({x});
  // With a constant count, Halide turns the strided accesses of all lanes into dense ones and shuffles.
  for (int lanes = 2; lanes <= 4; ++lanes) {
    output.specialize(extent_of(output, c) == lanes && packed.dim(1).stride() == lanes).unroll(c);
  }
  output.specialize_fail("expected 2 to 4 packed lanes");
}

void gather_columns(Func output, int vector_bytes) {
  run_as_tasks(output, {y, z, n}, row_bytes(output));
  // Lanes are loaded one by one, and filling more than 128 bits costs shuffles that save no time.
  output.vectorize(x, std::min(vector_bytes, 16) / output.type().bytes()).never_partition({x});
}

void pad_rows(const PaddedRows& stages, int vector_bytes) {
  for (Func source : stages.sources) source.compute_root();

  Func inside = stages.inside;
  constexpr int kStripRows = 32;
  for (Func part : {stages.before, inside, stages.after}) {
    part.split(y, yo, yi, kStripRows, TailStrategy::GuardWithIf);
    run_as_tasks(part, {yo, z, n});
  }
  inside.vectorize(x, vector_bytes / inside.type().bytes()).never_partition({x});
  // Row by row, so that each cache line of the output is written while it is at hand.
  inside.compute_with(stages.before, yi);
  Func(stages.after).compute_with(inside, yi);
}

}  // namespace halops::schedules::x86
