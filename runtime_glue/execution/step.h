// One kernel with its arguments, and the loops over the axes that did not fold.
#ifndef HALOPS_EXECUTION_STEP_H
#define HALOPS_EXECUTION_STEP_H

#include <HalideRuntime.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "base/axes.h"
#include "execution/kernels.h"

namespace halops::glue {

class Device;

// A launch numbers its threads in 32 bits, and rounds them up to whole blocks.
constexpr int64_t kMostGpuOutputs = INT32_MAX - 1024;

// The first element of each tensor.
using TensorData = std::array<void*, kRoles>;

// Move each address to an index. Of several axes, the first counts fastest.
TensorData advanced(TensorData data, const Axis& axis, int64_t index);
TensorData advanced(TensorData data, const Axes& axes, int64_t index);

class Step {
 public:
  // Every view gets one of the `outer` axes as its last dimension, the batch. The step loops over the rest.
  // `cost` is roughly how many times a copy of its output the kernel takes.
  template <typename Arguments>
  Step(KernelOf<Arguments> kernel, const Arguments& arguments, Axes outer, int64_t cost = 1)
      : Step(*kernel.kernel, std::move(outer), cost) {
    add(arguments);
    take_batch_in_parts_that_fit();
  }

  // Whether the kernel's indices reach every element.
  bool fits() const { return fits_; }

  // Moves the views that there are of a tensor by this many bytes.
  Step& shift(Role role, int64_t offset);

  // The step to run instead where a view is not aligned to its type, which a GPU cannot bear.
  Step& if_misaligned(Step narrower);

  // Moves the tables and constants there, and runs there from now on.
  void move_to(Device& device);
  size_t device_bytes() const;
  // Roughly, with its share of the tables that other steps have too.
  size_t host_bytes() const;

  // The bytes that a copy would move in the time of one call of the kernel, and of all its calls.
  double work_of_call() const { return output_bytes_ * static_cast<double>(part_) * cost_; }
  double work() const {
    return output_bytes_ * static_cast<double>(batch_.extent * index_count(loops_)) * cost_;
  }

  // Only within call_kernels. Returns 0 or the kernel's error code.
  int run(const TensorData& data, void* stream) const;

  const Kernel& kernel() const { return *kernel_; }

  // For the autoscheduler lab: the arguments as a generator's `estimates`, and another build of the kernel.
  std::string estimates() const;
  void use(const Kernel& kernel) { kernel_ = &kernel; }

 private:
  friend Step fitted(Step step);

  struct Argument {
    enum Kind { kScalar, kView, kConstant, kTable } kind = kScalar;
    Role role = kInput;
    uint64_t bits = 0;
    std::shared_ptr<void> table;  // Also where a constant is on a device.
    int64_t offset = 0;
    halide_type_t type;
    int first_dim = 0;
    int dim_count = 0;
    int64_t bytes = 0;  // Of a table or a constant.

    bool has_batch() const { return kind == kView || kind == kConstant; }
  };

  Step(const Kernel& kernel, Axes outer, int64_t cost);

  template <typename T>
  void add(const T& field) {
    if constexpr (std::is_arithmetic_v<T>) {
      add_scalar(&field, sizeof field);
    } else {
      std::apply([this](const auto&... fields) { (add(fields), ...); }, field.fields());
    }
  }
  template <typename T, size_t kCount>
  void add(const std::array<T, kCount>& scalars) {
    for (const T& scalar : scalars) add(scalar);
  }
  template <size_t kRank>
  void add(const contracts::View<kRank>& view) {
    add_view(view.role, view.type, view.dims.data(), kRank, view.offset, view.constant);
  }
  void add(const contracts::List& list) { add_table(list, 0); }
  void add(const contracts::Table& table) { add_table(table, table.row_length); }

  void add_scalar(const void* value, size_t bytes);
  void add_view(Role role, halops_dtype type, const Dim* dims, size_t rank, int64_t offset,
                std::optional<uint64_t> constant);
  void add_table(const contracts::TableData& table, int64_t row_length);
  Argument& add_buffer(Argument::Kind kind, halops_dtype type);
  void add_dim(Dim dim);

  bool reaches(const Argument& buffer) const;
  void take_batch_in_parts_that_fit();
  bool is_aligned(const TensorData& data) const;
  // Runs `count` of the batch, from these addresses.
  int run_part(const TensorData& data, int64_t count, void* stream) const;

  const Kernel* kernel_;
  Axis batch_;
  int64_t part_ = 1;  // How much of the batch one call of the kernel takes.
  Axes loops_;
  std::vector<Argument> arguments_;
  std::vector<Dim> dims_;  // Strides in elements.
  bool fits_ = false;
  Device* device_ = nullptr;
  size_t device_bytes_ = 0;
  std::vector<Step> if_misaligned_;  // At most one.
  double output_bytes_ = 0;
  double cost_;
};

// For a tuned kernel, which leaves a step that does not fit to the next candidate.
inline std::optional<Step> if_it_fits(Step step) {
  if (!step.fits()) return {};
  return step;
}

// For a stride above kMaxExtent, in elements.
[[noreturn]] void refuse_far_stride(const char* name, int64_t stride);

// For a general kernel, which is the last resort: refuses a step that does not fit.
Step fitted(Step step);

}  // namespace halops::glue

#endif
