// Copies between views: contracts::CopyArguments.
#include "algorithms/moves.h"
#include "kernels/common/kernel_generator.h"
#include "schedules/cpu/interleave.h"
#include "schedules/cpu/loops.h"
#include "schedules/cpu/moves.h"
#include "schedules/cuda/moves.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

// The form says which dimension is dense in the input and which in the output, or -1 for none.
template <typename Form, int kDenseInInput, int kDenseInOutput, int kInputStride = 1>
struct Copy : KernelGenerator<Form> {
  GeneratorInput<Buffer<void, 5>> input{"input"};
  GeneratorOutput<Buffer<void, 5>> output{"output"};

  void configure() { input.set_type(this->from); }

  void define() {
    output = copy(input);
    has_any_strides(input);
    has_any_strides(output);
    if (kDenseInInput >= 0) input.dim(kDenseInInput).set_stride(kInputStride);
    if (kDenseInOutput >= 0) output.dim(kDenseInOutput).set_stride(1);
  }
};

struct CopyGeneral : Copy<CopyGeneral, -1, -1> {
  void schedule_cpu() { schedules::run_rows_in_parallel(output); }
  void schedule_gpu() { schedules::cuda::move(output); }
};

struct CopyRuns : Copy<CopyRuns, 0, 0> {
  void schedule_cpu() { schedules::cpu::move_runs(output, tuning()); }
};

struct Fill : Copy<Fill, 0, 0, 0> {
  void schedule_cpu() { schedules::cpu::move_runs(output, tuning()); }
};

struct CopyPairs : Copy<CopyPairs, 0, 0> {
  void schedule_cpu() { schedules::cpu::move_pairs(output); }
};

struct Interleave : Copy<Interleave, 1, 0> {
  void schedule_cpu() {
    schedules::cpu::move_lanes(output, output, tuning());
    if (tuning().interleaves_in_registers) schedules::cpu::interleave_within_groups(get_pipeline());
  }
};

struct Deinterleave : Copy<Deinterleave, 0, 1> {
  void schedule_cpu() { schedules::cpu::move_lanes(output, input, tuning()); }
};

struct Transpose : Copy<Transpose, 1, 0> {
  void schedule_cpu() { schedules::cpu::move_tiles(get_pipeline(), output, input, tuning()); }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::CopyGeneral, copy_general)
HALIDE_REGISTER_GENERATOR(halops::generators::CopyRuns, copy_runs)
HALIDE_REGISTER_GENERATOR(halops::generators::Fill, fill)
HALIDE_REGISTER_GENERATOR(halops::generators::CopyPairs, copy_pairs)
HALIDE_REGISTER_GENERATOR(halops::generators::Interleave, interleave)
HALIDE_REGISTER_GENERATOR(halops::generators::Deinterleave, deinterleave)
HALIDE_REGISTER_GENERATOR(halops::generators::Transpose, transpose)
