// preprocess's own kernels. Outputs are over (c, x, y, n).
#ifndef HALOPS_SCHEDULES_CPU_PREPROCESS_H
#define HALOPS_SCHEDULES_CPU_PREPROCESS_H

#include <Halide.h>

#include "algorithms/narrowing.h"
#include "schedules/cpu/tuning.h"

namespace halops::schedules::cpu {

// Those of a block, in order.
struct Nv12Stages {
  Halide::Func tints{"tints"};
  algorithms::Narrowing to_halves, to_bytes;
  Halide::Func sorted{"sorted"};
};

void load_nv12(Nv12Stages stages, const Halide::Expr& swaps, Halide::Func output, const Tuning& tuning);

// `planes` holds a row's three channels apart.
void normalize(Halide::Func planes, const Halide::OutputImageParam& input, Halide::Func output,
               const Tuning& tuning);

struct PickedPixels {
  std::vector<Halide::Func> tables;  // Over x.
  // A word for each pixel of the output, over (x, y, n): as the frame stores it, and as colours.
  Halide::Func samples, colours;
  Halide::Expr is_flat, is_nv12;
};

void preprocess_nearest(PickedPixels pixels, Halide::Func output, const Tuning& tuning);

// `colour` is over c.
void preprocess_border(Halide::Func colour, Halide::Func output, const Tuning& tuning);

}  // namespace halops::schedules::cpu

#endif
