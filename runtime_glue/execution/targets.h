// Targets as sets of features, and the choice among them.
#ifndef HALOPS_EXECUTION_TARGETS_H
#define HALOPS_EXECUTION_TARGETS_H

#include <cstdint>

#include "halops/halops.h"

namespace halops::glue {

// What a kernel may need of a machine. Nothing public depends on their order.
enum Feature : uint32_t {
  kSse2 = 1U << 0,
  kAvx2 = 1U << 1,    // With the rest of Haswell's instructions.
  kAvx512 = 1U << 2,  // Skylake's.
  kNeon = 1U << 3,
  kCuda = 1U << 4,
  kOpenCl = 1U << 5,
};
using Features = uint32_t;

constexpr Features kGpuFeatures = kCuda | kOpenCl;

constexpr Features features_of(halops_target target) {
  switch (target) {
    case HALOPS_TARGET_X86_64: return kSse2;
    case HALOPS_TARGET_AVX2: return kSse2 | kAvx2;
    case HALOPS_TARGET_AVX512: return kSse2 | kAvx2 | kAvx512;
    case HALOPS_TARGET_NEON: return kNeon;
    case HALOPS_TARGET_CUDA: return kCuda;
    case HALOPS_TARGET_OPENCL: return kOpenCl;
    default: return 0;
  }
}

constexpr bool includes(Features all, Features some) { return (all & some) == some; }

// The glue of small packages is compiled without the planners for GPUs.
#ifdef HALOPS_CPU_ONLY
constexpr bool kPlansForGpus = false;
#else
constexpr bool kPlansForGpus = true;
#endif

constexpr bool is_gpu(halops_target target) {
  return kPlansForGpus && (features_of(target) & kGpuFeatures) != 0;
}

// The target for tensors on this device. Refuses one that cannot run here.
halops_target available_target(halops_target requested, halops_device device);

}  // namespace halops::glue

#endif
