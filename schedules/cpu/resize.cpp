#include "schedules/cpu/resize.h"

#include "schedules/cpu/loops.h"
#include "tables/tap_table.h"

namespace halops::schedules {

using namespace Halide;
using namespace algorithms;

Expr Spacing::outputs_for(const Expr& inputs, const Expr& most) const {
  constexpr int kLeastWindows = 4;
  const Expr wanted = max(cast<int64_t>(inputs), kLeastWindows * cast<int64_t>(window));
  const Expr outputs = (wanted << tables::Envelope::kFractionBits) / max(max(slope, -slope), 1);
  return cast<int32_t>(clamp(outputs, 1, cast<int64_t>(most)));
}

void cpu::sum_in_registers(Pass& pass, const LoopLevel& loop, const Var& axis, const Expr& width) {
  pass.sum.compute_at(loop).bound_extent(axis, width).vectorize(axis).never_partition_all();
  Stage update = pass.sum.update().reorder(axis, pass.tap).vectorize(axis).never_partition_all();
  for (const int taps : kUnrolledTaps) update.specialize(pass.tap_count == taps).unroll(pass.tap);
}

void cpu::resize(const GeneralResize& stages, const Spacing& rows) {
  Func output = stages.output;
  // Nested and not fused, since a fused index could pass 2^31.
  output.tile(x, y, xo, yo, xi, yi, 256, rows.outputs_for(64, 64), TailStrategy::GuardWithIf)
      .parallel(yo)
      .parallel(z)
      .parallel(n)
      .never_partition_all();

  auto [along_x, along_y, along_z] = stages.filtered;

  Func(stages.colours).compute_at(along_x, y).never_partition_all();
  along_x.compute_at(along_y, z).never_partition_all();
  along_y.compute_at(output, xo).never_partition_all();
  along_z.compute_at(output, yi).never_partition_all();
}

void cpu::resize_windows(Func output) { run_rows_in_parallel(output); }

}  // namespace halops::schedules
