#include "schedules/cpu/moves.h"

#include <algorithm>

#include "contracts/moves.h"
#include "schedules/cpu/loops.h"
#include "schedules/cpu/transpose.h"
#include "tables/vector_groups.h"

namespace halops::schedules::cpu {

using namespace Halide;
using namespace algorithms;

namespace {

// Vectors to an iteration of a loop that only moves them.
constexpr int kUnrolled = 4;

Expr row_bytes(const Func& output) {
  return min(extent_of(output, c) * extent_of(output, x), 1 << 20) * output.type().bytes();
}

}  // namespace

void shuffle_bytes(ShuffleStages stages, const Expr& windows, Func output, const Tuning& tuning) {
  constexpr int kTaskBytes = 64 * 1024;
  constexpr int kMostUnrolledWindows = 3;
  constexpr int kRows = contracts::kShuffledRows;
  const Var strip("strip");
  const Var no("no");
  const RDom& at = stages.at;
  const Expr strips = max(kTaskBytes / kRows / extent_of(output, x), 1);
  Stage store = output.update().allow_race_conditions();
  store.split(y, strip, yi, kRows, TailStrategy::GuardWithIf)
      .split(strip, yo, strip, strips, TailStrategy::GuardWithIf)
      .split(n, no, n, max(strips * kRows / max(extent_of(output, y), 1), 1), TailStrategy::GuardWithIf)
      .reorder(at.x, at.y, yi, at.z, strip, n, yo, z, no)
      .vectorize(at.x)
      .unroll(yi)
      .never_partition({at.z, n});
  run_as_tasks(store, {yo, z, no});
  Stage wide = store.specialize(stages.is_wide).vectorize(at.y);
  for (int count = 1; count <= kMostUnrolledWindows; ++count) wide.specialize(windows == count);
  store.unroll(at.y);

  Func joined = stages.joined;
  joined.compute_at(output, at.z)
      .bound(x, 0, tuning.vector_bytes)
      .bound_extent(c, 1)
      .bound_extent(y, kRows)
      .vectorize(x)
      .unroll(y);
  joined.update().reorder(x, y, stages.window).vectorize(x).unroll(y);
  for (int count = 1; count <= kMostUnrolledWindows; ++count)
    joined.update().specialize(stages.is_wide && windows == count).unroll(stages.window);
  auto [loaded, picks, picked] = stages.look_up;
  for (Func stage : {loaded, picks, picked}) stage.compute_at(joined, y).bound_extent(k, 1);
  loaded.vectorize(x, tables::kWindowBytes).unroll(x);
  picks.vectorize(x);
  picked.vectorize(x);
}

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
  for (int bytes = 4; bytes <= contracts::kWidestPairedMove; bytes *= 2)
    output.specialize(extent_of(output, c) == bytes).vectorize(c);
  output.specialize_fail("expected a power of two");
}

void move_lanes(Func output, const OutputImageParam& packed, const Tuning& tuning) {
  run_rows_as_tasks(output, row_bytes(output));
  const Group group(tuning.vector_bytes / output.type().bytes(), tuning.moves.lanes_growth,
                    extent_of(output, x));
  output.vectorize(x, group.width());
  // With a constant count, Halide turns the strided accesses of all lanes into dense ones and shuffles.
  for (int lanes = 2; lanes <= contracts::kMostLanes; ++lanes) {
    group.specialize(
        output.specialize(extent_of(output, c) == lanes && packed.dim(1).stride() == lanes).unroll(c));
  }
  output.specialize_fail("expected 2 to 4 packed lanes");
}

void move_tiles(const Pipeline& pipeline, Func output, ImageParam input, const Tuning& tuning) {
  // A tile is a few instructions, so the innermost loop runs along y, where it can be long.
  constexpr int kTilesInLine = 16;
  run_rows_as_tasks(output, row_bytes(output) / 4);
  output.split(y, y, yi, kTilesInLine, TailStrategy::GuardWithIf);
  // Cheap shuffles stay within 128 bits.
  const int bytes = output.type().bytes();
  const int most = std::min(tables::kGroupBytes / bytes, 8);
  const int lanes = most * tuning.vector_bytes / tables::kGroupBytes;
  // Where both axes are long, the input's cache lines are used up one at a time, since its rows may all share
  // a set of the cache.
  const int line = 64 / bytes;
  const Var tile("tile");
  output.specialize(extent_of(output, c) >= lanes && extent_of(output, x) >= line)
      .tile(c, x, ci, xi, lanes, line, TailStrategy::ShiftInwards)
      .split(xi, tile, xi, most)
      .reorder(ci, xi, tile, c, x, yi)
      .vectorize(ci)
      .unroll(xi)
      .never_partition_all();
  for (int width = most; width >= 2; width /= 2) {
    for (int height = most; height >= 2; height /= 2) {
      output.specialize(extent_of(output, c) >= width && extent_of(output, x) >= height)
          .tile(c, x, ci, xi, width, height, TailStrategy::ShiftInwards)
          .rename(yi, tile)
          .reorder(ci, xi, tile, c, x)
          .vectorize(ci)
          .unroll(xi)
          .never_partition_all();
    }
  }
  output.specialize_fail("too small for a tile");
  Func rows = input.in();
  const std::vector<Var> axes = rows.args();
  rows.compute_at(output, tile).reorder_storage(axes[1], axes[0]).vectorize(axes[1]).unroll(axes[0]);
  read_transposed(pipeline, rows, axes[1], lanes);
}

void gather_runs(Func output, const Tuning& tuning) {
  run_rows_as_tasks(output, row_bytes(output));
  const Expr bytes = extent_of(output, c);
  for (int move = 2; move <= tuning.vector_bytes; move *= 2) {
    output.specialize(bytes > move && bytes <= 2 * move)
        .split(c, c, ci, move, TailStrategy::ShiftInwards)
        .vectorize(ci)
        .unroll(c)
        .never_partition({x});
  }
  for (const int move : {kUnrolled * tuning.vector_bytes, 2 * tuning.vector_bytes})
    output.specialize(bytes >= move).vectorize(c, move).never_partition({c, x});
  output.specialize_fail("runs are too short");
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
