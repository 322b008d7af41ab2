#include "algorithms/sample.h"

#include <array>
#include <functional>

#include "algorithms/convert.h"
#include "halops/options.h"

namespace halops::algorithms {

using namespace Halide;

namespace {

constexpr int kCubicSlots = 4;

// Far enough before an axis that no tap reaches it.
constexpr float kFarOutside = -4;

Expr to_float(const Expr& value) { return cast<float>(value); }

struct AxisFootprint {
  Expr start;
  std::array<Expr, kCubicSlots> weights;
  Expr outside;  // The weight of the taps that take the fill.
};

// A position on one axis, and the padding around that axis. Strict, so that ties fall alike on every target.
class AxisPosition {
 public:
  AxisPosition(const Expr& position, const Expr& extent, const SampleRule& rule, Type real)
      : extent_(extent),
        last_(to_float(extent - 1)),
        margin_(select(rule.align_corners, 0.0F, 0.5F)),
        reflects_(rule.padding_mode == int{HALOPS_PADDING_REFLECTION}),
        pads_(rule.padding_mode != int{HALOPS_PADDING_ZEROS}),
        real_(real) {
    valid_ = magnitude_bits(position) <= kInfinityBits - cast<int32_t>(reflects_);
    constexpr float kHuge = 0x1p40F;
    const Expr finite = strict_float(min(max(position, -kHuge), kHuge));  // NaN becomes -kHuge.
    const Expr period = max(2 * last_ + 4 * margin_, 1);
    position_ = select(reflects_, strict_float(finite - period * round(finite / period)), finite);
  }

  AxisFootprint nearest() const {
    const Expr index = round(padded_position());
    const Expr outside = cast(real_, index < 0 || index > last_);
    return {start_at(index, 1), {1 - outside, zero(), zero(), zero()}, outside};
  }

  // A pixel's weight is a tent around the position, wherever the patch was shifted to.
  AxisFootprint linear() const {
    const Expr position = padded_position();
    const Expr start = start_at(position, 2);
    const Expr offset = strict_float(cast(real_, position) - cast(real_, start));
    const auto tent = [&](int slot) { return max(1 - abs(offset - slot), 0); };
    const Expr beyond = strict_float(max(-cast(real_, position), cast(real_, position) - cast(real_, last_)));
    return {start, {tent(0), tent(1), zero(), zero()}, clamp(beyond, 0, 1)};
  }

  // Each tap is padded by itself, and its weight goes to the slot that it lands on.
  AxisFootprint cubic() const {
    const Expr position = select(
        valid_, clamp(position_, select(reflects_, -2 * last_ - 4, kFarOutside), 2 * last_ + 6), kFarOutside);
    const Expr whole = floor(position);
    const Expr t = strict_float(cast(real_, position) - cast(real_, whole));
    const Expr u = 1 - t;
    const auto near = [](const Expr& d) { return (1.25F * d - 2.25F) * d * d + 1; };
    const std::array<Expr, kCubicSlots> weights = {-0.75F * t * u * u, near(t), near(u), -0.75F * t * t * u};

    std::array<Expr, kCubicSlots> taps;
    for (int i = 0; i < kCubicSlots; ++i) {
      const Expr tap = whole + static_cast<float>(i - 1);
      // A tiny axis may need a third reflection.
      taps[i] =
          select(pads_ && valid_, clamp(select(reflects_, reflected_low(folded(tap)), tap), 0, last_), tap);
    }
    AxisFootprint result{start_at(min(taps[0], taps[1], taps[2], taps[3]), kCubicSlots),
                         {zero(), zero(), zero(), zero()},
                         zero()};
    for (int i = 0; i < kCubicSlots; ++i) {
      const Expr inside = taps[i] >= 0 && taps[i] <= last_;
      // Clamped for an axis so long that float32 skips indices.
      const Expr slot = clamp(taps[i] - to_float(result.start), 0, kCubicSlots - 1);
      const Expr weight = select(inside, weights[i], 0);
      for (int j = 0; j < kCubicSlots; ++j) result.weights[j] += select(slot == j, weight, 0);
      result.outside += select(inside, 0, weights[i]);
    }
    return result;
  }

 private:
  Expr zero() const { return cast(real_, 0); }
  Expr reflected_low(const Expr& value) const { return strict_float(max(value, -2 * margin_ - value)); }

  Expr folded(const Expr& value) const {
    const Expr above_low = reflected_low(value);
    return strict_float(min(above_low, 2 * (last_ + margin_) - above_low));
  }

  Expr padded_position() const {
    const Expr position = select(reflects_, folded(position_), position_);
    const Expr padded = clamp(position, select(pads_, 0, kFarOutside), select(pads_, last_, 2 * last_ + 6));
    return select(valid_, padded, kFarOutside);
  }

  // The integer clamp is what makes the loads safe.
  Expr start_at(const Expr& position, int slots) const {
    constexpr float kLargestIndex = 0x1.fffffep30F;
    return clamp(cast<int32_t>(min(position, kLargestIndex)), 0, max(extent_ - slots, 0));
  }

