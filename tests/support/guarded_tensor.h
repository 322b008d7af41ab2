// A strided tensor in guarded memory.
#ifndef HALOPS_TESTS_SUPPORT_GUARDED_TENSOR_H
#define HALOPS_TESTS_SUPPORT_GUARDED_TENSOR_H

#include <memory>

#include "halops/types.h"
#include "reference/array.h"
#include "support/guarded_memory.h"
#include "support/placement.h"

namespace halops::test {

class GuardedTensor {
 public:
  GuardedTensor(halops_dtype dtype, const Extents& shape, const Placement& placement, Guard guard);

  const halops_tensor& tensor() const { return tensor_; }

  // Overwrites the elements, and the gaps between and around them.
  void poison(uint8_t byte);
  // Whether the gaps still hold the poison. Poisons the elements again to find out.
  bool gaps_hold(uint8_t byte);

  // Along a broadcast axis, the last element stored wins.
  void store(const Array& array);
  Array load() const;
  void make_read_only() { memory_->make_read_only(); }

 private:
  template <typename Visit>
  void for_each_address(Visit visit) const;
  void poison_elements(uint8_t byte);

  halops_tensor tensor_;
  // It spans gigabytes of address space, whose gaps are left unmapped and unchecked.
  bool is_sparse_;
  std::unique_ptr<GuardedMemory> memory_;
};

}  // namespace halops::test

#endif
