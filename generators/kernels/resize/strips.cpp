// resize_strips, for a GPU.
#include "contracts/gpu_tiles.h"
#include "kernels/resize/tap_inputs.h"
#include "schedules/cuda/resize.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

// contracts::ResizeStripsArguments.
struct ResizeStrips : KernelGenerator<ResizeStrips> {
  Input<Buffer<void, 3>> input{"input"};
  Input<Buffer<int32_t, 2>> x_sources{"x_sources"};
  Input<Buffer<void, 2>> x_weights{"x_weights"};
  TapInputs along_y{"y"};
  Input<int32_t> strip_rows{"strip_rows", 1, 1, INT32_MAX};
  Input<int32_t> channels{"channels", 1, 1, INT32_MAX};
  Input<bool> clips{"clips"};
  Output<Buffer<void, 3>> output{"output"};

  Pass across;
  Func between;

  void configure() {
    input.set_type(stored(from));
    x_weights.set_type(weights_type);
    along_y.weights.set_type(weights_type);
  }

  void define() {
    for (const OutputImageParam& buffer : std::initializer_list<ImageParam>{input, x_sources, x_weights})
      has_dense_rows(buffer);
    const auto [first, second] = two_passes(x_weights.type(), to, clips);
    constexpr int kTileRows = contracts::kStripTile.height;
    const Expr height = input.dim(1).extent();
    const auto top_of = [&](const Expr& strip) {
      const auto [top, unused] =
          along_y.envelope(strip * kTileRows + select(along_y.slope < 0, kTileRows - 1, 0), height);
      return top;
    };

    // Over (x, y within the strip, the strip z, n).
    const Expr element = input(index_into(x, input.dim(0).extent()), min(top_of(z) + y, height - 1), n);
    const Func strips = lambda(x, y, z, n, first.load(typed(element)));
    const Expr pixel = index_into(x, x_sources.dim(0).extent());
    const Taps columns{lambda(k, x, x_sources(pixel, k)), lambda(k, x, x_weights(pixel, k)),
                       x_sources.dim(1).extent()};
    across = filter(strips, x, interleaved(columns, lambda(x, x / channels), channels), first.start);
    between = converted(across.sum, first.finish);

    const Taps rows = along_y.taps(x);
    const Expr place = index_into(rows.source(k, y) - top_of(y / kTileRows), strip_rows);
    const Pass down =
        weigh(lambda(x, y, n, k, second.load(between(x, place, y / kTileRows, n))), y, rows, second.start);
    output = converted(down.sum, second.finish);
    has_dense_rows(output);
  }

  void schedule_gpu() { schedules::cuda::resize_strips(across, between, output, strip_rows); }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::ResizeStrips, resize_strips)
