// The kernels of resize's filters. The type of the weights picks the arithmetic: see algorithms/resize.h.
#ifndef HALOPS_CONTRACTS_RESIZE_H
#define HALOPS_CONTRACTS_RESIZE_H

#include <algorithm>

#include "contracts/arguments.h"
#include "tables/term_table.h"

namespace halops::contracts {

// A tables::TapTable, with a row for each output, and its tables::Envelope.
struct TapArguments {
  Table sources, weights;
  int64_t slope, low, high;
  HALOPS_ARGUMENTS(sources, weights, slope, low, high);
};

// Over (c, x, y, z), with any strides, in float64. It filters x first and z last.
struct GeneralResizeArguments {
  View<4> input;
  TapArguments x, y, z;
  bool clips, rounds, alpha;
  View<4> output;
  HALOPS_ARGUMENTS(input, x, y, z, clips, rounds, alpha, output);
};

HALOPS_FORM(resize_general, GeneralResizeArguments, any_extent);

// Modes of a variant.
constexpr int32_t kRoundsToUint16 = 1;  // Each pass rounds its float sums to uint16, halves up.
constexpr int32_t kAsOpenCv = 2;        // The arithmetic of its uint8 linear resize.
constexpr int32_t kInPairs = 3;         // A window of one channel of floats gives each sum two taps.

// Over (c, x, y), with any strides. Each output is computed alone. A CPU has it for kAsOpenCv alone.
struct ResizeWindowsArguments {
  View<3> input;
  TapArguments x, y;
  bool clips;
  View<3> output;
  HALOPS_ARGUMENTS(input, x, y, clips, output);
};

HALOPS_FORM(resize_windows, ResizeWindowsArguments, any_extent);
HALOPS_FORM(resize_windows_y_first, ResizeWindowsArguments, any_extent);

// ---- For CPUs ----

// A tables::TermTable, with a row for each term of each step, or for each of its shuffles.
struct TermArguments {
  Table starts, picks;
  Table weights;  // A row of int32 weights has their low halves and then their high halves, as int16.
  int32_t count;
  bool shares_windows;
  HALOPS_ARGUMENTS(starts, picks, weights, count, shares_windows);
};

// Over dense rows (x, y) of interleaved channels. An input row is at least a window long.
struct ResizeXFirstArguments {
  View<2> input;
  TermArguments x;
  List rows;  // Those that are read. The taps of y count these.
  TapArguments y;
  bool clips;
  View<2> output;
  HALOPS_ARGUMENTS(input, x, rows, y, clips, output);
};

constexpr tables::TermShape term_shape(int vector_bytes, const Variant& variant) {
  // Two halves of each weight leave too few registers for two vectors to share a window. Two shuffles can.
  if (variant.weights == HALOPS_INT32) return {vector_bytes, 1, 2, 2};
  return {vector_bytes, bytes_of(variant.input), bytes_of(variant.weights), variant.mode == kInPairs ? 2 : 1};
}

// The pass along x takes this many rows at a time, which share their terms.
constexpr int kRowsToStep = 4;

// Two vectors of sums, and a whole vector of results.
constexpr int x_first_outputs(int vector_bytes, const Variant& variant) {
  return std::max(2 * vector_bytes / bytes_of(variant.weights), vector_bytes / bytes_of(variant.output));
}

// Vectors run along the output's rows.
HALOPS_FORM(resize_x_first, ResizeXFirstArguments, x_first_outputs);

// Only the pass along x, as for a batch of signals. Over at least kRowsToStep dense rows (x, y).
struct ResizeSignalsArguments {
  View<2> input;
  TermArguments x;
  View<2> output;
  HALOPS_ARGUMENTS(input, x, output);
};

HALOPS_FORM(resize_signals, ResizeSignalsArguments, any_extent);

// The mean of each 2x2 pixels, with halves rounded up. Over dense rows (x, y) of whole blocks. A variant's
// mode is its channels.
struct ResizeHalvesArguments {
  View<2> input, output;
  HALOPS_ARGUMENTS(input, output);
};

HALOPS_FORM(resize_halves, ResizeHalvesArguments, block_of_pixels);

// After a pass along y, the one along x runs on transposed strips of this many rows, which share the work of
// finding a tap. uint8 gets more of them, as it seldom comes in small planes.
constexpr int strip_rows(bool has_float_sums) { return has_float_sums ? 16 : 32; }

// A pass along y sums this many vectors side by side.
constexpr int kVectorsToBlock = 4;

// A row is cut into blocks of this many elements. The last block ends with the row.
constexpr int y_first_block(int vector_bytes, const Variant& variant) {
  return kVectorsToBlock * vector_bytes / bytes_of(variant.weights);
}

// The last vector of a row may pass its end, so the tables of elements have this many spare entries.
constexpr int kSpareElements = 64;

// Over dense rows (x, y) of a few interleaved channels.
struct ResizeYFirstArguments {
  View<2> input;
  TapArguments x, y;
  // For each element of an output row: its pixel, and where its taps are once the blocks lie end to end.
  List pixels;
  Table places;
  int32_t channels;
  View<2> output;
  HALOPS_ARGUMENTS(input, x, y, pixels, places, channels, output);
};

// Vectors run along the input's rows.
HALOPS_FORM(resize_y_first, ResizeYFirstArguments, y_first_block);

// Over (c, x, y). Vectors run along c, which is dense.
struct ResizeChannelsArguments {
  View<3> input;
  TapArguments x, y;
  View<3> output;
  HALOPS_ARGUMENTS(input, x, y, output);
};

HALOPS_FORM(resize_channels, ResizeChannelsArguments, vector_of_floats);

// For dense pixels of 3 or 4 channels, and kPixelTaps on each axis. Each pixel is a vector. It loads 4
// channels faster than 3, and the input may have a fourth that the output lacks.
constexpr int kPixelTaps = 2;
HALOPS_FORM(resize_pixels, ResizeWindowsArguments, any_extent);

// ---- For GPUs ----

// Over dense rows (x, y). Each kStripTile of the output reads a strip of the input, equally high for all.
struct ResizeStripsArguments {
  View<2> input;
  Table x_sources, x_weights;  // With a row for each tap, so that neighbouring threads read neighbours.
  TapArguments y;
  int32_t strip_rows;  // As Envelope::span gives them.
  int32_t channels;
  bool clips;
  View<2> output;
  HALOPS_ARGUMENTS(input, x_sources, x_weights, y, strip_rows, channels, clips, output);
};

HALOPS_FORM(resize_strips, ResizeStripsArguments, any_extent);

}  // namespace halops::contracts

#endif
