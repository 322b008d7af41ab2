#include "schedules/cpu/loops.h"

#include <algorithm>

namespace halops::schedules {

using namespace Halide;
using namespace algorithms;

Expr extent_of(const Func& output, const Var& axis) {
  const std::vector<Var> axes = output.args();
  const auto found =
      std::find_if(axes.begin(), axes.end(), [&](const Var& other) { return other.same_as(axis); });
  return output.output_buffer().dim(static_cast<int>(found - axes.begin())).extent();
}

Expr even_tile(const Expr& extent, const Expr& wanted, const Expr& lanes) {
  const Expr tiles = (extent - 1) / wanted + 1;
  const Expr vectors = (extent - 1) / tiles / lanes + 1;
  return max(min(vectors * lanes, extent), lanes);
}

Group::Group(int least, int growth, const Expr& row_extent) : width_(least) {
  if (growth == 1) return;
  is_grown_ = row_extent >= least * growth;
  width_ = select(is_grown_, least * growth, least);
}

std::vector<Stage> Group::specialize(Stage stage) const {
  if (!is_grown_.defined()) return {stage};
  return {stage.specialize(is_grown_), stage};
}

void run_rows_as_tasks(Func output, const Expr& row_bytes) {
  constexpr int kTaskBytes = 32 * 1024;
  std::vector<VarOrRVar> loops;
  std::vector<Var> outer;
  Expr wanted = kTaskBytes / max(row_bytes, 1);
  // Within a task the loops stay nested, so that no row costs a division.
  for (const Var& axis : {y, z, n}) {
    const Expr extent = max(extent_of(output, axis), 1);
    outer.emplace_back(axis.name() + "_tasks");
    output.split(axis, outer.back(), axis, even_tile(extent, max(wanted, 1)), TailStrategy::GuardWithIf)
        .never_partition({axis});
    loops.emplace_back(axis);
    wanted /= extent;
  }
  loops.insert(loops.end(), outer.begin(), outer.end());
  run_as_tasks(output.reorder(loops), outer);
}

void run_rows_in_parallel(Func output) {
  const std::vector<Var> axes = output.args();
  output.never_partition({axes.begin() + 1, axes.end()});
  output.split(axes[2], task, yi, 8, TailStrategy::GuardWithIf).parallel(task).parallel(axes.back());
  if (axes.size() == 5) output.parallel(axes[3]);
}

}  // namespace halops::schedules
