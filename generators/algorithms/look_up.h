// A gather from windows of 16 bytes, by a table. A CPU has one instruction for it.
#ifndef HALOPS_ALGORITHMS_LOOK_UP_H
#define HALOPS_ALGORITHMS_LOOK_UP_H

#include <Halide.h>

#include "algorithms/vars.h"

namespace halops::algorithms {

// In each, x runs over some groups of 16 bytes.
struct LookUp {
  Halide::Func windows, picks, picked;
};

// `windows` is over (x, k, ...), and `picks` over (x, k): see tables::kNoByte. So many values of k in
// the picks share one in the windows. `picked` has each element's bits in the low end of a word.
LookUp look_up(const Halide::Func& windows, const Halide::Func& picks, int shuffles = 1);

}  // namespace halops::algorithms

#endif
