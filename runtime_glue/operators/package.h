// The operators and types that this library was built with.
#ifndef HALOPS_OPERATORS_PACKAGE_H
#define HALOPS_OPERATORS_PACKAGE_H

#include <type_traits>

#include "operators/operators.h"
#include "shapes/attributes.h"

namespace halops::glue {

// An operator without its options' type, so that one copy of the code around it serves them all.
struct Planner {
  void (*plan)(Parts& parts, const void* options, halops_target target);
  const Attributes& (*attributes)();
  size_t options_size;
};

template <typename Options>
Options options_of(Steps (*plan)(const Operands&, const Options&, halops_target));

template <typename Options>
Options options_of(void (*plan)(Parts&, const Options&, halops_target));

// Runs a planner of either form.
template <auto Plan, typename Options = decltype(options_of(Plan))>
void plan_parts(Parts& parts, const Options& options, halops_target target) {
  if constexpr (std::is_invocable_v<decltype(Plan), Parts&, Options, halops_target>) {
    Plan(parts, options, target);
  } else {
    parts.front().steps = Plan(parts.front().operands, options, target);
  }
}

template <auto Plan>
constexpr Planner planner() {
  using Options = decltype(options_of(Plan));
  return {[](Parts& parts, const void* options, halops_target target) {
            plan_parts<Plan>(parts, *static_cast<const Options*>(options), target);
          },
          attributes_of<Options>, sizeof(Options)};
}

// Zeros for an operator that was left out, which is then not linked.
struct Planners {
  Planner resize, grid_sample, affine_grid, affine_sample, dilation2d, erosion2d, pad, depth_to_space,
      space_to_depth, preprocess;
};

const Planners& built_planners();
const char* built_operator_names();
bool is_built_type(halops_dtype dtype);

}  // namespace halops::glue

#endif
