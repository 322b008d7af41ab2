// How the tail runs on a CPU. Nothing here changes a result.
#ifndef SUPERRES_SCHEDULE_H
#define SUPERRES_SCHEDULE_H

#include <Halide.h>
#include <halops/algorithms/vars.h>

#include "network.h"

namespace superres {

// `levels` reads `phases` planes in turn along a row. Each of those needs to be a vector of bytes wide.
inline void schedule(Halide::Func levels, Halide::Func picture, int phases, const Halide::Target& target) {
  using halops::algorithms::c, halops::algorithms::x, halops::algorithms::y;
  constexpr int kRowsInTask = 16;
  const int lanes = target.natural_vector_size<uint8_t>();
  const Halide::Var phase("phase");
  const Halide::Var task("task");

  picture.split(y, task, y, kRowsInTask, Halide::TailStrategy::GuardWithIf).parallel(task);
  picture.bound(c, 0, kColours).unroll(c).vectorize(x, lanes);

  // A row of bytes stays in the cache. With the phases unrolled, every load is dense, and what is shuffled is
  // a quarter the size of the floats.
  levels.compute_at(picture, y).reorder_storage(x, c).reorder(x, c);
  levels.split(x, x, phase, phases, Halide::TailStrategy::RoundUp).unroll(phase).vectorize(x, lanes);
}

}  // namespace superres

#endif
