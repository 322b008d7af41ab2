// One call of any operator, and the two ways to get its result: from the library and from the reference.
#ifndef HALOPS_TESTS_SUPPORT_CALL_H
#define HALOPS_TESTS_SUPPORT_CALL_H

#include <functional>
#include <memory>
#include <vector>

#include "halops/halops.h"
#include "reference/expected.h"
#include "support/operation.h"
#include "support/random.h"

namespace halops::test {

// Gives an array its elements. It is put off, because most large calls are only planned and never run.
using Fill = std::function<void(Random&, Array&)>;

struct Input {
  halops_dtype dtype;
  Extents shape;
  Fill fill = {};
};

struct Call {
  std::vector<Extents> input_shapes() const;
  // These three come from the reference.
  Extents output_shape() const;
  halops_dtype output_dtype() const;
  Expected expected(const std::vector<Array>& arrays) const;

  Operation operation;
  std::vector<Input> inputs;
  // The image is noise, so that rounding errors ought to cancel.
  bool shows_bias = false;
};

struct Tensors {
  std::vector<halops_tensor> inputs;
  halops_tensor output;
};

using PlanPointer = std::unique_ptr<halops_plan, void (*)(halops_plan*)>;

struct Planned {
  halops_status run(halops_context* context, const Tensors& tensors) const;

  halops_status status;
  PlanPointer plan;
};

// The x86 baseline has none, unless the build asks for them or has no later ISA.
bool has_tuned_filters(halops_target target);
// The kind NARROW of cmake/Targets.cmake. The library that tests AVX-512's schedules on AVX2 lacks it too.
bool has_narrow_kernels(halops_target target);

halops_status run_once(halops_context* context, const Operation& operation, const Tensors& tensors);
Planned make_plan(halops_context* context, const Operation& operation, const Tensors& tensors);

}  // namespace halops::test

#endif
