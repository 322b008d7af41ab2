// dilation2d and erosion2d.
#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string>

#include "operators/operators.h"
#include "plan/gpu_tiles.h"
#include "plan/mask_chain.h"
#include "shapes/attributes.h"
#include "shapes/numbers.h"
#include "shapes/queries.h"

namespace halops::glue {
namespace {

using tables::Mask;
using tables::MaskChain;

constexpr int kY = 1;
constexpr int kX = 2;

// The tuned kernels stage a tile's padded input, which must not dwarf both the image and the filter.
constexpr int64_t kMostStagedWindow = 1 << 18;
constexpr int64_t kMostStagedStride = 8;

constexpr int64_t kMostRowReach = 512;  // In elements.

constexpr int64_t kNarrowRow = 24;
constexpr int64_t kManyPlanes = 16;

bool are_many_and_near(const Axis& planes) {
  const auto is_near = [&](int64_t stride) { return std::abs(stride) <= kMaxExtent / planes.extent; };
  return planes.extent >= kManyPlanes && std::all_of(planes.stride.begin(), planes.stride.end(), is_near);
}

halops_dtype checked_types(const Operands& call, const halops_morphology_options& options) {
  const halops_tensor& filter = call[kSecond];
  const halops_dtype input = call[kInput].dtype;
  const halops_dtype expected = filter.shape.rank == 2 ? HALOPS_BOOL : input;
  const halops_dtype output = output_dtype(call[kInput], options.out_dtype, /*only_moves=*/false,
                                           /*may_be_int32=*/!is_floating(input));
  if (filter.dtype != expected) {
    refuse("filter has dtype ", halops_dtype_name(filter.dtype), ", expected ", halops_dtype_name(expected),
           filter.shape.rank == 2 ? " for a mask of rank 2" : " for weights, as x has");
  }
  if (element_bytes(output) < element_bytes(input)) {
    refuse("out_dtype is ", halops_dtype_name(output), ", expected one that holds x's ",
           halops_dtype_name(input));
  }
  return output;
}

// How a kernel that takes one tap at a time sees the image.
enum Staging {
  kAsGiven,
  kFlatRows,   // Channels are part of the row.
  kFlatInput,  // The same, for the input alone.
  kDealtRows,  // Each row is dealt out to as many as the stride.
};

class MorphologyPlanner {
 public:
  MorphologyPlanner(const Operands& call, const WindowQuery& query, const halops_morphology_options& options,
                    bool erodes, std::optional<Element> pad_value, halops_target target)
      : query_(query),
        erodes_(erodes),
        pad_value_(pad_value),
        input_dtype_(call[kInput].dtype),
        output_dtype_(call[kOutput].dtype),
        input_(call[kInput], query.layout),
        output_(call[kOutput], query.layout),
        carried_(input_, output_),
        is_mask_(call[kSecond].shape.rank == 2) {
    const halops_tensor& filter = call[kSecond];
    const Image weights(filter,
                        Layout(is_mask_ ? "HW" : chosen_name(options, options.filter_layout), filter.shape));
    filter_columns_ = weights.x();
    filter_rows_ = weights.y();
    if (tap_count() > kMaxExtent / 2) {
      refuse("filter has shape ", filter.shape, ", expected fewer than 2^30 taps");
    }
    if (erodes) {
      for (Dim* dim : {&filter_columns_, &filter_rows_}) {
        filter_offset_ += (dim->extent - 1) * dim->stride;
        dim->stride = -dim->stride;
      }
    }
    if (call.has_mask_on_cpu()) {
      mask_ =
          read_mask(&required(static_cast<const uint8_t*>(filter.data), "filter's data") + filter_offset_);
    } else if (!is_mask_) {
      const Axis channels = joint_axis(input_.channels, output_.channels, weights.channels);
      const bool interleaved = std::abs(channels.stride[kOutput]) < std::abs(output_.x().stride);
      carried_.inner = interleaved ? channels : Axis{};
      carried_.outer = folded({joint_axis(input_.batch, output_.batch), interleaved ? Axis{} : channels});
    }
    small_kernel_ = small_kernel(target);
    // Rows of small planes fill no vector, so vectors run across the planes.
    if (!is_gpu(target) && small_kernel_ == nullptr && carried_.inner.extent == 1 &&
        output_.x().extent < kNarrowRow && !carried_.outer.empty() &&
        are_many_and_near(carried_.outer.front())) {
      carried_.inner = take_innermost(carried_.outer);
    }
  }

