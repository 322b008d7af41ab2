#include "operators/resize/plan_cpu.h"

#include <algorithm>
#include <utility>

#include "operators/common/candidates.h"
#include "operators/resize/taps.h"
#include "operators/resize/tiles.h"
#include "tables/fixed_point.h"

namespace halops::glue {
namespace {

using contracts::Variant;
using tables::TapTable;

struct Method {
  Arithmetic arithmetic;
  bool x_first;
};

// The same planes with x and y changed over. The passes then are too, so the result stays.
PlaneResize crosswise(PlaneResize job) {
  std::swap(job.columns, job.rows);
  job.input = job.input.transposed();
  job.output = job.output.transposed();
  return job;
}

// Two passes over flat rows, of which the one along x runs on transposed strips.
class RowsKernel {
 public:
  RowsKernel(const PlaneResize& job, Method method, const Variant& variant, bool clips,
             const Machine& machine)
      : job_(job),
        method_(method),
        clips_(clips),
        machine_(machine),
        kernel_(machine.nearest(method.x_first ? contracts::resize_x_first : contracts::resize_y_first,
                                variant, (method.x_first ? job.output : job.input).row_elements())) {}

  bool exists() const { return static_cast<bool>(kernel_); }

  // How many times over its rows must be widened to fill the kernel's vectors.
  double padding() const {
    const int64_t row = (method_.x_first ? job_.output : job_.input).row_elements();
    return std::max(static_cast<double>(kernel_.least_extent) / static_cast<double>(row), 1.0);
  }

  Offer<Work> offer(const char* name) const {
    // A strip holds a whole window of each of its rows, however few rows the image has.
    constexpr int64_t kWidestWindow = 1 << 16;
    if (!kernel_ || job_.columns->taps * channels() > kWidestWindow) return {};
    return {name, [this] { return run_on_planes(job_, plane_kernel(), machine_); }, cycles()};
  }

 private:
  int64_t channels() const { return job_.input.channels.extent; }
  int64_t strip_rows() const { return contracts::strip_rows(is_floating(kernel_->variant.weights)); }

  double cycles() const {
    constexpr double kToTranspose = 1.5;  // For each vector, on the way in and again on the way out.
    constexpr double kToTap = 0.6;
    const Pixels& input = job_.input;
    const Pixels& output = job_.output;
    const double input_row = static_cast<double>(input.row_elements()) * (method_.x_first ? 1 : padding());
    const double output_row = static_cast<double>(output.row_elements()) * (method_.x_first ? padding() : 1);
    const int64_t rows = divided_up((method_.x_first ? input : output).y.extent, strip_rows()) * strip_rows();
    const double along_x =
        static_cast<double>(rows) * (kToTranspose * (input_row + output_row) +
                                     kToTap * output_row * static_cast<double>(job_.columns->taps));
    const double along_y =
        kToTap * static_cast<double>(job_.rows->sources.size()) * (method_.x_first ? output_row : input_row);
    return (along_x + along_y) * contracts::bytes_of(kernel_->variant.weights) / kernel_->vector_bytes +
           staging_cycles(input, kernel_->variant.input) + staging_cycles(output, kernel_->variant.output);
  }

  PlaneKernel plane_kernel() const {
    PlaneKernel result{
        kernel_->variant.input, kernel_->variant.output,
        [this](TapTable columns, int64_t width) { return bind_columns(std::move(columns), width); }};
    (method_.x_first ? result.least_output_width : result.least_input_width) =
        divided_up(kernel_.least_extent, channels());
    result.strip_rows = strip_rows();
    result.has_input_strips = method_.x_first;
    return result;
  }

