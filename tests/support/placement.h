// How a tensor's elements lie in memory.
#ifndef HALOPS_TESTS_SUPPORT_PLACEMENT_H
#define HALOPS_TESTS_SUPPORT_PLACEMENT_H

#include <cstddef>

#include "reference/array.h"
#include "support/random.h"

namespace halops::test {

struct Placement {
  Extents strides;
  size_t misalignment = 0;  // Bytes between the tensor and its guard page.
};

enum class Arrangement {
  kDense,
  kCropped,   // Dense rows, with gaps between them.
  kView,      // What one everyday slice or transpose makes of a dense array.
  kAny,       // Also permuted, flipped, spaced and, in an input, broadcast.
  kFarApart,  // One stride is just under 2^31, so that offsets pass 32 bits.
};

// The strides of everyday views.
Extents flipped(const Extents& shape, size_t axis);
Extents with_gaps_between_pixels(Extents shape);  // As RGB of RGBA has them.
Extents in_fortran_order(const Extents& shape);
Extents with_axis_outermost(Extents shape, size_t axis);

Placement draw_placement(Random& random, const Extents& shape, Arrangement arrangement, bool is_input);

}  // namespace halops::test

#endif
