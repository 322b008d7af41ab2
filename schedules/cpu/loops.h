// Loop shapes that every CPU schedule is built from.
#ifndef HALOPS_SCHEDULES_CPU_LOOPS_H
#define HALOPS_SCHEDULES_CPU_LOOPS_H

#include <Halide.h>

#include <vector>

#include "algorithms/vars.h"

namespace halops::schedules {

// Outer and inner halves of the axes' loops, a loop over vectors and their lanes, and the one that threads
// share.
inline const Halide::Var co("co"), ci("ci"), xo("xo"), xi("xi"), yo("yo"), yi("yi"), block("block"),
    lane("lane"), task("task");

// The extent of one of an output's axes.
Halide::Expr extent_of(const Halide::Func& output, const Halide::Var& axis);

// A tile of about `wanted` that cuts `extent` into equal parts, so that the last one overlaps little.
// It is a whole number of vectors of `lanes`, or the whole extent.
Halide::Expr even_tile(const Halide::Expr& extent, const Halide::Expr& wanted, const Halide::Expr& lanes = 1);

// The elements of a row that run side by side: `least`, or `growth` times as many if the row holds them.
class Group {
 public:
  Group(int least, int growth, const Halide::Expr& row_extent);

  // A constant wherever a stage is specialized.
  const Halide::Expr& width() const { return width_; }

  // Gives a stage, whose loops are final, a branch for each width, and returns those.
  std::vector<Halide::Stage> specialize(Halide::Stage stage) const;

 private:
  Halide::Expr is_grown_, width_;
};

// Fuses neighbouring loops, innermost first, into `task`.
template <typename FuncOrStage>
void fuse_into_task(FuncOrStage stage, const std::vector<Halide::Var>& loops) {
  // Outermost first: bounds inference loses track of a division by a product of extents.
  stage.rename(loops.back(), task);
  for (auto loop = loops.rbegin() + 1; loop != loops.rend(); ++loop) stage.fuse(*loop, task, task);
}

// The same, and runs it on threads.
template <typename FuncOrStage>
void run_as_tasks(FuncOrStage stage, const std::vector<Halide::Var>& loops) {
  fuse_into_task(stage, loops);
  stage.parallel(task).never_partition({task});
}

// Runs the loops y, z and n on threads, with several rows to a task where one would move few bytes.
void run_rows_as_tasks(Halide::Func output, const Halide::Expr& row_bytes);

// For a general kernel, whose outer loops are nested and not fused, since a fused index could pass 2^31.
// The outermost loop with several iterations gets the threads.
void run_rows_in_parallel(Halide::Func output);

}  // namespace halops::schedules

#endif
