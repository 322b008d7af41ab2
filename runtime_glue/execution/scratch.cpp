#include "execution/scratch.h"

#include <HalideRuntime.h>

#include <utility>

#include "base/huge_pages.h"

namespace halops::glue {

// The first block that is free serves, and grows if need be: a kernel asks in the same order for every tile.
void* Scratch::allocate(size_t bytes) {
  if (bytes == 0) return nullptr;  // For a stage that this call skips.
  for (Block& block : blocks_) {
    if (block.in_use) continue;
    grow(block, bytes);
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

void Scratch::clear() {
  for (Block& block : blocks_) {
    if (block.memory != nullptr) give_back(std::exchange(block, {}).memory);
  }
}

void Scratch::grow_to_match(const Scratch& other) {
  for (size_t i = 0; i < blocks_.size() && other.blocks_[i].memory != nullptr; ++i)
    grow(blocks_[i], other.blocks_[i].bytes);
}

void Scratch::grow(Block& block, size_t bytes) const {
  if (block.memory != nullptr && block.bytes >= bytes) return;
  give_back(block.memory);
  block = {take(bytes), bytes};
}

void* Scratch::take(size_t bytes) const {
  if (allocator_.allocate != nullptr) return allocator_.allocate(allocator_.user, bytes);
  void* memory = halide_default_malloc(nullptr, bytes);
  ask_for_huge_pages(memory, bytes);
  return memory;
}

void Scratch::give_back(void* memory) const {
  if (memory == nullptr) return;
  if (allocator_.release == nullptr) return halide_default_free(nullptr, memory);
  allocator_.release(allocator_.user, memory);
}

void Workspace::begin_run(const halops_allocator& allocator) {
  if (allocator.allocate != nullptr) clear();
  allocator_ = allocator;
}

void Workspace::end_run() {
  if (allocator_.allocate != nullptr) return clear();
  for (const auto& helper : of_helpers_) of_caller_.grow_to_match(*helper);
  for (const auto& helper : of_helpers_) helper->grow_to_match(of_caller_);
}

void Workspace::reserve_workers(int count) {
  while (static_cast<int>(of_helpers_.size()) < count - 1)
    of_helpers_.push_back(std::make_unique<Scratch>(allocator_));
}

void Workspace::clear() {
  outside_loops_.clear();
  of_caller_.clear();
  for (const auto& helper : of_helpers_) helper->clear();
}

Workspaces::~Workspaces() {
  for (std::atomic<Workspace*>& slot : idle_) delete slot.load();
}

std::unique_ptr<Workspace> Workspaces::take() {
  for (std::atomic<Workspace*>& slot : idle_) {
    if (slot.load(std::memory_order_relaxed) == nullptr) continue;
    if (Workspace* idle = slot.exchange(nullptr)) return std::unique_ptr<Workspace>(idle);
  }
  return std::make_unique<Workspace>();
}

void Workspaces::keep(std::unique_ptr<Workspace> workspace) {
  workspace->end_run();
  Workspace* const kept = workspace.release();
  for (std::atomic<Workspace*>& slot : idle_) {
    if (Workspace* empty = nullptr; slot.compare_exchange_strong(empty, kept)) return;
  }
  delete kept;
}

}  // namespace halops::glue
