// What preprocess does before and after a resize. Images are over (c, x, y, n).
#ifndef HALOPS_ALGORITHMS_PREPROCESS_H
#define HALOPS_ALGORITHMS_PREPROCESS_H

#include <Halide.h>

#include <array>

#include "algorithms/vars.h"
#include "tables/yuv_matrix.h"

namespace halops::algorithms {

// As tables::yuv_matrix gives it.
using YuvMatrix = std::array<Halide::Expr, tables::kYuvEntries>;

// `luma` is over (x, y, n), and `chroma` has two channels at half the size.
Halide::Func yuv_of_nv12(const Halide::Func& luma, const Halide::Func& chroma);

// A colour is the sum of these two int32, which have tables::kYuvFractionBits. They take uint8 samples.
Halide::Expr gray_of_luma(const Halide::Expr& luma, const YuvMatrix& matrix);
Halide::Expr tint_of_chroma(const Halide::Expr& channel, const Halide::Expr& u, const Halide::Expr& v,
                            const YuvMatrix& matrix);

Halide::Func rgb_of_yuv(const Halide::Func& yuv, const YuvMatrix& matrix);

struct Frame {
  Halide::Func luma, chroma;
  Halide::Func samples, image;  // In three channels: as stored, and with NV12 converted.
};

// `pixels` has those three, or NV12's Y in the first.
Frame read_frame(const Halide::Func& pixels, const Halide::Func& chroma, const Halide::Expr& is_nv12,
                 const YuvMatrix& matrix);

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
