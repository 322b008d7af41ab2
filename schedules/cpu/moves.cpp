#include "schedules/cpu/moves.h"

#include <algorithm>

#include "schedules/cpu/loops.h"

namespace halops::schedules::cpu {

using namespace Halide;
using namespace algorithms;

namespace {

// Vectors to an iteration of a loop that only moves them.
constexpr int kUnrolled = 4;
constexpr int kWidestPairedMove = 64;

Expr row_bytes(const Func& output) {
  return min(extent_of(output, c) * extent_of(output, x), 1 << 20) * output.type().bytes();
}

}  // namespace

void move_runs(Func output, const Tuning& tuning) {
  const int element_bytes = output.type().bytes();
  run_rows_as_tasks(output, row_bytes(output));
  // A run takes the widest moves that fit in it, and the last one overlaps the one before.
  for (int bytes = kUnrolled * tuning.vector_bytes; bytes >= std::max(4, element_bytes); bytes /= 2) {
    const int lanes = bytes / element_bytes;
    output.specialize(extent_of(output, c) >= lanes).vectorize(c, lanes).never_partition({c, x});
  }
  output.specialize_fail("runs are too short");
}

void move_pairs(Func output) {
  run_rows_as_tasks(output, row_bytes(output));
  output.bound(x, 0, 2).unroll(x);
  for (int bytes = 4; bytes <= kWidestPairedMove; bytes *= 2)
    output.specialize(extent_of(output, c) == bytes).vectorize(c);
  output.specialize_fail("expected a power of two");
}

void move_lanes(Func output, const OutputImageParam& packed, const Tuning& tuning) {
  run_rows_as_tasks(output, row_bytes(output));
  const Group group(tuning.vector_bytes / output.type().bytes(), tuning.moves.lanes_growth,
                    extent_of(output, x));
  output.vectorize(x, group.width());
  // With a constant count, Halide turns the strided accesses of all lanes into dense ones and shuffles.
  for (int lanes = 2; lanes <= 4; ++lanes) {
    group.specialize(
        output.specialize(extent_of(output, c) == lanes && packed.dim(1).stride() == lanes).unroll(c));
  }
  output.specialize_fail("expected 2 to 4 packed lanes");
}

void gather_columns(Func output, const Tuning& tuning) {
  run_rows_as_tasks(output, row_bytes(output));
  // Lanes are loaded one by one, and filling more than 128 bits costs shuffles that save no time.
  output.vectorize(x, std::min(tuning.vector_bytes, 16) / output.type().bytes()).never_partition({x});
}

void pad_rows(const PaddedRows& stages, const Expr& is_constant, const Tuning& tuning) {
  for (Func source : stages.sources) source.compute_root();

  Func inside = stages.inside;
  const Expr width = extent_of(inside, x);
  // A strip stays in the L1 cache until its borders are written.
  const Expr strip_rows = clamp(24 * 1024 / inside.type().bytes() / width, 4, 128);
  for (Func part : {stages.before, inside, stages.after}) {
    part.split(y, yo, yi, strip_rows, TailStrategy::GuardWithIf).never_partition_all();
    run_as_tasks(part, {yo, z, n});
  }
  // Borders are thin, so they run down the strip.
  for (Func border : {stages.before, stages.after}) border.reorder(yi, x);
  Func(stages.before).compute_with(inside, task);
  Func(stages.after).compute_with(stages.before, task);

  const int lanes = tuning.vector_bytes / inside.type().bytes();
  Stage wide = inside.specialize(width >= kUnrolled * lanes);
  wide.vectorize(x, kUnrolled * lanes).never_partition_all().specialize(is_constant);
  for (const int least : {lanes, 4}) {
    if (least <= lanes) inside.specialize(width >= least).vectorize(x, least).never_partition_all();
  }
}

}  // namespace halops::schedules::cpu
