#include "operators/resize_filter.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "operators/resize_methods.h"
#include "plan/gpu_tiles.h"
#include "shapes/numbers.h"

namespace halops::glue {
namespace {

using tables::TapTable;

// A volume's z and y are filtered as one axis, which multiplies their taps.
constexpr int64_t kMostProductTaps = 64;

constexpr int64_t kRgbaBytes = 4;

std::string with_types(const std::string& name, const Filtering& job) {
  return name + type_suffix(element_type(job.input_dtype)) + "_" +
         type_suffix(element_type(job.output_dtype));
}

// The call as planes of rows, which is what the tuned kernels take.
class Planes {
 public:
  explicit Planes(const Filtering& job)
      : job_(job),
        carried_(job.input, job.output),
        input_rows_(job.input.y()),
        output_rows_(job.output.y()) {}

  std::optional<Step> tuned_step(halops_target target) {
    if (!fold_rows() || !methods().has_small_gains()) return {};
    if (is_gpu(target)) return on_gpu(target);
    if (!has_dense_pixels() || (job_.alpha && !is_rgba())) return {};
    if (methods().may_take_any_order()) {
      if (auto step = by_channels(methods().has_many_taps() ? kDouble : kFloat, target)) return step;
    }
    if (!has_flat_rows()) return {};
    for (const RowMethod method : methods().for_rows(output_rows_.extent > input_rows_.extent)) {
      if (auto step = by_rows(method, target)) return step;
    }
    return {};
  }

 private:
  const TapTable& columns() const { return job_.taps[2]; }
  const TapTable& rows() const { return folded_rows_ ? *folded_rows_ : job_.taps[1]; }
  Methods methods() const { return {job_, rows(), job_.output_dtype}; }
  int64_t channels() const { return carried_.inner.extent; }

  bool has_dense_pixels() const {
    return carried_.inner.of(kInput).is_dense(element_bytes(job_.input_dtype)) &&
           carried_.inner.of(kOutput).is_dense(element_bytes(job_.output_dtype));
  }

  bool has_flat_rows() const {
    return has_dense_pixels() && job_.input.x().is_dense(channels() * element_bytes(job_.input_dtype)) &&
           job_.output.x().is_dense(channels() * element_bytes(job_.output_dtype));
  }

  // Its kernels write whole pixels.
  bool is_rgba() const {
    const auto is_whole = [](const Axis& axis) { return axis.stride[kOutput] % kRgbaBytes == 0; };
    return job_.output_dtype == HALOPS_UINT8 && job_.output.channels.extent == kRgbaBytes &&
           job_.output.channels.stride == 1 && channels() == kRgbaBytes &&
           output_rows_.stride % kRgbaBytes == 0 &&
           std::all_of(carried_.outer.begin(), carried_.outer.end(), is_whole);
  }

  // Makes one axis of a volume's z and y, and rows of a signal's batch.
  bool fold_rows() {
    const Dim& input_z = job_.input.z();
    const Dim& output_z = job_.output.z();
    if (input_z.extent > 1 || output_z.extent > 1) {
      const auto continues = [](Dim& rows, const Dim& z) {
        const bool contiguous = rows.extent == 1 || z.is_dense(rows.stride * rows.extent);
        rows = {rows.extent * z.extent, rows.extent == 1 ? z.stride : rows.stride};
        return contiguous && rows.extent <= kMaxExtent;
      };
      const bool order_shows = job_.rounds || (job_.clips && overshoots(job_.taps[1]));
      if (order_shows || job_.taps[0].taps * job_.taps[1].taps > kMostProductTaps ||
          !continues(input_rows_, input_z) || !continues(output_rows_, output_z)) {
        return false;
      }
      folded_rows_ = TapTable::product(job_.taps[0], job_.taps[1], job_.input.y().extent);
    } else if (input_rows_.extent == 1 && output_rows_.extent == 1) {
      const Axis batch = take_innermost(carried_.outer);
      input_rows_ = batch.of(kInput);
      output_rows_ = batch.of(kOutput);
      folded_rows_ = TapTable::identity(batch.extent);
    }
    return true;
  }

