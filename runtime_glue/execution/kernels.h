// The kernels in this build, and the choice among instruction sets.
#ifndef HALOPS_EXECUTION_KERNELS_H
#define HALOPS_EXECUTION_KERNELS_H

#include <HalideRuntime.h>

#include <cstdint>
#include <string>
#include <string_view>

#include "halops/halops.h"

namespace halops::glue {

struct Kernel {
  halops_kernel identity;
  int vector_bytes;  // Of its schedule; 0 on a GPU.
  int (*function)(void** arguments);
};

struct KernelList {
  const Kernel* first;
  size_t count;

  const Kernel* begin() const { return first; }
  const Kernel* end() const { return first + count; }
};

// Generated from the variant list, in the order of their names. Constant, so that asking cannot fail.
KernelList built_kernels();

// The glue of small packages is compiled without the planners' paths for GPUs.
#ifdef HALOPS_CPU_ONLY
constexpr bool kPlansForGpus = false;
#else
constexpr bool kPlansForGpus = true;
#endif

inline bool is_gpu(halops_target target) { return kPlansForGpus && target >= HALOPS_TARGET_CUDA; }

// The target for tensors on this device. Refuses one that cannot run here.
halops_target available_target(halops_target requested, halops_device device);

// The variant for the best target up to `target` whose vectors are at most `row_bytes` wide, or null.
const Kernel* tuned_kernel(std::string_view name, halops_target target, int64_t row_bytes);

// Refuses if the build has left it out.
const Kernel& general_kernel(std::string_view name, halops_target target);

// Types as they are spelled in a kernel's name: "u8", "f32", "bf16".
std::string type_suffix(halide_type_t type);

inline halide_type_t bits_type(int64_t bytes) { return {halide_type_uint, static_cast<uint8_t>(8 * bytes)}; }

}  // namespace halops::glue

#endif
