#include <algorithm>
#include <cstdlib>
#include <optional>

#include "base/elements.h"
#include "operators/common/candidates.h"
#include "operators/common/planners.h"
#include "operators/moves/columns.h"
#include "operators/moves/copy.h"
#include "operators/moves/words.h"
#include "operators/pad/query.h"
#include "tables/byte_shuffle.h"

namespace halops::glue {
namespace {

// An axis of the input once it is cropped, and the pads around it.
struct PadAxis {
  Axis kept;
  int64_t before = 0;
  int64_t after = 0;

  bool is_padded() const { return before > 0 || after > 0; }
  Axis padded() const { return {before + kept.extent + after, kept.stride}; }
};

// The input index that each output index repeats. A constant is zero.
std::vector<int32_t> pad_sources(const PadAxis& axis, halops_pad_mode mode) {
  const int64_t extent = axis.kept.extent;
  const int64_t edge = mode == HALOPS_PAD_SYMMETRIC ? 1 : 0;
  const int64_t period = mode == HALOPS_PAD_WRAP ? extent : std::max<int64_t>(2 * (extent - 1 + edge), 1);
  const auto source = [&](int64_t offset) -> int64_t {
    if (offset >= 0 && offset < extent) return offset;
    if (mode == HALOPS_PAD_CONSTANT) return tables::kNoSource;
    if (mode == HALOPS_PAD_EDGE) return offset < 0 ? 0 : extent - 1;
    const int64_t phase = (offset % period + period) % period;
    return phase < extent ? phase : period - phase - edge;
  };
  std::vector<int32_t> sources(axis.padded().extent);
  int64_t offset = -axis.before;
  for (int32_t& entry : sources) entry = static_cast<int32_t>(source(offset++));
  return sources;
}

class PadPlanner {
 public:
  PadPlanner(const Operands& call, const PadQuery& query, const halops_pad_options& options,
             const Machine& machine)
      : mode_(options.mode),
        machine_(machine),
        element_bytes_(element_bytes(call[kInput].dtype)),
        type_(bits_dtype(element_bytes_)) {
    if (!call.has(kSecond)) {
      value_ = mode_ == HALOPS_PAD_CONSTANT ? to_element(options.value, call[kInput].dtype, "value").bits : 0;
    }
    std::vector<PadAxis> axes;
    for (int i = 0; i < query.output.rank; ++i) {
      const Dim input = dim_of(call[kInput], i);
      const int64_t cropped_before = std::max<int64_t>(-query.before[i], 0);
      const int64_t kept = input.extent - cropped_before - std::max<int64_t>(-query.after[i], 0);
      const Axis axis = {std::max<int64_t>(kept, 0), {input.stride, 0, dim_of(call[kOutput], i).stride}};
      if (kept <= 0) {
        axes.push_back({axis, query.output.extents[i]});
        continue;
      }
      input_offset_ += cropped_before * input.stride;
      axes.push_back({axis, std::max<int64_t>(query.before[i], 0), std::max<int64_t>(query.after[i], 0)});
    }
    fold(std::move(axes));
  }

  Work work() const {
    const auto is_empty = [](const PadAxis& axis) { return axis.kept.extent == 0; };
    if (std::any_of(axes_.begin(), axes_.end(), is_empty)) return only(fill(axes_));
    if (machine_.is_gpu()) return only(on_gpu());
    return first_of<Work>(*this, {&PadPlanner::by_shuffling, &PadPlanner::by_overwriting,
                                  &PadPlanner::by_rows, &PadPlanner::by_slabs})
        .value();
  }

 private:
  // Puts the output's innermost axis first, and merges neighbours that are not padded.
  void fold(std::vector<PadAxis> axes) {
    std::sort(axes.begin(), axes.end(), [](const PadAxis& a, const PadAxis& b) {
      return std::abs(a.kept.stride[kOutput]) < std::abs(b.kept.stride[kOutput]);
    });
    Axes plain;
    const auto flush = [&] {
      for (const Axis& axis : folded(std::exchange(plain, {}))) axes_.push_back({axis});
    };
    for (const PadAxis& axis : axes) {
      if (axis.is_padded()) {
        flush();
        axes_.push_back(axis);
      } else {
        plain.push_back(axis.kept);
      }
    }
    flush();
  }

