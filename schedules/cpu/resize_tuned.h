// Tuned resize.
#ifndef HALOPS_SCHEDULES_CPU_RESIZE_TUNED_H
#define HALOPS_SCHEDULES_CPU_RESIZE_TUNED_H

#include "algorithms/resize.h"
#include "schedules/cpu/resize.h"
#include "schedules/cpu/strips.h"
#include "schedules/cpu/tuning.h"

namespace halops::schedules::cpu {

// The stages of a pass along x, in order.
struct FilteredRows {
  Blocks blocks;
  Columns columns;
  Rows rows;
  StripShape shape;
  Spacing spacing;
};

// The last stages. They are one Func, unless the output packs the elements of an RGBA pixel into a word.
struct Ending {
  Halide::Func filtered, output;

  int packed() const { return output.type().bytes() / filtered.type().bytes(); }
  bool is_rgba() const { return packed() > 1; }
};

// A first pass along y sums this many vectors side by side, which share the work of finding a tap.
constexpr int kVectorsToBlock = 4;

// How far beyond an output's own input the next tile of a strip reads.
constexpr int kColumnsAhead = 384;

// Over flat rows (x, y, n). Input rows hold at least a block.
void resize_y_first(Halide::Func image, algorithms::Pass down, FilteredRows across, Ending ending);

// Over flat rows (x, y, n). Output rows hold two vectors of sums and a full vector, and RGBA input rows a
// block.
void resize_x_first(FilteredRows across, algorithms::Pass down, Ending ending, const Spacing& rows,
                    const Halide::Expr& is_narrow, const Tuning& tuning);

// The most that one task should make of a result of this size, in elements and rows.
struct Tile {
  Halide::Expr width, height;
};
Tile y_first_tile(const FilteredRows& across, const Halide::Expr& width);
Tile x_first_tile(const FilteredRows& across, const Spacing& rows, const Halide::Expr& width,
                  const Halide::Expr& height);

// The same two for uint8 within a larger pipeline, whose tasks each read such a tile, and rows of any width.
void resize_y_first_within(algorithms::Pass down, FilteredRows across, Halide::Func resized,
                           const Halide::LoopLevel& each_task);
void resize_x_first_within(FilteredRows across, algorithms::Pass down, Halide::Func resized,
                           const Halide::LoopLevel& each_task, const Halide::LoopLevel& each_row,
                           const Tuning& tuning);

// Over (c, x, y, n), with at least a vector of float32 in c. Nothing is transposed.
void resize_channels(algorithms::Pass down, Halide::Func between, algorithms::Pass across,
                     Halide::Func output, const Spacing& columns, const Tuning& tuning);

}  // namespace halops::schedules::cpu

#endif
