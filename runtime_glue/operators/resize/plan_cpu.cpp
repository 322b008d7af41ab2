#include "operators/resize/plan_cpu.h"

#include <algorithm>
#include <utility>

#include "operators/common/candidates.h"
#include "operators/resize/row_kernels.h"
#include "operators/resize/tiles.h"
#include "tables/fixed_point.h"

namespace halops::glue {
namespace {

using contracts::Variant;
using tables::TapTable;

// The same planes with x and y changed over. The passes then are too, so the result stays.
PlaneResize crosswise(PlaneResize job) {
  std::swap(job.columns, job.rows);
  std::swap(job.column_step, job.row_step);
  job.input = job.input.transposed();
  job.output = job.output.transposed();
  return job;
}

class PlanesPlanner {
 public:
  PlanesPlanner(const PlaneResize& job, const Machine& machine)
      : job_(job), machine_(machine), result_(job.result_dtype()) {}

  std::optional<Work> work() const {
    if (!job_.has_small_gains() || (job_.has_many_taps() && order_shows())) return {};
    return first_of<Work>(*this,
                          {&PlanesPlanner::by_halves, &PlanesPlanner::by_channels, &PlanesPlanner::by_rows});
  }

 private:
  bool order_shows() const { return job_.passes->rounds || job_.passes->as_opencv || job_.clips(); }
  bool is_double() const { return job_.input.dtype == HALOPS_FLOAT64 || job_.has_many_taps(); }

  // Whether x goes first, unless the costs may decide.
  std::optional<bool> fixed_order() const {
    if (order_shows()) return !job_.passes->y_first;
    if (result_ == HALOPS_UINT8) return bytes_go_x_first(job_);
    return {};
  }

  Arithmetic arithmetic(bool x_first) const {
    if (job_.passes->as_opencv) return Arithmetic::kOpenCv;
    if (job_.passes->rounds) return result_ == HALOPS_UINT8 ? Arithmetic::kPillow : Arithmetic::kRounding;
    if (is_double()) return Arithmetic::kDouble;
    // Dividing by a small alpha would magnify the error of fixed point.
    const bool is_fixed =
        result_ == HALOPS_UINT8 && !job_.passes->alpha &&
        (x_first ? fits_int16(*job_.columns, *job_.rows) : fits_int16(*job_.rows, *job_.columns));
    return is_fixed ? Arithmetic::kFixed : Arithmetic::kFloat;
  }

  // uint8 and float64 have kernels of their own, and all else is loaded as float32.
  Variant variant(Arithmetic arithmetic) const {
    if (job_.input.dtype == HALOPS_FLOAT64) return variant_of(arithmetic, HALOPS_FLOAT64, HALOPS_FLOAT64);
    const bool keeps_bytes = job_.input.dtype == HALOPS_UINT8 && arithmetic != Arithmetic::kDouble &&
                             (result_ == HALOPS_UINT8 || !job_.passes->alpha);
    return keeps_bytes ? variant_of(arithmetic, HALOPS_UINT8, result_)
                       : variant_of(arithmetic, HALOPS_FLOAT32, HALOPS_FLOAT32);
  }

  bool keeps_uint16(Arithmetic arithmetic) const {
    return arithmetic == Arithmetic::kFloat && job_.input.dtype == HALOPS_UINT16 &&
           result_ == HALOPS_UINT16 && !job_.passes->alpha;
  }

  Offer<Work> by_halves() const {
    const Pixels& output = job_.output;
    if (!job_.passes->as_opencv || !job_.passes->halves || job_.needs_tiles() ||
        !job_.input.has_flat_rows() || !output.has_flat_rows())
      return {};
    const auto channels = static_cast<int32_t>(output.channels.extent);
    const auto kernel =
        machine_.find(contracts::resize_halves, {HALOPS_UINT8, HALOPS_UINT8, HALOPS_DTYPE_UNSET, channels},
                      output.x.extent);
    if (!kernel) return {};
    return {
        "resize_halves", [this, kernel, &output]() -> std::optional<Work> {
          const auto inputs_of = [](const TapTable& table, IndexRange outputs) {
            return IndexRange{table.sources[0] + 2 * outputs.begin, table.sources[0] + 2 * outputs.end};
          };
          constexpr int64_t kCost = 3;
          Work work;
          for (const IndexRange columns : whole_blocks(output.x.extent, kernel.least_extent)) {
            const Pixels from = job_.input.columns(inputs_of(*job_.columns, columns))
                                    .rows(inputs_of(*job_.rows, {0, output.y.extent}));
            const Pixels to = output.columns(columns);
            const contracts::ResizeHalvesArguments arguments{from.flat_view(kInput), to.flat_view(kOutput)};
            std::optional<Work> part = only(linked(Step(kernel, arguments, job_.outer, kCost), from, to));
            if (!part) return {};
            append(work, *std::move(part));
          }
          return work;
        }};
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
    return {"resize_rows", [this] { return cheapest_by_rows(); }};
  }

  std::optional<Work> cheapest_by_rows() const {
    // A narrow image may do better on its side, though loading it then transposes.
    constexpr int64_t kNarrowRow = 64;
    const int64_t row = std::min(job_.input.row_elements(), job_.output.row_elements());
    const bool may_turn = (row < kNarrowRow || job_.columns->taps > job_.input.y.extent) && !job_.clips() &&
                          !job_.is_volume && !job_.load && !job_.finish;
    const PlaneResize turned = crosswise(job_);
    const std::optional<bool> order = fixed_order();
    std::vector<Offer<Work>> offers;
    for (const bool x_first : {true, false}) {
      if (order && *order != x_first) continue;
      const Arithmetic sums = arithmetic(x_first);
      const RowsResize upright{job_, sums, variant(sums), machine_};
      offers.push_back(x_first ? upright.x_first("resize_x_first") : upright.y_first("resize_y_first"));
      if (!x_first) offers.push_back(upright.by_pixels());
      if (x_first) offers.push_back(upright.as_signals());
      if (x_first && sums == Arithmetic::kFloat && job_.input.channels.extent == 1) {
        RowsResize paired = upright;
        paired.variant.mode = contracts::kInPairs;
        offers.insert(offers.end(), {paired.x_first("resize_x_first"), paired.as_signals()});
      }
      if (x_first && keeps_uint16(sums))
        offers.push_back(
            RowsResize{job_, sums, variant_of(sums, result_, result_), machine_}.x_first("resize_x_first"));
      // In int16 the two kernels round differently.
      if (!may_turn || variant(sums).weights == HALOPS_INT16) continue;
      const RowsResize on_side{turned, sums, variant(sums), machine_};
      offers.push_back(x_first ? on_side.y_first("resize_crosswise") : on_side.x_first("resize_crosswise"));
    }
    return cheapest_of(std::move(offers));
  }

  const PlaneResize& job_;
  const Machine& machine_;
  halops_dtype result_;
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
    const std::optional<PlaneResize> planes = as_planes_for_cpu(form);
    return planes ? filter_planes(*planes, machine) : std::nullopt;
  };
  if (const auto folded = with_planes_as_rows(job)) {
    if (auto work = filter(*folded)) return work;
  }
  return filter(job);
}

}  // namespace halops::glue