  Step fill(const std::vector<PadAxis>& axes) const {
    Axes region;
    for (const PadAxis& axis : axes) region.push_back(axis.padded());
    return fill_step(region, element_bytes_, value_, machine_);
  }

  template <size_t kRank>
  contracts::View<kRank> input_view(const std::vector<PadAxis>& own) const {
    contracts::View<kRank> view{kInput, type_, {}, input_offset_};
    for (size_t i = 0; i < kRank; ++i) view.dims[i] = own[i].kept.of(kInput);
    return view;
  }

  contracts::View<0> value_view() const { return {kSecond, type_, {}, 0, value_}; }

  // Gives a kernel the innermost axis and every padded one. Returns the rest.
  static Axes choose_own(std::vector<PadAxis>& axes, size_t count) {
    Axes outer;
    for (size_t i = axes.size(); i-- > 1;) {
      if (axes[i].is_padded()) continue;
      outer.push_back(axes[i].kept);
      axes.erase(axes.begin() + static_cast<std::ptrdiff_t>(i));
    }
    axes.resize(std::max(count, axes.size()));
    return outer;
  }

  bool has_rows_within(int64_t most_bytes) const {
    int64_t bytes = element_bytes_;
    for (const PadAxis& axis : axes_) {
      bytes *= axis.kept.extent;
      if (axis.is_padded() || bytes > most_bytes) return bytes <= most_bytes;
    }
    return false;
  }

  Work copy_inside() const {
    Axes inside;
    int64_t output_offset = 0;
    for (const PadAxis& axis : axes_) {
      inside.push_back(axis.kept);
      output_offset += axis.before * axis.kept.stride[kOutput];
    }
    Step copy = copy_step(inside, element_bytes_, machine_);
    copy.shift(kInput, input_offset_).shift(kOutput, output_offset);
    return only(std::move(copy));
  }

  // For any view. The moves copy it, and only the slabs on either side of each axis go element by element.
  Offer<Work> by_slabs() const {
    return {"pad_by_slabs", [this] {
              Work work;
              PadPlanner slab = *this;
              int64_t offset = 0;
              for (PadAxis& axis : slab.axes_) {
                const auto [kept, before, after] = axis;
                const int64_t stride = kept.stride[kOutput];
                // A negative pad crops the image away.
                for (const PadAxis& side :
                     {PadAxis{kept, before, -kept.extent}, PadAxis{kept, -kept.extent, after}}) {
                  axis = side;
                  if (!side.is_padded()) continue;
                  append(work, only(mode_ == HALOPS_PAD_CONSTANT ? fill(slab.axes_) : slab.by_elements()),
                         offset + (before - side.before) * stride);
                }
                axis = {kept};
                offset += before * stride;
              }
              append(work, copy_inside());
              return work;
            }};
  }

  // Fills the whole output in long runs and copies the input over it, which beats a test for each border.
  Offer<Work> by_overwriting() const {
    if (mode_ != HALOPS_PAD_CONSTANT || !has_rows_within(kMostOverwrittenBytes)) return {};
    return {"pad_by_overwriting", [this] {
              Work work = only(fill(axes_));
              append(work, copy_inside());
              return work;
            }};
  }