  Step step(halops_target target) const {
    if (input_dtype_ == output_dtype_ && is_worth_staging()) {
      if (small_kernel_ != nullptr) {
        if (auto step = if_it_fits(by_taps(*small_kernel_))) return *std::move(step);
      }
      if (auto step = flat_step(target)) return *std::move(step);
      if (auto step = is_gpu(target) ? gpu_step(target) : weighted_step(target)) return *std::move(step);
    }
    return fitted(by_taps(general_kernel(with_types("dilate_general_"), target)));
  }

 private:
  Mask read_mask(const uint8_t* first) const {
    Mask mask{static_cast<int32_t>(filter_columns_.extent), static_cast<int32_t>(filter_rows_.extent), {}};
    mask.is_set.resize(tap_count());
    for (int64_t y = 0; y < mask.rows; ++y) {
      const uint8_t* row = first + y * filter_rows_.stride;
      if (filter_columns_.stride == 1) {
        std::copy_n(row, mask.columns, &mask.is_set[y * mask.columns]);
        continue;
      }
      std::generate_n(
          &mask.is_set[y * mask.columns], mask.columns,
          [row, stride = filter_columns_.stride, x = int64_t{0}]() mutable { return row[x++ * stride]; });
    }
    return mask;
  }

  // The offset of a window's last tap.
  int64_t reach(int axis) const { return (query_.kernel[axis] - 1) * query_.dilations[axis]; }

  bool is_worth_staging() const {
    const int64_t window = (reach(kX) + 64) * (reach(kY) + 64);
    const int64_t filter = (filter_columns_.extent + 64) * (filter_rows_.extent + 64);
    return window <= std::max({kMostStagedWindow, input_.x().extent * input_.y().extent, 4 * filter}) &&
           query_.strides[kX] <= kMostStagedStride && query_.strides[kY] <= kMostStagedStride;
  }

  std::string with_types(const char* name) const {
    return name + type_suffix(element_type(input_dtype_)) + "_" + type_suffix(element_type(output_dtype_));
  }

  bool has_dense_pixels() const {
    const int64_t bytes = element_bytes(input_dtype_);
    const int64_t channels = carried_.inner.extent;
    return carried_.inner.is_dense(bytes) && input_.x().is_dense(channels * bytes) &&
           output_.x().is_dense(channels * bytes) &&
           std::max(input_.x().extent + reach(kX), padded_extent(kX)) <= kMaxExtent / 2 / channels;
  }

  // Whether a row of interleaved channels can be taken as one channel.
  bool has_flat_rows() const { return query_.strides[kX] == 1 && has_dense_pixels(); }

  int64_t sum_bytes() const { return input_dtype_ == HALOPS_UINT8 ? 2 : element_bytes(input_dtype_); }
  int64_t tap_count() const { return filter_columns_.extent * filter_rows_.extent; }
  bool is_strided() const { return query_.strides[kX] > 1 || query_.strides[kY] > 1; }
  int64_t padded_extent(int axis) const {
    return output_.space[axis].extent * query_.strides[axis] + reach(axis);
  }

  // For planes whose rows are too short to repay what the other kernels spend on each.
  const Kernel* small_kernel(halops_target target) const {
    constexpr int64_t kMostRowBytes = 512;
    constexpr int64_t kMostStaged = 1 << 15;
    const int64_t width = input_.x().extent;
    const int64_t row_bytes = padded_extent(kX) * sum_bytes();
    if (is_gpu(target) || input_dtype_ != output_dtype_ || carried_.inner.extent > 1 || !has_dense_pixels() ||
        width < 4 || row_bytes > kMostRowBytes || padded_extent(kY) > kMostStaged / padded_extent(kX))
      return nullptr;

    // It also sums the windows that start in the padding after a row, and those that a stride skips.
    const int64_t row_sums = row_bytes * tap_count();  // In bytes.
    const bool wastes = tap_count() * reach(kX) > 48 * width || (is_strided() && row_sums > 5120);
    // A mask's own kernels share maxima between taps.
    const bool may_share = is_mask_ && has_flat_rows() && width >= kNarrowRow &&
                           row_sums > 400 * (filter_rows_.extent + filter_columns_.extent);
    // Threads cannot share a plane.
    const bool needs_threads = carried_.outer.empty() && row_sums * padded_extent(kY) > 1 << 21;
    if (wastes || may_share || needs_threads) return nullptr;
    return tuned_kernel(with_types("dilate_small_"), target, INT64_MAX);
  }

