// The scratch memory of kernels.
#ifndef HALOPS_EXECUTION_SCRATCH_H
#define HALOPS_EXECUTION_SCRATCH_H

#include <array>
#include <atomic>
#include <cstddef>
#include <memory>
#include <vector>

#include "halops/types.h"

namespace halops::glue {

// One thread's blocks. Every tile asks for the same few, so they are kept, and threads do not meet at the
// allocator's lock.
class Scratch {
 public:
  explicit Scratch(const halops_allocator& allocator) : allocator_(allocator) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { clear(); }

  void* allocate(size_t bytes);  // Null if there is no memory.
  void release(void* memory);

  // These two are for when no block is in use.
  void clear();
  void grow_to_match(const Scratch& other);

 private:
  struct Block {
    void* memory = nullptr;
    size_t bytes = 0;
    bool in_use = false;
  };

  void grow(Block& block, size_t bytes) const;
  void* take(size_t bytes) const;
  void give_back(void* memory) const;

  const halops_allocator& allocator_;
  std::array<Block, 16> blocks_{};
};

// The scratch memory of one run at a time.
class Workspace {
 public:
  void begin_run(const halops_allocator& allocator);
  // Returns a host's blocks to it. Our own stay, and are enough for any worker to take any task next time.
  void end_run();

  void reserve_workers(int count);
  Scratch& outside_loops() { return outside_loops_; }
  Scratch& of_worker(int worker) { return worker == 0 ? of_caller_ : *of_helpers_[worker - 1]; }

 private:
  void clear();

  halops_allocator allocator_{};
  Scratch outside_loops_{allocator_};
  Scratch of_caller_{allocator_};
  std::vector<std::unique_ptr<Scratch>> of_helpers_;
};

// A plan's workspaces between runs. There is no lock, which fork() could leave held.
class Workspaces {
 public:
  Workspaces() = default;
  Workspaces(const Workspaces&) = delete;
  Workspaces& operator=(const Workspaces&) = delete;
  ~Workspaces();

  std::unique_ptr<Workspace> take();
  void keep(std::unique_ptr<Workspace> workspace);

 private:
  std::array<std::atomic<Workspace*>, 256> idle_{};
};

}  // namespace halops::glue

#endif
