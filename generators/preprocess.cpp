// The kernels of preprocess that take any strides.
#include "schedules/cpu/preprocess.h"
#include "preprocess_inputs.h"
#include "schedules/cuda/preprocess.h"
#include "tap_inputs.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

// The type of the weights picks the resize: the general one for float64, or else a GPU's tuned one.
struct Preprocess : KernelGenerator<Preprocess> {
  FrameInputs frame;
  TapInputs along_x{"x"}, along_y{"y"};
  Input<bool> clips{"clips"}, rounds{"rounds"}, swaps{"swaps"};
  TensorInputs tensor;
  Output<Buffer<void, 4>> output{"output"};

  void store(const Func& resized) {
    output = tensor.of(resized, output.type(), get_target());
    has_any_strides(output);
  }

  void generate() {
    const Func image = in_channel_order(frame.stages().image, swaps);
    const Taps columns = along_x.bounded_taps(frame.width());
    const Taps rows = along_y.bounded_taps(frame.height());
    if (along_x.weights.type() != Float(64)) {
      const WindowedResize stages = resize_by_windows(image, {x, columns}, {y, rows},
                                                      two_passes(along_x.weights.type(), UInt(8), clips));
      store(stages.output);
      if (by_hand()) schedules::cuda::preprocess(stages.second.sum, output, frame.is_nv12);
      return;
    }
    const Taps one_plane{lambda(k, x, x), lambda(k, x, Expr(1.0)), 1};
    const GeneralResize stages =
        resize(lambda(c, x, y, z, n, image(c, x, y, n)), 3, {columns, rows, one_plane},
               {clips, rounds, cast<bool>(0), on_gpu() && by_hand()}, UInt(8));
    store(lambda(c, x, y, n, stages.output(c, x, y, 0, n)));
    if (!by_hand()) return;
    if (on_gpu()) return schedules::cuda::preprocess(stages.last_sums.front(), output, frame.is_nv12);
    schedules::cpu::resize(stages, output, along_y.spacing());
  }
};

// Padding: an image of one colour.
struct PreprocessBorder : KernelGenerator<PreprocessBorder> {
  Input<uint8_t[3]> levels{"levels"};
  TensorInputs tensor;
  Output<Buffer<void, 4>> output{"output"};

  void generate() {
    const Func pixels =
        tensor.of(lambda(c, x, y, n, mux(c, {levels[0], levels[1], levels[2]})), output.type(), get_target());
    const Func colour = lambda(c, pixels(c, 0, 0, 0));
    output(c, x, y, n) = colour(c);
    has_any_strides(output);
    if (!by_hand()) return;
    if (on_gpu()) return schedules::cuda::preprocess_border(output);
    schedules::cpu::preprocess_border(colour, output, tuning());
  }
};

}  // namespace

}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::Preprocess, preprocess)
HALIDE_REGISTER_GENERATOR(halops::generators::PreprocessBorder, preprocess_border)
