#include "schedules/cpu/transpose.h"

#include <algorithm>

#include "schedules/cpu/loops.h"

namespace halops::schedules {

using namespace Halide;

namespace {

const Var pair("pair");

// Cheap shuffles either stay within 128 bits or move them whole.
constexpr int kGroupBytes = 16;

// Two rows that lie end to end, with their lanes taken in turns, `run` at a time. Runs within a group stay in
// it, as in x86's unpack and ARM's zip. A table, since Halide takes a load apart if its index divides a lane.
Expr zipped_lane(int side, int group, int run) {
  const int span = std::max(group, 2 * run);
  std::vector<Expr> sources;
  for (int i = 0; i < 2 * side; ++i) {
    const int within_span = i / side * span / 2 + i % span / (2 * run) * run + i % run;
    sources.emplace_back(i / run % 2 * side + i % side / span * span + within_span);
  }
  return mux(lane, sources);
}

// The rounds leave the rows of each group in bit-reversed order.
Expr sorted_row(int side, int group) {
  std::vector<Expr> rows;
  for (int i = 0; i < side; ++i) {
    int reversed = i / group;
    for (int bit = 1; bit < group; bit *= 2) reversed = 2 * reversed + i / bit % 2;
    rows.emplace_back(reversed);
  }
  return mux(row, rows);
}

}  // namespace

Transposition::Transposition(const Func& squares, int side) : side_(side), result_("transposed") {
  const int group = kGroupBytes / squares.type().bytes();
  Func rows = squares;
  const auto zip_rows_apart_by = [&](int run) {
    Round round{Func("paired"), Func("zipped")};
    round.paired(lane, pair, _) = rows(lane % side, (pair / run * 2 + lane / side) * run + pair % run, _);
    round.zipped(lane, pair, _) = round.paired(zipped_lane(side, group, run), pair, _);
    rows = Func("unpaired");
    rows(lane, row, _) = round.zipped(lane + row / run % 2 * side, row / (2 * run) * run + row % run, _);
    rounds_.push_back(round);
  };
  // In any other order, LLVM merges neighbouring rounds into something slower.
  for (int run = side / 2; run >= group; run /= 2) zip_rows_apart_by(run);
  for (int run = 1; run < group; run *= 2) zip_rows_apart_by(run);
  result_(lane, row, _) = rows(lane, sorted_row(side, group), _);
}

void Transposition::compute_at(const LoopLevel& loop) {
  for (Round& round : rounds_) {
    for (Func stage : {round.paired, round.zipped}) {
      stage.compute_at(loop)
          .bound(lane, 0, 2 * side_)
          .bound(pair, 0, side_ / 2)
          .unroll(pair)
          .never_partition_all();
      for (int i = 2; i < stage.dimensions(); ++i) stage.bound_extent(stage.args()[i], 1);
    }
    round.paired.vectorize(lane, side_).unroll(lane);
    round.zipped.vectorize(lane);
  }
}

}  // namespace halops::schedules
