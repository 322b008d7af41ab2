// The two passes of a tuned resize over flat rows (x, y, n) of a few interleaved channels.
#ifndef HALOPS_GENERATORS_ROW_PASSES_H
#define HALOPS_GENERATORS_ROW_PASSES_H

#include <functional>

#include "schedules/cpu/resize_tuned.h"
#include "tap_inputs.h"

namespace halops::generators {

struct FlatRows {
  // Of image n. In a row of less than kGroupBytes, x may pass the end.
  std::function<Halide::Expr(const Halide::Expr& x, const Halide::Expr& y)> element;
  Halide::Expr width, height;  // In elements and rows.
  Halide::Expr channels;
  Halide::ImageParam buffer;  // To prefetch from.
  bool rgba = false;          // Four channels of uint8, the last being straight alpha.
};

struct RowStages {
  Halide::Func image;  // As the first pass loads it.
  algorithms::Pass down;
  schedules::cpu::FilteredRows across;
  Halide::Func filtered;  // Still premultiplied.
};

class RowPasses {
 public:
  // `clips` is as for algorithms::two_passes.
  RowPasses(FlatRows rows, TapInputs& along_x, TapInputs& along_y, Halide::Type result, bool x_first,
            const Halide::Expr& clips);

  // With the pass along x in transposed strips, for the hand schedules.
  RowStages in_strips(int vector_bytes);
  // The two passes alone, for an autoscheduler.
  Halide::Func plainly();

 private:
  Halide::Func load(const Halide::Expr& element) const;
  algorithms::Taps element_taps(const schedules::Blocks& blocks);
  schedules::cpu::FilteredRows filter_rows(const Halide::Func& rows,
                                           const algorithms::PassArithmetic& arithmetic,
                                           const algorithms::Conversion& finish, int vector_bytes);
  RowStages x_first(int vector_bytes);
  RowStages y_first(int vector_bytes);

  FlatRows rows_;
  TapInputs &along_x_, &along_y_;
  bool x_first_;
  std::array<algorithms::PassArithmetic, 2> passes_;
};

}  // namespace halops::generators

#endif
