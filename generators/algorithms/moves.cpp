#include "algorithms/moves.h"

#include "algorithms/convert.h"
#include "halops/options.h"

namespace halops::algorithms {

using namespace Halide;

namespace {

Expr is_inside(const Expr& index, const PadAxis& axis) {
  return index >= axis.before && index - axis.before < axis.extent;
}

Expr takes_value(const Expr& inside, const PadRule& rule) {
  return !inside && rule.mode == int{HALOPS_PAD_CONSTANT};
}

// Under constant, any valid index. A period is up to twice the extent, so it may need 64 bits.
Expr source_index(const Expr& index, const PadAxis& axis, const PadRule& rule) {
  const Expr& mode = rule.mode;
  const Type type = Int(rule.is_narrow ? 32 : 64);
  const Expr extent = cast(type, axis.extent);
  const Expr offset = cast(type, index - axis.before);
  const Expr symmetric = mode == int{HALOPS_PAD_SYMMETRIC};
  const Expr wraps = mode == int{HALOPS_PAD_WRAP};
  const Expr period = select(wraps, extent, symmetric, 2 * extent, max(2 * extent - 2, 1));
  const Expr phase = rule.is_narrow
                         ? select(offset < 0, offset + period, offset >= period, offset - period, offset)
                         : offset % period;
  const Expr folded = select(phase < extent, phase, period - phase - cast(type, symmetric));
  const Expr repeats = wraps || symmetric || mode == int{HALOPS_PAD_REFLECT};
  return clamp(cast<int32_t>(select(repeats, folded, offset)), 0, axis.extent - 1);
}

}  // namespace

Func copy(const Func& input) {
  Func copied("copied");
  copied(c, x, y, z, n) = input(c, x, y, z, n);
  return copied;
}

Func gather(const Func& input, const std::array<Func, 3>& sources) {
  Func gathered("gathered");
  gathered(c, x, y, z, n) = input(c, sources[0](x), sources[1](y), sources[2](z), n);
  return gathered;
}

Func pad(const Func& input, const std::vector<PadAxis>& axes, const PadRule& rule) {
  const std::vector<Var> indices(input.dimensions());
  std::vector<Expr> sources(indices.begin(), indices.end());
  Expr inside = cast<bool>(1);
  for (size_t i = 0; i < axes.size(); ++i) {
    const Expr axis_inside = is_inside(indices[i], axes[i]);
    const Expr unshifted = clamp(indices[i] - axes[i].before, 0, axes[i].extent - 1);
    sources[i] =
        select(axis_inside, i == 0 ? likely(unshifted) : unshifted, source_index(indices[i], axes[i], rule));
    inside = inside && axis_inside;
  }
  Func padded("padded");
  padded(indices) = select(takes_value(inside, rule), rule.value, input(sources));
  return padded;
}

PaddedRows pad_rows(const Func& input, const Expr& pixel_elements, const std::array<PadAxis, 3>& axes,
                    const PadRule& rule) {
  const PadAxis& across = axes[0];
  const auto column = [&](const char* name, const Expr& first_pixel) {
    Func source(name);
    source(x) = as_stored_index(
        source_index(first_pixel + x / pixel_elements, across, rule) * pixel_elements + x % pixel_elements);
    return source;
  };
  const Func before_source = column("before_source", 0);
  const Func after_source = column("after_source", across.before + across.extent);
  Func row("row");
  Func plane("plane");
  row(y) = as_stored_index(source_index(y, axes[1], rule));
  plane(z) = as_stored_index(source_index(z, axes[2], rule));

  const auto part = [&](const char* name, const Expr& source, const Expr& inside) {
    Func stage(name);
    stage(x, y, z, n) = select(
        takes_value(inside, rule), rule.value,
        input(source, stored_index(row(y), axes[1].extent), stored_index(plane(z), axes[2].extent), n));
    return stage;
  };
  const auto border = [&](const char* name, const Func& source) {
    return part(name, stored_index(source(x), across.extent * pixel_elements), cast<bool>(0));
  };
  return {border("before", before_source),
          part("inside", x, is_inside(y, axes[1]) && is_inside(z, axes[2])),
          border("after", after_source),
          {before_source, after_source, row, plane}};
}

}  // namespace halops::algorithms
