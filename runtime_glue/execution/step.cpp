#include "execution/step.h"

#include <algorithm>
#include <cmath>

#include "execution/halide_hooks.h"
#include "shapes/refusal.h"

namespace halops::glue {
namespace {

constexpr size_t kMaxArguments = 40;
constexpr size_t kMaxDims = 48;

// Copying this much takes about as long as handing work to another thread.
constexpr double kBytesPerThread = 256 * 1024;

}  // namespace

Step::Step(const Kernel& kernel, Axes outer) : kernel_(&kernel), loops_(folded(std::move(outer))) {
  arguments_.reserve(kMaxArguments / 2);
  dims_.reserve(kMaxDims / 2);
  const auto longest = std::max_element(loops_.begin(), loops_.end(),
                                        [](const Axis& a, const Axis& b) { return a.extent < b.extent; });
  if (longest == loops_.end()) return;
  batch_ = *longest;
  loops_.erase(longest);
}

Step::Argument& Step::add_buffer(Argument::Kind kind, halide_type_t type) {
  Argument& buffer = arguments_.emplace_back();
  buffer.kind = kind;
  buffer.type = type;
  buffer.first_dim = static_cast<int>(dims_.size());
  return buffer;
}

void Step::add_dim(Dim dim) {
  Argument& buffer = arguments_.back();
  ++buffer.dim_count;
  const bool counts_as_dense = buffer.kind == Argument::kView && dim.extent <= 1;
  dims_.push_back({dim.extent, counts_as_dense ? 1 : dim.stride / buffer.type.bytes()});
}

Step& Step::view(Role role, halide_type_t type, const std::vector<Dim>& dims, int64_t offset) {
  Argument& buffer = add_buffer(Argument::kView, type);
  buffer.role = role;
  buffer.offset = offset;
  double bytes = type.bytes();
  for (const Dim& dim : dims) {
    add_dim(dim);
    bytes *= static_cast<double>(dim.extent);
  }
  add_dim(batch_.of(role));
  if (role == kOutput) output_bytes_ += bytes;
  return *this;
}

Step& Step::constant_view(uint64_t bits, halide_type_t type, const std::vector<int64_t>& extents) {
  add_buffer(Argument::kConstant, type).bits = bits;
  for (const int64_t extent : extents) add_dim({extent, 0});
  add_dim({batch_.extent, 0});
  return *this;
}

Step& Step::add_table(void* values, halide_type_t type, int64_t count, int64_t row_length) {
  add_buffer(Argument::kTable, type).table = values;
  add_dim({row_length == 0 ? count : row_length, type.bytes()});
  if (row_length != 0) add_dim({count / row_length, row_length * type.bytes()});
  return *this;
}

Step& Step::shift(Role role, int64_t offset) {
  for (Argument& argument : arguments_) {
    if (argument.kind == Argument::kView && argument.role == role) argument.offset += offset;
  }
  return *this;
}

Step& Step::cost(int64_t per_element) {
  cost_ = static_cast<double>(per_element);
  return *this;
}

bool Step::reaches(const Argument& buffer) const {
  constexpr auto kLimit = static_cast<double>(kMaxExtent);
  double count = 1;
  double span = 0;
  for (int i = 0; i < buffer.dim_count; ++i) {
    const auto extent = static_cast<double>(dims_[buffer.first_dim + i].extent);
    const double stride = std::fabs(static_cast<double>(dims_[buffer.first_dim + i].stride));
    if (extent > kLimit || stride > kLimit) return false;
    count *= extent;
    span += extent * stride;
  }
  // General kernels index in 64 bits, and tuned ones in 32.
  return !kernel_->identity.tuned || std::max(count, span) <= kLimit;
}

bool Step::fit() {
  const auto fits = [this] {
    return std::all_of(arguments_.begin(), arguments_.end(),
                       [this](const Argument& buffer) { return reaches(buffer); });
  };
  if (arguments_.size() > kMaxArguments || dims_.size() > kMaxDims) {
    fail(HALOPS_INTERNAL_ERROR, "kernel ", kernel_->identity.name, " has too many arguments");
  }
  if (fits()) return true;
  loops_.push_back(std::exchange(batch_, {}));
  for (const Argument& buffer : arguments_) {
    if (buffer.has_batch()) dims_[buffer.first_dim + buffer.dim_count - 1] = {1, 1};
  }
  return fits();
}

void Step::run(const TensorData& data, const halops_context& context) const {
  std::array<halide_dimension_t, kMaxDims> dims;
  std::transform(dims_.begin(), dims_.end(), dims.begin(), [](const Dim& dim) {
    return halide_dimension_t(0, static_cast<int32_t>(dim.extent), static_cast<int32_t>(dim.stride));
  });
  std::array<halide_buffer_t, kMaxArguments> buffers;
  std::array<void*, kMaxArguments> pointers{};
  for (size_t i = 0; i < arguments_.size(); ++i) {
    const Argument& argument = arguments_[i];
    void* bits = const_cast<uint64_t*>(&argument.bits);
    auto* host = static_cast<uint8_t*>(argument.kind == Argument::kTable ? argument.table : bits);
    buffers[i] = {0, nullptr, host, 0, argument.type, argument.dim_count, &dims[argument.first_dim], nullptr};
    pointers[i] = argument.kind == Argument::kScalar ? bits : &buffers[i];
  }

  const double worthwhile = 1 + output_bytes_ * static_cast<double>(batch_.extent) * cost_ / kBytesPerThread;
  const int allowed = context.threads > 0 ? context.threads : halops_default_threads();
  const int threads = static_cast<int>(std::min<double>(allowed, worthwhile));

  int64_t slices = 1;
  for (const Axis& loop : loops_) slices *= loop.extent;
  for (int64_t slice = 0; slice < slices; ++slice) {
    std::array<int64_t, kRoles> offsets{};
    int64_t rest = slice;
    for (const Axis& loop : loops_) {
      for (int role = 0; role < kRoles; ++role) offsets[role] += rest % loop.extent * loop.stride[role];
      rest /= loop.extent;
    }
    for (size_t i = 0; i < arguments_.size(); ++i) {
      const Argument& view = arguments_[i];
      if (view.kind != Argument::kView) continue;
      buffers[i].host = static_cast<uint8_t*>(data[view.role]) + view.offset + offsets[view.role];
    }
    call_kernel(*kernel_, pointers.data(), threads, context.scratch);
  }
}

Step fitted(Step step) {
  if (step.fit()) return step;
  constexpr std::array<const char*, kRoles> kNames = {"x (or affine_grid's theta)",
                                                      "the grid, theta or filter", "the output"};
  const auto& buffer =
      *std::find_if_not(step.arguments_.begin(), step.arguments_.end(),
                        [&](const Step::Argument& argument) { return step.reaches(argument); });
  int64_t widest = 0;
  for (int i = 0; i < buffer.dim_count; ++i)
    widest = std::max(widest, std::abs(step.dims_[buffer.first_dim + i].stride));
  refuse(kNames[buffer.role], " has a stride of ", widest, " within an image, expected at most ", kMaxExtent);
}

}  // namespace halops::glue
