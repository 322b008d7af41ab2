#include "support/guarded_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <system_error>

namespace halops::test {
namespace {

constexpr size_t kScratchAlignment = 128;
constexpr uint8_t kScratchPoison = 0xFF;

// Wider than a page, to catch a kernel that is a whole row off.
size_t guard_bytes() { return 64 * static_cast<size_t>(sysconf(_SC_PAGESIZE)); }

size_t round_up(size_t bytes, size_t multiple) { return (bytes + multiple - 1) / multiple * multiple; }

void protect(uint8_t* pages, size_t bytes, int access) {
  // qemu-user refuses an empty range.
  if (bytes > 0 && mprotect(pages, bytes, access) != 0)
    throw std::system_error(errno, std::generic_category(), "mprotect");
}

uint8_t* map_between_guards(size_t bytes) {
  void* const mapping =
      mmap(nullptr, bytes + 2 * guard_bytes(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) throw std::system_error(errno, std::generic_category(), "mmap");
  uint8_t* const pages = static_cast<uint8_t*>(mapping) + guard_bytes();
  protect(pages, bytes, PROT_READ | PROT_WRITE);
  return pages;
}

}  // namespace

GuardedMemory::GuardedMemory(size_t bytes, Guard guard, size_t gap)
    : bytes_(round_up(bytes + gap, static_cast<size_t>(sysconf(_SC_PAGESIZE)))),
      pages_(map_between_guards(bytes_)),
      block_(pages_ + (guard == Guard::kLow ? gap : bytes_ - bytes - gap)) {}

GuardedMemory::~GuardedMemory() { munmap(pages_ - guard_bytes(), bytes_ + 2 * guard_bytes()); }

void GuardedMemory::fill(uint8_t poison) { std::memset(pages_, poison, bytes_); }

bool GuardedMemory::holds_only(uint8_t poison) const {
  // Every byte equals the next one.
  return bytes_ == 0 || (pages_[0] == poison && std::memcmp(pages_, pages_ + 1, bytes_ - 1) == 0);
}

void GuardedMemory::make_read_only() { protect(pages_, bytes_, PROT_READ); }

void* GuardedScratch::allocate(void* user, size_t bytes) {
  auto& scratch = *static_cast<GuardedScratch*>(user);
  const std::lock_guard<std::mutex> lock(scratch.mutex_);
  std::unique_ptr<GuardedMemory> memory;
  if (auto spare = scratch.spares_.extract(bytes)) {
    memory = std::move(spare.mapped());
  } else {
    memory = std::make_unique<GuardedMemory>(round_up(bytes, kScratchAlignment), scratch.guard_, 0);
    memory->fill(kScratchPoison);
  }
  void* const address = memory->block();
  scratch.blocks_.emplace(address, Block{bytes, std::move(memory)});
  return address;
}

void GuardedScratch::release(void* user, void* address) {
  auto& scratch = *static_cast<GuardedScratch*>(user);
  const std::lock_guard<std::mutex> lock(scratch.mutex_);
  const auto node = scratch.blocks_.extract(address);
  if (node.empty()) {
    scratch.misused_ = true;
    return;
  }
  Block& block = node.mapped();
  std::memset(address, kScratchPoison, block.bytes);
  if (!block.memory->holds_only(kScratchPoison)) scratch.misused_ = true;
  scratch.spares_.emplace(block.bytes, std::move(block.memory));
}

}  // namespace halops::test
