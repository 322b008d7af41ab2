// Sixteen bytes in a register, on x86 with AVX2 and on NEON.
#ifndef HALOPS_EXECUTION_BYTE_VECTOR_H
#define HALOPS_EXECUTION_BYTE_VECTOR_H

#include <cstdint>

#if defined(__aarch64__)
#include <arm_neon.h>
#define HALOPS_USES_BYTE_VECTORS
#else
#include <tmmintrin.h>
#define HALOPS_USES_BYTE_VECTORS __attribute__((target("avx2")))
#endif

namespace halops::externs {

// look_up fills the zero bytes of `found` from `table`, wherever `places` has no top bit.
#if defined(__aarch64__)
using ByteVector = uint8x16_t;
inline ByteVector load(const uint8_t* bytes) { return vld1q_u8(bytes); }
inline void store(uint8_t* bytes, ByteVector vector) { vst1q_u8(bytes, vector); }
inline ByteVector look_up(ByteVector table, ByteVector places, ByteVector found) {
  return vqtbx1q_u8(found, table, places);
}
#else
using ByteVector = __m128i;
inline ByteVector load(const uint8_t* bytes) {
  return _mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes));
}
inline void store(uint8_t* bytes, ByteVector vector) {
  _mm_storeu_si128(reinterpret_cast<__m128i*>(bytes), vector);
}
HALOPS_USES_BYTE_VECTORS inline ByteVector look_up(ByteVector table, ByteVector places, ByteVector found) {
  return found | _mm_shuffle_epi8(table, places);
}
#endif

}  // namespace halops::externs

#endif
