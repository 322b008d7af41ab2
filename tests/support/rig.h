// A call set up over plain dense memory, for tests that go on to alter one of its arguments.
#ifndef HALOPS_TESTS_SUPPORT_RIG_H
#define HALOPS_TESTS_SUPPORT_RIG_H

#include <string>
#include <vector>

#include "halops/halops.hpp"
#include "support/call.h"
#include "support/guarded_tensor.h"

namespace halops::test {

class Rig {
 public:
  // Inputs without a fill get noise, which the seed decides. The output starts poisoned.
  Rig(const std::string& operation, std::vector<Input> inputs, uint64_t seed = 0);
  // For a call that is too wrong for the reference to give its output's shape.
  Rig(const std::string& operation, std::vector<Input> inputs, const Extents& output_shape);

  halops_status run() { return run_once(&context, call.operation, tensors); }
  Planned plan() { return make_plan(&context, call.operation, tensors); }

  const Array& input(size_t k) const { return arrays_[k]; }
  Expected expected() const { return call.expected(arrays_); }
  // How the output differs from the reference's, or nothing.
  std::string mismatch() const;
  bool output_is_untouched() const;

  Call call;
  Tensors tensors;
  Context context;

 private:
  void allocate(const Extents& output_shape, uint64_t seed);

  std::vector<Array> arrays_;
  std::vector<GuardedTensor> memory_;  // The inputs', then the output's.
};

// One valid call of each operator, large enough for tuned kernels and for threads.
std::vector<Rig> example_rigs(uint64_t seed = 0);

}  // namespace halops::test

#endif
