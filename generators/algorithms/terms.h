// A filter along flat rows, by a table of terms. Each term reads a few dense windows and picks from them,
// which a CPU does far faster than it gathers from a whole row.
#ifndef HALOPS_ALGORITHMS_TERMS_H
#define HALOPS_ALGORITHMS_TERMS_H

#include <Halide.h>

#include <optional>
#include <vector>

#include "algorithms/look_up.h"
#include "algorithms/narrowing.h"
#include "algorithms/resize.h"
#include "tables/term_table.h"

namespace halops::algorithms {

// A tables::TermTable. Its Funcs are over (x, k), where k counts the terms of all steps, or for picks and
// weights their shuffles.
struct Terms {
  tables::TermShape shape;
  Halide::Func start, pick;
  // With two, they are the low and the high halves of int32 weights, and both are signed.
  std::vector<Halide::Func> weights;
  Halide::Expr count;  // In each step.
  Halide::Expr shares_windows;
};

struct TermPass {
  LookUp look_up;
  std::optional<Narrowing> narrowing;  // Of integer sums, over (x within a step, z, y, n).
  Halide::Func sums;                   // Over (x within a step, the step z, the half c of the weights, y, n).
  Halide::RVar tap, shuffle, term;
  Halide::Func result;  // Over (x, y, n).
};

// `rows` is over (x, y, n). Integer products are kept whole, so their arithmetic must drop bits.
TermPass filter_by_terms(const Halide::Func& rows, const Terms& terms, const PassArithmetic& arithmetic);

}  // namespace halops::algorithms

#endif
