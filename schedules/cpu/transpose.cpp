#include "schedules/cpu/transpose.h"

#include "schedules/cpu/loops.h"

namespace halops::schedules {

using namespace Halide;

namespace {

const Var pair("pair");

// Two rows that lie end to end, with their lanes taken in turns, `run` at a time. Runs stay in their group,
// as in x86's unpack and ARM's zip. A table, since Halide takes a load apart if its index divides a lane.
Expr zipped_lane(int lanes, int group, int run) {
  std::vector<Expr> sources;
  for (int i = 0; i < 2 * lanes; ++i) {
    const int within_group = i / lanes * group / 2 + i % group / (2 * run) * run + i % run;
    sources.emplace_back(i / run % 2 * lanes + i % lanes / group * group + within_group);
  }
  return mux(lane, sources);
}

// The rounds leave the rows in bit-reversed order.
Expr sorted_row(int group) {
  std::vector<Expr> rows;
  for (int i = 0; i < group; ++i) {
    int reversed = 0;
    for (int bit = 1; bit < group; bit *= 2) reversed = 2 * reversed + i / bit % 2;
    rows.emplace_back(reversed);
  }
  return mux(row, rows);
}

}  // namespace

Transposition::Transposition(const Func& tiles, int lanes)
    : lanes_(lanes), group_(kGroupBytes / tiles.type().bytes()), result_("transposed") {
  Func rows("stacked");
  rows(lane, row, _) = tiles(lane % group_, lane / group_ * group_ + row, _);
  for (int run = 1; run < group_; run *= 2) {
    Round round{Func("paired"), Func("zipped")};
    round.paired(lane, pair, _) = rows(lane % lanes, (pair / run * 2 + lane / lanes) * run + pair % run, _);
    round.zipped(lane, pair, _) = round.paired(zipped_lane(lanes, group_, run), pair, _);
    rows = Func("unpaired");
    rows(lane, row, _) = round.zipped(lane + row / run % 2 * lanes, row / (2 * run) * run + row % run, _);
    rounds_.push_back(round);
  }
  result_(lane, row, _) = rows(lane, sorted_row(group_), _);
}

void Transposition::compute_at(const LoopLevel& loop) {
  for (Round& round : rounds_) {
    for (Func stage : {round.paired, round.zipped}) {
      stage.compute_at(loop)
          .bound(lane, 0, 2 * lanes_)
          .bound(pair, 0, group_ / 2)
          .unroll(pair)
          .never_partition_all();
      for (int i = 2; i < stage.dimensions(); ++i) stage.bound_extent(stage.args()[i], 1);
    }
    round.paired.vectorize(lane, &round == rounds_.data() ? group_ : lanes_).unroll(lane);
    round.zipped.vectorize(lane);
  }
}

}  // namespace halops::schedules
