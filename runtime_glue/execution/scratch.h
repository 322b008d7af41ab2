// The scratch memory of kernels.
#ifndef HALOPS_EXECUTION_SCRATCH_H
#define HALOPS_EXECUTION_SCRATCH_H

#include <array>
#include <cstddef>

#include "halops/types.h"

namespace halops::glue {

// One thread's blocks. Every tile asks for the same few, so they are kept until this ends, and threads do not
// meet at the allocator's lock.
class Scratch {
 public:
  explicit Scratch(const halops_allocator& allocator) : allocator_(allocator) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  void* allocate(size_t bytes);  // Null if there is no memory.
  void release(void* memory);

 private:
  struct Block {
    void* memory = nullptr;
    size_t bytes = 0;
    bool in_use = false;
  };

  void* take(size_t bytes) const;
  void give_back(void* memory) const;

  const halops_allocator& allocator_;
  std::array<Block, 8> blocks_{};
};

}  // namespace halops::glue

#endif
