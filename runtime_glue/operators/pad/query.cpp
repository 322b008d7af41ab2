#include "operators/pad/query.h"

#include <algorithm>
#include <bitset>

#include "base/formula.h"
#include "base/validation.h"
#include "halops_pad_formula.h"

namespace halops::glue {

PadQuery query_pad(const halops_shape& x, const halops_pad_options& options) {
  const bool all_axes = options.axes.count == 0;
  const int count = all_axes ? x.rank : options.axes.count;
  if (options.pads.count != 2 * count) {
    refuse("pads has ", options.pads.count, " entries, expected ", 2 * count, ": a before for each of ",
           count, " axes, then an after for each");
  }
  PadQuery query{x, {}, {}};
  std::bitset<HALOPS_MAX_RANK> seen;
  for (int i = 0; i < count; ++i) {
    int64_t axis = all_axes ? i : options.axes.values[i];
    check_range("axes", axis, -x.rank, x.rank - 1);
    if (axis < 0) axis += x.rank;
    if (seen[axis]) refuse("axes has axis ", axis, " twice, expected each at most once");
    seen.set(axis);
    query.before[axis] = options.pads.values[i];
    query.after[axis] = options.pads.values[count + i];
    check_range("pads", query.before[axis], -kMaxExtent);
    check_range("pads", query.after[axis], -kMaxExtent);
  }
  std::array<int64_t, HALOPS_MAX_RANK> extents{};
  std::copy_n(x.extents, x.rank, extents.begin());
  const auto output =
      evaluate(halops_pad_formula, {"pads", "01234567"}, extents, query.before, query.after, options.mode);
  std::copy_n(output.begin(), x.rank, query.output.extents);
  return query;
}

}  // namespace halops::glue
