#include "execution/cpu_features.h"

#ifndef __aarch64__
#include <cpuid.h>
#endif

namespace halops::glue {

#if defined(__aarch64__)

// Every such CPU has NEON, and the kernels use no later extension.
bool cpu_runs(halops_target target) { return target == HALOPS_TARGET_NEON; }

#else

namespace {

// Not every compiler's runtime knows these. Asking is slow in a virtual machine, so it is done once.
bool has_f16c_movbe_and_lzcnt() {
  const auto has = [](unsigned leaf, unsigned bits) {
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;  // NOLINT(readability-isolate-declaration)
    return __get_cpuid(leaf, &eax, &ebx, &ecx, &edx) != 0 && (ecx & bits) == bits;
  };
  static const bool has_all = has(1, bit_F16C | bit_MOVBE) && has(0x80000001, bit_LZCNT);
  return has_all;
}

}  // namespace

// The compiler's runtime reports an AVX or AVX-512 feature only if XCR0 shows that the OS enabled it.
bool cpu_runs(halops_target target) {
  __builtin_cpu_init();
  // Halide compiles AVX2 code for Haswell, and LLVM then also uses Haswell's scalar extensions.
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
                    has_f16c_movbe_and_lzcnt();
  switch (target) {
    case HALOPS_TARGET_X86_64: return true;
    case HALOPS_TARGET_AVX2: return avx2;
    case HALOPS_TARGET_AVX512:
      return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
             __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
             __builtin_cpu_supports("avx512dq");
    default: return false;
  }
}

#endif

}  // namespace halops::glue
