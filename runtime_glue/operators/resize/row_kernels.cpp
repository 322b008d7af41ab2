#include "operators/resize/row_kernels.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "operators/resize/tiles.h"

namespace halops::glue {
namespace {

using tables::TapTable;

// Cycles for each vector.
constexpr double kToTap = 0.9;
constexpr double kToTerm = 2.3;
constexpr double kToSecondShuffle = 1.6;
constexpr double kToSharedTerm = 1.5;
constexpr double kToStore = 0.7;
constexpr double kToTranspose = 5;  // On the way in, and again on the way out.

// And for a pixel that is a vector.
constexpr double kToRgbPixel = 7;
constexpr double kToRgbaPixel = 4;

// For an element of the output, in each pass.
struct Cycles {
  double along_x, along_y;

  double total() const { return along_x + along_y; }
};

// The sums that share a window want different pixels. The farther apart those are, the fewer a term serves.
double terms_of(const PlaneResize& job, int64_t channels, const tables::TermShape& shape, int64_t sums) {
  const int64_t pixels = divided_up(sums - std::gcd(sums, channels), channels) + 1;
  const int64_t window = divided_up(shape.window_elements(), channels);
  const auto at_once =
      static_cast<double>(std::min<int64_t>(int64_t{shape.shuffles} * shape.taps_to_sum(), window));
  const auto taps = static_cast<double>(job.columns->taps);
  const double apart = std::ceil(static_cast<double>(pixels - 1) * job.column_step);
  const double waits = std::max(apart + at_once - static_cast<double>(window), 0.0);
  return std::min(std::ceil((taps + waits) / at_once),
                  static_cast<double>(pixels) * std::ceil(taps / at_once));
}

struct Terms {
  bool share_windows;
  double cycles;  // For a vector of sums.
};

Terms cheaper_terms(const PlaneResize& job, int64_t channels, const contracts::Variant& variant) {
  const tables::TermShape shape = contracts::term_shape(tables::kWindowBytes, variant);
  const double to_shuffle = variant.weights == HALOPS_INT32 ? kToTerm : kToSecondShuffle;
  const double own =
      (kToTerm + to_shuffle * (shape.shuffles - 1)) * terms_of(job, channels, shape, shape.group_sums());
  const double shared = kToSharedTerm * terms_of(job, channels, shape, 2 * shape.group_sums());
  return shared < own && shape.shuffles == 1 ? Terms{true, shared} : Terms{false, own};
}

double lanes_of(int vector_bytes, const contracts::Variant& variant) {
  return static_cast<double>(vector_bytes) / contracts::bytes_of(variant.weights);
}

Cycles x_first_cycles(const PlaneResize& job, int64_t channels, int vector_bytes,
                      const contracts::Variant& variant) {
  const tables::TermShape shape = contracts::term_shape(vector_bytes, variant);
  const auto taps = static_cast<double>(job.rows->taps);
  return {std::min(job.row_step, taps) * (cheaper_terms(job, channels, variant).cycles + kToStore) *
              tables::kVectorsToStep / shape.sums(),
          kToTap * taps / lanes_of(vector_bytes, variant)};
}

Cycles y_first_cycles(const PlaneResize& job, int vector_bytes, const contracts::Variant& variant) {
  const double lanes = lanes_of(vector_bytes, variant);
  return {(kToTranspose * (job.column_step + 1) + kToTap * static_cast<double>(job.columns->taps)) / lanes,
          kToTap * static_cast<double>(job.rows->taps) * job.column_step / lanes};
}

// Tables grow with this, and so does a transposed strip, however few rows the image has.
bool has_wide_windows(const PlaneResize& job) {
  constexpr int64_t kWidestWindow = 1 << 16;
  return job.columns->taps * job.input.channels.extent > kWidestWindow;
}

// Each channel has terms of its own. Those of a few rows of many channels would dwarf the tensors, and they
// count a row's elements in 32 bits.
bool has_too_many_terms(const PlaneResize& job) {
  constexpr int64_t kFewChannels = 4;
  constexpr double kBytesToTap = 40;
  constexpr double kSmallTable = 16 << 20;
  if (std::max(job.input.row_elements(), job.output.row_elements()) >= kMaxExtent) return true;
  const auto bytes_of = [&](const Pixels& pixels) {
    return static_cast<double>(pixels.elements() * pixels.bytes()) *
           static_cast<double>(index_count(job.outer));
  };
  const double table = kBytesToTap * static_cast<double>(job.output.row_elements() * job.columns->taps);
  return job.input.channels.extent > kFewChannels &&
         table > std::max(kSmallTable, bytes_of(job.input) + bytes_of(job.output));
}

// How many times over the work is done where an extent is rounded up to whole steps.
double waste(int64_t extent, int64_t step) {
  return static_cast<double>(divided_up(extent, step) * step) / static_cast<double>(extent);
}

std::vector<int32_t> rows_to_read(TapTable& taps, int64_t height) {
  if (height > static_cast<int64_t>(taps.sources.size())) return taps.drop_unread_inputs();
  std::vector<int32_t> all(height);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

// For the loader and the finisher. Rows that are widened need them too.
double staging(const PlaneResize& job, const PlaneKernel& kernel) {
  const auto cycles = [&](const Pixels& pixels, halops_dtype dtype, int64_t least_width) {
    constexpr double kToCopyRow = 8;
    if (kernel.takes_gaps_between_pixels && pixels.has_dense_pixels() && pixels.dtype == dtype) return 0.0;
    return staging_cycles(pixels, dtype) +
           (pixels.x.extent < least_width ? kToCopyRow * static_cast<double>(pixels.y.extent) : 0);
  };
  return cycles(job.input, kernel.input, kernel.least_input_width) +
         cycles(job.output, kernel.output, kernel.least_output_width);
}

// In flat rows of RGB, each pixel but the last can be loaded with the next one's red as a fourth channel.
std::optional<Work> run_on_wide_pixels(const PlaneResize& job, const PlaneKernel& kernel,
                                       const Machine& machine) {
  if (job.input.channels.extent != 3 || !job.input.has_flat_rows() || !runs_directly(job, kernel, machine))
    return run_on_planes(job, kernel, machine);
  const std::vector<int32_t>& sources = job.columns->sources;
  const int64_t last = job.input.x.extent - 1;
  const int64_t wide =
      (std::find(sources.begin(), sources.end(), last) - sources.begin()) / job.columns->taps;
  Work work;
  for (const IndexRange outputs : {IndexRange{0, wide}, IndexRange{wide, job.output.x.extent}}) {
    if (outputs.size() == 0) continue;
    const TapTable columns = job.columns->slice(outputs.begin, outputs.size(), 0);
    PlaneResize part = job;
    part.columns = &columns;
    part.output = job.output.columns(outputs);
    if (outputs.begin < wide) {
      part.input.channels.extent = 4;
      part.input.x.extent = last;
    }
    std::optional<Work> more = run_on_planes(part, kernel, machine);
    if (!more) return {};
    append(work, *std::move(more));
  }
  return work;
}

}  // namespace

bool bytes_go_x_first(const PlaneResize& job) {
  constexpr int kVectorBytes = 32;
  const contracts::Variant variant = variant_of(Arithmetic::kFixed, HALOPS_UINT8, HALOPS_UINT8);
  // preprocess filters the four channels of an RGBA frame, and must choose as resize does for its three
  // colours.
  const int64_t channels = job.input.channels.extent == 4 ? 3 : job.input.channels.extent;
  return x_first_cycles(job, channels, kVectorBytes, variant).total() <=
         y_first_cycles(job, kVectorBytes, variant).total();
}

Offer<Work> RowsResize::x_first(const char* name) const {
  const auto kernel = machine.nearest(contracts::resize_x_first, variant, job.output.row_elements());
  if (!kernel || has_wide_windows(job) || has_too_many_terms(job)) return {};
  const tables::TermShape shape = contracts::term_shape(kernel->vector_bytes, variant);
  const int64_t channels = job.input.channels.extent;

  PlaneKernel planes{variant.input, variant.output, {}};
  planes.least_input_width = divided_up(shape.window_elements(), channels);
  planes.least_output_width = divided_up(kernel.least_extent, channels);
  planes.strip_rows = contracts::kRowsToStep;
  planes.has_input_strips = true;
  planes.bind_columns = [*this, kernel, shape, channels](TapTable columns,
                                                         int64_t width) -> PlaneKernel::BindRows {
    contracts::ResizeXFirstArguments arguments;
    arguments.x = term_arguments(std::move(columns), arithmetic, {channels, width * channels}, shape,
                                 cheaper_terms(job, channels, variant).share_windows);
    arguments.clips = job.clips();
    return [*this, kernel, arguments](TapTable rows, const Pixels& input, const Pixels& output,
                                      Axes outer) mutable {
      arguments.input = input.flat_view(kInput);
      arguments.rows = {contracts::table_of(rows_to_read(rows, input.y.extent))};
      arguments.y = adapted_taps(std::move(rows), arithmetic, false, job.input.dtype);
      arguments.output = output.flat_view(kOutput);
      return Step(kernel, arguments, std::move(outer), job.work_of_output());
    };
  };

  Cycles cycles = x_first_cycles(job, channels, kernel->vector_bytes, variant);
  cycles.along_x *= waste(job.input.y.extent, planes.strip_rows);
  const double elements =
      static_cast<double>(job.output.elements()) * waste(job.output.row_elements(), kernel.least_extent);
  return {name, [*this, planes] { return run_on_planes(job, planes, machine); },
          elements * cycles.total() + staging(job, planes)};
}

Offer<Work> RowsResize::as_signals() const {
  const auto kernel = machine.find(contracts::resize_signals, variant);
  if (!kernel || job.output.y.extent < contracts::kRowsToStep || !job.rows->is_range() ||
      job.rows->sources[0] != 0 || has_wide_windows(job) || has_too_many_terms(job))
    return {};
  const tables::TermShape shape = contracts::term_shape(kernel->vector_bytes, variant);
  const int64_t channels = job.input.channels.extent;
  const Terms cheaper = cheaper_terms(job, channels, variant);

  PlaneKernel planes{variant.input, variant.output, {}};
  planes.least_input_width = divided_up(shape.window_elements(), channels);
  // A tile could have too few rows.
  if (!runs_directly(job, planes, machine)) return {};
  planes.bind_columns = [*this, kernel, shape, channels, cheaper](TapTable columns,
                                                                  int64_t width) -> PlaneKernel::BindRows {
    const contracts::TermArguments terms = term_arguments(
        std::move(columns), arithmetic, {channels, width * channels}, shape, cheaper.share_windows);
    return [*this, kernel, terms](const TapTable& /*rows*/, const Pixels& input, const Pixels& output,
                                  Axes outer) {
      return Step(
          kernel,
          contracts::ResizeSignalsArguments{input.flat_view(kInput), terms, output.flat_view(kOutput)},
          std::move(outer), job.work_of_output());
    };
  };
  const double to_vector = cheaper.cycles + kToStore;
  const double vectors = static_cast<double>(job.output.elements()) /
                         lanes_of(kernel->vector_bytes, variant) *
                         waste(job.output.row_elements(), shape.sums());
  return {"resize_signals", [*this, planes] { return run_on_planes(job, planes, machine); },
          vectors * to_vector};
}

Offer<Work> RowsResize::y_first(const char* name) const {
  const auto kernel = machine.nearest(contracts::resize_y_first, variant, job.input.row_elements());
  if (!kernel || has_wide_windows(job)) return {};
  const int64_t channels = job.input.channels.extent;

  PlaneKernel planes{variant.input, variant.output, {}};
  planes.least_input_width = divided_up(kernel.least_extent, channels);
  planes.strip_rows = contracts::strip_rows(is_floating(variant.weights));
  planes.bind_columns = [*this, kernel, channels](TapTable columns, int64_t width) -> PlaneKernel::BindRows {
    contracts::ResizeYFirstArguments arguments;
    adapt(columns, arithmetic, false, job.input.dtype);
    set_element_tables(arguments, columns, channels, width * channels,
                       contracts::y_first_block(kernel->vector_bytes, variant));
    arguments.x = tap_arguments(std::move(columns), arithmetic, false);
    return [*this, kernel, arguments](TapTable rows, const Pixels& input, const Pixels& output,
                                      Axes outer) mutable {
      arguments.input = input.flat_view(kInput);
      arguments.y = adapted_taps(std::move(rows), arithmetic, true, job.input.dtype);
      arguments.output = output.flat_view(kOutput);
      return Step(kernel, arguments, std::move(outer), job.work_of_output());
    };
  };

  Cycles cycles = y_first_cycles(job, kernel->vector_bytes, variant);
  cycles.along_x *= waste(job.output.y.extent, planes.strip_rows);
  const double elements =
      static_cast<double>(job.output.elements()) * waste(job.input.row_elements(), kernel.least_extent);
  return {name, [*this, planes] { return run_on_planes(job, planes, machine); },
          elements * cycles.total() + staging(job, planes)};
}

Offer<Work> RowsResize::by_pixels() const {
  const auto kernel = machine.find(contracts::resize_pixels, variant);
  const int64_t channels = job.input.channels.extent;
  if (!kernel || (channels != 3 && channels != 4) || job.columns->taps != contracts::kPixelTaps ||
      job.rows->taps != contracts::kPixelTaps)
    return {};

  PlaneKernel planes{variant.input, variant.output, {}};
  planes.takes_gaps_between_pixels = true;
  planes.bind_columns = [*this, kernel](TapTable columns, int64_t /*input_width*/) -> PlaneKernel::BindRows {
    contracts::ResizeWindowsArguments arguments{};
    arguments.x = adapted_taps(std::move(columns), arithmetic, false, job.input.dtype);
    return [*this, kernel, arguments](TapTable rows, const Pixels& input, const Pixels& output,
                                      Axes outer) mutable {
      arguments.input = input.view(kInput);
      arguments.y = adapted_taps(std::move(rows), arithmetic, true, job.input.dtype);
      arguments.output = output.view(kOutput);
      return Step(kernel, arguments, std::move(outer), job.work_of_output());
    };
  };
  const double to_pixel = channels == 3 ? kToRgbPixel : kToRgbaPixel;
  return {"resize_pixels", [*this, planes] { return run_on_wide_pixels(job, planes, machine); },
          to_pixel * static_cast<double>(job.output.x.extent * job.output.y.extent) + staging(job, planes)};
}

}  // namespace halops::glue
