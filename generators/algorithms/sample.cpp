#include "algorithms/sample.h"

#include <array>
#include <functional>
#include <string>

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
  Expr covered;  // What is left of 1 goes to the fill.
};

AxisFootprint either(const Expr& condition, const AxisFootprint& a, const AxisFootprint& b) {
  AxisFootprint chosen{select(condition, a.start, b.start), {}, select(condition, a.covered, b.covered)};
  for (int i = 0; i < kCubicSlots; ++i) chosen.weights[i] = select(condition, a.weights[i], b.weights[i]);
  return chosen;
}

// Keys' cubic with a = -0.75. Exactly zero at a distance of 1, and from 2 on.
Expr cubic_within_one(const Expr& d) { return (1.25F * d - 2.25F) * d * d + 1; }
Expr cubic_past_one(const Expr& beyond) { return -0.75F * beyond * (1 - beyond) * (1 - beyond); }
Expr cubic_weight(const Expr& d) { return select(d < 1, cubic_within_one(d), cubic_past_one(min(d - 1, 1))); }

// For the four taps around a position that is `t` past the second.
std::array<Expr, kCubicSlots> cubic_weights(const Expr& t) {
  return {cubic_past_one(t), cubic_within_one(t), cubic_within_one(1 - t), cubic_past_one(1 - t)};
}

// A position whose patch of `slots` needs no padding, if `is_inside`.
class InnerPosition {
 public:
  InnerPosition(Expr position, int slots, Type real)
      : position_(std::move(position)), slots_(slots), real_(real) {}

  // Positive floats are ordered as their bits are, and all other bits lie above.
  Expr is_inside(const Expr& extent) const {
    constexpr int kMostExact = 1 << 23;
    const auto bits = [](const Expr& value) { return reinterpret<uint32_t>(to_float(value)); };
    const int low = taps_before();
    const Expr high = clamp(extent - 1 - low, low, kMostExact);
    return bits(position_) - bits(low) < bits(high) - bits(low);
  }

  // Whether no tap reaches the image, short of padding. So it is for a NaN.
  Expr is_outside(const Expr& extent) const {
    const Expr reach = to_float(extent) + static_cast<float>(kCubicSlots);
    const Expr is_negative = reinterpret<int32_t>(position_) < 0;
    return magnitude_bits(position_) > reinterpret<int32_t>(select(is_negative, -kFarOutside, reach));
  }

  AxisFootprint footprint() const {
    const Expr zero = cast(real_, 0);
    const Expr one = cast(real_, 1);
    if (slots_ == 1) return {cast<int32_t>(round(position_)), {one, zero, zero, zero}, one};
    const Expr start = cast<int32_t>(position_) - taps_before();
    if (slots_ == 2)
      return {start, {strict_float(1 - fraction()), strict_float(1 - (1 - fraction())), zero, zero}, one};
    return {start, cubic_weights(fraction()), one};
  }

  // Zero if a weight is.
  Expr least_share() const { return slots_ == 1 ? cast(real_, 1) : strict_float(1 - (1 - fraction())); }

 private:
  int taps_before() const { return slots_ == kCubicSlots ? 1 : 0; }
  Expr fraction() const { return strict_float(cast(real_, position_) - cast(real_, floor(position_))); }

  Expr position_;
  int slots_;
  Type real_;
};

// A position on one axis, and the padding around that axis. Strict, so that ties fall alike on every target.
class AxisPosition {
 public:
  // `holds_patch` says whether the axis is at least a patch long.
  AxisPosition(const Expr& position, const Expr& extent, Expr holds_patch, const SampleRule& rule, Type real)
      : extent_(extent),
        holds_patch_(std::move(holds_patch)),
        last_(to_float(extent - 1)),
        margin_(select(rule.align_corners, 0.0F, 0.5F)),
        reflects_(rule.padding_mode == int{HALOPS_PADDING_REFLECTION}),
        pads_(rule.padding_mode != int{HALOPS_PADDING_ZEROS}),
        real_(real) {
    valid_ = magnitude_bits(position) <= kInfinityBits - cast<int32_t>(reflects_);
    constexpr float kHuge = 0x1p40F;
    const Expr finite = strict_float(min(max(position, -kHuge), kHuge));  // NaN becomes -kHuge.
    const Expr period = max(2 * last_ + 4 * margin_, 1);
    position_ = select(reflects_, strict_float(finite - period * round(finite / period)), position);
  }

  AxisFootprint nearest() const {
    const Expr index = round(padded_position());
    const Expr covered = cast(real_, index >= 0 && index <= last_);
    return {start_at(index, 1), {covered, zero(), zero(), zero()}, covered};
  }

