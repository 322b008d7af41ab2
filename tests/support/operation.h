// An operator with its attributes, and their text form: "resize layout=HWC sizes=4,6".
#ifndef HALOPS_TESTS_SUPPORT_OPERATION_H
#define HALOPS_TESTS_SUPPORT_OPERATION_H

#include <string>
#include <variant>
#include <vector>

#include "base/attributes.h"
#include "halops/shapes.h"
#include "reference/array.h"

namespace halops::test {

enum class Operator {
  kResize,
  kGridSample,
  kAffineGrid,
  kAffineSample,
  kDilation2d,
  kErosion2d,
  kPad,
  kDepthToSpace,
  kSpaceToDepth,
  kPreprocess,
};

struct Operation {
  // Throws std::invalid_argument for text that names no operator, attribute or choice.
  static Operation parse(const std::string& text);
  std::string text() const;

  template <typename Options>
  const Options* get() const {
    return &std::get<Options>(options);
  }
  const Attributes& attributes() const;
  // Every options struct starts with its struct_size.
  void* options_address();

  // Calls the operator's shape query.
  halops_status query(halops_context* context, const std::vector<Extents>& inputs,
                      halops_shape* output) const;

  Operator op;
  std::variant<halops_resize_options, halops_grid_sample_options, halops_affine_grid_options,
               halops_affine_sample_options, halops_morphology_options, halops_pad_options,
               halops_block_options, halops_preprocess_options>
      options;
};

inline Extents extents_of(const halops_shape& shape) { return {shape.extents, shape.extents + shape.rank}; }

}  // namespace halops::test

#endif
