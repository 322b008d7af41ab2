// The tuned kernels of resize's filters for a CPU.
#include <optional>
#include "contracts/resize.h"
#include "kernels/common/kernel_generator.h"
#include "kernels/resize/tap_inputs.h"
#include "schedules/cpu/resize_tuned.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

using schedules::Blocks, schedules::Columns, schedules::Rows, schedules::StripShape;
using schedules::cpu::FilteredRows;

// contracts::ResizeRowsArguments.
template <typename Form, bool kXFirst>
struct ResizeRows : KernelGenerator<Form> {
  GeneratorInput<Buffer<void, 3>> input{"input"};
  TapInputs along_x{"x"}, along_y{"y"};
  GeneratorInput<Buffer<int32_t, 1>> pixels{"pixels"};
  GeneratorInput<Buffer<int32_t, 2>> places{"places"};
  GeneratorInput<int32_t> channels{"channels", 1, 1, INT32_MAX};
  GeneratorInput<bool> clips{"clips"};
  GeneratorOutput<Buffer<void, 3>> output{"output"};

  Pass down;
  std::optional<FilteredRows> across;

  void configure() {
    input.set_type(this->from);
    for (TapInputs* axis : {&along_x, &along_y}) axis->weights.set_type(this->weights_type);
  }

  Expr width() const { return input.dim(0).extent(); }
  Expr height() const { return input.dim(1).extent(); }
  Expr element(const Expr& column, const Expr& row) { return input(index_into(column, width()), row, n); }

  std::array<PassArithmetic, 2> passes() const {
    if (this->variant_mode == contracts::kRoundsToUint16) return rounding_passes(UInt(16));
    return two_passes(this->weights_type, this->to, kXFirst ? Expr(clips) : Expr());
  }

  void store(const Func& result) {
    output = result;
    has_dense_rows(input);
    has_dense_rows(output);
  }

  // The pass along x, on strips of `rows` that are cut into blocks and transposed.
  FilteredRows filter_rows(const Blocks& blocks, const PassArithmetic& arithmetic, const Conversion& finish) {
    has_dense_rows(pixels);
    has_dense_rows(places);
    const Expr element = index_into(x, pixels.dim(0).extent());
    Taps taps = along_x.taps(index_into(pixels(element), along_x.outputs()));
    places.dim(0).set_extent(taps.count).dim(1).set_stride(taps.count);
    taps.source = lambda(k, x, places(k, element));
    const auto [first, last] = along_x.envelope(min(x / channels, along_x.outputs() - 1), width() / channels);
    taps = TapInputs::bounded(taps, {first * channels, blocks.place_of((last + 1) * channels - 1)});

    const StripShape shape(this->weights_type, this->vector_bytes);
    const Columns columns(blocks, arithmetic.load, shape);
    const Pass pass = filter(columns.func, x, taps, arithmetic.start);
    return {blocks, columns, Rows(pass, finish, shape), shape, along_x.spacing(channels)};
  }

  void define_plainly() {
    const auto [left, right] = along_x.envelope(x / channels, width() / channels);
    const Taps columns = TapInputs::bounded(
        interleaved(along_x.taps(index_into(x, along_x.outputs())), lambda(x, x / channels), channels),
        {left * channels, (right + 1) * channels - 1});
    const Taps rows = along_y.bounded_taps(height());
    const auto pass = [&](const Func& image, bool is_along_x, const PassArithmetic& arithmetic) {
      const Pass sums = filter(converted(image, arithmetic.load), is_along_x ? x : y,
                               is_along_x ? columns : rows, arithmetic.start);
      return converted(sums.sum, arithmetic.finish);
    };
    store(pass(pass(lambda(x, y, n, element(x, y)), kXFirst, passes()[0]), !kXFirst, passes()[1]));
  }
};

struct ResizeXFirst : ResizeRows<ResizeXFirst, true> {
  int block() const { return contracts::x_first_block(vector_bytes, variant()); }
  Expr is_narrow() const { return width() < block(); }

  void define() {
    const auto arithmetic = passes();
    // The last strip may pass the last row, and a row of less than a block repeats its last element.
    const Expr row = clamp(y, 0, height() - 1);
    const Func image =
        lambda(x, y, n, select(is_narrow(), input(clamp(x, 0, width() - 1), row, n), element(x, row)));
    // While one tile of a strip is filtered, the next one's input arrives.
    const Conversion finish = [&](const Expr& sum) {
      const Expr source =
          cast<int32_t>((cast<int64_t>(x) * along_x.slope) >> tables::Envelope::kFractionBits);
      return after_prefetch(input, {source + schedules::cpu::kColumnsAhead, y, n}, arithmetic[0].finish(sum));
    };
    across = filter_rows({image, max(width(), block()), block()}, arithmetic[0], finish);
    down = filter(converted(across->rows.func, arithmetic[1].load), y, along_y.bounded_taps(height()),
                  arithmetic[1].start);
    store(converted(down.sum, arithmetic[1].finish));
  }

  void schedule_cpu() {
    schedules::cpu::resize_x_first(*across, down, output, along_y.spacing(), is_narrow(), tuning());
  }
};

struct ResizeYFirst : ResizeRows<ResizeYFirst, false> {
  void define() {
    const auto [first, second] = passes();
    const Func image = lambda(
        x, y, n, after_prefetch(input, {x + kPrefetchBytes / input.type().bytes(), y, n}, element(x, y)));
    down = filter(converted(image, first.load), y, along_y.strip_taps(height()), first.start);
    across = filter_rows(
        {converted(down.sum, first.finish), width(), contracts::y_first_block(vector_bytes, variant())},
        second, unchanged);
    store(converted(across->rows.func, second.finish));
  }

  void schedule_cpu() { schedules::cpu::resize_y_first(down, *across, output); }
};

// contracts::ResizeChannelsArguments.
struct ResizeChannels : KernelGenerator<ResizeChannels> {
  Input<Buffer<void, 4>> input{"input"};
  TapInputs along_x{"x"}, along_y{"y"};
  Output<Buffer<void, 4>> output{"output"};

  Pass down, across;
  Func between;

  void configure() {
    input.set_type(from);
    for (TapInputs* axis : {&along_x, &along_y}) axis->weights.set_type(weights_type);
  }

  void define() {
    has_dense_rows(input);
    const auto [first, second] = two_passes(weights_type, to, Expr());
    const Func image = lambda(c, x, y, n, first.load(input(index_into(c, input.dim(0).extent()), x, y, n)));
    down = filter(image, y, along_y.bounded_taps(input.dim(2).extent()));
    between = converted(down.sum, first.finish);
    across = filter(between, x, along_x.bounded_taps(input.dim(1).extent()));
    output = converted(across.sum, second.finish);
    has_dense_rows(output);
  }

  void schedule_cpu() {
    schedules::cpu::resize_channels(down, between, across, output, along_x.spacing(), tuning());
  }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::ResizeXFirst, resize_x_first)
HALIDE_REGISTER_GENERATOR(halops::generators::ResizeYFirst, resize_y_first)
HALIDE_REGISTER_GENERATOR(halops::generators::ResizeChannels, resize_channels)
