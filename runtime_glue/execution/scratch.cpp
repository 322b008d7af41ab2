#include "execution/scratch.h"

#include <HalideRuntime.h>

namespace halops::glue {

Scratch::~Scratch() {
  for (const Block& block : blocks_) give_back(block.memory);
}

// The first block that is free serves, and grows if need be: a kernel asks in the same order for every tile.
void* Scratch::allocate(size_t bytes) {
  for (Block& block : blocks_) {
    if (block.in_use) continue;
    if (block.memory == nullptr || block.bytes < bytes) {
      give_back(block.memory);
      block = {take(bytes), bytes};
    }
    block.in_use = block.memory != nullptr;
    return block.memory;
  }
  return take(bytes);
}

void Scratch::release(void* memory) {
  for (Block& block : blocks_) {
    if (block.memory != memory) continue;
    block.in_use = false;
    return;
  }
  give_back(memory);
}

void* Scratch::take(size_t bytes) const {
  return allocator_.allocate == nullptr ? halide_default_malloc(nullptr, bytes)
                                        : allocator_.allocate(allocator_.user, bytes);
}

void Scratch::give_back(void* memory) const {
  if (memory == nullptr) return;
  if (allocator_.release == nullptr) return halide_default_free(nullptr, memory);
  allocator_.release(allocator_.user, memory);
}

}  // namespace halops::glue
