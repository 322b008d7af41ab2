// The kernels of resize's filters. The type of the weights picks the arithmetic: see algorithms/resize.h.
#ifndef HALOPS_CONTRACTS_RESIZE_H
#define HALOPS_CONTRACTS_RESIZE_H

#include <algorithm>

#include "contracts/arguments.h"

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

// ---- For CPUs ----

// The pass along x runs on strips of this many rows, which share the work of finding a tap. uint8 gets more
// of them, as it seldom comes in small planes.
constexpr int strip_rows(bool has_float_sums) { return has_float_sums ? 16 : 32; }

// A first pass along y sums this many vectors side by side.
constexpr int kVectorsToBlock = 4;

// Cheap shuffles stay within 128 bits.
constexpr int kGroupBytes = 16;

// The pass along x cuts a row into blocks of this many elements. The last block ends with the row.
constexpr int x_first_block(int /*vector_bytes*/, const Variant& variant) {
  return kGroupBytes / bytes_of(variant.input);
}
constexpr int y_first_block(int vector_bytes, const Variant& variant) {
  return kVectorsToBlock * vector_bytes / bytes_of(variant.weights);
}

// The last vector of a row may pass its end, so the tables of elements have this many spare entries.
constexpr int kSpareElements = 64;

// Over dense rows (x, y) of a few interleaved channels.
struct ResizeRowsArguments {
  View<2> input;
  TapArguments x, y;
  // For each element of an output row: its pixel, and where its taps are once the blocks lie end to end.
  List pixels;
  Table places;
  int32_t channels;
  bool clips;  // Only where x goes first.
  View<2> output;
  HALOPS_ARGUMENTS(input, x, y, pixels, places, channels, clips, output);
};

// Two vectors of sums, and a whole vector of results.
constexpr int x_first_outputs(int vector_bytes, const Variant& variant) {
  return std::max(2 * vector_bytes / bytes_of(variant.weights), vector_bytes / bytes_of(variant.output));
}

// As a variant's mode: each pass rounds its float sums to uint16, halves up.
constexpr int32_t kRoundsToUint16 = 1;

// Vectors run along the output's rows.
HALOPS_FORM(resize_x_first, ResizeRowsArguments, x_first_outputs);
// Vectors run along the input's rows.
HALOPS_FORM(resize_y_first, ResizeRowsArguments, y_first_block);

// Over (c, x, y). Vectors run along c, which is dense.
struct ResizeChannelsArguments {
  View<3> input;
  TapArguments x, y;
  View<3> output;
  HALOPS_ARGUMENTS(input, x, y, output);
};

HALOPS_FORM(resize_channels, ResizeChannelsArguments, vector_of_floats);

// ---- For GPUs ----

// Over (c, x, y), with any strides. Each output is computed alone.
struct ResizeWindowsArguments {
  View<3> input;
  TapArguments x, y;
  bool clips;
  View<3> output;
  HALOPS_ARGUMENTS(input, x, y, clips, output);
};

HALOPS_FORM(resize_windows, ResizeWindowsArguments, any_extent);
HALOPS_FORM(resize_windows_y_first, ResizeWindowsArguments, any_extent);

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
