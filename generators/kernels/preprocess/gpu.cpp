// preprocess on a GPU, in one kernel: contracts::PreprocessWindowsArguments.
#include "kernels/preprocess/inputs.h"
#include "kernels/resize/tap_inputs.h"
#include "schedules/cuda/preprocess.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

template <typename Form>
struct ByWindows : KernelGenerator<Form> {
  FrameInputs frame;
  TapInputs along_x{"x"}, along_y{"y"};
  GeneratorInput<bool> clips{"clips"}, rounds{"rounds"}, swaps{"swaps"};
  TensorInputs tensor;
  GeneratorOutput<Buffer<void, 4>> output{"output"};

  Func last_sum;

  void configure() {
    for (TapInputs* axis : {&along_x, &along_y}) axis->weights.set_type(this->weights_type);
  }

  Func image() { return in_channel_order(frame.stages().image, swaps); }
  Taps columns() { return along_x.bounded_taps(frame.width()); }
  Taps rows() { return along_y.bounded_taps(frame.height()); }

  void store(const Func& resized) {
    output = tensor.of(resized, this->to, this->get_target());
    has_any_strides(output);
  }

  void schedule_gpu() { schedules::cuda::preprocess(last_sum, output, frame.is_nv12); }
};

struct PreprocessWindows : ByWindows<PreprocessWindows> {
  void define() {
    const WindowedResize stages =
        resize_by_windows(image(), {x, columns()}, {y, rows()}, passes_of(*this, clips, UInt(8)));
    last_sum = stages.second.sum;
    store(stages.output);
  }
};

struct PreprocessGeneral : ByWindows<PreprocessGeneral> {
  void define() {
    const Taps one_plane{lambda(k, x, x), lambda(k, x, Expr(1.0)), 1};
    const GeneralResize stages =
        resize(lambda(c, x, y, z, n, image()(c, x, y, n)), 3, {columns(), rows(), one_plane},
               {clips, rounds, cast<bool>(0), /*by_windows=*/true}, UInt(8));
    last_sum = stages.last_sums.front();
    store(lambda(c, x, y, n, stages.output(c, x, y, 0, n)));
  }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::PreprocessWindows, preprocess_windows)
HALIDE_REGISTER_GENERATOR(halops::generators::PreprocessGeneral, preprocess_general)
