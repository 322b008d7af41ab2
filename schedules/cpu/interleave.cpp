#include "schedules/cpu/interleave.h"

#include <vector>

#include "schedules/cpu/transpose.h"
#include "tables/vector_groups.h"

namespace halops::schedules::cpu {

using namespace Halide;
using namespace Halide::Internal;

namespace {

// A shuffle of each and six blends. The lanes are no multiple of 3, so a channel's values all go to different
// lanes.
Expr three_by_blends(const std::vector<Expr>& vectors) {
  constexpr int kChannels = 3;
  const int lanes = vectors[0].type().lanes();
  std::vector<Expr> results(kChannels);
  for (int channel = 0; channel < kChannels; ++channel) {
    std::vector<int> picks(lanes);
    for (int pixel = 0; pixel < lanes; ++pixel) picks[(kChannels * pixel + channel) % lanes] = pixel;
    const Expr placed = Shuffle::make({vectors[channel]}, picks);
    for (int part = 0; part < kChannels; ++part) {
      for (int lane = 0; lane < lanes; ++lane)
        picks[lane] = (part * lanes + lane) % kChannels == channel ? lanes + lane : lane;
      results[part] = channel == 0 ? placed : Shuffle::make({results[part], placed}, picks);
    }
  }
  return Shuffle::make_concat(results);
}

// Two rounds within each group, after which whole groups move.
Expr four_by_zips(const std::vector<Expr>& vectors, int group) {
  std::vector<Expr> quarters;
  for (const int half : {0, 1}) {
    for (const int quarter : {0, 1}) {
      quarters.push_back(zipped(zipped(vectors[0], vectors[1], group, 1, half),
                                zipped(vectors[2], vectors[3], group, 1, half), group, 2, quarter));
    }
  }
  std::vector<Expr> groups;
  for (int first = 0; first < vectors[0].type().lanes(); first += group) {
    for (const Expr& quarter : quarters) groups.push_back(Shuffle::make_slice(quarter, first, 1, group));
  }
  return Shuffle::make_concat(groups);
}

class Interleaving : public IRMutator {
  using IRMutator::visit;

  Expr visit(const Shuffle* op) override {
    const int group = tables::kGroupBytes / op->type.bytes();
    if (!op->is_interleave() || op->vectors[0].type().lanes() <= group) return IRMutator::visit(op);
    if (op->vectors.size() == 3 && op->type.bits() == 32)
      return common_subexpression_elimination(three_by_blends(mutate(op->vectors)));
    if (op->vectors.size() == 4 && group >= 4)
      return common_subexpression_elimination(four_by_zips(mutate(op->vectors), group));
    return IRMutator::visit(op);
  }
};

}  // namespace

void interleave_within_groups(Pipeline pipeline) { pipeline.add_custom_lowering_pass(new Interleaving); }

}  // namespace halops::schedules::cpu
