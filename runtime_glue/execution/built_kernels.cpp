// The build writes kernel_list.inc from the variant list, once for each library.
#include "execution/kernels.h"

#define HALOPS_KERNEL(name, target, tuned, vector_bytes, function) extern "C" int function(void**);
#include "kernel_list.inc"
#undef HALOPS_KERNEL

namespace halops::glue {

const std::vector<Kernel>& built_kernels() {
#define HALOPS_KERNEL(name, target, tuned, vector_bytes, function) \
  {{#name, target, tuned}, vector_bytes, function},
  static const std::vector<Kernel> kernels = {
#include "kernel_list.inc"
  };
  return kernels;
}

}  // namespace halops::glue
