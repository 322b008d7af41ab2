#include "execution/step.h"

#include <algorithm>
#include <cmath>

#include "devices/device.h"
#include "execution/halide_hooks.h"
#include "execution/thread_pool.h"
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
  part_ = batch_.extent;
  loops_.erase(longest);
}

Step::Argument& Step::add_buffer(Argument::Kind kind, halide_type_t type) {
  Argument& buffer = arguments_.emplace_back();
  buffer.kind = kind;
  // Half types pass as their bits.
  buffer.type = type.bits == 16 && type.code != halide_type_int ? bits_type(2) : type;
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
  Argument& constant = add_buffer(Argument::kConstant, type);
  constant.bits = bits;
  constant.bytes = type.bytes();
  for (const int64_t extent : extents) add_dim({extent, 0});
  add_dim({batch_.extent, 0});
  return *this;
}

Step& Step::add_table(void* values, halide_type_t type, int64_t count, int64_t row_length) {
  Argument& table = add_buffer(Argument::kTable, type);
  table.table = values;
  table.bytes = count * type.bytes();
  add_dim({row_length == 0 ? count : row_length, type.bytes()});
  if (row_length != 0) add_dim({count / row_length, row_length * type.bytes()});
  return *this;
}

Step& Step::shift(Role role, int64_t offset) {
  for (Argument& argument : arguments_) {
    if (argument.kind == Argument::kView && argument.role == role) argument.offset += offset;
  }
  for (Step& other : if_misaligned_) other.shift(role, offset);
  return *this;
}

Step& Step::if_misaligned(Step narrower) {
  if_misaligned_ = only(std::move(narrower));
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
  if (is_gpu(kernel_->identity.target) && buffer.role == kOutput && count > kMostGpuOutputs) return false;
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
  while (!fits()) {
    if (part_ == 1) return false;
    part_ = (part_ + 1) / 2;
    for (const Argument& buffer : arguments_) {
      if (!buffer.has_batch()) continue;
      Dim& batch = dims_[buffer.first_dim + buffer.dim_count - 1];
      batch = {part_, part_ == 1 ? 1 : batch.stride};
    }
  }
  return true;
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
    std::memcpy(&block[place], argument.table != nullptr ? argument.table : &argument.bits, argument.bytes);
  }
  if (block.empty()) return;
  tables_ = {device.upload(block)};
  device_bytes_ = block.size();
  for (const auto& [argument, place] : places)
    argument->table = static_cast<uint8_t*>(tables_[0].get()) + place;
}

size_t Step::device_bytes() const {
  return device_bytes_ + (if_misaligned_.empty() ? 0 : if_misaligned_[0].device_bytes());
}

bool Step::is_aligned(const TensorData& data) const {
  return std::all_of(arguments_.begin(), arguments_.end(), [&](const Argument& view) {
    return view.kind != Argument::kView ||
           (reinterpret_cast<uintptr_t>(data[view.role]) + view.offset) % view.type.bytes() == 0;
  });
}

void Step::run_part(const TensorData& data, int64_t count, const halops_context& context,
                    Workspace& workspace) const {
  std::array<halide_dimension_t, kMaxDims> dims;
  std::transform(dims_.begin(), dims_.end(), dims.begin(), [](const Dim& dim) {
    return halide_dimension_t(0, static_cast<int32_t>(dim.extent), static_cast<int32_t>(dim.stride));
  });
  std::array<halide_buffer_t, kMaxArguments> buffers;
  size_t buffer_count = 0;
  std::array<void*, kMaxArguments> pointers{};
  for (size_t i = 0; i < arguments_.size(); ++i) {
    const Argument& argument = arguments_[i];
    pointers[i] = const_cast<uint64_t*>(&argument.bits);
    if (argument.kind == Argument::kScalar) continue;
    auto* address = static_cast<uint8_t*>(argument.table != nullptr ? argument.table : pointers[i]);
    if (argument.kind == Argument::kView)
      address = static_cast<uint8_t*>(data[argument.role]) + argument.offset;
    if (argument.has_batch())
      dims[argument.first_dim + argument.dim_count - 1].extent = static_cast<int32_t>(count);
    pointers[i] = &(buffers[buffer_count++] = {0, nullptr, address, 0, argument.type, argument.dim_count,
                                               &dims[argument.first_dim], nullptr});
  }
  const auto call = [&] { call_kernel(*kernel_, pointers.data(), context, workspace); };
  if (device_ == nullptr) return call();
  device_->launch(buffers.data(), buffer_count, context.stream, std::ref(call));
}

void Step::run(const TensorData& data, const halops_context& context, Workspace& workspace) const {
  if (!if_misaligned_.empty() && !is_aligned(data)) return if_misaligned_[0].run(data, context, workspace);
  const double worthwhile = 1 + output_bytes_ * static_cast<double>(part_) * cost_ / kBytesPerThread;
  halops_context settings = context;
  settings.threads = device_ != nullptr || worthwhile < 2
                         ? 1
                         : static_cast<int32_t>(std::min<double>(allowed_threads(context), worthwhile));

  int64_t slices = 1;
  for (const Axis& loop : loops_) slices *= loop.extent;
  for (int64_t slice = 0; slice < slices; ++slice) {
    for (int64_t first = 0; first < batch_.extent; first += part_) {
      TensorData part = data;
      const auto advance = [&](const Axis& axis, int64_t index) {
        for (int role = 0; role < kRoles; ++role) {
          if (part[role] != nullptr)
            part[role] = static_cast<uint8_t*>(part[role]) + index * axis.stride[role];
        }
      };
      advance(batch_, first);
      int64_t rest = slice;
      for (const Axis& loop : loops_) {
        advance(loop, rest % loop.extent);
        rest /= loop.extent;
      }
      run_part(part, std::min(part_, batch_.extent - first), settings, workspace);
    }
  }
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

Step fitted(Step step) {
  if (step.fit()) return step;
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
  refuse(kNames[buffer.role], " has a stride of ", widest, " within an image, expected at most ", kMaxExtent);
}

}  // namespace halops::glue
