// A call of dilation2d or erosion2d, or one tile of it.
#ifndef HALOPS_OPERATORS_MORPHOLOGY_DILATION_H
#define HALOPS_OPERATORS_MORPHOLOGY_DILATION_H

#include <memory>
#include <optional>

#include "operators/staging/pixels.h"
#include "tables/mask_chain.h"

namespace halops::glue {

// How the window slides along one axis.
struct Slide {
  int64_t taps, stride, dilation, before;

  // The offset of a window's last tap.
  int64_t reach() const { return (taps - 1) * dilation; }

  // Whether every window overlaps the image. Its taps may still step over it.
  bool overlaps_image(int64_t inputs, int64_t outputs) const {
    return before <= reach() && (outputs - 1) * stride - before < inputs;
  }
};

// A mask that the plan has read. Its forms are worked out once, however many tiles and candidates ask.
class KnownMask {
 public:
  explicit KnownMask(tables::Mask mask) : mask_(std::move(mask)) {}

  bool is_set(int64_t x, int64_t y) const { return mask_.is_set[y * mask_.columns + x] != 0; }
  int64_t set_count();
  const tables::MaskChain& chain(bool may_scan);
  std::shared_ptr<KnownMask> transposed();

 private:
  tables::Mask mask_;
  std::optional<int64_t> set_count_;
  std::array<std::optional<tables::MaskChain>, 2> chains_;
  std::shared_ptr<KnownMask> transposed_;
};

struct Dilation {
  Pixels input, output;
  Pixels filter;  // Reversed for erosion. A mask has the type bool.
  Axes outer;
  Slide x, y;
  std::shared_ptr<KnownMask>
      mask;  // Null for weights, and for a mask on a device, which only a kernel can read.
  bool erodes;
  std::optional<double> pad_value;
  double lowest;  // Where a maximum of floats starts.

  bool is_mask() const { return filter.dtype == HALOPS_BOOL; }
  int64_t channels() const { return input.channels.extent; }
  int64_t tap_count() const { return x.taps * y.taps; }
  bool is_strided() const { return x.stride > 1 || y.stride > 1; }

  // The same call with x and y changed over.
  Dilation transposed() const;

  // For a mask: the bits to flip for a maximum, of unsigned integers or of floats, to be the one wanted,
  uint64_t flip() const;
  // and the element that stands for one outside the image.
  uint64_t outside_bits() const;
};

}  // namespace halops::glue

#endif
