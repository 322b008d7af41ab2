// Transposition in registers. What Halide 21 makes of a plain one takes three times the shuffles.
#ifndef HALOPS_SCHEDULES_CPU_TRANSPOSE_H
#define HALOPS_SCHEDULES_CPU_TRANSPOSE_H

#include <Halide.h>

#include <vector>

#include "contracts/resize.h"

namespace halops::schedules {

inline const Halide::Var row("row");

using tables::kGroupBytes;

// Swaps the first two dimensions of a Func of tiles, which are 128 bits wide and a vector's lanes high. Loads
// stack its rows into vectors, and each round after that is one native shuffle for each vector.
class Transposition {
 public:
  Transposition(const Halide::Func& tiles, int lanes);

  // Over (lane, row, ...). To be read with the first vectorized and the second unrolled.
  const Halide::Func& result() const { return result_; }

  // An iteration of `loop` reads one tile.
  void compute_at(const Halide::LoopLevel& loop);

 private:
  struct Round {
    Halide::Func paired, zipped;
  };

  int lanes_, group_;
  std::vector<Round> rounds_;
  Halide::Func result_;
};

}  // namespace halops::schedules

#endif
