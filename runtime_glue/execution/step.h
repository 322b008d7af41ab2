// One kernel with its arguments, and the driver that loops it over the axes that did not fold.
#ifndef HALOPS_EXECUTION_STEP_H
#define HALOPS_EXECUTION_STEP_H

#include <HalideRuntime.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "execution/axes.h"
#include "execution/kernels.h"
#include "execution/scratch.h"

namespace halops::glue {

class Device;

// A launch numbers its threads in 32 bits, and rounds them up to whole blocks.
constexpr int64_t kMostGpuOutputs = INT32_MAX - 1024;

using TensorData = std::array<void*, kRoles>;

class Step {
 public:
  // Every view gets one of the `outer` axes as its last dimension, the batch. The driver loops over the rest.
  Step(const Kernel& kernel, Axes outer);

  // Arguments are added in the order that the generator declares them. Dimensions go innermost first.

  // A view of one of the call's tensors, which starts `offset` bytes from its first element.
  Step& view(Role role, halide_type_t type, const std::vector<Dim>& dims, int64_t offset = 0);

  // A view in which every element has these bits.
  Step& constant_view(uint64_t bits, halide_type_t type, const std::vector<int64_t>& extents);

  // A dense table that the step keeps: a list, or rows of `row_length`.
  template <typename T>
  Step& table(std::vector<T> values, int64_t row_length = 0) {
    const auto count = static_cast<int64_t>(values.size());
    values.reserve(1);  // Halide takes no null pointer, even for an empty buffer.
    const auto owner = std::make_shared<std::vector<T>>(std::move(values));
    tables_.push_back(owner);
    return add_table(owner->data(), halide_type_of<T>(), count, row_length);
  }

  template <typename T>
  Step& scalar(T value) {
    std::memcpy(&arguments_.emplace_back().bits, &value, sizeof value);
    return *this;
  }

  // Moves the views that there are of a tensor by this many bytes.
  Step& shift(Role role, int64_t offset);

  // Roughly how many times a copy of its output the kernel costs. Cheap calls are not worth waking threads
  // for.
  Step& cost(int64_t per_element);

  // The step to run instead where a view is not aligned to its type, which a GPU cannot bear.
  Step& if_misaligned(Step narrower);

  // Has the driver take the batch in parts, if that is what it takes for the kernel's indices to reach every
  // element. Returns whether they do.
  bool fit();

  // Moves the tables and constants there, and runs there from now on.
  void move_to(Device& device);
  size_t device_bytes() const;

  void run(const TensorData& data, const halops_context& context, Workspace& workspace) const;

  const Kernel& kernel() const { return *kernel_; }

  // For the autoscheduler lab: the arguments as a generator's `estimates`, and another build of the kernel.
  std::string estimates() const;
  void use(const Kernel& kernel) { kernel_ = &kernel; }

 private:
  friend Step fitted(Step step);

  struct Argument {
    enum Kind { kScalar, kView, kConstant, kTable } kind = kScalar;
    uint64_t bits = 0;
    void* table = nullptr;  // Also where a constant is on a device.
    Role role = kInput;
    int64_t offset = 0;
    halide_type_t type;
    int first_dim = 0;
    int dim_count = 0;

    int64_t bytes = 0;  // Of a table or a constant.

    bool has_batch() const { return kind == kView || kind == kConstant; }
  };

  Argument& add_buffer(Argument::Kind kind, halide_type_t type);
  void add_dim(Dim dim);
  Step& add_table(void* values, halide_type_t type, int64_t count, int64_t row_length);
  bool reaches(const Argument& buffer) const;
  bool is_aligned(const TensorData& data) const;
  // Runs `count` of the batch, from these addresses.
  void run_part(const TensorData& data, int64_t count, const halops_context& context,
                Workspace& workspace) const;

  const Kernel* kernel_;
  Axis batch_;
  int64_t part_ = 1;  // How much of the batch one call of the kernel takes.
  Axes loops_;
  std::vector<Argument> arguments_;
  std::vector<Dim> dims_;  // Strides in elements.
  std::vector<std::shared_ptr<void>> tables_;
  Device* device_ = nullptr;
  size_t device_bytes_ = 0;
  std::vector<Step> if_misaligned_;  // At most one.
  double output_bytes_ = 0;
  double cost_ = 1;
};

using Steps = std::vector<Step>;

inline Steps only(Step step) {
  Steps steps;
  steps.push_back(std::move(step));
  return steps;
}

// For a tuned kernel, which leaves a step that does not fit to the next one.
inline std::optional<Step> if_it_fits(Step step) {
  if (!step.fit()) return {};
  return step;
}

// For a general kernel, which is the last resort: refuses a step that does not fit.
Step fitted(Step step);

}  // namespace halops::glue

#endif
