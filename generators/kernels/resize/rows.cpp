// The tuned kernels of resize's filters for a CPU.
#include <optional>

#include "contracts/resize.h"
#include "kernels/common/kernel_generator.h"
#include "kernels/resize/tap_inputs.h"
#include "schedules/cpu/instructions.h"
#include "schedules/cpu/resize_terms.h"
#include "schedules/cpu/resize_tuned.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

using schedules::Blocks, schedules::Columns, schedules::Rows, schedules::StripShape;
using schedules::cpu::FilteredRows;

// contracts::TermArguments.
struct TermInputs {
  void configure(const tables::TermShape& shape, Type weight) {
    picks.set_type(UInt(8 * shape.pick_bytes));
    weights.set_type(weight.with_bits(8 * shape.pick_bytes));
  }

  Terms terms(const tables::TermShape& shape, int halves) {
    const Expr term = index_into(k, starts.dim(1).extent());
    const Expr shuffle = index_into(k, picks.dim(1).extent());
    has_rows_of(starts, shape.groups());
    has_rows_of(picks, shape.picks());
    has_rows_of(weights, halves * shape.picks());
    Terms result{shape,
                 lambda(x, k, starts(x, term)),
                 lambda(x, k, picks(x, shuffle)),
                 {},
                 count,
                 shape.shuffles > 1 ? cast<bool>(0) : Expr(shares_windows)};
    for (int half = 0; half < halves; ++half)
      result.weights.push_back(lambda(x, k, weights(half * shape.picks() + x, shuffle)));
    return result;
  }

  GeneratorInput<Buffer<int32_t, 2>> starts{"x_starts"};
  GeneratorInput<Buffer<void, 2>> picks{"x_picks"}, weights{"x_weights"};
  GeneratorInput<int32_t> count{"x_count", 1, 1, INT32_MAX};
  GeneratorInput<bool> shares_windows{"x_shares_windows"};
};

// contracts::ResizeXFirstArguments.
struct ResizeXFirst : KernelGenerator<ResizeXFirst> {
  Input<Buffer<void, 3>> input{"input"};
  TermInputs along_x;
  Input<Buffer<int32_t, 1>> rows{"rows"};
  TapInputs along_y{"y"};
  Input<bool> clips{"clips"};
  Output<Buffer<void, 3>> output{"output"};

  Terms terms;
  TermPass across;
  Pass down;

  tables::TermShape shape() const { return contracts::term_shape(vector_bytes, variant()); }

  void configure() {
    input.set_type(from);
    along_x.configure(shape(), weights_type);
    along_y.weights.set_type(weights_type);
  }

  void define() {
    has_dense_rows(input);
    has_dense_rows(rows);
    const bool is_fixed = weights_type == Int(16) && variant_mode == 0;
    const auto [first, second] = is_fixed ? wide_fixed_point_passes(clips) : passes_of(*this, clips, to);

    // The last step may pass the last row.
    const Expr height = rows.dim(0).extent();
    const Expr row = index_into(rows(clamp(y, 0, height - 1)), input.dim(1).extent());
    const Func image = lambda(x, y, n, input(index_into(x, input.dim(0).extent()), row, n));
    terms = along_x.terms(shape(), weights_type == Int(32) ? 2 : 1);
    across = filter_by_terms(image, terms, first);
    down = filter(converted(across.result, second.load), y, along_y.bounded_taps(height), second.start,
                  second.product);
    output = converted(down.sum, second.finish);
    has_dense_rows(output);
  }

  void schedule_cpu() {
    schedules::cpu::resize_x_first(get_pipeline(), terms, across, down, output, along_y.spacing(),
                                   contracts::x_first_outputs(vector_bytes, variant()), tuning());
    schedules::cpu::shuffle_by_table(get_pipeline(), across.look_up, get_target());
    if (across.narrowing) schedules::cpu::pack_in_turns(get_pipeline(), *across.narrowing, get_target());
  }
};

// contracts::ResizeSignalsArguments.
struct ResizeSignals : KernelGenerator<ResizeSignals> {
  Input<Buffer<float, 3>> input{"input"};
  TermInputs along_x;
  Output<Buffer<float, 3>> output{"output"};

  Terms terms;
  TermPass across;

  void configure() { along_x.configure(contracts::term_shape(vector_bytes, variant()), Float(32)); }

