// Each operator's planner: from checked tensors and options to work. An empty output needs none.
#ifndef HALOPS_OPERATORS_COMMON_PLANNERS_H
#define HALOPS_OPERATORS_COMMON_PLANNERS_H

#include "operators/common/descriptor.h"
#include "operators/common/operands.h"

namespace halops::glue {

// Gives each part its work. `options` is the operator's own struct.
using Planner = void(Parts& parts, const void* options, const Machine& machine);

#define HALOPS_DECLARE(name) Planner plan_##name;
HALOPS_OPERATORS(HALOPS_DECLARE)
#undef HALOPS_DECLARE

// For an operator with one set of inputs. `plan` gets the output's type by the descriptor's rule.
template <typename Options>
void plan_one(const Descriptor& descriptor,
              Work (*plan)(const Operands&, const Options&, halops_dtype, const Machine&), Parts& parts,
              const void* options, const Machine& machine) {
  const Operands& call = parts.front().operands;
  parts.front().work = plan(call, *static_cast<const Options*>(options),
                            descriptor.output_dtype(call[kInput].dtype, options), machine);
}

}  // namespace halops::glue

#endif
