#include "execution/step.h"

#include <algorithm>
#include <cmath>

#include "base/elements.h"
#include "base/refusal.h"
#include "execution/devices/device.h"
#include "execution/halide_hooks.h"

namespace halops::glue {
namespace {

constexpr size_t kMaxArguments = 40;
constexpr size_t kMaxDims = 48;

}  // namespace

TensorData advanced(TensorData data, const Axis& axis, int64_t index) {
  for (int role = 0; role < kRoles; ++role) {
    if (data[role] != nullptr) data[role] = static_cast<uint8_t*>(data[role]) + index * axis.stride[role];
  }
  return data;
}

TensorData advanced(TensorData data, const Axes& axes, int64_t index) {
  for (const Axis& axis : axes) {
    data = advanced(data, axis, index % axis.extent);
    index /= axis.extent;
  }
  return data;
}

Step::Step(const Kernel& kernel, Axes outer, int64_t cost)
    : kernel_(&kernel), loops_(folded(std::move(outer))), cost_(static_cast<double>(cost)) {
  // Enough for most kernels, and small enough for the allocator's fast path.
  arguments_.reserve(14);
  dims_.reserve(kMaxDims / 2);
  const auto longest = std::max_element(loops_.begin(), loops_.end(),
                                        [](const Axis& a, const Axis& b) { return a.extent < b.extent; });
  if (longest == loops_.end()) return;
  batch_ = *longest;
  part_ = batch_.extent;
  loops_.erase(longest);
}

void Step::add_scalar(const void* value, size_t bytes) {
  std::memcpy(&arguments_.emplace_back().bits, value, bytes);
}

Step::Argument& Step::add_buffer(Argument::Kind kind, halops_dtype type) {
  Argument& buffer = arguments_.emplace_back();
  buffer.kind = kind;
  // Half types pass as their bits.
  buffer.type = element_type(type == HALOPS_FLOAT16 || type == HALOPS_BFLOAT16 ? HALOPS_UINT16 : type);
  buffer.first_dim = static_cast<int>(dims_.size());
  return buffer;
}

void Step::add_dim(Dim dim) {
  Argument& buffer = arguments_.back();
  ++buffer.dim_count;
  const bool counts_as_dense = buffer.kind == Argument::kView && dim.extent <= 1;
  dims_.push_back({dim.extent, counts_as_dense ? 1 : dim.stride / buffer.type.bytes()});
}

void Step::add_view(Role role, halops_dtype type, const Dim* dims, size_t rank, int64_t offset,
                    std::optional<uint64_t> constant) {
  Argument& buffer = add_buffer(constant ? Argument::kConstant : Argument::kView, type);
  buffer.role = role;
  buffer.offset = offset;
  buffer.bits = constant.value_or(0);
  buffer.bytes = buffer.type.bytes();
  double bytes = buffer.type.bytes();
  for (const Dim* dim = dims; dim != dims + rank; ++dim) {
    add_dim(*dim);
    bytes *= static_cast<double>(dim->extent);
  }
  add_dim({batch_.extent, constant ? 0 : batch_.stride[role]});
  if (role == kOutput) output_bytes_ += bytes;
}

void Step::add_table(const contracts::TableData& table, int64_t row_length) {
  Argument& buffer = add_buffer(Argument::kTable, table.type);
  const int64_t bytes = buffer.type.bytes();
  buffer.table = table.values;
  buffer.bytes = table.count * bytes;
  add_dim({row_length == 0 ? table.count : row_length, bytes});
  if (row_length != 0) add_dim({table.count / row_length, row_length * bytes});
}

Step& Step::shift(Role role, int64_t offset) {
  for (Argument& argument : arguments_) {
    if (argument.kind == Argument::kView && argument.role == role) argument.offset += offset;
  }
  for (Step& other : if_misaligned_) other.shift(role, offset);
  return *this;
}

Step& Step::if_misaligned(Step narrower) {
  if_misaligned_.push_back(std::move(narrower));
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
  if (is_gpu(kernel_->identity.target) && buffer.role == kOutput && count > kMostGpuOutputs) return false;
  return kernel_->has_wide_indices || std::max(count, span) <= kLimit;
}

void Step::take_batch_in_parts_that_fit() {
  const auto reaches_all = [this] {
    return std::all_of(arguments_.begin(), arguments_.end(),
                       [this](const Argument& buffer) { return reaches(buffer); });
  };
  if (arguments_.size() > kMaxArguments || dims_.size() > kMaxDims) {
    fail(HALOPS_INTERNAL_ERROR, "kernel ", kernel_->identity.name, " has too many arguments");
  }
  while (!reaches_all()) {
    if (part_ == 1) return;
    part_ = (part_ + 1) / 2;
    for (const Argument& buffer : arguments_) {
      if (!buffer.has_batch()) continue;
      Dim& batch = dims_[buffer.first_dim + buffer.dim_count - 1];
      batch = {part_, part_ == 1 ? 1 : batch.stride};
    }
  }
  fits_ = true;
}

void Step::move_to(Device& device) {
  device_ = &device;
  for (Step& other : if_misaligned_) other.move_to(device);
  // All in one block, in which even an empty table has an address.
  constexpr size_t kAlignment = 16;
  std::vector<uint8_t> block;
  std::vector<std::pair<Argument*, size_t>> places;
  for (Argument& argument : arguments_) {
    if (argument.kind != Argument::kTable && argument.kind != Argument::kConstant) continue;
    const size_t place = places.emplace_back(&argument, block.size()).second;
    block.resize(place + (argument.bytes / kAlignment + 1) * kAlignment);
    std::memcpy(&block[place], argument.table ? argument.table.get() : &argument.bits, argument.bytes);
  }
  if (block.empty()) return;
  const std::shared_ptr<void> uploaded = device.upload(block);
  device_bytes_ = block.size();
  for (const auto& [argument, place] : places)
    argument->table = {uploaded, static_cast<uint8_t*>(uploaded.get()) + place};
}

size_t Step::device_bytes() const {
  return device_bytes_ + (if_misaligned_.empty() ? 0 : if_misaligned_[0].device_bytes());
}

size_t Step::host_bytes() const {
  size_t bytes = sizeof(Step) + arguments_.capacity() * sizeof(Argument) + dims_.capacity() * sizeof(Dim);
  for (const Argument& argument : arguments_) {
    if (argument.table) bytes += argument.bytes / argument.table.use_count();
  }
  return bytes;
}

bool Step::is_aligned(const TensorData& data) const {
  return std::all_of(arguments_.begin(), arguments_.end(), [&](const Argument& view) {
    return view.kind != Argument::kView ||
           (reinterpret_cast<uintptr_t>(data[view.role]) + view.offset) % view.type.bytes() == 0;
  });
}

int Step::run_part(const TensorData& data, int64_t count, void* stream) const {
  // Left uninitialized, since a tile's kernels are called thousands of times.
  union Storage {
    Storage() {}  // NOLINT(modernize-use-equals-default): that would be deleted.
    std::array<halide_dimension_t, kMaxDims> dims;
  } storage;
  auto& dims = storage.dims;
  std::transform(dims_.begin(), dims_.end(), dims.begin(), [](const Dim& dim) {
    return halide_dimension_t(0, static_cast<int32_t>(dim.extent), static_cast<int32_t>(dim.stride));
  });
  std::array<halide_buffer_t, kMaxArguments> buffers;
  size_t buffer_count = 0;
  std::array<void*, kMaxArguments> pointers;
  for (size_t i = 0; i < arguments_.size(); ++i) {
    const Argument& argument = arguments_[i];
    pointers[i] = const_cast<uint64_t*>(&argument.bits);
    if (argument.kind == Argument::kScalar) continue;
    // Halide takes no null pointer, even for an empty table.
    auto* address = static_cast<uint8_t*>(argument.table ? argument.table.get() : pointers[i]);
    if (argument.kind == Argument::kView)
      address = static_cast<uint8_t*>(data[argument.role]) + argument.offset;
    if (argument.has_batch())
      dims[argument.first_dim + argument.dim_count - 1].extent = static_cast<int32_t>(count);
    pointers[i] = &(buffers[buffer_count++] = {0, nullptr, address, 0, argument.type, argument.dim_count,
                                               &dims[argument.first_dim], nullptr});
  }
  if (!kPlansForGpus || device_ == nullptr) return call_kernel(*kernel_, pointers.data());
  int status = 0;
  const auto call = [&] { status = call_kernel(*kernel_, pointers.data()); };
  device_->launch(buffers.data(), buffer_count, stream, std::ref(call));
  return status;
}

int Step::run(const TensorData& data, void* stream) const {
  if (!if_misaligned_.empty() && !is_aligned(data)) return if_misaligned_[0].run(data, stream);
  for (int64_t slice = 0, slices = index_count(loops_); slice < slices; ++slice) {
    for (int64_t first = 0; first < batch_.extent; first += part_) {
      const TensorData part = advanced(advanced(data, loops_, slice), batch_, first);
      if (const int status = run_part(part, std::min(part_, batch_.extent - first), stream)) return status;
    }
  }
  return 0;
}

std::string Step::estimates() const {
  std::string text;
  for (const Argument& argument : arguments_) {
    if (!text.empty()) text += '/';
    if (argument.kind == Argument::kScalar) text += std::to_string(argument.bits);
    for (int i = 0; i < argument.dim_count; ++i)
      text += (i == 0 ? "" : ",") + std::to_string(dims_[argument.first_dim + i].extent);
  }
  return text;
}

void refuse_far_stride(const char* name, int64_t stride) {
  refuse(name, " has a stride of ", stride, " within an image, expected at most ", kMaxExtent);
}

Step fitted(Step step) {
  if (step.fits()) return step;
  constexpr std::array<const char*, kRoles> kNames = {"x (or a frame, or affine_grid's theta)",
                                                      "the grid, theta, filter or UV plane", "the output"};
  const auto& buffer =
      *std::find_if_not(step.arguments_.begin(), step.arguments_.end(),
                        [&](const Step::Argument& argument) { return step.reaches(argument); });
  int64_t widest = 0;
  for (int i = 0; i < buffer.dim_count; ++i)
    widest = std::max(widest, std::abs(step.dims_[buffer.first_dim + i].stride));
  if (widest <= kMaxExtent)
    fail(HALOPS_UNSUPPORTED, "one image of the output has over ", kMostGpuOutputs,
         " elements, expected fewer on a GPU");
  refuse_far_stride(kNames[buffer.role], widest);
}

}  // namespace halops::glue
