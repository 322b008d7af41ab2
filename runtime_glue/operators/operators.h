// Each operator's planner: from checked tensors and options to steps. An empty output needs none.
#ifndef HALOPS_OPERATORS_OPERATORS_H
#define HALOPS_OPERATORS_OPERATORS_H

#include "execution/plan.h"

namespace halops::glue {

Steps plan_resize(const Operands& call, const halops_resize_options& options, halops_target target);
Steps plan_grid_sample(const Operands& call, const halops_grid_sample_options& options, halops_target target);
Steps plan_affine_grid(const Operands& call, const halops_affine_grid_options& options, halops_target target);
Steps plan_affine_sample(const Operands& call, const halops_affine_sample_options& options,
                         halops_target target);
Steps plan_dilation2d(const Operands& call, const halops_morphology_options& options, halops_target target);
Steps plan_erosion2d(const Operands& call, const halops_morphology_options& options, halops_target target);
Steps plan_pad(const Operands& call, const halops_pad_options& options, halops_target target);
Steps plan_depth_to_space(const Operands& call, const halops_block_options& options, halops_target target);
Steps plan_space_to_depth(const Operands& call, const halops_block_options& options, halops_target target);
// Gives each frame's part its steps.
void plan_preprocess(Parts& parts, const halops_preprocess_options& options, halops_target target);

// The output's type under `out_dtype`. Refuses an input that the kernels cannot compute with, unless the
// call only moves data.
halops_dtype output_dtype(const halops_tensor& x, halops_dtype out_dtype, bool only_moves,
                          bool may_be_int32 = false);

}  // namespace halops::glue

#endif