  PlaneKernel::BindRows bind_columns(TapTable columns, int64_t input_width) const {
    const auto block = method_.x_first ? contracts::x_first_block : contracts::y_first_block;
    contracts::ResizeRowsArguments shared;
    adapt(columns, method_.arithmetic, method_.x_first, job_.input.dtype);
    set_element_tables(shared, columns, channels(), input_width * channels(),
                       block(kernel_->vector_bytes, kernel_->variant));
    shared.x = tap_arguments(std::move(columns), method_.arithmetic, method_.x_first);
    shared.clips = clips_;
    return [this, arguments = std::move(shared)](TapTable rows, const Pixels& input, const Pixels& output,
                                                 Axes outer) mutable {
      arguments.input = input.flat_view(kInput);
      arguments.y = adapted_taps(std::move(rows), method_.arithmetic, !method_.x_first, job_.input.dtype);
      arguments.output = output.flat_view(kOutput);
      return Step(kernel_, arguments, std::move(outer), job_.work_of_output());
    };
  }

  const PlaneResize& job_;
  Method method_;
  bool clips_;
  const Machine& machine_;
  KernelOf<contracts::ResizeRowsArguments> kernel_;
};

class PlanesPlanner {
 public:
  PlanesPlanner(const PlaneResize& job, const Machine& machine)
      : job_(job),
        machine_(machine),
        result_(job.finish ? job.input.dtype : job.output.dtype),
        method_(choose_method()) {}

  std::optional<Work> work() const {
    if (!job_.has_small_gains() || (job_.has_many_taps() && order_shows())) return {};
    return first_of<Work>(*this, {&PlanesPlanner::by_channels, &PlanesPlanner::by_rows});
  }

 private:
  bool order_shows() const { return job_.passes->rounds || job_.clips(); }
  bool is_double() const { return job_.input.dtype == HALOPS_FLOAT64 || job_.has_many_taps(); }

  Method choose_method() const {
    if (job_.passes->rounds)
      return {result_ == HALOPS_UINT8 ? Arithmetic::kPillow : Arithmetic::kRounding, !job_.passes->y_first};
    // Transposing costs the most, so the pass along x runs where there are fewer rows.
    const bool x_first = job_.adds_rows || job_.clips();
    if (is_double()) return {Arithmetic::kDouble, x_first};
    // Dividing by a small alpha would magnify the error of fixed point.
    const bool is_fixed =
        result_ == HALOPS_UINT8 && !job_.passes->alpha &&
        (x_first ? fits_int16(*job_.columns, *job_.rows) : fits_int16(*job_.rows, *job_.columns));
    return {is_fixed ? Arithmetic::kFixed : Arithmetic::kFloat, x_first};
  }

  // uint8 and float64 have kernels of their own, and all else is loaded as float32.
  Variant variant(Arithmetic arithmetic) const {
    const halops_dtype weights = weights_dtype(arithmetic);
    if (job_.input.dtype == HALOPS_FLOAT64) return {HALOPS_FLOAT64, HALOPS_FLOAT64, weights};
    const bool keeps_bytes = job_.input.dtype == HALOPS_UINT8 && arithmetic != Arithmetic::kDouble &&
                             (result_ == HALOPS_UINT8 || !job_.passes->alpha);
    if (keeps_bytes) return {HALOPS_UINT8, result_, weights};
    return {HALOPS_FLOAT32, HALOPS_FLOAT32, weights,
            arithmetic == Arithmetic::kRounding ? contracts::kRoundsToUint16 : 0};
  }

  Offer<Work> by_channels() const {
    // Fewer channels fill wide vectors better as flat rows, all the more in fixed point.
    constexpr int64_t kLeastByteChannels = 32;
    constexpr int64_t kLeastChannels = 8;
    const int64_t channels = job_.input.channels.extent;
    const Arithmetic arithmetic = is_double() ? Arithmetic::kDouble : Arithmetic::kFloat;
    if (order_shows() ||
        channels < (!is_double() && result_ == HALOPS_UINT8 ? kLeastByteChannels : kLeastChannels))
      return {};
    const auto kernel = machine_.find(contracts::resize_channels, variant(arithmetic), channels);
    if (!kernel) return {};
    const auto bind_columns = [=](TapTable columns, int64_t /*input_width*/) -> PlaneKernel::BindRows {
      contracts::ResizeChannelsArguments arguments;
      arguments.x = adapted_taps(std::move(columns), arithmetic, false, job_.input.dtype);
      return [=](TapTable rows, const Pixels& input, const Pixels& output, Axes outer) mutable {
        arguments.input = input.view(kInput);
        arguments.y = adapted_taps(std::move(rows), arithmetic, true, job_.input.dtype);
        arguments.output = output.view(kOutput);
        return Step(kernel, arguments, std::move(outer), job_.work_of_output());
      };
    };
    return {"resize_channels", [=] {
              PlaneKernel planes{kernel->variant.input, kernel->variant.output, bind_columns};
              planes.takes_gaps_between_pixels = true;
              return run_on_planes(job_, planes, machine_);
            }};
  }