  // A table of columns makes a short row's borders part of its vectors.
  Offer<Work> by_shuffling() const {
    if (value_ != uint64_t{0} && mode_ == HALOPS_PAD_CONSTANT) return {};
    if (!has_rows_within(kMostShuffledBytes)) return {};
    return {"pad_by_shuffling", [this]() -> std::optional<Work> {
              constexpr int64_t kLongestTable = 1 << 14;
              std::vector<PadAxis> own = axes_;
              const Axes outer = choose_own(own, 1);
              std::vector<GatherAxis> axes;
              for (const PadAxis& axis : own) {
                if (axis.padded().extent > kLongestTable) return {};
                axes.push_back({axis.kept.of(kInput), axis.padded().of(kOutput), pad_sources(axis, mode_)});
              }
              auto step = shuffle_step(std::move(axes), outer, element_bytes_, machine_);
              if (step) step->shift(kInput, input_offset_);
              return only(std::move(step));
            }};
  }

  Offer<Work> by_rows() const {
    const auto kernel = machine_.find(contracts::pad_rows, of_width(element_bytes_));
    if (!kernel || axes_.empty() || !axes_[0].kept.is_dense(element_bytes_) ||
        !axes_[0].padded().of(kOutput).is_dense(element_bytes_))
      return {};
    return {"pad_rows", [this, kernel] { return bind_rows(kernel); }};
  }

  std::optional<Work> bind_rows(KernelOf<contracts::PadRowsArguments> kernel) const {
    // The kernel writes a row's borders one element at a time, so a wide pixel is better as a row of its own.
    constexpr int64_t kWidePixelBytes = 64;
    std::vector<PadAxis> own = axes_;
    int64_t pixel_elements = 1;
    const int64_t pixel_bytes = own[0].kept.extent * element_bytes_;
    if (!own[0].is_padded() && own.size() > 1 && own[1].kept.is_dense(pixel_bytes) &&
        own[1].kept.stride[kOutput] == pixel_bytes &&
        (pixel_bytes < kWidePixelBytes || mode_ == HALOPS_PAD_CONSTANT)) {
      pixel_elements = own[0].kept.extent;
      own.erase(own.begin());
    }
    const PadAxis pixels = own[0];
    // As where small pixels have gaps between them.
    if (!pixels.is_padded() && own.size() > 1 && pixel_bytes < tables::kGroupBytes && pixel_elements == 1)
      return {};
    own[0] = {{pixels.kept.extent * pixel_elements, {element_bytes_, 0, element_bytes_}}};
    std::vector<PadAxis> border = own;
    Axes outer = choose_own(own, 3);
    if (own.size() > 3) return {};
    if (own[1].padded().extent == 1 && !outer.empty()) {
      own[1] = {outer.back()};
      outer.pop_back();
    }

    Work work;
    int64_t offset = 0;
    const auto next_part = [&](int64_t count, bool is_border) -> contracts::View<3> {
      const int64_t elements = count * pixel_elements;
      const bool fill_apart = is_border && mode_ == HALOPS_PAD_CONSTANT && elements > kWidestScalarBorder;
      if (fill_apart) {
        border[0].kept.extent = elements;
        append(work, only(fill(border)), offset);
      }
      return {kOutput,
              type_,
              {{{fill_apart ? 0 : elements, element_bytes_},
                own[1].padded().of(kOutput),
                own[2].padded().of(kOutput)}},
              std::exchange(offset, offset + elements * element_bytes_)};
    };
    contracts::PadRowsArguments arguments;
    arguments.input = input_view<3>(own);
    arguments.value = value_view();
    arguments.pixel_elements = pixel_elements;
    arguments.pixels_before = pixels.before;
    arguments.rows_before = own[1].before;
    arguments.planes_before = own[2].before;
    arguments.mode = mode_;
    arguments.before = next_part(pixels.before, true);
    arguments.inside = next_part(pixels.kept.extent, false);
    arguments.after = next_part(pixels.after, true);
    Step step(kernel, arguments, outer);
    if (!step.fits()) return {};
    append(work, only(std::move(step)));
    return work;
  }

  // Whether the narrow kernel's arithmetic finds every source.
  bool has_narrow_pads() const {
    const bool repeats = mode_ != HALOPS_PAD_CONSTANT && mode_ != HALOPS_PAD_EDGE;
    return std::all_of(axes_.begin(), axes_.end(), [&](const PadAxis& axis) {
      return axis.padded().extent < kMaxExtent / 2 &&
             (!repeats || std::max(axis.before, axis.after) < axis.kept.extent);
    });
  }