  // A pixel's weight is a tent around the position, wherever the patch was shifted to.
  // Inside the image the two sum to exactly 1.
  AxisFootprint linear() const {
    const Expr position = padded_position();
    const Expr start = start_at(position, 2);
    const Expr offset = strict_float(cast(real_, position) - cast(real_, start));
    const auto tent = [&](int slot) { return max(strict_float(1 - abs(offset - slot)), 0); };
    return {
        start, {tent(0), tent(1), zero(), zero()}, strict_float(tent(0) + select(holds_patch_, tent(1), 0))};
  }

  AxisFootprint cubic() const {
    if (!Internal::is_const_one(holds_patch_)) return cubic_by_taps();
    return either(reflects_, cubic_by_taps(), cubic_by_slots());
  }

 private:
  // As for linear. What hangs over an edge is on one side only, and under border padding goes to that edge.
  AxisFootprint cubic_by_slots() const {
    const Expr position = confined(position_, kFarOutside, far_after());
    const Expr start = start_at(position - 1, kCubicSlots);
    const Expr offset = strict_float(cast(real_, position) - cast(real_, start));
    AxisFootprint result{start, {}, {}};
    Expr sum = zero();
    for (int i = 0; i < kCubicSlots; ++i) {
      result.weights[i] = cubic_weight(abs(offset - i));
      sum += result.weights[i];
    }
    const Expr overhang = select(abs(offset - 1.5F) > 0.5F, 1 - sum, 0);
    const Expr to_edge = select(pads_, select(valid_, overhang, 0), 0);
    result.weights.front() += select(offset < 1, to_edge, 0);
    result.weights.back() += select(offset < 1, 0, to_edge);
    result.covered = 1 - select(pads_, select(valid_, 0, overhang), overhang);
    return result;
  }

  // Each tap is padded by itself, and its weight goes to the slot that it lands on.
  AxisFootprint cubic_by_taps() const {
    const Expr position = confined(position_, select(reflects_, -2 * last_ - 4, kFarOutside), far_after());
    const Expr whole = floor(position);
    const auto weights = cubic_weights(strict_float(cast(real_, position) - cast(real_, whole)));

    std::array<Expr, kCubicSlots> taps;
    for (int i = 0; i < kCubicSlots; ++i) {
      const Expr tap = whole + static_cast<float>(i - 1);
      // A tiny axis may need a third reflection.
      taps[i] =
          select(pads_ && valid_, clamp(select(reflects_, reflected_low(folded(tap)), tap), 0, last_), tap);
    }
    AxisFootprint result{
        start_at(min(taps[0], taps[1], taps[2], taps[3]), kCubicSlots), {zero(), zero(), zero(), zero()}, {}};
    Expr outside = zero();
    for (int i = 0; i < kCubicSlots; ++i) {
      const Expr inside = taps[i] >= 0 && taps[i] <= last_;
      // Clamped for an axis so long that float32 skips indices.
      const Expr slot = clamp(taps[i] - to_float(result.start), 0, kCubicSlots - 1);
      const Expr weight = select(inside, weights[i], 0);
      for (int j = 0; j < kCubicSlots; ++j) result.weights[j] += select(slot == j, weight, 0);
      outside += select(inside, 0, weights[i]);
    }
    result.covered = 1 - outside;
    return result;
  }

  Expr zero() const { return cast(real_, 0); }
  Expr far_after() const { return 2 * last_ + 6; }
  Expr reflected_low(const Expr& value) const { return strict_float(max(value, -2 * margin_ - value)); }

  Expr folded(const Expr& value) const {
    const Expr above_low = reflected_low(value);
    return strict_float(min(above_low, 2 * (last_ + margin_) - above_low));
  }

  // Finite, and within the range of int32.
  Expr confined(const Expr& position, const Expr& low, const Expr& high) const {
    constexpr float kLargestIndex = 0x1.fffffep30F;
    const Expr highest = min(high, kLargestIndex);
    // Under zeros, a NaN becomes `low`, which is far outside already.
    const Expr within = strict_float(min(max(position, max(low, -kLargestIndex)), highest));
    return select(pads_, select(valid_, within, kFarOutside), within);
  }

  Expr padded_position() const {
    return confined(select(reflects_, folded(position_), position_), select(pads_, 0, kFarOutside),
                    select(pads_, last_, far_after()));
  }

  // The integer clamp is what makes the loads safe.
  Expr start_at(const Expr& position, int slots) const {
    return clamp(cast<int32_t>(position), 0, max(extent_ - slots, 0));
  }

  Expr extent_, holds_patch_, last_, margin_, reflects_, pads_;
  Type real_;
  Expr valid_, position_;
};