  Offer<Work> by_rows() const {
    return {"resize_rows", [this]() -> std::optional<Work> {
              const RowsKernel rows(job_, method_, variant(method_.arithmetic), job_.clips(), machine_);
              if (!rows.exists()) return {};
              // A narrow image may do better on its side, though loading it then transposes.
              if ((rows.padding() == 1 && rows.offer("")) || job_.clips() || job_.is_volume || job_.load ||
                  job_.finish)
                return cheapest_of<Work>({rows.offer("resize_upright")});
              const PlaneResize turned = crosswise(job_);
              const RowsKernel columns(turned, {method_.arithmetic, !method_.x_first},
                                       variant(method_.arithmetic), false, machine_);
              // A flat image would only trade its padding for a larger one.
              const bool gains = columns.exists() && columns.padding() <= rows.padding();
              return cheapest_of<Work>(
                  {rows.offer("resize_upright"), gains ? columns.offer("resize_crosswise") : Offer<Work>{}});
            }};
  }

  const PlaneResize& job_;
  const Machine& machine_;
  halops_dtype result_;  // The type that the passes round to.
  Method method_;
};

// Small planes fill no vector. But many of them make a good image, with each as one row and one table for
// both axes.
std::optional<Filtering> with_planes_as_rows(const Filtering& job) {
  constexpr int64_t kNarrowRow = 32;
  constexpr int64_t kSmallPlane = 1024;
  constexpr int64_t kLeastPlanes = 8;
  constexpr int64_t kMostProductTaps = 64;
  const auto is_small = [&](const Image& image) {
    return image.z().extent == 1 && image.x().extent > 1 &&
           image.y().is_dense(image.x().stride * image.x().extent) &&
           image.x().extent * image.y().extent <= kSmallPlane;
  };
  if (!is_small(job.input) || !is_small(job.output)) return {};
  const CarriedAxes carried(job.input, job.output);
  const int64_t narrowest = std::min(job.input.x().extent, job.output.x().extent) * carried.inner.extent;
  if (narrowest >= kNarrowRow || carried.outer.empty() || carried.outer.front().extent < kLeastPlanes ||
      !job.order_is_free() || job.taps[1].taps * job.taps[2].taps > kMostProductTaps) {
    return {};
  }
  Filtering folded = job;
  folded.clips = false;
  folded.taps[2] = TapTable::product(job.taps[1], job.taps[2], job.input.x().extent);
  folded.taps[1] = TapTable::identity(1);
  folded.growth = {1, 1, job.growth[1] * job.growth[2]};
  for (Image* image : {&folded.input, &folded.output}) {
    image->space[2].extent *= std::exchange(image->space[1], {}).extent;
  }
  return folded;
}

}  // namespace

std::optional<Work> filter_planes(const PlaneResize& job, const Machine& machine) {
  return PlanesPlanner(job, machine).work();
}

std::optional<Work> filter_on_cpu(const Filtering& job, const Machine& machine) {
  const auto filter = [&](const Filtering& form) -> std::optional<Work> {
    const Role larger = larger_of(form.input, form.output);
    std::optional<PlaneResize> planes = as_planes(form, larger);
    // The smaller tensor is the cheaper one to rearrange.
    if (planes && !form.alpha && (larger == kInput ? planes->input : planes->output).has_reversed_pixels()) {
      planes->input = planes->input.reversed();
      planes->output = planes->output.reversed();
    }
    return planes ? filter_planes(*planes, machine) : std::nullopt;
  };
  if (const auto folded = with_planes_as_rows(job)) {
    if (auto work = filter(*folded)) return work;
  }
  return filter(job);
}

}  // namespace halops::glue
