// Transposition in registers. What Halide 21 makes of a plain one takes three times the shuffles.
#ifndef HALOPS_SCHEDULES_CPU_TRANSPOSE_H
#define HALOPS_SCHEDULES_CPU_TRANSPOSE_H

#include <Halide.h>

#include <vector>

namespace halops::schedules {

inline const Halide::Var row("row");

// Swaps the first two dimensions of a Func over (lane, row, ...). Both run to `side`: the lanes of a vector.
// It takes log2(side) rounds, in which every vector is one native shuffle of two from the round before.
class Transposition {
 public:
  Transposition(const Halide::Func& squares, int side);

  // To be read with its first dimension vectorized and its second unrolled.
  const Halide::Func& result() const { return result_; }

  // An iteration of `loop` reads one square.
  void compute_at(const Halide::LoopLevel& loop);

 private:
  struct Round {
    Halide::Func paired, zipped;
  };

  int side_;
  std::vector<Round> rounds_;
  Halide::Func result_;
};

}  // namespace halops::schedules

#endif
