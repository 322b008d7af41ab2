#include "schedules/x86/sample.h"

#include "schedules/cpu/loops.h"

namespace halops::schedules::x86 {

using namespace Halide;
using namespace algorithms;

namespace {

const Var block("block");

Func& across_x(Func& stage, int lanes) {
  return stage.store_in(MemoryType::Stack)
      .vectorize(x, lanes, TailStrategy::ShiftInwards)
      .never_partition_all();
}

// Cuts the output into tiles with loops (xi, yi) inside (xo, task), and computes a tile's footprints first.
void locate_by_tiles(SampleStages& stages, const SampleSource& source, int lanes) {
  // Footprints of this many outputs fit in the L1 cache. A squat tile of a rotated image does too, where a
  // whole row would touch a new cache line at every step.
  constexpr int kTilePixels = 512;
  constexpr int kTileWidth = 64;
  Func output = stages.output;
  const Expr tile_height = min(extent_of(output, y), kTilePixels / kTileWidth);
  const Expr tile_width = even_tile(extent_of(output, x), kTilePixels / max(tile_height, 1), lanes);
  output.split(x, xo, xi, tile_width, TailStrategy::ShiftInwards)
      .split(y, yo, yi, tile_height, TailStrategy::GuardWithIf)
      .reorder(c, xi, yi, xo, yo)
      .never_partition_all();
  run_as_tasks(output, {yo, z, n});

  for (Func stage : {stages.positions, stages.footprint, stages.corner})
    across_x(stage, lanes).compute_at(output, xo);
  stages.footprint.specialize(source.reflects);

  const Expr coordinate_stride = source.grid.dim(0).stride();
  const Expr x_stride = source.grid.dim(1).stride();
  stages.positions.specialize(source.is_affine);
  stages.positions.specialize(x_stride == 1);
  stages.positions.specialize(x_stride == stages.positions.outputs() && coordinate_stride == 1);
}

}  // namespace

void sample_planes(SampleStages stages, const SampleSource& source, int vector_bytes) {
  const int lanes = vector_bytes / 4;
  locate_by_tiles(stages, source, lanes);
  stages.output.reorder(xi, yi, c).split(xi, block, lane, lanes, TailStrategy::ShiftInwards).vectorize(lane);
  // A row at a time, so that the narrow stores have left the store buffer before vectors load them.
  stages.patch.compute_at(stages.output, yi)
      .store_in(MemoryType::Stack)
      .reorder_storage(px, x, py, pz)
      .vectorize(px)
      .unroll(py)
      .unroll(pz)
      .unroll(x, 4, TailStrategy::ShiftInwards)
      .never_partition_all();
}

void sample_words(SampleStages stages, const SampleSource& source, int vector_bytes) {
  const int lanes = vector_bytes / 4;
  locate_by_tiles(stages, source, lanes);
  stages.output.split(xi, block, lane, lanes, TailStrategy::ShiftInwards).vectorize(lane).unroll(c);
  stages.patch.compute_at(stages.output, yi)
      .store_in(MemoryType::Stack)
      .reorder_storage(x, px, py, pz)
      .unroll(px)
      .unroll(py)
      .unroll(pz)
      .never_partition_all();
}

void sample_channels(SampleStages stages, const SampleSource& source, int channels, int vector_bytes) {
  const int lanes = vector_bytes / 4;
  locate_by_tiles(stages, source, lanes);
  if (channels > 0) {
    stages.output.vectorize(c);
  } else {
    stages.output.vectorize(c, lanes, TailStrategy::ShiftInwards);
  }
}

void affine_grid(Func output, int vector_bytes) {
  const OutputImageParam grid = output.output_buffer();
  run_as_tasks(output, {y, z, n}, extent_of(output, x) * 8);
  output.vectorize(x, vector_bytes / 4, TailStrategy::ShiftInwards).never_partition_all();
  output.specialize(grid.dim(1).stride() == 1).reorder(x, c);
  for (const int rank : {2, 3}) {
    output
        .specialize(grid.dim(0).extent() == rank && grid.dim(0).stride() == 1 && grid.dim(1).stride() == rank)
        .unroll(c);
  }
  output.specialize_fail("expected dense rows");
}

}  // namespace halops::schedules::x86
