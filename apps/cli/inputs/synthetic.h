// Inputs for a benchmark, made from a fixed seed so that every run times the same call.
#ifndef HALOPS_CLI_INPUTS_SYNTHETIC_H
#define HALOPS_CLI_INPUTS_SYNTHETIC_H

#include "halops/tensor.hpp"

namespace halops::cli {

enum class GridPattern {
  kFlow,     // The identity plus a gentle wave, as from optical flow or a lens.
  kScatter,  // Uniform over the image and a little beyond.
};

// Uniform over an integer type's range, or over [0, 1).
Tensor make_noise(halops_dtype dtype, const Shape& shape);

// A full mask if the rank is 2. Otherwise weights in [0, 1), or in [0, 16) for an integer type.
Tensor make_filter(halops_dtype dtype, const Shape& shape);

// For each image, a rotation by 0.2 to 0.5 radians and a shift of 0.1 in x.
Tensor make_theta(const Shape& shape);

// The shapes and the options must be ones that grid_sample accepts.
Tensor make_grid(GridPattern pattern, const Shape& shape, const Shape& image,
                 const halops_grid_sample_options& options);

}  // namespace halops::cli

#endif
