// What preprocess does before and after a resize. Images are over (c, x, y, n).
#ifndef HALOPS_ALGORITHMS_PREPROCESS_H
#define HALOPS_ALGORITHMS_PREPROCESS_H

#include <Halide.h>

#include <array>

#include "algorithms/vars.h"
#include "plan/yuv_matrix.h"

namespace halops::algorithms {

// `luma` has one channel, and `chroma` two at half the size. The matrix is as tables::yuv_matrix gives it.
Halide::Func rgb_of_nv12(const Halide::Func& luma, const Halide::Func& chroma,
                         const std::array<Halide::Expr, tables::kYuvEntries>& matrix);

// Reverses three channels, if `swaps`.
Halide::Func in_channel_order(const Halide::Func& image, const Halide::Expr& swaps);

// (level - centre) * gain, in float32.
Halide::Expr normalized(const Halide::Expr& level, const Halide::Expr& centre, const Halide::Expr& gain);

struct Quantization {
  Halide::Expr scale, zero_point;
  Halide::Expr is_signed;
};

// ONNX's QuantizeLinear. An int8 comes back as its bits, in a uint8.
Halide::Expr quantized(const Halide::Expr& value, const Quantization& quantization);

}  // namespace halops::algorithms

#endif