  std::optional<Step> finish(Step& step, halide_type_t type, const std::vector<Dim>& output) const {
    step.view(kOutput, type, output);
    step.cost(methods().cost(job_.input.x().extent, job_.output.x().extent));
    return if_it_fits(std::move(step));
  }

  std::optional<Step> by_rows(RowMethod method, halops_target target) const {
    const auto [arithmetic, x_first] = method;
    const Dim input_row = {job_.input.x().extent * channels(), element_bytes(job_.input_dtype)};
    const Dim output_row = {job_.output.x().extent * channels(), element_bytes(job_.output_dtype)};
    const int64_t widest =
        methods().widest_vectors(method, channels(), job_.input.x().extent, job_.output.x().extent);
    const std::string name =
        "resize_" + name_of(arithmetic) + (job_.alpha ? "_rgba" : "") + method.order() + "_";
    const Kernel* kernel =
        tuned_kernel(job_.alpha ? name + "u8_u32" : with_types(name, job_), target, widest);
    if (kernel == nullptr) return {};

    Step step(*kernel, carried_.outer);
    step.view(kInput, element_type(job_.input_dtype), {input_row, input_rows_});
    add_taps(step, columns(), arithmetic, x_first, job_.input_dtype);
    add_taps(step, rows(), arithmetic, !x_first, job_.input_dtype);
    step.scalar(static_cast<int32_t>(channels())).scalar(job_.clips);
    if (job_.alpha) return finish(step, bits_type(kRgbaBytes), {job_.output.x(), output_rows_});
    return finish(step, element_type(job_.output_dtype), {output_row, output_rows_});
  }

  std::optional<Step> by_channels(Arithmetic arithmetic, halops_target target) const {
    // Fewer channels fill wide vectors better as flat rows, all the more in fixed point.
    const int64_t least_channels = arithmetic == kFloat && job_.output_dtype == HALOPS_UINT8 ? 32 : 8;
    const std::string name = "resize_" + name_of(arithmetic) + "_channels_";
    const Kernel* kernel = tuned_kernel(with_types(name, job_), target, 4 * channels());
    if (kernel == nullptr || channels() < least_channels) return {};
    Step step(*kernel, carried_.outer);
    step.view(kInput, element_type(job_.input_dtype),
              {carried_.inner.of(kInput), job_.input.x(), input_rows_});
    add_taps(step, columns(), arithmetic, false, job_.input_dtype);
    add_taps(step, rows(), arithmetic, true, job_.input_dtype);
    return finish(step, element_type(job_.output_dtype),
                  {carried_.inner.of(kOutput), job_.output.x(), output_rows_});
  }

  std::optional<Step> on_gpu(halops_target target) const {
    if (job_.alpha || methods().has_many_taps()) return {};
    const Arithmetic arithmetic = job_.rounds ? kPillow : kFloat;
    const std::string name = "resize_" + name_of(arithmetic);
    // Up to cubic's window, finding a pixel in the cache again costs less than a barrier.
    constexpr int64_t kMostUnsharedTaps = 16;
    if (columns().taps * rows().taps > kMostUnsharedTaps && !job_.y_first && has_flat_rows()) {
      if (auto step = by_strips(tuned_kernel(with_types(name + "_strips_", job_), target, 0), arithmetic))
        return step;
    }
    const Kernel* kernel =
        tuned_kernel(with_types(name + (job_.y_first ? "_windows_y_first_" : "_windows_"), job_), target, 0);
    if (kernel == nullptr) return {};
    Step step(*kernel, carried_.outer);
    step.view(kInput, element_type(job_.input_dtype),
              {carried_.inner.of(kInput), job_.input.x(), input_rows_});
    add_taps(step, columns(), arithmetic, true, job_.input_dtype);
    add_taps(step, rows(), arithmetic, false, job_.input_dtype);
    return finish(step.scalar(job_.clips), element_type(job_.output_dtype),
                  {carried_.inner.of(kOutput), job_.output.x(), output_rows_});
  }

