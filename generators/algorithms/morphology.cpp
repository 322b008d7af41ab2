#include "algorithms/morphology.h"

#include <cfloat>
#include <cmath>
#include <string>

namespace halops::algorithms {

using namespace Halide;

double lowest_finite(Type type) {
  if (type.is_uint()) return 0;
  if (type.is_int()) return -std::ldexp(1.0, type.bits() - 1);
  if (type.is_bfloat()) return -0x1.fep127;
  if (type.bits() == 16) return -65504;
  return type.bits() == 32 ? -FLT_MAX : -DBL_MAX;
}

// A strict maximum gives its second operand if the first is NaN.
void RunningMaximum::add(const RDom& tap, const Expr& value) {
  best(best.args()) = strict_float(max(value, best(best.args())));
  updates.push_back({tap.x, tap.x.extent()});
}

RunningMaximum dilate(const Func& padded, const Func& weights, const WindowTaps& taps, const Expr& stride_x,
                      const Expr& stride_y, const Expr& lowest) {
  const RDom tap(taps.first, taps.count, "tap");
  RunningMaximum maximum{Func("best"), {}};
  maximum.best(c, x, y, n) = lowest;
  maximum.add(tap,
              padded(c, x * stride_x + taps.dx(tap), y * stride_y + taps.dy(tap), n) + weights(c, tap, n));
  return maximum;
}

Expr RowRun::first() const { return max(-(y / step), 0); }
Expr RowRun::last() const { return min((height - 1 - y) / step, count - 1); }

RunningMaximum dilate_rows(const Func& image, const RowRun& run) {
  const Expr is_inside = y >= 0 && y + (run.count - 1) * run.step < run.height;
  RunningMaximum maximum{Func("rows_best"), {}};
  maximum.best(x, y, n) =
      select(is_inside, cast(image.type(), Expr(lowest_finite(image.type()))), run.outside);
  // A row that is outside repeats one that is not, which changes no maximum.
  const RDom row(0, run.count, "row");
  const Expr source = y + max(min(row, run.last()), run.first()) * run.step;
  maximum.add(row, image(x, unsafe_promise_clamped(source, 0, run.height - 1), n));
  return maximum;
}

FlatDilation dilate_flat(const Func& padded, const std::vector<WindowTaps>& links,
                         const std::vector<WindowTaps>& taps, const Expr& depth, const Expr& stride_y) {
  FlatDilation stages;
  std::vector<Func> levels = {padded};
  for (const WindowTaps& link : links) {
    const std::string name = "link" + std::to_string(stages.links.size());
    const RDom tap(link.first, link.count, "tap");
    RunningMaximum maximum{Func(name + "_best"), {}};
    maximum.best(x, y, n) = levels.back()(x, y, n);
    maximum.add(tap, levels.back()(x + link.dx(tap), y + link.dy(tap), n));
    levels.emplace_back(name)(x, y, n) = maximum.best(x, y, n);
    stages.links.push_back({maximum, levels.back()});
  }

  stages.window.best = Func("window");
  stages.window.best(x, y, n) = cast(padded.type(), Expr(lowest_finite(padded.type())));
  for (int level = 0; level < static_cast<int>(levels.size()); ++level) {
    RDom tap(taps[level].first, taps[level].count, "tap");
    // Lets Halide skip the links that a mask does not use.
    if (level > 0) tap.where(depth >= level);
    stages.window.add(tap, levels[level](x + taps[level].dx(tap), y * stride_y + taps[level].dy(tap), n));
  }
  return stages;
}

}  // namespace halops::algorithms