  // For interleaved channels that fill a few vectors at most. Sums at the pixels that a stride skips cost
  // less than staging such channels apart, unless the taps are very many.
  const Kernel* pixels_kernel(halops_target target) const {
    constexpr int64_t kSumsToStagedPixel = 20;  // In vectors.
    constexpr int64_t kMostVectors = 3;
    const int64_t pixel_bytes = carried_.inner.extent * sum_bytes();
    // The planes kernel stages these in whole vectors.
    if (carried_.inner.extent == 1 && query_.strides[kX] <= 2) return nullptr;
    if (!has_dense_pixels() || reach(kX) * carried_.inner.extent > kMostRowReach) return nullptr;
    const Kernel* kernel = tuned_kernel(with_types("dilate_pixels_"), target, INT64_MAX);
    if (kernel == nullptr) return nullptr;
    if (is_strided() ? pixel_bytes > kMostVectors * kernel->vector_bytes
                     : pixel_bytes >= kernel->vector_bytes)
      return nullptr;
    const int64_t wasted = tap_count() * (query_.strides[kX] - 1) * pixel_bytes / kernel->vector_bytes;
    return wasted <= kSumsToStagedPixel * query_.strides[kX] * query_.strides[kY] ? kernel : nullptr;
  }

  std::optional<Step> weighted_step(halops_target target) const {
    const Axis& channels = carried_.inner;
    const Kernel* kernel = nullptr;
    // The end of a flat row may be stored element by element, so it should be a small part.
    const int64_t row = output_.x().extent * channels.extent;
    if (has_flat_rows() && query_.strides[kY] == 1 && reach(kX) * channels.extent <= kMostRowReach &&
        row >= (input_dtype_ == HALOPS_UINT8 ? 512 : 128)) {
      kernel = tuned_kernel(with_types("dilate_rows_"), target, row * sum_bytes() / 2);
      if (kernel != nullptr) return if_it_fits(by_taps(*kernel, kFlatRows));
    }
    if (const Kernel* pixels = pixels_kernel(target)) return if_it_fits(by_taps(*pixels, kFlatInput));
    if ((channels.is_dense(element_bytes(input_dtype_)) || channels.extent >= kManyPlanes) &&
        output_.x().extent >= 4) {
      kernel = tuned_kernel(with_types("dilate_channels_"), target, channels.extent * sum_bytes());
    }
    if (kernel != nullptr) return if_it_fits(by_taps(*kernel));
    const int64_t padded_rows = (output_.y().extent + 8) * query_.strides[kY] + reach(kY);
    if (channels.extent <= 16 && padded_rows * query_.strides[kX] <= kMaxExtent) {
      kernel = tuned_kernel(with_types("dilate_planes_"), target, output_.x().extent * sum_bytes());
    }
    if (kernel == nullptr) return {};
    return if_it_fits(by_taps(*kernel, kDealtRows));
  }

  // The bytes of a GPU's tile with this much around it.
  static int64_t tile_bytes(int64_t reach_x, int64_t reach_y, int64_t element_bytes) {
    return (tables::kWindowTile.width + reach_x) * (tables::kWindowTile.height + reach_y) * element_bytes;
  }

  std::optional<Step> gpu_step(halops_target target) const {
    // A tile is worth sharing if its windows read each of its elements several times.
    const int64_t channels = carried_.inner.extent;
    const int64_t bytes = tile_bytes(reach(kX) * channels, reach(kY), 4);
    const bool shares = has_flat_rows() && query_.strides[kY] == 1 && bytes <= tables::kSharedBytes &&
                        output_.x().extent * channels >= tables::kWindowTile.width / 2 &&
                        4 * bytes <= tile_bytes(0, 0, 4) * tap_count();
    const Kernel* kernel = tuned_kernel(with_types(shares ? "dilate_rows_" : "dilate_channels_"), target, 0);
    if (kernel == nullptr) return {};
    return if_it_fits(by_taps(*kernel, shares ? kFlatRows : kAsGiven));
  }

