#include "algorithms/preprocess.h"

#include <vector>

#include "algorithms/convert.h"

namespace halops::algorithms {

using namespace Halide;

Func yuv_of_nv12(const Func& luma, const Func& chroma) {
  Func yuv("yuv");
  yuv(c, x, y, n) = mux(c, {luma(x, y, n), chroma(0, x / 2, y / 2, n), chroma(1, x / 2, y / 2, n)});
  return yuv;
}

Expr gray_of_luma(const Expr& luma, const YuvMatrix& matrix) {
  const auto& [black, white, red_v, green_u, green_v, blue_u] = matrix;
  return max(cast<int32_t>(luma), black) * white;
}

Expr tint_of_chroma(const Expr& channel, const Expr& u, const Expr& v, const YuvMatrix& matrix) {
  const auto& [black, white, red_v, green_u, green_v, blue_u] = matrix;
  const std::vector<Expr> of_u = {0, green_u, blue_u};
  const std::vector<Expr> of_v = {red_v, green_v, 0};
  const Expr offset = (mux(channel, of_u) + mux(channel, of_v)) * 128 + black * white;
  return cast<int32_t>(u) * mux(channel, of_u) + cast<int32_t>(v) * mux(channel, of_v) - offset;
}

Func rgb_of_yuv(const Func& yuv, const YuvMatrix& matrix) {
  constexpr int kBits = tables::kYuvFractionBits;
  const Expr sum =
      gray_of_luma(yuv(0, x, y, n), matrix) + tint_of_chroma(c, yuv(1, x, y, n), yuv(2, x, y, n), matrix);
  // Rounding takes fewer instructions once the lanes are narrow.
  const Expr halves = saturating_cast<int16_t>(sum >> (kBits - 1));
  Func rgb("rgb_of_yuv");
  rgb(c, x, y, n) = saturating_cast<uint8_t>((halves + 1) >> 1);
  return rgb;
}

Frame read_frame(const Func& pixels, const Func& chroma, const Expr& is_nv12, const YuvMatrix& matrix) {
  Frame frame{Func("luma"), Func("chroma_pairs"), Func("stored"), Func("frame")};
  frame.luma(x, y, n) = pixels(0, x, y, n);
  frame.chroma(c, x, y, n) = chroma(c, x, y, n);
  const Func yuv = yuv_of_nv12(frame.luma, frame.chroma);
  frame.samples(c, x, y, n) = select(is_nv12, yuv(c, x, y, n), pixels(c, x, y, n));
  frame.image(c, x, y, n) = select(is_nv12, rgb_of_yuv(yuv, matrix)(c, x, y, n), pixels(c, x, y, n));
  return frame;
}

Func in_channel_order(const Func& image, const Expr& swaps) {
  Func ordered("ordered");
  ordered(c, x, y, n) = image(select(swaps, 2 - c, c), x, y, n);
  return ordered;
}

Expr normalized(const Expr& level, const Expr& centre, const Expr& gain) {
  return strict_float((cast<float>(level) - centre) * gain);
}

Expr quantized(const Expr& value, const Quantization& quantization) {
  const auto& [scale, zero_point, is_signed] = quantization;
  const Expr lowest = cast<float>(select(is_signed, INT8_MIN, 0) - zero_point);
  const Expr steps = strict_float(clamp(value / scale, lowest, lowest + UINT8_MAX));
  return cast<uint8_t>(small_to_int32(steps) + zero_point);
}

}  // namespace halops::algorithms
