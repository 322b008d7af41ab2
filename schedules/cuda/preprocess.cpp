#include "schedules/cuda/preprocess.h"

#include "schedules/cuda/threads.h"

namespace halops::schedules::cuda {

using namespace Halide;
using namespace algorithms;

// A warp runs along x, so that its stores are neighbours in either layout.
void preprocess(const Func& sum, Func output, const Expr& is_nv12) {
  run_on_threads(output, {x, y, n}, {c});
  keep_in_thread(sum, {output, c});
  output.specialize(is_nv12);
}

void preprocess_border(const Func& output) { run_on_threads(Func(output), {x, y, n}, {c}); }

}  // namespace halops::schedules::cuda