  // Whether a GPU's block holds every level of a chain.
  bool fits_in_block(const MaskChain& chain) const {
    const int64_t bytes = element_bytes(input_dtype_);
    const int64_t pixel = query_.dilations[kX] * carried_.inner.extent;
    int64_t columns = filter_columns_.extent - 1;
    int64_t rows = filter_rows_.extent - chain.first_rows;
    int64_t total = 0;
    for (size_t level = 0; level <= MaskChain::kMostLinks; ++level) {
      total += tile_bytes(columns * pixel, rows * query_.dilations[kY], bytes);
      if (level >= chain.links.size() || chain.links[level].empty()) continue;
      columns -= chain.links[level].back().x;
      rows -= chain.links[level].back().y;
    }
    return query_.strides[kY] == 1 && total <= tables::kSharedBytes;
  }

  Step by_taps(const Kernel& kernel, Staging staging = kAsGiven) const {
    const halide_type_t type = element_type(input_dtype_);
    const Axis& channels = carried_.inner;
    const int64_t dealt = staging == kDealtRows ? query_.strides[kX] : 1;
    const int64_t flat = staging == kFlatRows || staging == kFlatInput ? channels.extent : 1;
    Step step(kernel, carried_.outer);
    const auto dims = [&](Role role, const Image& image) -> std::vector<Dim> {
      if (flat == 1 || (role == kOutput && staging == kFlatInput))
        return {channels.of(role), image.x(), image.y()};
      return {{}, {image.x().extent * flat, channels.stride[role]}, image.y()};
    };
    step.view(kInput, type, dims(kInput, input_));
    if (is_mask_) {
      // Adding -0 changes no number, not even -0.
      const halops_number weight = {HALOPS_NUMBER_REAL, {-0.0}};
      step.constant_view(to_element(weight, input_dtype_, "").bits, type,
                         {channels.extent, filter_columns_.extent, filter_rows_.extent});
    } else {
      step.view(kSecond, type, {channels.of(kSecond), filter_columns_, filter_rows_}, filter_offset_);
    }
    if (is_mask_ && !mask_) {
      step.view(kSecond, bits_type(1), {filter_columns_, filter_rows_}, filter_offset_);
    } else {
      step.constant_view(1, bits_type(1), {filter_columns_.extent, filter_rows_.extent});
    }
    std::vector<int32_t> taps;
    for (int32_t y = 0, index = 0; y < filter_rows_.extent; ++y) {
      for (int32_t x = 0; x < filter_columns_.extent; ++x, ++index) {
        if (mask_ && mask_->is_set[index] == 0) continue;
        const int64_t dx = x * query_.dilations[kX] * flat;
        const int64_t dy = y * query_.dilations[kY] * dealt + dx % dealt;
        taps.insert(taps.end(), {static_cast<int32_t>(dx / dealt), static_cast<int32_t>(dy), x, y});
      }
    }
    step.cost(static_cast<int64_t>(taps.size()) / 8 + 1);
    step.table(std::move(taps), 4);
    for (const int64_t value :
         {reach(kX) * flat / dealt, reach(kY) * dealt + dealt - 1, query_.strides[kX] * flat,
          query_.strides[kY], query_.before[kX] * flat, query_.before[kY]}) {
      step.scalar(static_cast<int32_t>(value));
    }
    step.scalar(erodes_).scalar(!pad_value_).scalar(pad_value_ ? pad_value_->value : 0.0).scalar(is_mask_);
    return step.view(kOutput, element_type(output_dtype_), dims(kOutput, output_));
  }

  // The bits to flip for the kernel's maximum, of unsigned integers or of floats, to be the one wanted.
  uint32_t flip() const {
    const halide_type_t type = element_type(input_dtype_);
    const uint32_t sign = uint32_t{1} << (type.bits - 1);
    if (is_floating(input_dtype_)) return erodes_ ? sign : 0;
    return (type.code == halide_type_int ? sign : 0) ^ (erodes_ ? ~uint32_t{0} : 0);
  }

