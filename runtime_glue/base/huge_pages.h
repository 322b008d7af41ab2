// Large blocks of fresh memory, whose page faults can take longer than the call that fills them.
#ifndef HALOPS_BASE_HUGE_PAGES_H
#define HALOPS_BASE_HUGE_PAGES_H

#include <sys/mman.h>

#include <cstdint>
#include <memory>

namespace halops::glue {

// glibc maps a block of this size afresh each time.
constexpr int64_t kMappedBytes = 32 << 20;

// Only a hint, so a failure changes nothing.
inline void ask_for_huge_pages([[maybe_unused]] void* block, [[maybe_unused]] size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr size_t kHugePage = 2 << 20;
  if (block != nullptr && bytes >= kMappedBytes && std::align(kHugePage, kHugePage, block, bytes) != nullptr)
    madvise(block, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

}  // namespace halops::glue

#endif
