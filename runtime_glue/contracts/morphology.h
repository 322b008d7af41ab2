// The kernels of dilation2d and erosion2d. Lists over axes start with x.
#ifndef HALOPS_CONTRACTS_MORPHOLOGY_H
#define HALOPS_CONTRACTS_MORPHOLOGY_H

#include "contracts/arguments.h"
#include "tables/mask_chain.h"

namespace halops::contracts {

// ---- One tap at a time ----

// Over (c, x, y).
struct DilateArguments {
  View<3> input, filter;
  View<2> mask;                  // Leaves out taps, for a mask that the plan could not read.
  Table taps;                    // dx and dy, and then the column and row in the filter.
  std::array<int32_t, 2> reach;  // The largest dx and dy.
  std::array<int32_t, 2> strides, before;
  bool erodes, skips_outside;
  double pad_value;
  double lowest;  // Where a maximum of floats starts.
  View<3> output;
  HALOPS_ARGUMENTS(input, filter, mask, taps, reach, strides, before, erodes, skips_outside, pad_value,
                   lowest, output);
};

// Of the tuned kernels. It holds every sum exactly, or rounded as the output would round it.
constexpr halops_dtype sum_dtype(halops_dtype input) {
  return input == HALOPS_UINT8 ? HALOPS_INT16 : input == HALOPS_FLOAT64 ? HALOPS_FLOAT64 : HALOPS_FLOAT32;
}

template <int kVectors = 1>
constexpr int vectors_of_sums(int vector_bytes, const Variant& variant) {
  return kVectors * vector_bytes / bytes_of(sum_dtype(variant.input));
}

// A maximum takes several cycles, so this many vectors run side by side, and share the work of finding a tap.
constexpr int kSideBySide = 4;
// Flat rows keep this many vectors of maxima in registers along each row.
constexpr int kVectorsToRowGroup = 2;
// The largest dx along a flat row, in elements.
constexpr int kMostRowReach = 512;
// dilate_small stages a row in pieces of at least this many elements.
constexpr int kLeastSmallRow = 4;

HALOPS_FORM(dilate_general, DilateArguments, any_extent);
// Dense rows of interleaved channels as one channel, with offsets along x in elements, and no stride.
HALOPS_FORM(dilate_rows, DilateArguments, vectors_of_sums<kVectorsToRowGroup>);
// The same input. It computes whole rows, and keeps the pixels that its stride meets.
HALOPS_FORM(dilate_pixels, DilateArguments, any_extent);
// Vectors run along the output's x. Each row is dealt out to as many rows as the stride, and taps count in
// those.
HALOPS_FORM(dilate_planes, DilateArguments, vectors_of_sums<>);
// Vectors run along c. The output's x is at least kSideBySide.
HALOPS_FORM(dilate_channels, DilateArguments, vectors_of_sums<>);
// One channel with dense rows. It joins a padded plane's rows into one.
HALOPS_FORM(dilate_small, DilateArguments, any_extent);

// ---- Masks, whose taps share maxima ----

constexpr int kLinks = tables::MaskChain::kMostLinks;

// A tables::MaskChain over dense rows (x, y), with no stride along x. Offsets along x count elements.
struct DilateFlatArguments {
  View<2> input;
  int32_t run_rows, run_step;  // Level 0 is the maximum of this many rows, this far apart.
  Table taps;                  // dx and dy. Those of each level, and then those of its link.
  std::array<int32_t, 2 * kLinks + 1> tap_counts;  // Of each of those lists.
  std::array<int32_t, 2 * kLinks> link_reaches;    // The largest dx and dy of each link.
  int32_t depth;
  std::array<int32_t, 2> reach;  // The largest offsets into level 0.
  std::array<int32_t, 2> before;
  int32_t stride_y;
  uint64_t flip;      // The bits to flip for an element to compare as wanted: its sign, its order, or both.
  uint64_t pad_bits;  // Of the lowest value once flipped, if taps outside are skipped.
  View<2> output;
  HALOPS_ARGUMENTS(input, run_rows, run_step, taps, tap_counts, link_reaches, depth, reach, before, stride_y,
                   flip, pad_bits, output);
};

// Vectors run along the rows of both the input and the output.
HALOPS_FORM(dilate_flat, DilateFlatArguments, vectors_of_input<kSideBySide>);
// For a tall box with neither a vertical stride nor a dilation: level 0 has all its rows, and links are along
// x.
HALOPS_FORM(dilate_box, DilateFlatArguments, vectors_of_input<kSideBySide>);

// A box whose taps outside are skipped, read in place. Over (c, x, y) with dense channels.
struct DilatePoolArguments {
  View<3> input;
  // With a row for each output: where each tap is in the image. One that is outside repeats one that is not,
  // which changes no maximum.
  Table columns, rows;
  uint64_t flip;  // As above.
  View<3> output;
  HALOPS_ARGUMENTS(input, columns, rows, flip, output);
};

// Vectors run along c.
HALOPS_FORM(dilate_pool, DilatePoolArguments, vectors_of_input<>);

}  // namespace halops::contracts

#endif
