#include "algorithms/resize.h"

#include <vector>

#include "algorithms/convert.h"
#include "algorithms/rgba.h"
#include "tables/fixed_point.h"

namespace halops::algorithms {

using namespace Halide;

namespace {

Expr opaque(Type type) { return type.is_float() ? Expr(1.0) : cast<double>(type.max()); }

Conversion to(Type type) {
  return [type](const Expr& value) { return widened(type, value); };
}

Expr clipped_if(const Expr& clips, const Expr& sum, int low, int high) {
  if (!clips.defined()) return sum;
  const auto limit = [&](int value, int far) { return cast(sum.type(), select(clips, value, far)); };
  return clamp(sum, limit(low, INT16_MIN), limit(high, INT16_MAX));
}

std::array<PassArithmetic, 2> real_passes(Type real, Type output, const Expr& clips) {
  if (output != UInt(8))
    return {{{to(real), 0, unchanged},
             {unchanged, 0, [output](const Expr& sum) { return narrowed(output, sum); }}}};
  return {{{to(real), 0, [clips](const Expr& sum) { return clipped_if(clips, sum, 0, UINT8_MAX); }},
           {unchanged, 0, small_to_uint8}}};
}

PassArithmetic narrowing_pass(Type values, const Product& product, int start, int dropped_bits,
                              const Conversion& after) {
  const Conversion finish = [=](const Expr& sum) {
    return after(saturating_cast<int16_t>(sum >> dropped_bits));
  };
  return {to(values), start, finish, product, dropped_bits, after};
}

std::array<PassArithmetic, 2> pillow_passes() {
  constexpr int kBits = tables::kPillowFractionBits;
  const PassArithmetic pass = narrowing_pass(Int(32), weighted, 1 << (kBits - 1), kBits,
                                             [](const Expr& sum) { return saturating_cast<uint8_t>(sum); });
  return {pass, pass};
}

Expr whole_product(const Expr& value, const Expr& weight) { return widening_mul(value, weight); }

// Between the passes mid-gray is zero, which leaves as much room to overshoot on either side.
constexpr int kBlack = -(128 << tables::kFirstSumBits);

std::array<PassArithmetic, 2> fixed_point_passes(const Expr& clips) {
  constexpr int kFirstBits = tables::kFirstSumBits;
  constexpr int kSecondBits = tables::kSecondSumBits;
  const PassArithmetic first{[](const Expr& pixel) { return cast<int16_t>(pixel) << kFirstBits; }, kBlack,
                             [clips](const Expr& sum) {
                               return clipped_if(clips, sum, kBlack, kBlack + (UINT8_MAX << kFirstBits));
                             }};
  // Starts just short of a half, to which an odd result adds the rest: ties go to even.
  const PassArithmetic second{
      unchanged, (128 << kSecondBits) + (1 << (kSecondBits - 1)) - 1, [](const Expr& sum) {
        return saturating_cast<uint8_t>((sum + ((sum >> kSecondBits) & 1)) >> kSecondBits);
      }};
  return {first, second};
}

}  // namespace

Taps interleaved(const Taps& taps, const Func& pixel, const Expr& channels) {
  Taps flat{Func("flat_source"), Func("flat_weight"), taps.count};
  flat.source(k, x) = (taps.source(k, pixel(x)) - pixel(x)) * channels + x;
  flat.weight(k, x) = taps.weight(k, pixel(x));
  return flat;
}

Expr weighted(const Expr& value, const Expr& weight) {
  return weight.type() == Int(16) ? cast<int16_t>(rounding_shift_right(widening_mul(value, weight), 15))
                                  : value * weight;
}

Pass filter(const Func& image, const Var& axis, const Taps& taps, int start, const Product& product) {
  return weigh(windows(image, axis, taps), axis, taps, start, product);
}

Func windows(const Func& image, const Var& axis, const Taps& taps) {
  const Var tap("tap_" + axis.name());
  std::vector<Var> here = image.args();
  std::vector<Expr> source(here.size());
  for (size_t i = 0; i < here.size(); ++i)
    source[i] = here[i].same_as(axis) ? taps.source(tap, axis) : Expr(here[i]);
  here.push_back(tap);
  Func result("windows_along_" + axis.name());
  result(here) = image(source);
  return result;
}

Pass weigh(const Func& windows, const Var& axis, const Taps& taps, int start, const Product& product) {
  const std::string name = "along_" + axis.name();
  RDom tap(0, taps.count, name + "_tap");
  if (taps.outputs.defined()) tap.where(axis < taps.outputs);
  std::vector<Var> here = windows.args();
  here.pop_back();
  std::vector<Expr> source(here.begin(), here.end());
  source.emplace_back(tap);
  const Expr term = product(windows(source), taps.weight(tap, axis));

  Func sum(name);
  sum(here) = cast(term.type(), start);
  sum(here) += term;
  return {sum, tap, taps.count};
}

Expr unchanged(const Expr& value) { return value; }

Func converted(const Func& image, const Conversion& conversion) {
  Func result(image.name() + "_converted");
  result(image.args()) = conversion(image(image.args()));
  return result;
}

std::array<PassArithmetic, 2> two_passes(Type weights, Type output, const Expr& clips) {
  if (weights.is_float()) return real_passes(weights, output, clips);
  return weights == Int(32) ? pillow_passes() : fixed_point_passes(clips);
}

std::array<PassArithmetic, 2> wide_fixed_point_passes(const Expr& clips) {
  constexpr int kDroppedBits = tables::kSecondWeightBits - tables::kFirstSumBits;
  const auto [narrow, second] = fixed_point_passes(clips);
  constexpr int kStart = kBlack * (1 << kDroppedBits) + (1 << (kDroppedBits - 1));
  return {narrowing_pass(Int(16), whole_product, kStart, kDroppedBits, narrow.finish), second};
}

std::array<PassArithmetic, 2> opencv_passes() {
  const PassArithmetic first = narrowing_pass(Int(16), whole_product, 0, 4, unchanged);
  const PassArithmetic second{
      unchanged, 2, [](const Expr& sum) { return saturating_cast<uint8_t>(sum >> 2); },
      [](const Expr& value, const Expr& weight) { return cast<int16_t>(widening_mul(value, weight) >> 16); }};
  return {first, second};
}

std::array<PassArithmetic, 2> rounding_passes(Type type) {
  const PassArithmetic pass{to(Float(64)), 0, [type](const Expr& sum) {
                              return clamp(cast<float>(floor(sum + Expr(0.5))), cast<float>(type.min()),
                                           cast<float>(type.max()));
                            }};
  return {pass, pass};
}

WindowedResize resize_by_windows(const Func& image, const Along& first, const Along& second,
                                 const std::array<PassArithmetic, 2>& arithmetic) {
  const Func columns = windows(converted(image, arithmetic[0].load), second.axis, second.taps);
  const Pass inner = filter(columns, first.axis, first.taps, arithmetic[0].start, arithmetic[0].product);
  const Func between = converted(converted(inner.sum, arithmetic[0].finish), arithmetic[1].load);
  const Pass outer = weigh(between, second.axis, second.taps, arithmetic[1].start, arithmetic[1].product);
  return {inner, outer, converted(outer.sum, arithmetic[1].finish)};
}

Halving halve(const Func& pairs) {
  const RDom box(0, 2, 0, 2, "box");
  std::vector<Var> here = pairs.args();
  std::vector<Expr> source(here.begin(), here.end());
  source[0] = 2 * here[0] + box.x;
  source[1] = box.y;
  here.erase(here.begin() + 1);
  Halving stages{Func("sum_of_four"), box.x, box.y, Func("mean_of_four")};
  stages.sum(here) = cast<uint16_t>(2);
  stages.sum(here) += cast<uint16_t>(pairs(source));
  stages.mean(here) = saturating_cast<uint8_t>(reinterpret<int16_t>(stages.sum(here) >> 2));
  return stages;
}

GeneralResize resize(const Func& image, const Expr& channels, const std::array<Taps, 3>& taps,
                     const ResizeArithmetic& arithmetic, Type output_type) {
  const Type type = image.type();
  const bool whole_colours = output_type == UInt(8);
  const Expr is_colour = arithmetic.alpha && c < channels - 1;
  const Expr alpha_channel = select(arithmetic.alpha, channels - 1, c);

  GeneralResize stages{Func("colours"), {}, {}, Func("resized")};
  const auto load = [&](const Expr& channel) { return widened(Float(64), image(channel, x, y, z, n)); };
  stages.colours(c, x, y, z, n) =
      select(is_colour, premultiplied(load(c), load(alpha_channel), opaque(type), whole_colours), load(c));

  const Conversion between_passes = [&](const Expr& sum) {
    if (output_type.is_float()) return sum;
    const Expr rounded = select(arithmetic.rounds, floor(sum + Expr(0.5)), sum);
    return select(arithmetic.clips, clamp(rounded, cast<double>(type.min()), cast<double>(type.max())),
                  rounded);
  };
  const std::array<Var, 3> axes = {x, y, z};
  const auto by_passes = [&](Func filtered) {
    for (size_t i = 0; i < axes.size(); ++i)
      stages.filtered[i] = filtered = converted(filter(filtered, axes[i], taps[i]).sum, between_passes);
    return filtered;
  };
  const auto by_windows = [&](Func filtered) {
    for (size_t i = axes.size(); i-- > 0;) filtered = windows(filtered, axes[i], taps[i]);
    Func& sum = stages.last_sums.emplace_back();
    for (size_t i = 0; i < axes.size(); ++i) {
      sum = weigh(filtered, axes[i], taps[i]).sum;
      filtered = converted(sum, between_passes);
    }
    return filtered;
  };
  const Func filtered = arithmetic.by_windows ? by_windows(stages.colours) : by_passes(stages.colours);
  // Windows share nothing between outputs, not even alpha.
  const Func alpha = arithmetic.by_windows ? by_windows(lambda(c, x, y, z, n, load(channels - 1))) : filtered;

  const Expr value = filtered(c, x, y, z, n);
  const auto as_stored = [&](const Expr& sum) {
    return whole_colours ? cast<double>(narrowed(type, sum)) : sum;
  };
  const Expr colour = unpremultiplied(as_stored(value), as_stored(alpha(alpha_channel, x, y, z, n)),
                                      opaque(type), whole_colours);
  stages.output(c, x, y, z, n) = narrowed(output_type, select(is_colour, colour, value));
  return stages;
}

}  // namespace halops::algorithms