PatchKinds kinds(const std::string& stage, const Expr& is_ordinary, const Expr& is_fill) {
  PatchKinds result{Func(stage + "_as_ordinary"), Func(stage + "_as_fill")};
  result.is_ordinary(x, y, z, n) = is_ordinary;
  result.is_fill(x, y, z, n) = !result.is_ordinary(x, y, z, n) && is_fill;
  return result;
}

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

AffineGrid affine_grid(const Func& linear, const Func& translation, const Expr& rank,
                       const PerAxis& output_extents, const SampleRule& rule) {
  const Expr in_pixels = rule.grid_units == int{HALOPS_GRID_PIXELS};
  const auto term = [&](int axis, const Var& index) {
    const Expr extent = to_float(output_extents[axis]);
    const Expr centre = select(in_pixels, 0, (extent - 1) / 2);
    const Expr step = select(in_pixels, 1, 2 / select(rule.align_corners, max(extent - 1, 1), extent));
    const Expr column = select(axis < rank, linear(min(axis, rank - 1), c, n), 0);
    return strict_float(column * ((to_float(index) - centre) * step));
  };
  AffineGrid stages{Func("along_x"), Func("rows"), Func("affine_grid")};
  stages.along_x(c, x, n) = term(0, x);
  // x goes last, so that a row costs one addition for each output.
  const Expr plane = output_extents.size() > 2 ? translation(c, n) + term(2, z) : translation(c, n);
  stages.rows(c, y, z, n) = strict_float(plane + term(1, y));
  stages.grid(c, x, y, z, n) = strict_float(stages.rows(c, y, z, n) + stages.along_x(c, x, n));
  return stages;
}

Expr pixels_to_unit(const Expr& extent, const SampleRule& rule) {
  return select(rule.grid_units == int{HALOPS_GRID_NORMALIZED},
                to_float(extent - cast<int32_t>(rule.align_corners)) / 2, 1);
}

Expr pixel_position(const Expr& coordinate, const Expr& output_index, const Expr& extent,
                    const SampleRule& rule) {
  const Expr normalized = rule.grid_units == int{HALOPS_GRID_NORMALIZED};
  const Expr shift = select(normalized && !rule.align_corners, -0.5F, 0) +
                     to_float(output_index) * to_float(rule.grid_units == int{HALOPS_GRID_FLOW});
  return strict_float((coordinate + to_float(normalized)) * pixels_to_unit(extent, rule) + shift);
}

Footprint::Footprint(const Func& positions, const PerAxis& extents, const SampleRule& rule, Type real,
                     const Locator& locator, const std::optional<Shortcuts>& shortcuts)
    : func("footprint") {
  const Expr is_nearest = rule.mode == int{HALOPS_SAMPLE_NEAREST};
  const Expr is_linear = rule.mode == int{HALOPS_SAMPLE_LINEAR};
  const Expr size = Internal::simplify(select(is_nearest, 1, is_linear, 2, kCubicSlots));
  slots = static_cast<int>(Internal::as_const_int(size).value_or(kCubicSlots));

  const auto locate = [&](const Expr& coordinate, const Expr& extent) {
    const AxisPosition position(coordinate, extent, locator ? Internal::const_true() : extent >= size, rule,
                                real);
    return either(is_nearest, position.nearest(), either(is_linear, position.linear(), position.cubic()));
  };
  const PerAxis coordinates = Tuple(positions(x, y, z, n)).as_vector();
  if (!locator) {
    const AxisFootprint any = locate(mux(c, coordinates), mux(c, extents));
    by_axis = Func("by_axis");
    by_axis(c, x, y, z, n) = {as_stored_index(any.start),
                              any.weights[0],
                              any.weights[1],
                              any.weights[2],
                              any.weights[3],
                              any.covered};
  }
  const int rank = static_cast<int>(extents.size());
  Expr ordinary = cast(real, 1);
  if (shortcuts) {
    Expr inside = Internal::const_true();
    Expr outside = Internal::const_false();
    for (int axis = 0; axis < rank; ++axis) {
      const InnerPosition inner(coordinates[axis], slots, real);
      inside = inside && inner.is_inside(extents[axis] - (axis == 0 ? shortcuts->spare_pixels : 0));
      outside = outside || inner.is_outside(extents[axis]);
      if (shortcuts->may_hold_nan) ordinary *= inner.least_share();
    }
    when_located = kinds("located", inside, outside && rule.padding_mode == int{HALOPS_PADDING_ZEROS});
  }
  const auto along_axis = [&](int axis) -> AxisFootprint {
    if (when_located) {
      const Expr zero = cast(real, 0);
      return either(when_located->is_ordinary(x, y, z, n),
                    InnerPosition(coordinates[axis], slots, real).footprint(),
                    either(when_located->is_fill(x, y, z, n), {0, {zero, zero, zero, zero}, zero},
                           locate(coordinates[axis], extents[axis])));
    }
    if (locator) return locate(coordinates[axis], extents[axis]);
    const Tuple stored = by_axis(axis, x, y, z, n);
    return {reinterpret<int32_t>(stored[0]), {stored[1], stored[2], stored[3], stored[4]}, stored[5]};
  };

  std::vector<Expr> values;
  PerAxis starts;
  Expr covered = cast(real, 1);
  for (int axis = 0; axis < rank; ++axis) {
    sizes.push_back(locator ? size : min(size, extents[axis]));
    const AxisFootprint along = along_axis(axis);
    values.insert(values.end(), along.weights.begin(), along.weights.begin() + slots);
    starts.push_back(along.start);
    covered *= along.covered;
  }
  // Four products take the room of their factors, and spare each channel two multiplications.
  has_corners = locator && slots == 2 && rank == 2;
  if (has_corners)
    values = {values[0] * values[2], values[1] * values[2], values[0] * values[3], values[1] * values[3]};
  values.push_back(1 - covered);

  for (const Expr& place : locator ? PerAxis{locator(starts)} : starts)
    values.push_back(as_stored_index(place));
  // The kind is stored as a sign.
  if (when_located) {
    values.push_back(select(when_located->is_ordinary(x, y, z, n), to_float(ordinary),
                            when_located->is_fill(x, y, z, n), -1.0F, 0.0F));
  }
  func(x, y, z, n) = Tuple(values);
  if (!when_located) return;
  const Expr sign = reinterpret<int32_t>(func(x, y, z, n)[func.outputs() - 1]);
  when_blended = kinds("blended", sign > 0, sign < 0);
}

