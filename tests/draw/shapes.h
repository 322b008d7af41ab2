// Random types, extents and layouts.
#ifndef HALOPS_TESTS_DRAW_SHAPES_H
#define HALOPS_TESTS_DRAW_SHAPES_H

#include <algorithm>

#include "draw/draw.h"
#include "reference/layout.h"

namespace halops::test {

constexpr int64_t kLargeOutput = 200'000;

// Favours float32 and uint8, which have the most kernels.
halops_dtype draw_arithmetic_dtype(Random& random);
halops_dtype draw_any_dtype(Random& random);
bool is_arithmetic(halops_dtype dtype);
// For resize and sampling.
halops_dtype draw_out_dtype(Random& random, halops_dtype dtype);

// One short of a vector width, the width itself, or one past it.
int64_t draw_vector_extent(Random& random);
int64_t draw_small_extent(Random& random);
// The spatial extents of an output with this many planes.
Extents draw_spatial_extents(Random& random, Size size, size_t axes, int64_t planes);

// Everything about an image but its spatial extents.
struct Planes {
  int64_t count() const { return batch * channels * block; }
  bool has(char axis) const { return std::string_view(layout).find(axis) != std::string_view::npos; }
  Extents shape(const Extents& spatial) const;
  // The `layout` attribute, which is sometimes left to its default.
  const char* attribute(Random& random) const;

  // A list attribute: the spatial entries alone, or sometimes `others` with them in their places.
  template <typename T>
  std::vector<T> list(Random& random, const std::vector<T>& spatial, const std::vector<T>& others) const {
    return random.chance(0.8) ? spatial
                              : Layout(layout, Extents(others.size())).with_spatial(others, spatial);
  }

  const char* layout;
  int64_t batch = 1;
  int64_t channels = 1;
  int64_t block = 1;
};

const char* draw_layout(Random& random, size_t axes, bool may_be_blocked);
Planes draw_planes(Random& random, Size size, const char* layout);

bool has_size(const Call& call, Size size);

// Repeats `attempt` until its call has the size.
template <typename Attempt>
Call draw_until_sized(Size size, Attempt attempt) {
  while (true) {
    Call call = attempt();
    if (has_size(call, size)) return call;
  }
}

}  // namespace halops::test

#endif
