// Tensors as the plan sees them: extents and strides in bytes, which fold to a few canonical axes.
#ifndef HALOPS_BASE_AXES_H
#define HALOPS_BASE_AXES_H

#include "base/dims.h"
#include "base/layout.h"
#include "halops/types.h"

namespace halops::glue {

// An axis with an extent of 1 gets a stride of 0.
Dim dim_of(const halops_tensor& tensor, int position);

struct Image {
  Image() = default;
  Image(const halops_tensor& tensor, const Layout& layout);

  const Dim& z() const { return space[0]; }
  const Dim& y() const { return space[1]; }
  const Dim& x() const { return space[2]; }
  int64_t pixel_count() const { return z().extent * y().extent * x().extent; }

  Dim batch, channels, block;
  Spatial<Dim> space;
};

// Drops axes with one element, puts the output's innermost first, and merges what is contiguous everywhere.
Axes folded(Axes axes);

// Removes and returns the first axis, or one with a single element if there is none.
Axis take_innermost(Axes& axes);

// The image with more pixels. Its order in memory is the one to work in, since rearranging the other costs
// less.
inline Role larger_of(const Image& input, const Image& output) {
  return input.pixel_count() > output.pixel_count() ? kInput : kOutput;
}

// The axes that an image operator carries along: those within a pixel, and those around the image.
struct CarriedAxes {
  // Where the two images disagree on what lies within a pixel, the `leading` one decides.
  CarriedAxes(const Image& input, const Image& output, Dim second_batch = {}, Role leading = kOutput);

  Axis inner;
  Axes outer;
};

}  // namespace halops::glue

#endif
