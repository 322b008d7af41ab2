// Moves by tables: contracts::GatherArguments.
#include "algorithms/moves.h"
#include "kernels/common/kernel_generator.h"
#include "schedules/cpu/loops.h"
#include "schedules/cpu/moves.h"
#include "schedules/cuda/moves.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

// The form says which dimension is dense in both buffers, or -1 for none.
template <typename Form, int kDense>
struct Gather : KernelGenerator<Form> {
  GeneratorInput<Buffer<void, 5>> input{"input"};
  GeneratorInput<Buffer<int32_t, 1>> columns{"columns"}, rows{"rows"}, planes{"planes"};
  GeneratorOutput<Buffer<void, 5>> output{"output"};

  Func source(const ImageParam& table, int dimension) {
    has_dense_rows(table);
    return lambda(x, index_into(table(x), input.dim(dimension).extent()));
  }

  void configure() { input.set_type(this->from); }

  void define() {
    output = gather(input, {source(columns, 1), source(rows, 2), source(planes, 3)});
    has_any_strides(input);
    has_any_strides(output);
    if (kDense < 0) return;
    input.dim(kDense).set_stride(1);
    output.dim(kDense).set_stride(1);
  }
};

struct GatherGeneral : Gather<GatherGeneral, -1> {
  void schedule_cpu() { schedules::run_rows_in_parallel(output); }
  void schedule_gpu() { schedules::cuda::move(output); }
};

struct GatherRuns : Gather<GatherRuns, 0> {
  void schedule_cpu() { schedules::cpu::gather_runs(output, tuning()); }
};

struct GatherColumns : Gather<GatherColumns, 1> {
  void define() {
    Gather::define();
    output.dim(0).set_extent(1);
  }
  void schedule_cpu() { schedules::cpu::gather_columns(output, tuning()); }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::GatherGeneral, gather_general)
HALIDE_REGISTER_GENERATOR(halops::generators::GatherRuns, gather_runs)
HALIDE_REGISTER_GENERATOR(halops::generators::GatherColumns, gather_columns)
