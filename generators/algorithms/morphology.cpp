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

WeightedDilation dilate(const Func& padded, const Func& weights, const WindowTaps& taps, const Expr& stride_x,
                        const Expr& stride_y, const Expr& lowest) {
  const RDom tap(taps.first, taps.count, "tap");
  WeightedDilation stages{Func("phases"), Func("tap_column"), Func("tap_phase"), Func("best"), tap};
  stages.phases(c, x, phase, y, n) = padded(c, x * stride_x + phase, y, n);
  stages.tap_column(k) = taps.dx(k) / stride_x;
  stages.tap_phase(k) = taps.dx(k) % stride_x;

  const Expr pixel =
      stages.phases(c, x + stages.tap_column(tap), stages.tap_phase(tap), y * stride_y + taps.dy(tap), n);
  stages.best(c, x, y, n) = lowest;
  // A strict maximum gives its second operand if the first is NaN.
  stages.best(c, x, y, n) = strict_float(max(pixel + weights(c, tap, n), stages.best(c, x, y, n)));
  return stages;
}

FlatDilation dilate_flat(const Func& padded, const std::vector<MaskLink>& links,
                         const std::vector<WindowTaps>& taps, const Expr& depth, const Expr& stride_y) {
  const auto start = [](const std::string& name, const Expr& first) {
    RunningMaximum maximum{Func(name + "_best"), {}, Func(name)};
    maximum.best(x, y, n) = first;
    return maximum;
  };
  const auto add = [](RunningMaximum& maximum, const RDom& tap, const Expr& value) {
    maximum.best(x, y, n) = max(maximum.best(x, y, n), value);
    maximum.taps.push_back(tap.x);
  };

  FlatDilation stages;
  std::vector<Func> levels = {padded};
  for (const MaskLink& link : links) {
    const Func before = levels.back();
    RunningMaximum maximum = start("link" + std::to_string(stages.links.size()), before(x, y, n));
    const RDom copy(1, link.count - 1, "copy");
    add(maximum, copy,
        before(x + clamp(copy * link.step_x, 0, link.last_x), y + clamp(copy * link.step_y, 0, link.last_y),
               n));
    maximum.result(x, y, n) = maximum.best(x, y, n);
    levels.push_back(maximum.result);
    stages.links.push_back(maximum);
  }

  stages.window = start("window", cast(padded.type(), Expr(lowest_finite(padded.type()))));
  for (int level = 0; level < static_cast<int>(levels.size()); ++level) {
    RDom tap(taps[level].first, taps[level].count, "tap");
    // Lets Halide skip the links that a mask does not use.
    if (level > 0) tap.where(depth >= level);
    add(stages.window, tap, levels[level](x + taps[level].dx(tap), y * stride_y + taps[level].dy(tap), n));
  }
  return stages;
}

}  // namespace halops::algorithms
