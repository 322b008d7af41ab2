// The kernels of resize that compute each output alone: contracts::ResizeWindowsArguments.
#include "kernels/resize/tap_inputs.h"
#include "schedules/cpu/resize_tuned.h"
#include "schedules/cuda/resize.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

template <typename Form, bool kXFirst>
struct ByWindows : KernelGenerator<Form> {
  GeneratorInput<Buffer<void, 4>> input{"input"};
  TapInputs along_x{"x"}, along_y{"y"};
  GeneratorInput<bool> clips{"clips"};
  GeneratorOutput<Buffer<void, 4>> output{"output"};

  WindowedResize stages;

  void configure() {
    input.set_type(stored(this->from));
    for (TapInputs* axis : {&along_x, &along_y}) axis->weights.set_type(this->weights_type);
  }

  void define() {
    has_any_strides(input);
    const Along columns{x, along_x.bounded_taps(input.dim(1).extent())};
    const Along rows{y, along_y.bounded_taps(input.dim(2).extent())};
    stages = resize_by_windows(lambda(c, x, y, n, this->typed(input(c, x, y, n))), kXFirst ? columns : rows,
                               kXFirst ? rows : columns, passes_of(*this, clips, this->to));
    output = stages.output;
    has_any_strides(output);
  }

  void schedule_cpu() { schedules::cpu::resize_windows(output); }
  void schedule_gpu() { schedules::cuda::resize_windows(stages.first, stages.second, output); }
};

struct ResizeWindows : ByWindows<ResizeWindows, true> {};
struct ResizeWindowsYFirst : ByWindows<ResizeWindowsYFirst, false> {};

struct ResizePixels : ByWindows<ResizePixels, false> {
  void define() {
    for (TapInputs* axis : {&along_x, &along_y}) axis->fixed_count = contracts::kPixelTaps;
    ByWindows::define();
    input.dim(0).set_stride(1);
    output.dim(0).set_stride(1);
  }

  void schedule_cpu() { schedules::cpu::resize_pixels(stages, input); }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::ResizeWindows, resize_windows)
HALIDE_REGISTER_GENERATOR(halops::generators::ResizeWindowsYFirst, resize_windows_y_first)
HALIDE_REGISTER_GENERATOR(halops::generators::ResizePixels, resize_pixels)
