// The kernels of resize's filters.
#include "algorithms/resize.h"

#include "algorithms/rgba.h"
#include "kernel_generator.h"
#include "row_passes.h"
#include "schedules/cpu/resize.h"
#include "schedules/cpu/resize_tuned.h"
#include "schedules/cuda/resize.h"
#include "tap_inputs.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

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
    schedules::cpu::resize(stages, output, along_y.spacing());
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

  void generate() {
    has_dense_rows(input);
    const Expr width = rgba ? input.dim(0).extent() / kRgbaBytes * kRgbaBytes : input.dim(0).extent();
    // Rows of less than a block repeat their last element.
    const Expr is_narrow = width < schedules::kGroupBytes / input.type().bytes();
    const auto element = [&](const Expr& column, const Expr& row) -> Expr {
      Expr inside = input(index_into(column, width), row, n);
      if (!by_hand() || !x_first || rgba) return inside;
      return select(is_narrow, input(clamp(column, 0, width - 1), row, n), inside);
    };
    RowPasses passes({element, width, input.dim(1).extent(), channels, input, rgba}, along_x, along_y,
                     rgba ? UInt(8) : output.type(), x_first, clips);
    if (!by_hand()) return store(passes.plainly());
    const auto [image, down, across, filtered] = passes.in_strips(vector_bytes);
    store(filtered);
    if (!x_first) return schedules::cpu::resize_y_first(image, down, across, {filtered, output});
    schedules::cpu::resize_x_first(across, down, {filtered, output}, along_y.spacing(), is_narrow, tuning());
  }

  void store(const Func& filtered) {
    output = rgba ? unpremultiplied_rgba(filtered) : filtered;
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
