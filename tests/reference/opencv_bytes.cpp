#include "reference/opencv_bytes.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace halops::test::reference {
namespace {

struct Pair {
  std::array<int64_t, 2> index;
  std::array<int, 2> weight;
};

Pair pair_of(const ResizeAxis& axis, int64_t i, bool takes_edges_whole) {
  const auto p = static_cast<float>((static_cast<double>(i) + 0.5) * (1 / axis.q) - 0.5);
  const auto j = static_cast<int64_t>(std::floor(p));
  const float f = takes_edges_whole && (j < 0 || j >= axis.n - 1) ? 0 : p - std::floor(p);
  return {{std::clamp<int64_t>(j, 0, axis.n - 1), std::clamp<int64_t>(j + 1, 0, axis.n - 1)},
          {static_cast<int>(std::rint((1 - f) * 2048)), static_cast<int>(std::rint(f * 2048))}};
}

}  // namespace

int OpenCvPlane::linear(int64_t row, int64_t column) const {
  const Pair down = pair_of(height, row, false);
  const Pair across = pair_of(width, column, true);
  int sum = 2;
  for (int j = 0; j < 2; ++j) {
    const int along_x = at(down.index[j], across.index[0]) * across.weight[0] +
                        at(down.index[j], across.index[1]) * across.weight[1];
    sum += (along_x >> 4) * down.weight[j] >> 16;
  }
  return sum >> 2;
}

int OpenCvPlane::halved(int64_t row, int64_t column, int64_t channels) const {
  int sum = 0;
  int count = 0;
  for (int64_t j = 2 * row; j < std::min(2 * row + 2, height.n); ++j) {
    for (int64_t i = 2 * column; i < std::min(2 * column + 2, width.n); ++i, ++count) sum += at(j, i);
  }
  const bool rounds_up = count == 4 && (channels == 1 || channels == 3 || channels == 4);
  return rounds_up ? (sum + 2) / 4 : static_cast<int>(std::rint(static_cast<double>(sum) / count));
}

}  // namespace halops::test::reference