  std::optional<Step> by_strips(const Kernel* kernel, Arithmetic arithmetic) const {
    const int64_t strip_rows = rows().envelope().span(tables::kStripTile.height);
    // Threads take four rows at a time. Pillow's first pass ends in bytes.
    const int64_t shared_bytes =
        (strip_rows + 3) * tables::kStripTile.width * (arithmetic == kPillow ? 1 : 4);
    if (kernel == nullptr || shared_bytes > tables::kSharedBytes) return {};
    Step step(*kernel, carried_.outer);
    step.view(kInput, element_type(job_.input_dtype),
              {{job_.input.x().extent * channels(), element_bytes(job_.input_dtype)}, input_rows_});
    add_transposed_taps(step, columns(), arithmetic, job_.input_dtype);
    add_taps(step, rows(), arithmetic, false, job_.input_dtype);
    step.scalar(static_cast<int32_t>(strip_rows)).scalar(static_cast<int32_t>(channels())).scalar(job_.clips);
    return finish(step, element_type(job_.output_dtype),
                  {{job_.output.x().extent * channels(), element_bytes(job_.output_dtype)}, output_rows_});
  }

  const Filtering& job_;
  CarriedAxes carried_;
  Dim input_rows_, output_rows_;
  std::optional<TapTable> folded_rows_;
};

// Small planes fill no vector. But many of them make a good image, with each as one row and one table for
// both axes.
std::optional<Filtering> with_planes_as_rows(const Filtering& job) {
  constexpr int64_t kNarrowRow = 32;
  constexpr int64_t kSmallPlane = 1024;
  constexpr int64_t kLeastPlanes = 8;
  const auto is_small = [&](const Image& image) {
    return image.z().extent == 1 && image.x().extent > 1 &&
           image.y().is_dense(image.x().stride * image.x().extent) &&
           image.x().extent * image.y().extent <= kSmallPlane;
  };
  if (!is_small(job.input) || !is_small(job.output)) return {};
  const CarriedAxes carried(job.input, job.output);
  const int64_t narrowest = std::min(job.input.x().extent, job.output.x().extent) * carried.inner.extent;
  if (narrowest >= kNarrowRow || carried.outer.empty() || carried.outer.front().extent < kLeastPlanes ||
      job.rounds || (job.clips && overshoots(job.taps[2])) ||
      job.taps[1].taps * job.taps[2].taps > kMostProductTaps) {
    return {};
  }
  Filtering folded = job;
  folded.clips = false;
  folded.taps[2] = TapTable::product(job.taps[1], job.taps[2], job.input.x().extent);
  folded.taps[1] = TapTable::identity(1);
  for (Image* image : {&folded.input, &folded.output}) {
    image->space[2].extent *= std::exchange(image->space[1], {}).extent;
  }
  return folded;
}

Step general_step(Filtering job, halops_target target) {
  CarriedAxes carried(job.input, job.output);
  if (job.alpha) {
    carried.inner = joint_axis(job.input.channels, job.output.channels);
    carried.outer = {joint_axis(job.input.batch, job.output.batch)};
  }
  if (job.y_first) {
    std::swap(job.input.space[1], job.input.space[2]);
    std::swap(job.output.space[1], job.output.space[2]);
    std::swap(job.taps[1], job.taps[2]);
  }
  Step step(general_kernel(with_types("resize_general_", job), target), carried.outer);
  step.view(kInput, element_type(job.input_dtype),
            {carried.inner.of(kInput), job.input.x(), job.input.y(), job.input.z()});
  for (const int axis : {2, 1, 0}) add_taps(step, job.taps[axis], kDouble, axis == 2, job.input_dtype);
  step.scalar(job.clips).scalar(job.rounds).scalar(job.alpha);
  step.view(kOutput, element_type(job.output_dtype),
            {carried.inner.of(kOutput), job.output.x(), job.output.y(), job.output.z()});
  return fitted(std::move(step.cost(16 * (job.taps[1].taps + job.taps[2].taps))));
}

}  // namespace

Step filter_step(Filtering filtering, halops_target target) {
  if (const auto folded = is_gpu(target) ? std::nullopt : with_planes_as_rows(filtering)) {
    if (auto step = Planes(*folded).tuned_step(target)) return *std::move(step);
  }
  if (auto step = Planes(filtering).tuned_step(target)) return *std::move(step);
  return general_step(std::move(filtering), target);
}

}  // namespace halops::glue
