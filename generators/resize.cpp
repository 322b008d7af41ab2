// The kernels of resize's filters.
#include "algorithms/resize.h"

#include "algorithms/convert.h"
#include "kernel_generator.h"
#include "plan/tap_table.h"
#include "schedules/cpu/resize.h"
#include "schedules/x86/resize.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

// A tables::TapTable and its tables::Envelope, as a kernel's arguments.
struct TapInputs {
  explicit TapInputs(const std::string& axis)
      : sources(axis + "_sources"),
        weights(axis + "_weights"),
        slope(axis + "_slope"),
        low(axis + "_low"),
        high(axis + "_high") {}

  // A schedule may compute a few outputs past the end, which then repeat the last.
  Taps taps() {
    has_dense_rows(sources);
    has_dense_rows(weights);
    const Expr count = sources.dim(0).extent();
    const Expr outputs = sources.dim(1).extent();
    weights.dim(0).set_extent(count).dim(1).set_extent(outputs).set_stride(count);
    sources.dim(1).set_stride(count);
    const Expr index = clamp(x, 0, outputs - 1);
    return {lambda(k, x, sources(k, index)), lambda(k, x, weights(k, index)), count};
  }

  // Tells bounds inference which inputs a range of outputs reads, so that a tile needs only a tile.
  // An index counts `channels` elements to a pixel. A range that starts at 0 holds at least `least` elements.
  Taps within_envelope(Taps table, const Expr& extent, const Expr& channels = 1, int least = 1) const {
    const auto line = [&](const Expr& offset) {
      const Expr pixel = (cast<int64_t>(x / channels) * slope + offset) >> tables::Envelope::kFractionBits;
      return cast<int32_t>(clamp(pixel, 0, extent / channels - 1)) * channels;
    };
    const Expr last = min(max(line(high) + channels, least), extent) - 1;
    table.source = lambda(k, x, unsafe_promise_clamped(table.source(k, x), line(low), last));
    return table;
  }

  GeneratorInput<Buffer<int32_t, 2>> sources;
  GeneratorInput<Buffer<void, 2>> weights;
  GeneratorInput<int64_t> slope, low, high;
};

Finish last_pass(Type weights, Type output) {
  if (weights.is_int()) return pillow_uint8;
  if (output == UInt(8)) return small_to_uint8;
  return [](const Expr& sum) { return cast<float>(sum); };
}

struct Resize : KernelGenerator<Resize> {
  Input<Buffer<void, 5>> input{"input"};
  TapInputs along_x{"x"}, along_y{"y"}, along_z{"z"};
  Input<bool> clips{"clips"}, rounds{"rounds"}, alpha{"alpha"};
  Output<Buffer<void, 5>> output{"output"};

  void generate() {
    has_any_strides(input);
    const auto taps = [&](TapInputs& axis, int dimension) {
      return axis.within_envelope(axis.taps(), input.dim(dimension).extent());
    };
    const GeneralResize stages =
        resize(lambda(c, x, y, z, n, input(c, x, y, z, n)), input.dim(0).extent(),
               {taps(along_x, 1), taps(along_y, 2), taps(along_z, 3)}, {clips, rounds, alpha}, output.type());
    output = stages.output;
    has_any_strides(output);
    output.dim(0).set_extent(input.dim(0).extent());
    schedules::cpu::resize(stages, {along_y.slope, along_y.sources.dim(0).extent()});
  }
};

// Flat rows of a few interleaved channels.
struct ResizeRows : KernelGenerator<ResizeRows> {
  GeneratorParam<bool> x_first{"x_first", false};

  Input<Buffer<void, 3>> input{"input"};
  TapInputs along_x{"x"}, along_y{"y"};
  Input<int32_t> channels{"channels", 1, 1, INT32_MAX};
  Input<bool> clips{"clips"};
  Output<Buffer<void, 3>> output{"output"};

  void generate() {
    has_dense_rows(input);
    const Expr width = input.dim(0).extent();
    const Expr height = input.dim(1).extent();
    Func image("image");
    image(x, y, n) = input(index_into(x, width), clamp(y, 0, height - 1), n);
    Func pixel("pixel");
    pixel(x) = x / channels;
    const Taps x_taps =
        along_x.within_envelope(interleaved(along_x.taps(), pixel, channels), width, channels, vector_bytes);
    const Taps y_taps = along_y.within_envelope(along_y.taps(), height);

    const Finish finish = last_pass(x_taps.weight.type(), output.type());
    const schedules::Spacing x_spacing{along_x.slope, x_taps.count * channels};
    const schedules::Spacing y_spacing{along_y.slope, y_taps.count};
    if (x_first) {
      const Pass first = filter(image, x, x_taps, between_passes(x_taps.weight.type()));
      const Pass second = filter(first.result, y, y_taps, finish);
      output = second.result;
      schedules::x86::resize_x_first(first, second, x_spacing, y_spacing, vector_bytes);
    } else {
      const Pass first = filter(image, y, y_taps, unchanged);
      const Pass second = filter(first.result, x, x_taps, finish);
      output = second.result;
      schedules::x86::resize_y_first(first, second, x_spacing, vector_bytes);
    }
    pixel.compute_root();
    has_dense_rows(output);
  }

  Finish between_passes(Type weights) const {
    if (weights.is_int()) return pillow_uint8;
    if (output.type().is_float()) return unchanged;
    constexpr float kFar = 0x1p22F;
    return [this](const Expr& sum) {
      return clamp(sum, select(clips, 0.0F, -kFar), select(clips, 255.0F, kFar));
    };
  }
};

// Pixels with at least a vector of channels.
struct ResizeChannels : KernelGenerator<ResizeChannels> {
  Input<Buffer<void, 4>> input{"input"};
  TapInputs along_x{"x"}, along_y{"y"};
  Output<Buffer<void, 4>> output{"output"};

  void generate() {
    has_dense_rows(input);
    Func image("image");
    image(c, x, y, n) = input(index_into(c, input.dim(0).extent()), x, y, n);
    const Taps x_taps = along_x.within_envelope(along_x.taps(), input.dim(1).extent());
    const Taps y_taps = along_y.within_envelope(along_y.taps(), input.dim(2).extent());
    const Pass first = filter(image, y, y_taps, unchanged);
    const Pass second = filter(first.result, x, x_taps, last_pass(Float(32), output.type()));
    output = second.result;
    has_dense_rows(output);
    schedules::x86::resize_channels(first, second, {along_x.slope, x_taps.count}, vector_bytes);
  }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::Resize, resize)
HALIDE_REGISTER_GENERATOR(halops::generators::ResizeRows, resize_rows)
HALIDE_REGISTER_GENERATOR(halops::generators::ResizeChannels, resize_channels)
