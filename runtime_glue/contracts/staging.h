// The loaders and finishers, which stand before and after an operator's kernel in a tile.
#ifndef HALOPS_CONTRACTS_STAGING_H
#define HALOPS_CONTRACTS_STAGING_H

#include "contracts/arguments.h"

namespace halops::contracts {

// Output row y reads input row rows[y], or row y itself if the list is empty.

// Over dense rows (x, y, z), from one type to another. Integers round to nearest even, and saturate.
struct ConvertArguments {
  View<3> input;
  List rows;
  View<3> output;
  HALOPS_ARGUMENTS(input, rows, output);
};

HALOPS_FORM(convert, ConvertArguments, any_extent);

// Moves words of dense bytes one by one, over (byte, word, x, y). No gap between them is touched.
struct RearrangeArguments {
  View<4> input;
  List rows;
  View<4> output;
  HALOPS_ARGUMENTS(input, rows, output);
};

// A word's size is a power of two, or at least this.
constexpr int kLongWordBytes = 32;

HALOPS_FORM(rearrange, RearrangeArguments, any_extent);

// The same in vectors, to flat rows over (c, x, y), for the views that kPackedViews lists.
struct PackArguments {
  View<3> input;
  List rows;
  View<3> output;
  HALOPS_ARGUMENTS(input, rows, output);
};

// Strides are in elements, and 0 stands for any.
struct PackedView {
  int channels, channel_stride, pixel_stride;
  int least_element_bytes = 1;
};

// Mirrored, with reversed channels, and with gaps. Elements below `least_element_bytes` are no faster loaded
// into lanes than stored one by one.
constexpr std::array<PackedView, 7> kPackedViews = {
    {{1, 1, -1}, {3, 1, -3}, {4, 1, -4}, {3, -1, 3}, {4, -1, 4}, {1, 1, 0, 2}, {3, 1, 0, 4}}};

// A vector is this much of each channel. It also takes any pixels of this size or more that are reversed.
constexpr int kPackedBytes = 16;

constexpr int packed_pixels(int /*vector_bytes*/, const Variant& variant) {
  return kPackedBytes / bytes_of(variant.input);
}

HALOPS_FORM(pack_pixels, PackArguments, packed_pixels);

// Over dense pixels (c, x, y), whose last channel is straight alpha.
struct AlphaArguments {
  View<3> input;
  float opaque;
  View<3> output;
  HALOPS_ARGUMENTS(input, opaque, output);
};

HALOPS_FORM(premultiply, AlphaArguments, any_extent);
HALOPS_FORM(unpremultiply, AlphaArguments, any_extent);

// The same for uint8 RGBA, over dense rows (x, y) with a uint32 for each pixel.
struct RgbaArguments {
  View<2> input, output;
  HALOPS_ARGUMENTS(input, output);
};

HALOPS_FORM(premultiply_rgba, RgbaArguments, any_extent);
HALOPS_FORM(unpremultiply_rgba, RgbaArguments, any_extent);

}  // namespace halops::contracts

#endif