Expr Footprint::weight(int axis, const Expr& slot) const {
  std::vector<Expr> weights(has_corners ? 4 : slots);
  for (int i = 0; i < static_cast<int>(weights.size()); ++i) weights[i] = func(x, y, z, n)[axis * slots + i];
  return mux(slot, weights);
}

Expr Footprint::fill_weight() const { return func(x, y, z, n)[static_cast<int>(sizes.size()) * slots]; }

Expr Footprint::place(int i) const {
  return reinterpret<int32_t>(func(x, y, z, n)[static_cast<int>(sizes.size()) * slots + 1 + i]);
}

Func blend(const Func& patch, const Footprint& footprint, const Expr& fill, Type output_type) {
  const Type real = footprint.fill_weight().type();
  const auto pixel = [&](const Expr& slot_x, const Expr& slot_y, const Expr& slot_z) {
    return widened(real, patch(slot_x, slot_y, slot_z, c, x, y, z, n));
  };
  const auto sum_of_patch = [&](bool may_be_nan) {
    const auto along = [&](int axis, const Expr& size, const std::function<Expr(const Expr&)>& value) {
      return sum_over(size, [&](const Expr& slot) {
        return weighed(footprint.weight(axis, slot), value(slot), may_be_nan);
      });
    };
    if (footprint.has_corners)
      return along(0, 4, [&](const Expr& slot) { return pixel(slot % 2, slot / 2, 0); });
    const auto plane = [&](const Expr& slot_z) {
      return along(1, footprint.sizes[1], [&](const Expr& slot_y) {
        return along(0, footprint.sizes[0],
                     [&](const Expr& slot_x) { return pixel(slot_x, slot_y, slot_z); });
      });
    };
    return footprint.sizes.size() == 2 ? plane(0) : along(2, footprint.sizes[2], plane);
  };
  const Expr padded = sum_of_patch(patch.type().is_float()) +
                      weighed(footprint.fill_weight(), widened(real, fill), output_type.is_float());
  Func total("total");
  const auto& kind = footprint.when_blended;
  total(c, x, y, z, n) = kind ? select(kind->is_ordinary(x, y, z, n), sum_of_patch(false),
                                       kind->is_fill(x, y, z, n), widened(real, fill), padded)
                              : padded;

  Func blended("blended");
  const Expr value = total(c, x, y, z, n);
  blended(c, x, y, z, n) = output_type == UInt(8) ? small_to_uint8(value) : narrowed(output_type, value);
  return blended;
}

Func pick(const Func& patch, const Footprint& footprint, const Expr& fill) {
  Func picked("picked");
  Expr is_covered = footprint.fill_weight() == 0;
  if (const auto& kind = footprint.when_blended)
    is_covered = kind->is_ordinary(x, y, z, n) || (!kind->is_fill(x, y, z, n) && is_covered);
  picked(c, x, y, z, n) = select(is_covered, patch(0, 0, 0, c, x, y, z, n), fill);
  return picked;
}

}  // namespace halops::algorithms
