// preprocess as the library's own colour conversion and resize, with the reference for the rest.
#ifndef HALOPS_TESTS_SUPPORT_SEPARATE_STEPS_H
#define HALOPS_TESTS_SUPPORT_SEPARATE_STEPS_H

#include <functional>
#include <vector>

#include "support/operation.h"

namespace halops::test {

// Whether an output is one that must equal the separate steps in every bit.
bool has_dense_rows(const halops_preprocess_options& options, const Extents& shape, const Extents& strides);

using RunStep = std::function<Array(const Operation& step, const std::vector<Array>& inputs)>;

Array by_separate_steps(std::vector<Array> tensors, halops_preprocess_options options, const RunStep& run);

}  // namespace halops::test

#endif
