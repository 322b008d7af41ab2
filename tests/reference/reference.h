// Every operator as plain loops over dense arrays, written from the contract and sharing no code with the
// library. They take valid calls only.
#ifndef HALOPS_TESTS_REFERENCE_REFERENCE_H
#define HALOPS_TESTS_REFERENCE_REFERENCE_H

#include <functional>
#include <vector>

#include "halops/options.h"
#include "reference/array.h"
#include "reference/expected.h"

namespace halops::test::reference {

Extents resize_shape(const Extents& x, const halops_resize_options& options);
Expected resize(const Array& x, const halops_resize_options& options);

Extents grid_sample_shape(const Extents& x, const Extents& grid, const halops_grid_sample_options& options);
Expected grid_sample(const Array& x, const Array& grid, const halops_grid_sample_options& options);

Extents affine_grid_shape(const Extents& theta, const halops_affine_grid_options& options);
Expected affine_grid(const Array& theta, const halops_affine_grid_options& options);

Extents affine_sample_shape(const Extents& x, const halops_affine_sample_options& options);
Expected affine_sample(const Array& x, const Array& theta, const halops_affine_sample_options& options);

Extents morphology_shape(const Extents& x, const Extents& filter, const halops_morphology_options& options);
Expected dilation2d(const Array& x, const Array& filter, const halops_morphology_options& options);
Expected erosion2d(const Array& x, const Array& filter, const halops_morphology_options& options);

Extents pad_shape(const Extents& x, const halops_pad_options& options);
// `value` is null, or takes the place of the attribute.
Expected pad(const Array& x, const Array* value, const halops_pad_options& options);

Extents depth_to_space_shape(const Extents& x, const halops_block_options& options);
Expected depth_to_space(const Array& x, const halops_block_options& options);

Extents space_to_depth_shape(const Extents& x, const halops_block_options& options);
Expected space_to_depth(const Array& x, const halops_block_options& options);

using Resize = std::function<Expected(const Array& x, const halops_resize_options& options)>;

Extents preprocess_shape(const std::vector<Extents>& tensors, const halops_preprocess_options& options);
// Each crop goes to `resize_crop` as one gray or RGB image.
Computed preprocess(const std::vector<Array>& tensors, const halops_preprocess_options& options,
                    const Resize& resize_crop = resize);

}  // namespace halops::test::reference

#endif
