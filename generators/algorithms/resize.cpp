#include "algorithms/resize.h"

#include <vector>

#include "algorithms/convert.h"
#include "plan/tap_table.h"

namespace halops::algorithms {

using namespace Halide;

namespace {

Expr opaque(Type type) { return type.is_float() ? Expr(1.0) : cast<double>(type.max()); }

// uint8 colours stay whole numbers, as in Pillow.
Expr premultiplied(const Expr& colour, const Expr& alpha, Type type, bool whole) {
  const Expr product = colour * alpha / opaque(type);
  return whole ? round(product) : product;
}

Expr unpremultiplied(const Expr& colour, const Expr& alpha, Type type, bool whole) {
  const auto as_stored = [&](const Expr& value) {
    return whole ? cast<double>(narrowed(type, value)) : value;
  };
  const Expr quotient = strict_float(as_stored(colour) * opaque(type) / as_stored(alpha));
  return select(strict_float(as_stored(alpha) == 0), colour, whole ? floor(quotient) : quotient);
}

}  // namespace

Taps interleaved(const Taps& taps, const Func& pixel, const Expr& channels) {
  Taps flat{Func("flat_source"), Func("flat_weight"), taps.count};
  flat.source(k, x) = (taps.source(k, pixel(x)) - pixel(x)) * channels + x;
  flat.weight(k, x) = taps.weight(k, pixel(x));
  return flat;
}

Expr unchanged(const Expr& sum) { return sum; }

Expr pillow_uint8(const Expr& sum) {
  constexpr int kBits = tables::kPillowFractionBits;
  return saturating_cast<uint8_t>(cast<int16_t>((sum + (1 << (kBits - 1))) >> kBits));
}

Pass filter(const Func& image, const Var& axis, const Taps& taps, const Finish& finish) {
  const std::string name = "along_" + axis.name();
  const RDom tap(0, taps.count, name + "_tap");
  const std::vector<Var> here = image.args();
  std::vector<Expr> source(here.begin(), here.end());
  for (size_t i = 0; i < here.size(); ++i) {
    if (here[i].same_as(axis)) source[i] = taps.source(tap, axis);
  }

  Pass pass{Func(name + "_input"), Func(name + "_sum"), tap, taps.count, Func(name)};
  pass.input(here) = widened(taps.weight.type(), image(here));
  pass.sum(here) += taps.weight(tap, axis) * pass.input(source);
  pass.result(here) = finish(pass.sum(here));
  return pass;
}

GeneralResize resize(const Func& image, const Expr& channels, const std::array<Taps, 3>& taps,
                     const ResizeArithmetic& arithmetic, Type output_type) {
  const Type type = image.type();
  const bool whole_colours = output_type == UInt(8);
  const Expr is_colour = arithmetic.alpha && c < channels - 1;
  const Expr alpha_channel = select(arithmetic.alpha, channels - 1, c);

  Func colours("colours");
  const auto load = [&](const Expr& channel) { return widened(Float(64), image(channel, x, y, z, n)); };
  colours(c, x, y, z, n) =
      select(is_colour, premultiplied(load(c), load(alpha_channel), type, whole_colours), load(c));

  const Finish between_passes = [&](const Expr& sum) {
    if (output_type.is_float()) return sum;
    const Expr rounded = select(arithmetic.rounds, floor(sum + Expr(0.5)), sum);
    return select(arithmetic.clips, clamp(rounded, cast<double>(type.min()), cast<double>(type.max())),
                  rounded);
  };
  GeneralResize stages;
  stages.passes[0] = filter(colours, x, taps[0], between_passes);
  stages.passes[1] = filter(stages.passes[0].result, y, taps[1], between_passes);
  stages.passes[2] = filter(stages.passes[1].result, z, taps[2], between_passes);

  const Func& filtered = stages.passes[2].result;
  const Expr value = filtered(c, x, y, z, n);
  const Expr colour = unpremultiplied(value, filtered(alpha_channel, x, y, z, n), type, whole_colours);
  stages.output = Func("resized");
  stages.output(c, x, y, z, n) = narrowed(output_type, select(is_colour, colour, value));
  return stages;
}

}  // namespace halops::algorithms
