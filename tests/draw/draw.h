// Random valid calls of each operator, over all of its attributes, layouts and types.
#ifndef HALOPS_TESTS_DRAW_DRAW_H
#define HALOPS_TESTS_DRAW_DRAW_H

#include <array>

#include "support/call.h"
#include "support/random.h"

namespace halops::test {

enum class Size {
  kSmall,  // Extents of 0 and 1, and around each vector width.
  kLarge,  // Enough for many tiles and several threads.
};

using Draw = Call (*)(Random& random, Size size);

Call draw_filtered_resize(Random& random, Size size);
Call draw_nearest_resize(Random& random, Size size);
Call draw_grid_sample(Random& random, Size size);
Call draw_affine_grid(Random& random, Size size);
Call draw_affine_sample(Random& random, Size size);
Call draw_weighted_morphology(Random& random, Size size);
Call draw_flat_morphology(Random& random, Size size);
Call draw_pad(Random& random, Size size);
Call draw_depth_to_space(Random& random, Size size);
Call draw_space_to_depth(Random& random, Size size);
Call draw_preprocess(Random& random, Size size);

inline constexpr std::array<Draw, 11> kFamilies{
    draw_filtered_resize, draw_nearest_resize,      draw_grid_sample,     draw_affine_grid,
    draw_affine_sample,   draw_weighted_morphology, draw_flat_morphology, draw_pad,
    draw_depth_to_space,  draw_space_to_depth,      draw_preprocess};

}  // namespace halops::test

#endif
