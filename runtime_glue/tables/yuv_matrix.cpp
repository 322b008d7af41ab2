#include "tables/yuv_matrix.h"

namespace halops::tables {

std::array<int32_t, kYuvEntries> yuv_matrix(halops_color_matrix matrix, bool full_range) {
  const auto fixed = [](double weight) { return static_cast<int32_t>(weight * (1 << kYuvFractionBits)); };
  // Models are trained on what OpenCV makes of it, whose weights are about 1.164, 1.596, -0.391, -0.813
  // and 2.018.
  if (matrix == HALOPS_BT601 && !full_range) return {16, 1220542, 1673527, -409993, -852492, 2116026};

  const double red = matrix == HALOPS_BT709 ? 0.2126 : 0.299;
  const double blue = matrix == HALOPS_BT709 ? 0.0722 : 0.114;
  const double green = 1 - red - blue;
  const double chroma = full_range ? 2 : 2 * 255.0 / 224;
  return {full_range ? 0 : 16,
          fixed(full_range ? 1 : 255.0 / 219),
          fixed(chroma * (1 - red)),
          fixed(-chroma * (1 - blue) * blue / green),
          fixed(-chroma * (1 - red) * red / green),
          fixed(chroma * (1 - blue))};
}

}  // namespace halops::tables
