// Settles the defaults and the shortcuts that resize's `like` implies, and makes a table for each axis.
#ifndef HALOPS_OPERATORS_RESIZE_PASSES_H
#define HALOPS_OPERATORS_RESIZE_PASSES_H

#include "plan/resize_axis.h"
#include "shapes/queries.h"

namespace halops::glue {

struct Passes {
  Spatial<tables::TapTable> taps;
  bool alpha = false;
  // With either of these the order of the passes shows: x goes first, unless `y_first` is set.
  bool clips = false;
  bool rounds = false;
  bool y_first = false;

  // Whether each output is one of the inputs.
  bool only_pick() const;
};

class ResizeRules {
 public:
  ResizeRules(const halops_shape& x, const ResizeQuery& query, const halops_resize_options& options,
              halops_dtype input_dtype, halops_dtype output_dtype);

  // The outputs that read the input. Only a crop has others.
  tables::IndexRange inside(int axis) const { return axes_[axis].inside(rule_.coordinates); }

  Passes passes(const Spatial<tables::IndexRange>& outputs) const;

 private:
  bool leaves_alone(int axis) const;
  tables::TapTable taps(int axis, tables::IndexRange outputs) const;

  halops_dtype output_dtype_;
  int first_axis_;  // The axes before it are not in the layout.
  halops_like like_;
  bool has_roi_;
  bool same_size_ = true;
  bool alpha_ = false;
  Spatial<tables::ResizeAxis> axes_{};
  tables::ResizeRule rule_{};
};

}  // namespace halops::glue

#endif
