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

RunningMaximum dilate(const Func& padded, const Func& weights, const WindowTaps& taps,
                      const WindowRule& rule) {
  const RDom tap(taps.first, taps.count, "tap");
  RunningMaximum maximum{Func("best"), {}};
  maximum.best(c, x, y, n) = rule.lowest;
  const Expr pixel = padded(c, x * rule.stride_x + taps.dx(k), y * rule.stride_y + taps.dy(k), n);
  // A Func of its own stays out of the strict maximum, so the product can fuse. That changes no bit, and on
  // AMD's CPUs a sum would compete with the maximum for a port.
  Func sums("sums");
  sums(c, x, y, k, n) = (rule.sign.defined() ? pixel * rule.sign : pixel) + weights(c, x, k, n);
  maximum.add(tap, sums(c, x, y, tap, n));
  return maximum;
}

WindowMaximum pool(const Func& image, const AxisTaps& columns, const AxisTaps& rows) {
  const RDom tap(0, columns.count, 0, rows.count, "tap");
  RunningMaximum maximum{Func("best"), {}};
  maximum.best(c, x, y, n) = image.type().min();
  maximum.add(tap, image(c, columns.source(tap.x, x), rows.source(tap.y, y), n));
  return {maximum.best, tap};
}

Expr flipped(const Expr& element, const Expr& bits) {
  const Type word = UInt(element.type().bits());
  return reinterpret(element.type(), reinterpret(word, element) ^ cast(word, bits));
}

Expr RowRun::first() const { return max(-(y / step), 0); }
Expr RowRun::last() const { return min((height - 1 - y) / step, count - 1); }

Expr RowRun::floor(Type type) const {
  const Expr is_inside = y >= 0 && y + (count - 1) * step < height;
  return select(is_inside, type.min(), outside);
}

RunningMaximum dilate_rows(const Func& image, const RowRun& run) {
  RunningMaximum maximum{Func("rows_best"), {}};
  maximum.best(c, x, y, n) = run.floor(image.type());
  // A row that is outside repeats one that is not, which changes no maximum.
  const RDom row(0, run.count, "row");
  const Expr source = y + max(min(row, run.last()), run.first()) * run.step;
  maximum.add(row, image(c, x, clamp(source, 0, run.height - 1), n));
  return maximum;
}

RowScans scan_rows(const Func& image, const RowRun& run, const Expr& top, const Expr& strip_rows) {
  const auto pixel = [&](const Expr& row) {
    return image(c, x, clamp(top + z * strip_rows + row, 0, run.height - 1), n);
  };
  // Rows that every window of the strip has all fall on its last row.
  const RDom up(1, run.count - 1, "up");
  const RDom down(1, strip_rows - 1, "down");
  const Expr last = strip_rows - 1;
  RowScans scans{{Func("upper"), {}}, {Func("lower"), {}}, Func("rows_best")};
  Func upper = scans.upper.best;
  Func lower = scans.lower.best;
  for (const Func& scan : {upper, lower}) scan(c, x, y, z, n) = undef(image.type());
  upper(c, x, last, z, n) = pixel(run.count - 1);
  lower(c, x, 0, z, n) = pixel(run.count - 1);
  const Expr row = run.count - 1 - up;
  upper(c, x, min(row, last), z, n) = max(upper(c, x, min(row + 1, last), z, n), pixel(row));
  lower(c, x, down, z, n) = max(lower(c, x, down - 1, z, n), pixel(run.count - 1 + down));
  scans.upper.updates = {{up.x, up.x.extent()}};
  scans.lower.updates = {{down.x, down.x.extent()}};

  const std::vector<Expr> here = {c, x, (y - top) % strip_rows, (y - top) / strip_rows, n};
  scans.best(c, x, y, n) = max(upper(here), lower(here), run.floor(image.type()));
  return scans;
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
  stages.window.best(x, y, n) = padded.type().min();
  for (int level = 0; level < static_cast<int>(levels.size()); ++level) {
    RDom tap(taps[level].first, taps[level].count, "tap");
    // Lets Halide skip the links that a mask does not use.
    if (level > 0) tap.where(depth >= level);
    stages.window.add(tap, levels[level](x + taps[level].dx(tap), y * stride_y + taps[level].dy(tap), n));
  }
  return stages;
}

}  // namespace halops::algorithms
