// resize_halves, which needs no table.
#include <vector>

#include "algorithms/resize.h"
#include "kernels/common/kernel_generator.h"
#include "schedules/cpu/resize_tuned.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

// contracts::ResizeHalvesArguments.
struct ResizeHalves : KernelGenerator<ResizeHalves> {
  Input<Buffer<uint8_t, 3>> input{"input"};
  Output<Buffer<uint8_t, 3>> output{"output"};

  Func spans{"spans"}, pairs{"pairs"};
  Halving halving;

  int block() const { return variant_mode * contracts::block_of_pixels(vector_bytes, variant()); }

  // z counts the blocks of a row.
  void define() {
    has_dense_rows(input);
    const int channels = variant_mode;
    spans(x, k, z, y, n) = input(index_into(2 * block() * z + x, input.dim(0).extent()), 2 * y + k, n);
    std::vector<Expr> places(size_t{2} * block());
    for (int i = 0; i < 2 * block(); ++i)
      places[i] = (i / 2 / channels * 2 + i % 2) * channels + i / 2 % channels;
    pairs(x, k, z, y, n) = spans(mux(x, places), k, z, y, n);
    halving = halve(pairs);
    output(x, y, n) = halving.mean(x % block(), x / block(), y, n);
    has_dense_rows(output);
  }

  void schedule_cpu() { schedules::cpu::resize_halves(spans, pairs, halving, output, block(), tuning()); }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::ResizeHalves, resize_halves)
