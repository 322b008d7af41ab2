// The kernels of pad: contracts::PadArguments and PadRowsArguments.
#include "algorithms/moves.h"
#include "contracts/moves.h"
#include "kernels/common/kernel_generator.h"
#include "schedules/cpu/loops.h"
#include "schedules/cpu/moves.h"
#include "schedules/cuda/moves.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

// Pads every dimension but the last. `kNarrow` is as in PadRule.
template <typename Form, int kRank, bool kNarrow>
struct Pad : KernelGenerator<Form> {
  GeneratorInput<Buffer<void, kRank + 1>> input{"input"};
  GeneratorInput<Buffer<void, 1>> value{"value"};
  GeneratorInput<int32_t[kRank]> before{"before"};
  GeneratorInput<int32_t> mode{"mode"};
  GeneratorOutput<Buffer<void, kRank + 1>> output{"output"};

  void configure() {
    input.set_type(this->from);
    value.set_type(this->from);
  }

  void define() {
    std::vector<PadAxis> axes(kRank);
    for (int i = 0; i < kRank; ++i) axes[i] = {before[i], input.dim(i).extent()};
    output = pad(input, axes, {mode, first_element(value), kNarrow});
    has_any_strides(input);
    has_any_strides(value);
    has_any_strides(output);
  }
};

struct PadGeneral : Pad<PadGeneral, HALOPS_MAX_RANK, false> {
  void schedule_cpu() { schedules::run_rows_in_parallel(output); }
  void schedule_gpu() { schedules::cuda::move_singly(output); }
};

struct PadNarrow : Pad<PadNarrow, contracts::kNarrowPadRank, true> {
  void schedule_gpu() { schedules::cuda::move(output); }
};

struct PadRows : KernelGenerator<PadRows> {
  Input<Buffer<void, 4>> input{"input"};
  Input<Buffer<void, 1>> value{"value"};
  Input<int32_t> pixel_elements{"pixel_elements", 1, 1, INT32_MAX};
  Input<int32_t> pixels_before{"pixels_before"};
  Input<int32_t> rows_before{"rows_before"};
  Input<int32_t> planes_before{"planes_before"};
  Input<int32_t> mode{"mode"};
  Output<Buffer<void, 4>> before{"before"};
  Output<Buffer<void, 4>> inside{"inside"};
  Output<Buffer<void, 4>> after{"after"};

  PaddedRows stages;

  void configure() {
    input.set_type(from);
    value.set_type(from);
  }

  void define() {
    stages = pad_rows(input, pixel_elements,
                      {{{pixels_before, input.dim(0).extent() / pixel_elements},
                        {rows_before, input.dim(1).extent()},
                        {planes_before, input.dim(2).extent()}}},
                      {mode, first_element(value)});
    before = stages.before;
    inside = stages.inside;
    after = stages.after;
    has_dense_rows(input);
    has_any_strides(value);
    has_dense_rows(inside);
    for (auto* border : {&before, &after}) {
      has_dense_rows(*border);
      for (int i = 1; i < 4; ++i)
        border->dim(i).set_extent(inside.dim(i).extent()).set_stride(inside.dim(i).stride());
    }
  }

  void schedule_cpu() { schedules::cpu::pad_rows(stages, mode == int{HALOPS_PAD_CONSTANT}, tuning()); }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::PadGeneral, pad_general)
HALIDE_REGISTER_GENERATOR(halops::generators::PadNarrow, pad_narrow)
HALIDE_REGISTER_GENERATOR(halops::generators::PadRows, pad_rows)
