// The kernels that only move elements, as unsigned integers of their width.
#ifndef HALOPS_CONTRACTS_MOVES_H
#define HALOPS_CONTRACTS_MOVES_H

#include "contracts/arguments.h"

namespace halops::contracts {

// Over (c, x, y, z).
struct CopyArguments {
  View<4> input, output;
  HALOPS_ARGUMENTS(input, output);
};

HALOPS_FORM(copy_general, CopyArguments, any_extent);
// c is a dense run of at least kLeastRunBytes.
HALOPS_FORM(copy_runs, CopyArguments, any_extent);
// The same from an input whose c has a stride of 0.
HALOPS_FORM(fill, CopyArguments, any_extent);
// A short run as two moves that overlap, with no loop: x is 2, and c a power of two up to kWidestPairedMove.
HALOPS_FORM(copy_pairs, CopyArguments, any_extent);
// c is 2 to kMostLanes lanes, side by side in the output or in the input. Vectors run along x.
HALOPS_FORM(interleave, CopyArguments, vectors_of_input<>);
HALOPS_FORM(deinterleave, CopyArguments, vectors_of_input<>);
// c is dense in the output, and x in the input. Both are at least 2.
HALOPS_FORM(transpose, CopyArguments, any_extent);

constexpr int kLeastRunBytes = 5;
constexpr int kWidestPairedMove = 64;
constexpr int kMostLanes = 4;

// Over (c, x, y, z). Each table names the input index that an output index reads.
struct GatherArguments {
  View<4> input;
  List columns, rows, planes;
  View<4> output;
  HALOPS_ARGUMENTS(input, columns, rows, planes, output);
};

HALOPS_FORM(gather_general, GatherArguments, any_extent);
// c is a dense run of at least kLeastGatheredBytes.
constexpr int kLeastGatheredBytes = 3;
HALOPS_FORM(gather_runs, GatherArguments, any_extent);
// c is a single element. Vectors run along the output's x, which is dense.
HALOPS_FORM(gather_columns, GatherArguments, vectors_of_input<>);

// Over dense rows of bytes (x, y, z). It reads whole windows, so the input's rows must have no gaps. Rows
// past the end of their list follow on from its last.
struct ShuffleArguments {
  View<3> input;
  Table starts, picks;  // Of a tables::ByteShuffle, with a row for each window of each vector.
  int32_t windows;
  List rows, planes;
  int32_t width, height;  // Of the output.
  View<3> output;
  HALOPS_ARGUMENTS(input, starts, picks, windows, rows, planes, width, height, output);
};

// So many rows share each load from the tables.
constexpr int kShuffledRows = 4;

HALOPS_FORM(shuffle_bytes, ShuffleArguments, any_extent);

template <size_t kRank>
struct PadArguments {
  View<kRank> input;
  View<0> value;
  std::array<int32_t, kRank> before;
  halops_pad_mode mode;
  View<kRank> output;
  HALOPS_ARGUMENTS(input, value, before, mode, output);
};

constexpr size_t kNarrowPadRank = 3;

HALOPS_FORM(pad_general, PadArguments<HALOPS_MAX_RANK>, any_extent);
// Pads that repeat the input are shorter than its axis, and extents are below 2^30.
HALOPS_FORM(pad_narrow, PadArguments<kNarrowPadRank>, any_extent);

// Over dense rows (x, y, z). The outputs are three views of one tensor, side by side.
struct PadRowsArguments {
  View<3> input;
  View<0> value;
  int32_t pixel_elements, pixels_before, rows_before, planes_before;
  halops_pad_mode mode;
  View<3> before, inside, after;
  HALOPS_ARGUMENTS(input, value, pixel_elements, pixels_before, rows_before, planes_before, mode, before,
                   inside, after);
};

HALOPS_FORM(pad_rows, PadRowsArguments, any_extent);

}  // namespace halops::contracts

#endif
