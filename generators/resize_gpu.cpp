// The tuned kernels of resize's filters for a GPU.
#include "plan/gpu_tiles.h"
#include "schedules/cuda/resize.h"
#include "tap_inputs.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

// Over (c, x, y, n), with any strides.
struct ResizeWindows : KernelGenerator<ResizeWindows> {
  GeneratorParam<bool> x_first{"x_first", true};

  Input<Buffer<void, 4>> input{"input"};
  TapInputs along_x{"x"}, along_y{"y"};
  Input<bool> clips{"clips"};
  Output<Buffer<void, 4>> output{"output"};

  void generate() {
    has_any_strides(input);
    std::array<Along, 2> axes = {
        {{x, along_x.bounded_taps(input.dim(1).extent())}, {y, along_y.bounded_taps(input.dim(2).extent())}}};
    if (!x_first) std::swap(axes[0], axes[1]);
    const WindowedResize stages =
        resize_by_windows(lambda(c, x, y, n, typed(input(c, x, y, n))), axes[0], axes[1],
                          two_passes(along_x.weights.type(), meaning(output.type()), clips));
    output = stages.output;
    has_any_strides(output);
    if (by_hand()) schedules::cuda::resize_windows(stages.first, stages.second, output);
  }
};

// Flat rows of interleaved channels. Each tile of the output reads a strip of the input, which is equally
// high for all.
struct ResizeStrips : KernelGenerator<ResizeStrips> {
  Input<Buffer<void, 3>> input{"input"};
  // Over (pixel, tap), so that neighbouring threads read neighbouring entries.
  Input<Buffer<int32_t, 2>> x_sources{"x_sources"};
  Input<Buffer<void, 2>> x_weights{"x_weights"};
  TapInputs along_y{"y"};
  Input<int32_t> strip_rows{"strip_rows", 1, 1, INT32_MAX};  // As Envelope::span gives them.
  Input<int32_t> channels{"channels", 1, 1, INT32_MAX};
  Input<bool> clips{"clips"};
  Output<Buffer<void, 3>> output{"output"};

  void generate() {
    for (const OutputImageParam& buffer : std::initializer_list<ImageParam>{input, x_sources, x_weights})
      has_dense_rows(buffer);
    const auto [first, second] = two_passes(x_weights.type(), meaning(output.type()), clips);
    constexpr int kTileRows = tables::kStripTile.height;
    const Expr height = input.dim(1).extent();
    const auto top_of = [&](const Expr& strip) {
      const auto [from, unused] =
          along_y.envelope(strip * kTileRows + select(along_y.slope < 0, kTileRows - 1, 0), height);
      return from;
    };

    // Over (x, y within the strip, the strip z, n).
    const Expr element = input(index_into(x, input.dim(0).extent()), min(top_of(z) + y, height - 1), n);
    const Func strips = lambda(x, y, z, n, first.load(typed(element)));
    const Expr pixel = index_into(x, x_sources.dim(0).extent());
    const Taps columns{lambda(k, x, x_sources(pixel, k)), lambda(k, x, x_weights(pixel, k)),
                       x_sources.dim(1).extent()};
    const Pass across =
        filter(strips, x, interleaved(columns, lambda(x, x / channels), channels), first.start);
    const Func between = converted(across.sum, first.finish);

    const Taps rows = along_y.taps(x);
    const Expr place = index_into(rows.source(k, y) - top_of(y / kTileRows), strip_rows);
    const Pass down =
        weigh(lambda(x, y, n, k, second.load(between(x, place, y / kTileRows, n))), y, rows, second.start);
    output = converted(down.sum, second.finish);
    has_dense_rows(output);
    if (!by_hand()) return;
    schedules::cuda::resize_strips(across, between, output, strip_rows);
  }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::ResizeWindows, resize_windows)
HALIDE_REGISTER_GENERATOR(halops::generators::ResizeStrips, resize_strips)
