// Settles the defaults and the shortcuts that resize's `like` implies, and makes a table for each axis.
#ifndef HALOPS_OPERATORS_RESIZE_PASSES_H
#define HALOPS_OPERATORS_RESIZE_PASSES_H

#include "operators/resize/query.h"
#include "tables/resize_axis.h"

namespace halops::glue {

inline bool overshoots(const tables::TapTable& table) { return table.gain > 1 + 1e-9; }

struct Passes {
  Spatial<tables::TapTable> taps;
  bool alpha = false;
  // With any of these the order of the passes shows: x goes first, unless `y_first` is set.
  bool clips = false;
  bool rounds = false;
  bool as_opencv = false;
  bool y_first = false;
  bool halves = false;  // Both scales are exactly a half.

  // Each axis's outputs over its inputs, of the whole resize.
  Spatial<double> growth = {1, 1, 1};

  // Whether each output is one of the inputs.
  bool only_pick() const;
  // Whether the passes could run in any order. Clipping changes nothing where a pass cannot overshoot.
  bool order_is_free() const;
};

class ResizeRules {
 public:
  ResizeRules(const halops_shape& x, const ResizeQuery& query, const halops_resize_options& options,
              halops_dtype input_dtype, halops_dtype output_dtype);

  // The outputs that read the input. Only a crop has others.
  tables::IndexRange inside(int axis) const { return axes_[axis].inside(rule_.coordinates); }

  // Roughly how many taps each output of an axis has.
  int64_t tap_estimate(int axis) const;
  bool is_nearest() const { return rule_.mode == HALOPS_RESIZE_NEAREST; }

  // Whether the last output of an axis takes other arithmetic than the rest, and so passes of its own.
  bool last_differs(int axis) const;

  // Nearest's sources alone, since its weights would take twice their memory.
  std::vector<int32_t> sources(int axis, tables::IndexRange outputs) const;
  Passes passes(const Spatial<tables::IndexRange>& outputs) const;

 private:
  bool leaves_alone(int axis) const;
  bool halves() const;
  bool gives_opencvs_bytes(const Spatial<tables::IndexRange>& outputs) const;
  tables::TapTable taps(int axis, tables::IndexRange outputs) const;

  halops_dtype output_dtype_;
  int first_axis_;  // The axes before it are not in the layout.
  halops_like like_;
  bool has_roi_;
  bool same_size_ = true;
  bool alpha_ = false;
  bool as_opencv_ = false;
  Spatial<tables::ResizeAxis> axes_{};
  tables::ResizeRule rule_{};
};

}  // namespace halops::glue

#endif
