// Runs one call through the library and checks everything that the contract promises about it.
#ifndef HALOPS_TESTS_SUPPORT_TRIAL_H
#define HALOPS_TESTS_SUPPORT_TRIAL_H

#include <string>
#include <vector>

#include "support/call.h"
#include "support/guarded_tensor.h"

namespace halops::test {

class Trial {
 public:
  // The seed decides the strides and the data.
  Trial(Call call, halops_target target, Arrangement arrangement, uint64_t seed);

  void set_input_strides(Extents strides) { placements_.front().strides = std::move(strides); }
  // For a preprocess whose resize takes other kernels than the operator resize would.
  void skip_separate_steps() { compares_separate_steps_ = false; }

  // The kernel that the call would run on; with a null name if it is refused. Cheap, as it needs no image.
  halops_kernel kernel() const;
  // Every kernel of the plan once, in the order in which each first runs.
  std::vector<halops_kernel> kernels() const;
  // Their names, with spaces between.
  std::string kernel_names() const;
  // Whether some of the call is planned only as it runs.
  bool defers_parts() const;

  // Runs the call twice: from a plan on several threads, and in one shot on one thread. One run has its
  // memory against the low guard pages and the other against the high ones. Returns what went wrong, or
  // nothing.
  std::string failure() const;

  const Call& call() const { return call_; }
  std::string description() const;

 private:
  class Memory;

  Array input_array(size_t k) const;
  bool has_mask() const;
  bool leaves_mask_on_cpu() const;
  bool broadcasts() const;
  std::string query_failure() const;
  Planned plan() const;
  // The result of another call on this target.
  Array dense_result(const Operation& operation, const std::vector<Array>& arrays) const;
  std::string separate_steps_failure(const std::vector<Array>& arrays, const Array& result) const;

  Call call_;
  halops_target target_;
  uint64_t seed_;
  bool compares_separate_steps_;
  Extents output_shape_;
  std::vector<Placement> placements_;  // The inputs', then the output's.
};

}  // namespace halops::test

#endif
