// The operators and types that this library was built with.
#ifndef HALOPS_API_PACKAGE_H
#define HALOPS_API_PACKAGE_H

#include "operators/common/planners.h"

namespace halops::glue {

#define HALOPS_ENUMERATOR(name) name,
enum class OperatorId { HALOPS_OPERATORS(HALOPS_ENUMERATOR) };
#undef HALOPS_ENUMERATOR

// One that was left out has only its name, and nothing of it is linked.
struct BuiltOperator {
  const char* name;
  const Descriptor* descriptor;
  Planner* plan;
};

const BuiltOperator& built_operator(OperatorId id);
const char* built_operator_names();
bool is_built_type(halops_dtype dtype);

}  // namespace halops::glue

#endif
