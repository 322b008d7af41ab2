// The kernels of resize's filters.
#include "algorithms/resize.h"

#include "algorithms/rgba.h"
#include "kernel_generator.h"
#include "schedules/cpu/resize.h"
#include "schedules/cpu/resize_tuned.h"
#include "schedules/cuda/resize.h"
#include "tap_inputs.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;
using schedules::Blocks, schedules::Columns, schedules::Rows, schedules::StripShape;
using schedules::cpu::FilteredRows, schedules::cpu::kVectorsToBlock;

struct Resize : KernelGenerator<Resize> {
  Input<Buffer<void, 5>> input{"input"};
  TapInputs along_x{"x"}, along_y{"y"}, along_z{"z"};
  Input<bool> clips{"clips"}, rounds{"rounds"}, alpha{"alpha"};
  Output<Buffer<void, 5>> output{"output"};

  void generate() {
    has_any_strides(input);
    const auto extent = [&](int dimension) { return input.dim(dimension).extent(); };
    const GeneralResize stages = resize(
        lambda(c, x, y, z, n, typed(input(c, x, y, z, n))), extent(0),
        {along_x.bounded_taps(extent(1)), along_y.bounded_taps(extent(2)), along_z.bounded_taps(extent(3))},
        {clips, rounds, alpha, on_gpu() && by_hand()}, meaning(output.type()));
    output = stages.output;
    has_any_strides(output);
    output.dim(0).set_extent(extent(0));
    if (!by_hand()) return;
    if (on_gpu()) return schedules::cuda::resize(stages);
    schedules::cpu::resize(stages, along_y.spacing());
  }
};

// Flat rows of a few interleaved channels.
struct ResizeRows : KernelGenerator<ResizeRows> {
  GeneratorParam<bool> x_first{"x_first", false};
  // Four channels of uint8, the last being straight alpha. The output has a uint32 for each pixel.
  GeneratorParam<bool> rgba{"rgba", false};

  Input<Buffer<void, 3>> input{"input"};
  TapInputs along_x{"x"}, along_y{"y"};
  Input<int32_t> channels{"channels", 1, 1, INT32_MAX};
  Input<bool> clips{"clips"};
  Output<Buffer<void, 3>> output{"output"};

  Expr width() const {
    return rgba ? input.dim(0).extent() / kRgbaBytes * kRgbaBytes : input.dim(0).extent();
  }
  // Rows of less than a block repeat their last element.
  Expr is_narrow() const {
    return rgba ? cast<bool>(0) : width() < schedules::kGroupBytes / input.type().bytes();
  }
  Expr height() const { return input.dim(1).extent(); }

  Func load(const Expr& element) const {
    return rgba ? premultiplied_rgba(lambda(x, y, n, element)) : lambda(x, y, n, element);
  }

  Func store(const Func& filtered) const { return rgba ? unpremultiplied_rgba(filtered) : filtered; }

  // The taps of each element of a row, with their sources as places among the blocks.
  Taps element_taps(const Blocks& blocks) {
    Func pixel("pixel");
    // The last vector may pass the last element, and then repeats it.
    const Expr element = min(x, along_x.outputs() * channels - 1);
    pixel(x) = element / channels;
    Taps taps = interleaved(along_x.taps(index_into(x, along_x.outputs())), pixel, channels);
    Func places("places");
    places(k, x) = blocks.place_of(taps.source(k, element));
    schedules::cpu::tables({pixel, places});
    taps.source = places;
    const auto [first, last] = along_x.envelope(x / channels, width() / channels);
    return TapInputs::bounded(taps, {first * channels, blocks.place_of((last + 1) * channels - 1)});
  }

  FilteredRows filter_rows(const Func& rows, bool has_wide_blocks, const PassArithmetic& arithmetic,
                           const Conversion& finish) {
    const StripShape shape(along_x.weights.type(), vector_bytes);
    const int block =
        has_wide_blocks ? kVectorsToBlock * shape.lanes : schedules::kGroupBytes / rows.type().bytes();
    const Blocks blocks(rows, has_wide_blocks ? width() : max(width(), block), block);
    const Columns columns(blocks, arithmetic.load, shape);
    const Pass pass = filter(columns.func, x, element_taps(blocks), arithmetic.start);
    return {blocks, columns, Rows(pass, finish, shape), shape, along_x.spacing(channels)};
  }

