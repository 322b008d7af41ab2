#include "algorithms/rgba.h"

#include <vector>

#include "algorithms/vars.h"

namespace halops::algorithms {

using namespace Halide;

namespace {

Expr word_at(const Func& bytes, const Expr& pixel) {
  std::vector<Expr> parts(kRgbaBytes);
  for (int i = 0; i < kRgbaBytes; ++i) parts[i] = bytes(pixel * kRgbaBytes + i, y, n);
  return concat_bits(parts);
}

// round(c * alpha / 255) of bytes 0 and 2 at once, in their places.
Expr scaled_pair(const Expr& word, const Expr& alpha) {
  constexpr int kPair = 0x00FF00FF;
  const Expr product = (word & kPair) * alpha + 0x00800080;
  return ((product + ((product >> 8) & kPair)) >> 8) & kPair;
}

}  // namespace

Expr premultiplied(const Expr& colour, const Expr& alpha, const Expr& opaque, bool whole) {
  const Expr product = colour * alpha / opaque;
  return whole ? round(product) : product;
}

Expr unpremultiplied(const Expr& colour, const Expr& alpha, const Expr& opaque, bool whole) {
  const Expr quotient = strict_float(colour * opaque / alpha);
  return select(strict_float(alpha == 0), colour, whole ? floor(quotient) : quotient);
}

Expr premultiplied_word(const Expr& word) {
  const Expr alpha = word >> 24;
  // The second pair has 255 in place of alpha, and scaling that gives alpha back.
  return scaled_pair(word, alpha) | (scaled_pair((word >> 8) | 0x00FF0000, alpha) << 8);
}

Expr unpremultiplied_word(const Expr& word) {
  const Expr alpha = cast<int32_t>(word >> 24);
  const Expr reciprocal = 1 / cast<float>(select(alpha == 0, UINT8_MAX, alpha));
  Expr straight = cast<uint32_t>(alpha) << 24;
  for (int shift = 0; shift < 24; shift += 8) {
    const Expr colour = cast<float>(cast<int32_t>((word >> shift) & UINT8_MAX));
    // The half keeps rounding errors from reaching the floor.
    const Expr quotient = cast<int32_t>((colour * UINT8_MAX + 0.5F) * reciprocal);
    straight = straight | (cast<uint32_t>(min(quotient, UINT8_MAX)) << shift);
  }
  return straight;
}

Func premultiplied_rgba(const Func& bytes) {
  Func result("premultiplied");
  result(x, y, n) =
      extract_bits<uint8_t>(premultiplied_word(word_at(bytes, x / kRgbaBytes)), 8 * (x % kRgbaBytes));
  return result;
}

Func unpremultiplied_rgba(const Func& bytes) {
  Func result("straight");
  result(x, y, n) = unpremultiplied_word(word_at(bytes, x));
  return result;
}

}  // namespace halops::algorithms
