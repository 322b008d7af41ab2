// Reads an image at real positions, for grid_sample and affine_sample.
#ifndef HALOPS_TESTS_REFERENCE_SAMPLER_H
#define HALOPS_TESTS_REFERENCE_SAMPLER_H

#include <functional>

#include "halops/options.h"
#include "reference/expected.h"

namespace halops::test::reference {

// The most that one float32 operation changes its result by, relatively.
constexpr double kFloat32Rounding = 0x1p-24;

// A position in pixels, and how far float32 arithmetic may have moved it.
struct Position {
  double value;
  double error;
};

// Whether float32 reaches the position without rounding, in any order of operations, from terms of this size.
bool is_exact_in_float32(double position, double magnitude);

// Gives the position along spatial `axis` (outermost first) that an output pixel of an image reads.
using Locate = std::function<Position(int64_t image, const Extents& pixel, size_t axis)>;

// Ignores the attributes that describe the grid.
Expected sample(const Array& x, const Extents& out_shape, const halops_grid_sample_options& options,
                const Locate& locate);

}  // namespace halops::test::reference

#endif
