#include "schedules/cpu/morphology_pool.h"

#include "schedules/cpu/loops.h"

namespace halops::schedules::cpu {

using namespace Halide;
using namespace algorithms;

void dilate_pool(WindowMaximum maximum, const Expr& flips_nothing, Func output, const Tuning& tuning) {
  constexpr int kTaskRows = 4;
  // They share the work of finding a tap, and fill half of the registers.
  constexpr int kMostVectors = 8;
  const int lanes = tuning.vector_bytes / output.type().bytes();
  output.split(y, yo, yi, kTaskRows, TailStrategy::GuardWithIf);
  run_as_tasks(output, {yo, n});
  const auto in_groups_of = [&](Stage stage, int width) {
    stage.split(c, co, ci, width, TailStrategy::ShiftInwards).vectorize(ci).never_partition_all();
    stage.specialize(flips_nothing);
  };
  Expr width = lanes;
  for (int vectors = 2; vectors <= kMostVectors; vectors *= 2)
    width = select(extent_of(output, c) >= vectors * lanes, vectors * lanes, width);
  for (int vectors = kMostVectors; vectors > 1; vectors /= 2)
    in_groups_of(output.specialize(extent_of(output, c) >= vectors * lanes), vectors * lanes);
  in_groups_of(output, lanes);
  maximum.best.compute_at(output, co).bound_extent(c, width).vectorize(c);
  maximum.best.update().reorder(c, maximum.tap.x, maximum.tap.y).vectorize(c).never_partition_all();
}

}  // namespace halops::schedules::cpu
