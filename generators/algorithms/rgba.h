// Straight alpha, which a filter needs multiplied into the colours.
#ifndef HALOPS_ALGORITHMS_RGBA_H
#define HALOPS_ALGORITHMS_RGBA_H

#include <Halide.h>

namespace halops::algorithms {

// On floats. With `whole`, colours stay whole numbers as in Pillow, and the quotient may pass `opaque`.
Halide::Expr premultiplied(const Halide::Expr& colour, const Halide::Expr& alpha, const Halide::Expr& opaque,
                           bool whole);
Halide::Expr unpremultiplied(const Halide::Expr& colour, const Halide::Expr& alpha,
                             const Halide::Expr& opaque, bool whole);

// The same as Pillow's, on flat rows (x, y, n) of uint8 RGBA. A pixel is worked on as one word.
constexpr int kRgbaBytes = 4;

// From bytes to bytes.
Halide::Func premultiplied_rgba(const Halide::Func& bytes);

// From bytes to words.
Halide::Func unpremultiplied_rgba(const Halide::Func& bytes);

// From a word to a word.
Halide::Expr premultiplied_word(const Halide::Expr& word);
Halide::Expr unpremultiplied_word(const Halide::Expr& word);

}  // namespace halops::algorithms

#endif
