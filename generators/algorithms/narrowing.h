// Saturates two vectors of integers into one, with the lanes in the order that costs a CPU least.
#ifndef HALOPS_ALGORITHMS_NARROWING_H
#define HALOPS_ALGORITHMS_NARROWING_H

#include <Halide.h>

namespace halops::algorithms {

struct Narrowing {
  Halide::Func wide, narrow;
};

// The first dimension of `wide` runs over two vectors. `narrow` takes 16 bytes of each in turns.
Narrowing narrowed_in_turns(const Halide::Func& wide, Halide::Type type, int vector_bytes);

}  // namespace halops::algorithms

#endif
