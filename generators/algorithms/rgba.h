// Pillow's arithmetic for straight alpha, on flat rows (x, y, n) of uint8 RGBA. A pixel is worked on as one
// word.
#ifndef HALOPS_ALGORITHMS_RGBA_H
#define HALOPS_ALGORITHMS_RGBA_H

#include <Halide.h>

namespace halops::algorithms {

constexpr int kRgbaBytes = 4;

// From bytes to bytes.
Halide::Func premultiplied_rgba(const Halide::Func& bytes);

// From bytes to words.
Halide::Func unpremultiplied_rgba(const Halide::Func& bytes);

}  // namespace halops::algorithms

#endif
