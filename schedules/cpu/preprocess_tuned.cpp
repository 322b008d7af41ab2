#include "schedules/cpu/preprocess_tuned.h"

#include <algorithm>

#include "schedules/cpu/loops.h"

namespace halops::schedules::cpu {

using namespace Halide;
using namespace algorithms;

namespace {

const Var unrolled("unrolled");

LoopLevel each_tile(const TensorRows& tensor) { return {tensor.output, xo}; }
LoopLevel each_row(const TensorRows& tensor) { return {tensor.output, yi}; }

// Stores whole vectors of x from three planes at once, which Halide makes into shuffles.
void interleave_three(Stage stage, int lanes) {
  stage.split(x, x, unrolled, 3, TailStrategy::RoundUp)
      .unroll(unrolled)
      .vectorize(x, lanes, TailStrategy::RoundUp);
}

// A specialization of the output would copy all the code within it. So the output only copies, from chunks
// that are short enough for its stores to drain while the next one is computed. Left scalar,
// that copy becomes a memcpy of the exact length.
void store_in_chunks(TensorRows tensor, const Expr& tile_pixels, const Expr& tile_rows, int lanes) {
  // Three vectors of pixels divide it in every type, so that neighbouring tiles share none.
  constexpr int kChunkBytes = 768;
  Func output = tensor.output;
  const Expr chunks = (extent_of(output, x) - 1) / kChunkBytes + 1;
  const Expr tiles = (tensor.pixels - 1) / tile_pixels + 1;
  output.split(y, yo, yi, tile_rows, TailStrategy::GuardWithIf)
      .split(x, block, xi, kChunkBytes, TailStrategy::GuardWithIf)
      .split(block, xo, block, (chunks - 1) / tiles + 1, TailStrategy::GuardWithIf)
      .reorder(xi, block, c, yi, xo, yo)
      .never_partition({block, c, yi});
  // Not fused: bounds inference cannot divide by a count that names ten variables or more.
  output.parallel(xo).never_partition({xo});
  run_as_tasks(output, {yo, n});
  for (Func table : tensor.tables) table.compute_root().never_partition_all();

  Func encoded = tensor.encoded;
  encoded.compute_at(output, block).bound_storage(x, kChunkBytes).never_partition_all();
  for (const Var& axis : {y, c, n}) encoded.bound_extent(axis, 1);
  // Halide sees that the lanes of an element's bytes make up a word again.
  for (const int bytes : {4, 2, 1}) {
    Stage sized = encoded.specialize(tensor.bytes == bytes)
                      .vectorize(x, std::max(bytes * lanes / 2, lanes), TailStrategy::RoundUp);
    for (const int group : {1, 3}) sized.specialize(tensor.group == group);
    sized.specialize_fail("group is neither 1 nor 3");
  }
  encoded.specialize_fail("bytes is not 1, 2 or 4");
}

void finish_rows(TensorRows tensor, const Tile& tile, const Expr& channels, int lanes) {
  store_in_chunks(tensor, max(tile.width / channels, 1), tile.height, lanes);
  tensor.interleaved.compute_at(each_row(tensor)).align_bounds(x, 3 * lanes).never_partition_all();
  interleave_three(tensor.interleaved.specialize(tensor.group == 3), lanes);

  tensor.planes.compute_at(each_row(tensor))
      .reorder_storage(x, c, y, n)
      .bound(c, 0, 3)
      .split(x, block, lane, lanes, TailStrategy::RoundUp)
      .reorder(lane, c, block)
      .vectorize(lane)
      .unroll(c)
      .never_partition_all();
  for (const int count : {1, 3, 4}) tensor.planes.specialize(channels == count);
  tensor.planes.specialize_fail("channels is not 1, 3 or 4");
}

// `reader` is the stage that loads the rows.
void flatten_at(FrameRows frame, const LoopLevel& loop, Func reader, int lanes) {
  reader.specialize(frame.is_flat);
  frame.flattened.compute_at(loop).align_bounds(x, 3 * lanes).never_partition_all();
  interleave_three(frame.flattened, lanes);

  auto [luma, chroma, samples, image] = frame.source;
  const LoopLevel each_row(frame.flattened, y);
  image.compute_at(each_row).reorder_storage(x, c, y, n).bound(c, 0, 3).never_partition_all();
  // Two neighbours share their chroma.
  image.specialize(frame.is_nv12)
      .split(x, x, unrolled, 2, TailStrategy::RoundUp)
      .reorder(unrolled, c, x)
      .unroll(unrolled)
      .unroll(c)
      .vectorize(x, lanes / 2, TailStrategy::RoundUp);
  image.reorder(x, c);
  // Copies of the planes take care of strides and of the row's end, so that the arithmetic is compiled once.
  for (Func plane : {luma, chroma}) plane.compute_at(each_row).never_partition({y, n});
  luma.specialize(frame.has_dense_planes).vectorize(x, lanes, TailStrategy::RoundUp);
  chroma.reorder_storage(x, c, y, n).bound(c, 0, 2).unroll(c);
  chroma.specialize(frame.has_dense_planes).vectorize(x, lanes / 2, TailStrategy::RoundUp);
  for (Func plane : {luma, chroma}) plane.never_partition({x});
}

}  // namespace

void preprocess_y_first(const FrameRows& frame, const Pass& down, FilteredRows across, const Func& resized,
                        const TensorRows& tensor, const Tuning& tuning) {
  const Tile tile = y_first_tile(across, tensor.pixels * frame.channels);
  finish_rows(tensor, tile, frame.channels, tuning.vector_bytes);
  resize_y_first_within(down, across, resized, each_tile(tensor));
  flatten_at(frame, each_tile(tensor), across.blocks.func, tuning.vector_bytes);
}

void preprocess_x_first(const FrameRows& frame, FilteredRows across, const Pass& down, const Spacing& rows,
                        const Func& resized, const TensorRows& tensor, const Tuning& tuning) {
  const Tile tile = x_first_tile(across, rows, tensor.pixels * frame.channels, extent_of(tensor.output, y));
  finish_rows(tensor, tile, frame.channels, tuning.vector_bytes);
  resize_x_first_within(across, down, resized, each_tile(tensor), each_row(tensor), tuning);
  flatten_at(frame, LoopLevel(across.rows.func, strip), across.columns.func, tuning.vector_bytes);
}

void preprocess_nearest(PickedPixels pixels, Func output, const Tuning& tuning) {
  constexpr int kTaskRows = 16;
  const int lanes = std::max(tuning.vector_bytes / 4, kLeastPickedPixels);
  output.split(y, yo, yi, kTaskRows, TailStrategy::GuardWithIf)
      .split(x, block, lane, lanes, TailStrategy::ShiftInwards)
      .vectorize(lane)
      .never_partition_all();
  run_as_tasks(output, {yo, n});
  const OutputImageParam buffer = output.output_buffer();
  const Expr has_three = extent_of(output, c) == 3;
  const Expr is_planar = buffer.dim(1).stride() == 1;
  const Expr is_interleaved = buffer.dim(0).stride() == 1 && buffer.dim(1).stride() == 3;
  // The first is the usual call, which gains a quarter from a loop with no branch on the kind of frame.
  for (const Expr& layout : {is_planar && pixels.is_flat && !pixels.is_nv12, is_planar, is_interleaved})
    output.specialize(has_three && layout)
        .split(c, co, c, 3, TailStrategy::RoundUp)
        .reorder(c, lane, block, co)
        .unroll(c);
  output.specialize(is_planar).reorder(lane, block, c);
  output.specialize_fail("the rows are not dense");

  // Unrolled, so that each word is loaded straight into its lane.
  pixels.samples.compute_at(output, block).bound_extent(x, lanes).unroll(x);
  pixels.samples.specialize(pixels.is_flat);
  pixels.samples.specialize(pixels.is_nv12);
  pixels.colours.compute_at(output, block).bound_extent(x, lanes).vectorize(x).specialize(pixels.is_nv12);
}

}  // namespace halops::schedules::cpu