  void filter_x_first(const PassArithmetic& first, const PassArithmetic& second) {
    // The last strip may pass the last row.
    const Expr row = clamp(y, 0, height() - 1);
    const Expr element =
        select(is_narrow(), input(clamp(x, 0, width() - 1), row, n), input(index_into(x, width()), row, n));
    // While one tile of a strip is filtered, the next one's input arrives.
    const Conversion finish = [&](const Expr& sum) {
      const Expr source =
          cast<int32_t>((cast<int64_t>(x) * along_x.slope) >> tables::Envelope::kFractionBits);
      return after_prefetch(input, {source + schedules::cpu::kColumnsAhead, y, n}, first.finish(sum));
    };
    const FilteredRows across = filter_rows(load(element), rgba, first, finish);
    const Pass down =
        filter(converted(across.rows.func, second.load), y, along_y.bounded_taps(height()), second.start);
    const Func filtered = converted(down.sum, second.finish);
    output = store(filtered);
    schedules::cpu::resize_x_first(across, down, {filtered, output}, along_y.spacing(), is_narrow(),
                                   tuning());
  }

  void filter_y_first(const PassArithmetic& first, const PassArithmetic& second) {
    const Expr element = input(index_into(x, width()), y, n);
    const Func image = load(
        rgba ? element : after_prefetch(input, {x + kPrefetchBytes / input.type().bytes(), y, n}, element));
    const Pass down = filter(converted(image, first.load), y, along_y.strip_taps(height()), first.start);
    const FilteredRows across = filter_rows(converted(down.sum, first.finish), true, second, unchanged);
    const Func filtered = converted(across.rows.func, second.finish);
    output = store(filtered);
    schedules::cpu::resize_y_first(image, down, across, {filtered, output});
  }

  // The two passes alone. Strips and their transposition are part of the hand schedules.
  void filter_plainly(const PassArithmetic& first, const PassArithmetic& second) {
    const auto [left, right] = along_x.envelope(x / channels, width() / channels);
    const Taps pixels = along_x.taps(index_into(x, along_x.outputs()));
    const Taps columns = TapInputs::bounded(interleaved(pixels, lambda(x, x / channels), channels),
                                            {left * channels, (right + 1) * channels - 1});
    const Taps rows = along_y.bounded_taps(height());
    const auto pass = [&](const Func& image, bool is_along_x, const PassArithmetic& arithmetic) {
      const Pass sums = filter(converted(image, arithmetic.load), is_along_x ? x : y,
                               is_along_x ? columns : rows, arithmetic.start);
      return converted(sums.sum, arithmetic.finish);
    };
    output = store(pass(pass(load(input(index_into(x, width()), y, n)), x_first, first), !x_first, second));
  }

  void generate() {
    has_dense_rows(input);
    const Type result = rgba ? UInt(8) : output.type();
    const auto [first, second] = two_passes(along_x.weights.type(), result, x_first ? Expr(clips) : Expr());
    if (!by_hand()) {
      filter_plainly(first, second);
    } else if (x_first) {
      filter_x_first(first, second);
    } else {
      filter_y_first(first, second);
    }
    has_dense_rows(output);
  }
};

// Pixels with at least a vector of channels.
struct ResizeChannels : KernelGenerator<ResizeChannels> {
  Input<Buffer<void, 4>> input{"input"};
  TapInputs along_x{"x"}, along_y{"y"};
  Output<Buffer<void, 4>> output{"output"};

  void generate() {
    has_dense_rows(input);
    const auto [first, second] = two_passes(along_x.weights.type(), output.type(), Expr());
    const Func image = lambda(c, x, y, n, first.load(input(index_into(c, input.dim(0).extent()), x, y, n)));
    const Pass down = filter(image, y, along_y.bounded_taps(input.dim(2).extent()));
    const Func between = converted(down.sum, first.finish);
    const Pass across = filter(between, x, along_x.bounded_taps(input.dim(1).extent()));
    output = converted(across.sum, second.finish);
    has_dense_rows(output);
    if (!by_hand()) return;
    schedules::cpu::resize_channels(down, between, across, output, along_x.spacing(), tuning());
  }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::Resize, resize)
HALIDE_REGISTER_GENERATOR(halops::generators::ResizeRows, resize_rows)
HALIDE_REGISTER_GENERATOR(halops::generators::ResizeChannels, resize_channels)