  template <size_t kRank>
  Step by_elements(KernelOf<contracts::PadArguments<kRank>> kernel, const std::vector<PadAxis>& own,
                   const Axes& outer) const {
    constexpr int64_t kCost = 8;
    contracts::PadArguments<kRank> arguments{
        input_view<kRank>(own), value_view(), {}, mode_, {kOutput, type_, {}}};
    for (size_t i = 0; i < kRank; ++i) {
      arguments.before[i] = own[i].before;
      arguments.output.dims[i] = own[i].padded().of(kOutput);
    }
    return {kernel, arguments, outer, kCost};
  }

  Step by_elements() const {
    std::vector<PadAxis> own = axes_;
    const Axes outer = choose_own(own, contracts::kNarrowPadRank);
    const auto narrow = machine_.find(contracts::pad_narrow, of_width(element_bytes_));
    if (narrow && own.size() == contracts::kNarrowPadRank && has_narrow_pads()) {
      if (auto step = if_it_fits(by_elements(narrow, own, outer))) return *std::move(step);
    }
    own.resize(HALOPS_MAX_RANK);
    return fitted(
        by_elements(machine_.require(contracts::pad_general, of_width(element_bytes_)), own, outer));
  }

  Step on_gpu() const {
    if (!value_ || axes_.empty() || axes_[0].is_padded()) return by_elements();
    Axes others;
    for (size_t i = 1; i < axes_.size(); ++i) others.push_back(axes_[i].kept);
    return in_widest_words(axes_[0].kept, element_bytes_, others, [&](const Axis& run, int64_t bytes) {
      PadPlanner wide = *this;
      wide.axes_[0].kept = run;
      for (; wide.element_bytes_ < bytes; wide.element_bytes_ *= 2)
        *wide.value_ |= *wide.value_ << (8 * wide.element_bytes_);
      wide.type_ = bits_dtype(bytes);
      return wide.by_elements();
    });
  }

  // Longer rows repay the fixed cost that by_rows has for each.
  static constexpr int64_t kMostOverwrittenBytes = 128;
  static constexpr int64_t kMostShuffledBytes = 60;

  // In elements. A wider constant border is worth a vectorized pass of its own.
  static constexpr int64_t kWidestScalarBorder = 12;

  halops_pad_mode mode_;
  const Machine& machine_;
  int64_t element_bytes_;
  halops_dtype type_;
  std::optional<uint64_t> value_;  // None if a tensor gives it.
  int64_t input_offset_ = 0;
  std::vector<PadAxis> axes_;
};

void check_value_tensor(const Operands& call, const halops_pad_options& options) {
  const halops_tensor& value = call[kSecond];
  if (options.value.kind != HALOPS_NUMBER_UNSET)
    refuse("value is given as a tensor and as a number, expected one of them");
  const Shape shape(value.shape);
  if (value.dtype != call[kInput].dtype ||
      std::any_of(shape.begin(), shape.end(), [](int64_t extent) { return extent != 1; })) {
    refuse("value is ", halops_dtype_name(value.dtype), " ", value.shape, ", expected one element of ",
           halops_dtype_name(call[kInput].dtype));
  }
}

Work plan(const Operands& call, const halops_pad_options& options, halops_dtype dtype,
          const Machine& machine) {
  if (call.has(kSecond)) check_value_tensor(call, options);
  const PadQuery query = query_pad(call[kInput].shape, options);
  const PadPlanner planner(call, query, options, machine);
  return call.expect_output(query.output, dtype) ? planner.work() : Work{};
}

}  // namespace

void plan_pad(Parts& parts, const void* options, const Machine& machine) {
  plan_one(descriptors::pad, plan, parts, options, machine);
}

}  // namespace halops::glue
