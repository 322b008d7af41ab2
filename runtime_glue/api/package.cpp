// What one library holds. The build writes kernel_list.inc and contents.h for each.
#include "api/package.h"

#include <array>

#include "contents.h"
#include "contracts/all.h"

#define HALOPS_KERNEL(form, name, target, tuned, vector_bytes, has_wide_indices, function, ...) \
  extern "C" int function(void**);
// An autoscheduler's kernel rejects, before it writes anything, a call that is smaller than its tiles.
#define HALOPS_EITHER(stem)                                                                                  \
  extern "C" int stem##_argv(void**), stem##_auto_argv(void**);                                              \
  int stem##_either(void** arguments) {                                                                      \
    const int status = stem##_auto_argv(arguments);                                                          \
    const bool rejects =                                                                                     \
        status == halide_error_code_access_out_of_bounds || status == halide_error_code_constraint_violated; \
    return rejects ? stem##_argv(arguments) : status;                                                        \
  }
#include "kernel_list.inc"
#undef HALOPS_KERNEL
#undef HALOPS_EITHER
#define HALOPS_EITHER(stem)

namespace halops::glue {

KernelList built_kernels() {
#define HALOPS_KERNEL(form, kernel, target, tuned, vector_bytes, has_wide_indices, function, ...) \
  Kernel{{#kernel, target, tuned},                                                                \
         contracts::form.name,                                                                    \
         {__VA_ARGS__},                                                                           \
         vector_bytes,                                                                            \
         has_wide_indices,                                                                        \
         function},
  static constexpr std::array<Kernel, HALOPS_KERNEL_COUNT> kKernels = {
#include "kernel_list.inc"
  };
  return {kKernels.data(), kKernels.size()};
}

const BuiltOperator& built_operator(OperatorId id) {
#define HALOPS_BUILT(name)                                               \
  BuiltOperator{#name, HALOPS_HAS_##name ? &descriptors::name : nullptr, \
                HALOPS_HAS_##name ? plan_##name : nullptr},
  static constexpr std::array kOperators = {HALOPS_OPERATORS(HALOPS_BUILT)};
  return kOperators[static_cast<size_t>(id)];
}

const char* built_operator_names() { return HALOPS_OPERATOR_NAMES; }

bool is_built_type(halops_dtype dtype) { return ((HALOPS_TYPE_BITS) >> dtype & 1) != 0; }

}  // namespace halops::glue
