#include "execution/cpu_features.h"

#ifndef __aarch64__
#include <cpuid.h>
#include <xmmintrin.h>
#endif

namespace halops::glue {

#if defined(__aarch64__)

// Every such CPU has NEON, and the kernels use no later extension.
Features cpu_features() { return kNeon; }

uint64_t floating_point_mode() {
  uint64_t control = 0;
  asm volatile("mrs %0, fpcr" : "=r"(control));
  return control;
}

#else

namespace {

// For the features that not every compiler's runtime knows.
bool has_in_ecx(unsigned leaf, unsigned bits) {
  unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;  // NOLINT(readability-isolate-declaration)
  return __get_cpuid(leaf, &eax, &ebx, &ecx, &edx) != 0 && (ecx & bits) == bits;
}

// The compiler's runtime reports an AVX or AVX-512 feature only if XCR0 shows that the OS enabled it.
Features detected_features() {
  __builtin_cpu_init();
  // Halide compiles AVX2 code for Haswell, and LLVM then also uses Haswell's scalar extensions.
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
                    has_in_ecx(1, bit_F16C | bit_MOVBE) && has_in_ecx(0x80000001, bit_LZCNT);
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
                      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
                      __builtin_cpu_supports("avx512dq");
  return kSse2 | (avx2 ? Features{kAvx2} : 0) | (avx512 ? Features{kAvx512} : 0);
}

}  // namespace

Features cpu_features() {
  // Asking is slow in a virtual machine.
  static const Features features = detected_features();
  return features;
}

uint64_t floating_point_mode() { return _mm_getcsr() & ~_MM_EXCEPT_MASK; }

#endif

}  // namespace halops::glue