  void define() {
    has_dense_rows(input);
    terms = along_x.terms(contracts::term_shape(vector_bytes, variant()), 1);
    across = filter_by_terms(lambda(x, y, n, input(index_into(x, input.dim(0).extent()), y, n)), terms,
                             {unchanged, 0, unchanged});
    output(x, y, n) = across.result(x, y, n);
    has_dense_rows(output);
  }

  void schedule_cpu() {
    schedules::cpu::resize_signals(terms, across, output);
    schedules::cpu::shuffle_by_table(get_pipeline(), across.look_up, get_target());
  }
};

// contracts::ResizeYFirstArguments.
struct ResizeYFirst : KernelGenerator<ResizeYFirst> {
  Input<Buffer<void, 3>> input{"input"};
  TapInputs along_x{"x"}, along_y{"y"};
  Input<Buffer<int32_t, 1>> pixels{"pixels"};
  Input<Buffer<int32_t, 2>> places{"places"};
  Input<int32_t> channels{"channels", 1, 1, INT32_MAX};
  Output<Buffer<void, 3>> output{"output"};

  Pass down;
  std::optional<FilteredRows> across;

  void configure() {
    input.set_type(from);
    for (TapInputs* axis : {&along_x, &along_y}) axis->weights.set_type(weights_type);
  }

  Expr width() const { return input.dim(0).extent(); }
  Expr height() const { return input.dim(1).extent(); }
  Expr element() { return input(index_into(x, width()), y, n); }

  void store(const Func& result) {
    output = result;
    has_dense_rows(input);
    has_dense_rows(output);
  }

  // The pass along x, on strips of rows that are cut into blocks and transposed.
  FilteredRows filter_rows(const Blocks& blocks, const PassArithmetic& arithmetic) {
    has_dense_rows(pixels);
    has_dense_rows(places);
    const Expr element = index_into(x, pixels.dim(0).extent());
    Taps taps = along_x.taps(index_into(pixels(element), along_x.outputs()));
    places.dim(0).set_extent(taps.count).dim(1).set_stride(taps.count);
    taps.source = lambda(k, x, places(k, element));
    const auto [first, last] = along_x.envelope(min(x / channels, along_x.outputs() - 1), width() / channels);
    taps = TapInputs::bounded(taps, {first * channels, blocks.place_of((last + 1) * channels - 1)});

    const StripShape shape(weights_type, vector_bytes);
    const Columns columns(blocks, arithmetic.load, shape);
    const Pass pass = filter(columns.func, x, taps, arithmetic.start);
    return {blocks, columns, Rows(pass, shape), shape, along_x.spacing(channels)};
  }

  void define() {
    const auto [first, second] = passes_of(*this, Expr(), to);
    const Func image =
        lambda(x, y, n, after_prefetch(input, {x + kPrefetchBytes / input.type().bytes(), y, n}, element()));
    down = filter(converted(image, first.load), y, along_y.strip_taps(height()), first.start);
    across = filter_rows(
        {converted(down.sum, first.finish), width(), contracts::y_first_block(vector_bytes, variant())},
        second);
    store(converted(across->rows.func, second.finish));
  }

  void define_plainly() {
    const auto [left, right] = along_x.envelope(x / channels, width() / channels);
    const Taps columns = TapInputs::bounded(
        interleaved(along_x.taps(index_into(x, along_x.outputs())), lambda(x, x / channels), channels),
        {left * channels, (right + 1) * channels - 1});
    const auto pass = [](const Func& image, const Along& along, const PassArithmetic& arithmetic) {
      const Pass sums = filter(converted(image, arithmetic.load), along.axis, along.taps, arithmetic.start);
      return converted(sums.sum, arithmetic.finish);
    };
    const auto [first, second] = passes_of(*this, Expr(), to);
    store(pass(pass(lambda(x, y, n, element()), {y, along_y.bounded_taps(height())}, first), {x, columns},
               second));
  }

  void schedule_cpu() { schedules::cpu::resize_y_first(get_pipeline(), down, *across, output); }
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
HALIDE_REGISTER_GENERATOR(halops::generators::ResizeSignals, resize_signals)
HALIDE_REGISTER_GENERATOR(halops::generators::ResizeYFirst, resize_y_first)
HALIDE_REGISTER_GENERATOR(halops::generators::ResizeChannels, resize_channels)
