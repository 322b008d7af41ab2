// The kernels of preprocess, but for resize's. A variant's output is float32, float16, or uint8 for either
// byte.
#ifndef HALOPS_CONTRACTS_PREPROCESS_H
#define HALOPS_CONTRACTS_PREPROCESS_H

#include "contracts/arguments.h"
#include "contracts/resize.h"
#include "tables/yuv_matrix.h"

namespace halops::contracts {

using YuvMatrix = std::array<int32_t, tables::kYuvEntries>;

// A glue::Normalization.
struct TensorArguments {
  std::array<float, 3> centres, gains;
  float quant_scale;
  int32_t zero_point;
  bool is_signed;
  HALOPS_ARGUMENTS(centres, gains, quant_scale, zero_point, is_signed);
};

// Padding: an image of one colour, over (c, x, y).
struct BorderArguments {
  std::array<uint8_t, 3> levels;
  TensorArguments tensor;
  View<3> output;
  HALOPS_ARGUMENTS(levels, tensor, output);
};

HALOPS_FORM(preprocess_border, BorderArguments, any_extent);

// The loader of NV12, over dense rows (x, y) of whole blocks.
struct Nv12Arguments {
  View<2> luma, chroma;
  List rows;          // As in contracts/staging.h.
  int32_t first_row;  // 0 or 1: where those count from.
  YuvMatrix matrix;
  bool swaps;  // For BGR.
  View<2> output;
  HALOPS_ARGUMENTS(luma, chroma, rows, first_row, matrix, swaps, output);
};

HALOPS_FORM(load_nv12, Nv12Arguments, block_of_pixels);

// The finisher, from dense pixels of 1, 3 or 4 levels to the model's input. Both are over (c, x, y).
struct NormalizeArguments {
  View<3> input;
  bool swaps;  // Reverses the three colours.
  TensorArguments tensor;
  View<3> output;
  HALOPS_ARGUMENTS(input, swaps, tensor, output);
};

HALOPS_FORM(normalize, NormalizeArguments, any_extent);

// ---- All steps in one kernel ----

// Over (c, x, y), with any strides.
struct FrameArguments {
  View<3> pixels;  // Or NV12's Y.
  View<3> chroma;
  bool is_nv12;
  YuvMatrix matrix;
  HALOPS_ARGUMENTS(pixels, chroma, is_nv12, matrix);
};

// Where each output is one of the inputs, only those are converted.
struct PickArguments {
  FrameArguments frame;
  View<2> flat_rows;  // The frame again, if it has dense rows of at least a word. If not, `channels` is 3.
  bool is_flat;
  int32_t channels;
  List columns, rows;
  bool swaps;
  TensorArguments tensor;
  View<3> output;
  HALOPS_ARGUMENTS(frame, flat_rows, is_flat, channels, columns, rows, swaps, tensor, output);
};

constexpr int picked_pixels(int vector_bytes, const Variant& /*variant*/) {
  return std::max(vector_bytes / 4, 8);
}

// Vectors run along the output's rows, which are dense.
HALOPS_FORM(preprocess_nearest, PickArguments, picked_pixels);

// For GPUs, on which a thread makes a pixel from its own window. x goes first.
struct PreprocessWindowsArguments {
  FrameArguments frame;
  TapArguments x, y;
  bool clips, rounds, swaps;
  TensorArguments tensor;
  View<3> output;
  HALOPS_ARGUMENTS(frame, x, y, clips, rounds, swaps, tensor, output);
};

HALOPS_FORM(preprocess_windows, PreprocessWindowsArguments, any_extent);
// In float64.
HALOPS_FORM(preprocess_general, PreprocessWindowsArguments, any_extent);

}  // namespace halops::contracts

#endif
