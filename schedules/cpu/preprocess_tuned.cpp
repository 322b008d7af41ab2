#include "schedules/cpu/preprocess_tuned.h"

#include <algorithm>

#include "schedules/cpu/loops.h"

namespace halops::schedules::cpu {

using namespace Halide;
using namespace algorithms;

namespace {

const Var unrolled("unrolled");

LoopLevel each_task(const TensorRows& tensor) { return {tensor.output, task}; }
LoopLevel each_row(const TensorRows& tensor) { return {tensor.output, yi}; }

Expr pixels_to_row(const TensorRows& tensor) {
  return extent_of(tensor.output, x) / (tensor.group * tensor.bytes);
}

// Stores whole vectors of x from three planes at once, which Halide makes into shuffles.
void interleave_three(Stage stage, int lanes) {
  stage.split(x, x, unrolled, 3, TailStrategy::RoundUp)
      .unroll(unrolled)
      .vectorize(x, lanes, TailStrategy::RoundUp);
}

// A specialization of the output would copy all the code within it. So the output only copies, from chunks
// that are short enough for its stores to drain while the next one is computed.
void store_in_chunks(TensorRows tensor, const Expr& tile_pixels, const Expr& tile_rows, int lanes) {
  constexpr int kChunkBytes = 512;
  Func output = tensor.output;
  const Expr chunks = (extent_of(output, x) - 1) / kChunkBytes + 1;
  const Expr tiles = (pixels_to_row(tensor) - 1) / tile_pixels + 1;
  output.split(y, yo, yi, tile_rows, TailStrategy::GuardWithIf)
      .split(x, block, xi, kChunkBytes, TailStrategy::GuardWithIf)
      .split(block, xo, block, (chunks - 1) / tiles + 1, TailStrategy::GuardWithIf)
      .reorder(xi, block, c, yi, xo, yo)
      .vectorize(xi, lanes)
      .never_partition({block, c, yi});
  run_as_tasks(output, {xo, yo, n});
  for (Func table : tensor.tables) table.compute_root().never_partition_all();

  Func encoded = tensor.encoded;
  encoded.compute_at(output, block).bound_storage(x, kChunkBytes).never_partition_all();
  for (const Var& axis : {y, c, n}) encoded.bound_extent(axis, 1);
  // Halide sees that the lanes of an element's bytes make up a word again.
  for (const int bytes : {4, 2, 1}) {
    encoded.specialize(tensor.bytes == bytes)
        .vectorize(x, std::max(bytes * lanes / 2, lanes), TailStrategy::RoundUp)
        .specialize(tensor.group == 3);
  }
  encoded.specialize_fail("bytes is not 1, 2 or 4");
}

// Leaves `planes` with its channels in a loop within that over vectors.
void finish_rows(TensorRows tensor, const Expr& tile_pixels, const Expr& tile_rows, int lanes) {
  store_in_chunks(tensor, tile_pixels, tile_rows, lanes);
  tensor.arranged.compute_at(each_row(tensor)).align_bounds(x, 3 * lanes).never_partition_all();
  interleave_three(tensor.arranged.specialize(tensor.group == 3), lanes);
  tensor.arranged.specialize(tensor.group == 1).vectorize(x, lanes, TailStrategy::RoundUp);
  tensor.arranged.specialize_fail("group is neither 1 nor 3");

  tensor.planes.compute_at(each_row(tensor))
      .reorder_storage(x, c, y, n)
      .bound(c, 0, 3)
      .split(x, block, lane, lanes, TailStrategy::RoundUp)
      .reorder(lane, c, block)
      .never_partition_all();
}

void finish_resized_rows(TensorRows tensor, const Tile& tile, const Expr& channels, int lanes) {
  finish_rows(tensor, max(tile.width / channels, 1), tile.height, lanes);
  tensor.planes.vectorize(lane).unroll(c);
  for (const int count : {1, 3, 4}) tensor.planes.specialize(channels == count);
  tensor.planes.specialize_fail("channels is not 1, 3 or 4");
}

// `reader` is the stage that loads the rows.
void flatten_at(FrameRows frame, const LoopLevel& loop, Func reader, int lanes) {
  reader.specialize(frame.is_flat);
  frame.flattened.compute_at(loop).align_bounds(x, 3 * lanes).never_partition_all();
  interleave_three(frame.flattened, lanes);

  auto [luma, chroma, image] = frame.source;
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
  const Tile tile = y_first_tile(across, pixels_to_row(tensor) * frame.channels);
  finish_resized_rows(tensor, tile, frame.channels, tuning.vector_bytes);
  resize_y_first_within(down, across, resized, each_task(tensor));
  flatten_at(frame, each_task(tensor), across.blocks.func, tuning.vector_bytes);
}

void preprocess_x_first(const FrameRows& frame, FilteredRows across, const Pass& down, const Spacing& rows,
                        const Func& resized, const TensorRows& tensor, const Tuning& tuning) {
  const Tile tile =
      x_first_tile(across, rows, pixels_to_row(tensor) * frame.channels, extent_of(tensor.output, y));
  finish_resized_rows(tensor, tile, frame.channels, tuning.vector_bytes);
  resize_x_first_within(across, down, resized, each_task(tensor), each_row(tensor), tuning);
  flatten_at(frame, LoopLevel(across.rows.func, strip), across.columns.func, tuning.vector_bytes);
}

void preprocess_nearest(Func words, const Expr& is_flat, const Expr& is_nv12, TensorRows tensor,
                        const Tuning& tuning) {
  constexpr int kTilePixels = 2048;
  constexpr int kTileRows = 16;
  finish_rows(tensor, kTilePixels, kTileRows, tuning.vector_bytes);
  // Aligned, so that no load follows an entry that the tables lack.
  tensor.planes.align_bounds(x, tuning.vector_bytes);
  words.compute_at(each_row(tensor))
      .vectorize(x, tuning.vector_bytes / 4, TailStrategy::RoundUp)
      .never_partition_all();
  Func planes = tensor.planes;
  planes.unroll(c).specialize(is_flat).vectorize(lane);
  planes.specialize(is_nv12).vectorize(lane, 16);
  planes.reorder(c, lane);
}

}  // namespace halops::schedules::cpu
