// What one library holds. The build writes kernel_list.inc and contents.h for each.
#include <array>

#include "contents.h"
#include "execution/kernels.h"
#include "operators/package.h"

#define HALOPS_KERNEL(name, target, tuned, vector_bytes, function) extern "C" int function(void**);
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
#define HALOPS_KERNEL(name, target, tuned, vector_bytes, function) \
  Kernel{{#name, target, tuned}, vector_bytes, function},
  static constexpr std::array<Kernel, HALOPS_KERNEL_COUNT> kKernels = {
#include "kernel_list.inc"
  };
  return {kKernels.data(), kKernels.size()};
}

const Planners& built_planners() {
  static constexpr Planners kPlanners = {HALOPS_PLANNERS};
  return kPlanners;
}

const char* built_operator_names() { return HALOPS_OPERATOR_NAMES; }

bool is_built_type(halops_dtype dtype) { return ((HALOPS_TYPE_BITS) >> dtype & 1) != 0; }

}  // namespace halops::glue
