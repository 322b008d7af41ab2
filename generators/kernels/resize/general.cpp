// resize_general, which takes any resize.
#include "algorithms/resize.h"
#include "kernels/common/kernel_generator.h"
#include "kernels/resize/tap_inputs.h"
#include "schedules/cpu/resize.h"
#include "schedules/cuda/resize.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

struct ResizeGeneral : KernelGenerator<ResizeGeneral> {
  Input<Buffer<void, 5>> input{"input"};
  TapInputs along_x{"x"}, along_y{"y"}, along_z{"z"};
  Input<bool> clips{"clips"}, rounds{"rounds"}, alpha{"alpha"};
  Output<Buffer<void, 5>> output{"output"};

  GeneralResize stages;

  void configure() {
    input.set_type(stored(from));
    for (TapInputs* axis : {&along_x, &along_y, &along_z}) axis->weights.set_type(weights_type);
  }

  void define(bool by_windows = false) {
    has_any_strides(input);
    const auto extent = [&](int dimension) { return input.dim(dimension).extent(); };
    stages = resize(
        lambda(c, x, y, z, n, typed(input(c, x, y, z, n))), extent(0),
        {along_x.bounded_taps(extent(1)), along_y.bounded_taps(extent(2)), along_z.bounded_taps(extent(3))},
        {clips, rounds, alpha, by_windows}, to);
    output = stages.output;
    has_any_strides(output);
    output.dim(0).set_extent(extent(0));
  }
  void define_for_gpu() { define(/*by_windows=*/true); }

  void schedule_cpu() const { schedules::cpu::resize(stages, along_y.spacing()); }
  void schedule_gpu() const { schedules::cuda::resize(stages); }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::ResizeGeneral, resize_general)
