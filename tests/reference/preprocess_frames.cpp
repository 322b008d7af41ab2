#include "reference/preprocess_frames.h"

#include <array>
#include <cmath>

namespace halops::test::reference {
namespace {

using Rgb = std::array<double, 3>;

// cv2.cvtColor's arithmetic, with 20 fraction bits.
Rgb opencv_rgb(double y, double u, double v) {
  const double gray = std::max(y - 16, 0.0) * 1220542;
  const auto level = [&](double chroma) { return std::floor((gray + chroma) * 0x1p-20 + 0.5); };
  return {level(1673527 * v), level(-852492 * v - 409993 * u), level(2116026 * u)};
}

// The standards define Y as Kr*R + Kg*G + Kb*B, and U and V as B - Y and R - Y scaled to a span of 1.
Rgb standard_rgb(double y, double u, double v, const halops_preprocess_options& options) {
  const double kr = options.color_matrix == HALOPS_BT709 ? 0.2126 : 0.299;
  const double kb = options.color_matrix == HALOPS_BT709 ? 0.0722 : 0.114;
  const double luma = options.full_range ? y / 255 : std::max(y - 16, 0.0) / 219;
  const double chroma_span = options.full_range ? 255 : 224;
  const double red = luma + 2 * (1 - kr) * v / chroma_span;
  const double blue = luma + 2 * (1 - kb) * u / chroma_span;
  const double green = (luma - kr * red - kb * blue) / (1 - kr - kb);
  return {255 * red, 255 * green, 255 * blue};
}

Rgb nv12_pixel(const std::vector<Array>& tensors, const Frame& frame, int64_t image, int64_t row,
               int64_t column, const halops_preprocess_options& options) {
  const bool is_split = options.format == HALOPS_NV12_PLANES;
  const Array& luma = tensors[frame.tensor];
  const Array& chroma = tensors[frame.tensor + (is_split ? 1 : 0)];
  const auto start_in = [&](const Array& tensor) { return tensor.size() / frame.images * image; };
  const int64_t pair = start_in(chroma) + (is_split ? 0 : frame.height * frame.width) +
                       2 * (row / 2 * ((frame.width + 1) / 2) + column / 2);
  const double y = luma.at(start_in(luma) + row * frame.width + column);
  const double u = chroma.at(pair) - 128;
  const double v = chroma.at(pair + 1) - 128;
  return has_exact_colours(options) ? opencv_rgb(y, u, v) : standard_rgb(y, u, v, options);
}

}  // namespace

std::vector<Frame> frames_of(const std::vector<Extents>& tensors, halops_format format) {
  std::vector<Frame> frames;
  for (size_t k = 0; k < tensors.size(); k += format == HALOPS_NV12_PLANES ? 2 : 1) {
    Extents nhwc = tensors[k];
    if (is_nv12(format) || nhwc.size() == 2) nhwc.push_back(is_nv12(format) ? 3 : 1);
    if (nhwc.size() == 3) nhwc.insert(nhwc.begin(), 1);
    frames.push_back({k, nhwc[0], format == HALOPS_NV12 ? nhwc[1] * 2 / 3 : nhwc[1], nhwc[2], nhwc[3]});
  }
  return frames;
}

Array cropped(const std::vector<Array>& tensors, const Frame& frame, int64_t image, const halops_box& box,
              const halops_preprocess_options& options) {
  const int64_t colours = std::min<int64_t>(frame.channels, 3);
  const bool is_reversed = options.format == HALOPS_BGR || options.format == HALOPS_BGRA;
  Array crop(HALOPS_UINT8, {box.bottom - box.top, box.right - box.left, colours});
  int64_t next = 0;
  for (int64_t row = box.top; row < box.bottom; ++row) {
    for (int64_t column = box.left; column < box.right; ++column) {
      if (is_nv12(options.format)) {
        for (const double level : nv12_pixel(tensors, frame, image, row, column, options))
          crop.set(next++, level);
        continue;
      }
      const int64_t pixel = ((image * frame.height + row) * frame.width + column) * frame.channels;
      for (int64_t c = 0; c < colours; ++c)
        crop.bits[next++] = tensors[frame.tensor].bits[pixel + (is_reversed ? 2 - c : c)];
    }
  }
  return crop;
}

bool has_exact_colours(const halops_preprocess_options& options) {
  return !is_nv12(options.format) || (options.color_matrix == HALOPS_BT601 && !options.full_range);
}

}  // namespace halops::test::reference
