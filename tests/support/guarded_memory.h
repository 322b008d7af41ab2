// Memory between two pages that fault when touched.
#ifndef HALOPS_TESTS_SUPPORT_GUARDED_MEMORY_H
#define HALOPS_TESTS_SUPPORT_GUARDED_MEMORY_H

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>

#include "halops/types.h"

namespace halops::test {

// A block seldom fills its pages, so that only one of its ends can touch a guard at a time.
enum class Guard { kLow, kHigh };

class GuardedMemory {
 public:
  // The block lies `gap` bytes away from the guard.
  GuardedMemory(size_t bytes, Guard guard, size_t gap);
  ~GuardedMemory();
  GuardedMemory(const GuardedMemory&) = delete;
  GuardedMemory& operator=(const GuardedMemory&) = delete;

  uint8_t* block() const { return block_; }

  // These cover everything between the guards, not just the block.
  void fill(uint8_t poison);
  bool holds_only(uint8_t poison) const;
  void make_read_only();

 private:
  size_t bytes_;
  uint8_t* pages_;
  uint8_t* block_;
};

// Scratch memory for kernels: guarded, and full of NaNs.
class GuardedScratch {
 public:
  explicit GuardedScratch(Guard guard) : guard_(guard) {}

  halops_allocator allocator() { return {allocate, release, this}; }
  // Whether every block came back, with nothing written beside it.
  bool is_intact() const { return blocks_.empty() && !misused_; }

 private:
  struct Block {
    size_t bytes;
    std::unique_ptr<GuardedMemory> memory;
  };

  static void* allocate(void* user, size_t bytes);
  static void release(void* user, void* address);

  Guard guard_;
  std::mutex mutex_;
  std::map<void*, Block> blocks_;
  // Released blocks, by size. A kernel may ask for the same size on every row, and mapping is slow.
  std::multimap<size_t, std::unique_ptr<GuardedMemory>> spares_;
  bool misused_ = false;
};

}  // namespace halops::test

#endif
