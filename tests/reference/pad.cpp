#include <algorithm>

#include "reference/reference.h"

namespace halops::test::reference {
namespace {

constexpr int64_t kConstant = -1;

struct Margins {
  int64_t before = 0;
  int64_t after = 0;
};

std::vector<Margins> margins_of(size_t rank, const halops_pad_options& options) {
  std::vector<Margins> margins(rank);
  const int count = options.pads.count / 2;
  for (int k = 0; k < count; ++k) {
    const int64_t axis = options.axes.count > 0 ? options.axes.values[k] : k;
    margins[axis < 0 ? axis + rank : axis] = {options.pads.values[k], options.pads.values[count + k]};
  }
  return margins;
}

int64_t modulo(int64_t value, int64_t period) { return (value % period + period) % period; }

int64_t source_index(int64_t j, int64_t n, halops_pad_mode mode) {
  if (0 <= j && j < n) return j;
  switch (mode) {
    case HALOPS_PAD_EDGE: return std::clamp<int64_t>(j, 0, n - 1);
    case HALOPS_PAD_WRAP: return modulo(j, n);
    case HALOPS_PAD_REFLECT: return n == 1 ? 0 : std::min(modulo(j, 2 * n - 2), modulo(-j, 2 * n - 2));
    case HALOPS_PAD_SYMMETRIC: return std::min(modulo(j, 2 * n), modulo(-1 - j, 2 * n));
    default: return kConstant;
  }
}

// The input index of each output index. Cropping comes first, and the padding sees only what is left.
Extents source_indices(int64_t n, const Margins& margins, halops_pad_mode mode) {
  const int64_t first = std::max<int64_t>(-margins.before, 0);
  const int64_t kept = n - first - std::max<int64_t>(-margins.after, 0);
  Extents indices;
  for (int64_t i = 0; i < margins.before + n + margins.after; ++i) {
    const int64_t index = source_index(i - std::max<int64_t>(margins.before, 0), kept, mode);
    indices.push_back(index == kConstant ? kConstant : first + index);
  }
  return indices;
}

}  // namespace

Extents pad_shape(const Extents& x, const halops_pad_options& options) {
  const std::vector<Margins> margins = margins_of(x.size(), options);
  Extents shape = x;
  for (size_t axis = 0; axis < x.size(); ++axis) shape[axis] += margins[axis].before + margins[axis].after;
  return shape;
}

Expected pad(const Array& x, const Array* value, const halops_pad_options& options) {
  const size_t rank = x.shape.size();
  const std::vector<Margins> margins = margins_of(rank, options);
  std::vector<Extents> sources;
  for (size_t axis = 0; axis < rank; ++axis) {
    sources.push_back(source_indices(x.shape[axis], margins[axis], options.mode));
  }
  const Bits constant = value != nullptr ? value->bits.front() : encode(x.dtype, options.value);
  const Extents strides = dense_strides(x.shape);
  Array y(x.dtype, pad_shape(x.shape, options));
  Extents source(rank);
  int64_t next = 0;
  for_each_index(y.shape, [&](const Extents& index) {
    for (size_t axis = 0; axis < rank; ++axis) source[axis] = sources[axis][index[axis]];
    const bool outside = std::find(source.begin(), source.end(), kConstant) != source.end();
    y.bits[next++] = outside ? constant : x.bits[dot(source, strides)];
  });
  return Moved{std::move(y)};
}

}  // namespace halops::test::reference