  Expr extent_, last_, margin_, reflects_, pads_;
  Type real_;
  Expr valid_, position_;
};

// Unrolled if the count is a constant.
Expr sum_over(const Expr& count, const std::function<Expr(const Expr&)>& term) {
  const auto constant = Internal::as_const_int(count);
  if (!constant) {
    const RDom slot(0, count);
    return sum(slot, term(slot));
  }
  Expr total = term(0);
  for (int slot = 1; slot < *constant; ++slot) total += term(slot);
  return total;
}

// A weight of zero hides even a NaN. Masking bits keeps that from being optimized away.
Expr weighed(const Expr& weight, const Expr& value, bool may_be_nan) {
  if (!may_be_nan) return weight * value;
  const Type bits = UInt(value.type().bits());
  return weight * reinterpret(value.type(), select(weight == 0, cast(bits, 0), reinterpret(bits, value)));
}

}  // namespace

Func affine_grid(const Func& linear, const Func& translation, const Expr& rank, const PerAxis& output_extents,
                 const SampleRule& rule) {
  const Expr in_pixels = rule.grid_units == int{HALOPS_GRID_PIXELS};
  const std::array<Var, 3> indices = {x, y, z};
  Expr total = translation(c, n);
  // x goes last, so that a row costs one multiply-add for each output.
  for (int axis = static_cast<int>(output_extents.size()) - 1; axis >= 0; --axis) {
    const Expr extent = to_float(output_extents[axis]);
    const Expr centre = select(in_pixels, 0, (extent - 1) / 2);
    const Expr step = select(in_pixels, 1, 2 / select(rule.align_corners, max(extent - 1, 1), extent));
    const Expr column = select(axis < rank, linear(min(axis, rank - 1), c, n), 0);
    total = total + column * ((to_float(indices[axis]) - centre) * step);
  }
  Func grid("affine_grid");
  grid(c, x, y, z, n) = strict_float(total);
  return grid;
}

Expr pixel_position(const Expr& coordinate, const Expr& output_index, const Expr& extent,
                    const SampleRule& rule) {
  const Expr normalized = rule.grid_units == int{HALOPS_GRID_NORMALIZED};
  const Expr scale = select(normalized, to_float(extent - cast<int32_t>(rule.align_corners)) / 2, 1);
  const Expr shift = select(normalized && !rule.align_corners, -0.5F, 0) +
                     to_float(output_index) * to_float(rule.grid_units == int{HALOPS_GRID_FLOW});
  return strict_float((coordinate + to_float(normalized)) * scale + shift);
}

Footprint::Footprint(const Func& positions, const PerAxis& extents, const SampleRule& rule, Type real)
    : func("footprint") {
  const Expr is_nearest = rule.mode == int{HALOPS_SAMPLE_NEAREST};
  const Expr is_linear = rule.mode == int{HALOPS_SAMPLE_LINEAR};
  const auto by_mode = [&](const Expr& nearest, const Expr& linear, const Expr& cubic) {
    return select(is_nearest, nearest, is_linear, linear, cubic);
  };
  const Expr size = Internal::simplify(by_mode(1, 2, kCubicSlots));
  const auto constant_size = Internal::as_const_int(size);
  slots = static_cast<int>(constant_size.value_or(kCubicSlots));

  std::vector<Expr> values;
  Expr covered = cast(real, 1);
  for (size_t axis = 0; axis < extents.size(); ++axis) {
    // A kernel for one mode is only given images that are at least a patch in size.
    sizes.push_back(constant_size ? size : min(size, extents[axis]));
    const AxisPosition position(positions(x, y, z, n)[static_cast<int>(axis)], extents[axis], rule, real);
    const AxisFootprint nearest = position.nearest();
    const AxisFootprint linear = position.linear();
    const AxisFootprint cubic = position.cubic();
    values.push_back(by_mode(nearest.start, linear.start, cubic.start));
    for (int slot = 0; slot < slots; ++slot) {
      values.push_back(by_mode(nearest.weights[slot], linear.weights[slot], cubic.weights[slot]));
    }
    covered = strict_float(covered * (1 - by_mode(nearest.outside, linear.outside, cubic.outside)));
  }
  values.push_back(1 - covered);
  func(x, y, z, n) = Tuple(values);
}

Expr Footprint::start(int axis) const { return func(x, y, z, n)[axis * (slots + 1)]; }

Expr Footprint::weight(int axis, const Expr& slot) const {
  std::vector<Expr> weights(slots);
  for (int i = 0; i < slots; ++i) weights[i] = func(x, y, z, n)[axis * (slots + 1) + 1 + i];
  return mux(slot, weights);
}

Expr Footprint::fill_weight() const { return func(x, y, z, n)[func.outputs() - 1]; }

Func blend(const Func& patch, const Footprint& footprint, const Expr& fill, Type output_type) {
  const Type real = footprint.fill_weight().type();
  const auto along = [&](int axis, const std::function<Expr(const Expr&)>& value) {
    if (axis >= static_cast<int>(footprint.sizes.size())) return value(0);
    return sum_over(footprint.sizes[axis], [&](const Expr& slot) {
      return weighed(footprint.weight(axis, slot), value(slot), patch.type().is_float());
    });
  };
  const Expr inside = along(2, [&](const Expr& slot_z) {
    return along(1, [&](const Expr& slot_y) {
      return along(
          0, [&](const Expr& slot_x) { return widened(real, patch(slot_x, slot_y, slot_z, c, x, y, z, n)); });
    });
  });
  Func total("total");
  total(c, x, y, z, n) =
      inside + weighed(footprint.fill_weight(), widened(real, fill), output_type.is_float());

  Func blended("blended");
  const Expr value = total(c, x, y, z, n);
  blended(c, x, y, z, n) = output_type == UInt(8) ? small_to_uint8(value) : narrowed(output_type, value);
  return blended;
}

Func pick(const Func& patch, const Footprint& footprint, const Expr& fill) {
  Func picked("picked");
  picked(c, x, y, z, n) = select(footprint.fill_weight() == 0, patch(0, 0, 0, c, x, y, z, n), fill);
  return picked;
}

}  // namespace halops::algorithms