  std::optional<Step> flat_step(halops_target target) const {
    const int64_t bytes = element_bytes(input_dtype_);
    const int64_t channels = carried_.inner.extent;
    if (!mask_ || !has_flat_rows()) return {};
    const halide_type_t type = is_floating(input_dtype_) ? element_type(input_dtype_) : bits_type(bytes);
    const Dim input_row = {input_.x().extent * channels, bytes};
    const Dim output_row = {output_.x().extent * channels, bytes};
    MaskChain chain =
        tables::decompose(*mask_, !is_gpu(target) && query_.strides[kY] == 1 && query_.dilations[kY] == 1);
    if (is_gpu(target) && !fits_in_block(chain)) return {};
    const Kernel* kernel = tuned_kernel((chain.scans ? "dilate_box_" : "dilate_flat_") + type_suffix(type),
                                        target, std::min(input_row.extent, output_row.extent) * bytes / 4);
    if (kernel == nullptr) return {};

    const auto depth = static_cast<int32_t>(chain.links.size());
    const auto across = [&](int32_t columns) {
      return static_cast<int32_t>(columns * query_.dilations[kX] * channels);
    };
    const auto down = [&](int32_t rows) { return static_cast<int32_t>(rows * query_.dilations[kY]); };
    Step step(*kernel, carried_.outer);
    step.cost(chain.cost());
    chain.links.resize(MaskChain::kMostLinks);
    chain.taps.resize(MaskChain::kMostLinks + 1);
    step.view(kInput, type, {input_row, input_.y()});
    step.scalar(chain.first_rows).scalar(down(1));
    std::vector<int32_t> taps;
    std::vector<int32_t> tap_counts;
    const auto add_list = [&](const tables::MaskTaps& list) {
      for (const tables::MaskTap& tap : list) taps.insert(taps.end(), {across(tap.x), down(tap.y)});
      tap_counts.push_back(static_cast<int32_t>(list.size()));
    };
    for (size_t level = 0; level < chain.taps.size(); ++level) {
      add_list(chain.taps[level]);
      if (level < chain.links.size()) add_list(chain.links[level]);
    }
    if (taps.empty()) return {};

    step.table(taps, 2);
    for (const int32_t count : tap_counts) step.scalar(count);
    for (const tables::MaskTaps& link : chain.links) {
      const tables::MaskTap largest = link.empty() ? tables::MaskTap{} : link.back();
      step.scalar(across(largest.x)).scalar(down(largest.y));
    }
    step.scalar(depth);
    for (const int64_t value : {reach(kX) * channels, reach(kY) - down(chain.first_rows - 1),
                                query_.before[kX] * channels, query_.before[kY], query_.strides[kY]}) {
      step.scalar(static_cast<int32_t>(value));
    }
    constexpr uint32_t kMinusInfinity = 0xFF800000;
    const uint32_t skipped = (is_floating(input_dtype_) ? kMinusInfinity : 0) ^ flip();
    step.scalar(flip()).scalar(pad_value_ ? static_cast<uint32_t>(pad_value_->bits) : skipped);
    step.view(kOutput, type, {output_row, output_.y()});
    return if_it_fits(std::move(step));
  }

  const WindowQuery& query_;
  bool erodes_;
  std::optional<Element> pad_value_;
  halops_dtype input_dtype_, output_dtype_;
  Image input_, output_;
  CarriedAxes carried_;
  bool is_mask_;
  Dim filter_columns_, filter_rows_;  // Reversed for erosion.
  int64_t filter_offset_ = 0;
  const Kernel* small_kernel_ = nullptr;
  std::optional<Mask> mask_;  // None for one on a device, which only a kernel can read.
};

Steps plan_morphology(const Operands& call, const halops_morphology_options& options, bool erodes,
                      halops_target target) {
  const WindowQuery query = query_morphology(call[kInput].shape, call[kSecond].shape, options);
  const halops_dtype dtype = checked_types(call, options);
  std::optional<Element> pad_value;
  if (options.pad_value.kind != HALOPS_NUMBER_UNSET)
    pad_value = to_element(options.pad_value, dtype, "pad_value");
  if (!call.expect_output(query.output, dtype)) return {};
  return only(MorphologyPlanner(call, query, options, erodes, pad_value, target).step(target));
}

}  // namespace

Steps plan_dilation2d(const Operands& call, const halops_morphology_options& options, halops_target target) {
  return plan_morphology(call, options, false, target);
}

Steps plan_erosion2d(const Operands& call, const halops_morphology_options& options, halops_target target) {
  return plan_morphology(call, options, true, target);
}

}  // namespace halops::glue
