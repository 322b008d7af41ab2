// The samplers that take any call, and affine_grid.
#include "kernels/sample/inputs.h"
#include "schedules/cpu/sample.h"
#include "schedules/cuda/sample.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

// contracts::GeneralSampleArguments.
template <typename Form>
struct General : KernelGenerator<Form> {
  GeneratorInput<Buffer<void, 5>> input{"input"};
  GeneratorInput<int32_t> mode{"mode"};
  PositionInputs where;
  GeneratorInput<Buffer<void, 1>> fill{"fill"};
  GeneratorOutput<Buffer<void, 5>> output{"output"};

  SampleStages stages;

  void configure() {
    input.set_type(stored(this->from));
    fill.set_type(stored(this->to));
  }

  // `combine` makes the result from a patch, its footprint and the fill.
  template <typename Combine>
  void sample(const Expr& by_mode, Combine combine) {
    has_any_strides(input);
    has_any_strides(fill);
    const PerAxis extents = {input.dim(1).extent(), input.dim(2).extent(), input.dim(3).extent()};
    const Func positions = where.positions(extents);
    const Footprint footprint(positions, extents, where.rule(by_mode),
                              input.type() == Float(64) ? Float(64) : Float(32));
    const auto at = [&](int axis, const Var& slot) {
      return index_into(footprint.place(axis) + slot, extents[axis]);
    };
    const Func patch = patch_of(this->typed(input(c, at(0, px), at(1, py), at(2, pz), n)));
    output = combine(patch, footprint, reinterpret(this->to, first_element(fill)));
    has_any_strides(output);
    stages = {positions, footprint.func, patch, output, footprint.by_axis};
  }

  void schedule_gpu() { schedules::cuda::sample(stages); }
};

struct SampleGeneral : General<SampleGeneral> {
  void define() {
    sample(mode, [&](const Func& patch, const Footprint& footprint, const Expr& value) {
      return blend(patch, footprint, value, to);
    });
  }
  void schedule_cpu() { schedules::cpu::sample(stages, mode); }
};

struct PickGeneral : General<PickGeneral> {
  void define() { sample(int{HALOPS_SAMPLE_NEAREST}, pick); }
  void schedule_cpu() { schedules::cpu::sample(stages, Expr()); }
};

// contracts::GridArguments.
template <typename Form>
struct Grid : KernelGenerator<Form> {
  ThetaInputs theta;
  GeneratorInput<bool> align_corners{"align_corners"};
  GeneratorInput<int32_t[3]> output_extents{"output_extents"};
  GeneratorOutput<Buffer<float, 5>> output{"output"};

  AffineGrid stages;

  void define() {
    stages = theta.grid({output_extents[0], output_extents[1], output_extents[2]},
                        {{}, {}, int{HALOPS_GRID_NORMALIZED}, align_corners});
    output = stages.grid;
    has_any_strides(output);
  }
};

struct GridGeneral : Grid<GridGeneral> {
  void schedule_cpu() { schedules::cpu::affine_grid(output); }
  void schedule_gpu() { schedules::cuda::affine_grid(output); }
};

struct GridTuned : Grid<GridTuned> {
  void schedule_cpu() { schedules::cpu::affine_grid(stages, tuning()); }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::SampleGeneral, sample_general)
HALIDE_REGISTER_GENERATOR(halops::generators::PickGeneral, pick_general)
HALIDE_REGISTER_GENERATOR(halops::generators::GridGeneral, affine_grid_general)
HALIDE_REGISTER_GENERATOR(halops::generators::GridTuned, affine_grid)
