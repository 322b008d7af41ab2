// The max pool of dense channels: contracts::DilatePoolArguments.
#include "algorithms/morphology.h"
#include "kernels/common/kernel_generator.h"
#include "schedules/cpu/morphology_pool.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

struct DilatePool : KernelGenerator<DilatePool> {
  Input<Buffer<void, 4>> input{"input"};
  Input<Buffer<int32_t, 2>> columns{"columns"}, rows{"rows"};
  Input<uint64_t> flip{"flip"};
  Output<Buffer<void, 4>> output{"output"};

  WindowMaximum maximum;

  void configure() { input.set_type(from); }

  AxisTaps taps_of(const ImageParam& table, int dimension) {
    has_dense_rows(table);
    return {lambda(k, x, index_into(table(k, x), input.dim(dimension).extent())), table.dim(0).extent()};
  }

  void define() {
    has_dense_rows(input);
    maximum =
        pool(lambda(c, x, y, n, flipped(input(c, x, y, n), flip)), taps_of(columns, 1), taps_of(rows, 2));
    output(c, x, y, n) = flipped(maximum.best(c, x, y, n), flip);
    has_dense_rows(output);
  }

  void schedule_cpu() { schedules::cpu::dilate_pool(maximum, flip == 0, output, tuning()); }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::DilatePool, dilate_pool)
