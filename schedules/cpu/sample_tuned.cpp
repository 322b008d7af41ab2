#include "schedules/cpu/sample_tuned.h"

#include "contracts/sample.h"
#include "schedules/cpu/loops.h"

namespace halops::schedules::cpu {

using namespace Halide;
using namespace algorithms;

namespace {

const Var zo("zo"), zi("zi");

// A squat tile of a rotated image stays in the L1 cache, where a whole row would touch a new cache line at
// every step. A taller one uses more of each line that it fetches, but wide pixels and cubic's many weights
// leave no room for it.
constexpr int kTileWidth = 128;
constexpr int kLowTile = 4;
constexpr int kTallTile = 16;

int tile_height(const SampleStages& stages) {
  constexpr int kLinearFootprint = 6;
  return stages.footprint.outputs() <= kLinearFootprint ? kTallTile : kLowTile;
}

// Cuts the output into tiles with loops (xi, yi) inside (xo, task), and computes a tile's footprints first.
void locate_by_tiles(SampleStages& stages, const SampleSource& source, int lanes, int height) {
  Func output = stages.output;
  output
      .split(x, xo, xi, min(even_tile(extent_of(output, x), kTileWidth, lanes), kTileWidth),
             TailStrategy::ShiftInwards)
      .split(y, yo, yi, height, TailStrategy::GuardWithIf)
      .split(z, zo, zi, 1)  // Or bounds inference takes a task for the whole depth.
      .reorder(c, xi, yi, zi, xo, yo, zo)
      .never_partition_all();
  run_as_tasks(output, {yo, zo, n});

  // Of a constant size, so that no register has to hold an address.
  for (Func stage : {stages.positions, stages.footprint}) {
    stage.compute_at(output, xo)
        .bound_storage(x, kTileWidth)
        .bound_storage(y, height)
        .vectorize(x, lanes, TailStrategy::ShiftInwards)
        .never_partition_all();
  }
  if (source.prefetch_step > 0) {
    Func(source.offsets)
        .compute_at(output, xo)
        .bound_storage(x, kTileWidth)
        .bound_storage(y, height)
        .vectorize(x, source.prefetch_step, TailStrategy::ShiftInwards)
        .never_partition_all();
  }
  Func(source.along_x)
      .compute_at(output, xo)
      .reorder_storage(x, c)
      .bound_storage(x, kTileWidth)
      .bound_storage(c, stages.positions.outputs())
      .bound_storage(n, 1)
      .vectorize(x, lanes, TailStrategy::ShiftInwards)
      .unroll(c)
      .never_partition_all();
  for (const int mode : {HALOPS_PADDING_ZEROS, HALOPS_PADDING_REFLECTION})
    stages.footprint.specialize(source.padding_mode == mode);

  const Expr coordinate_stride = source.grid.dim(0).stride();
  const Expr x_stride = source.grid.dim(1).stride();
  stages.positions.specialize(source.is_affine);
  stages.positions.specialize(x_stride == 1);
  stages.positions.specialize(x_stride == stages.positions.outputs() && coordinate_stride == 1);
}

}  // namespace

void sample_words(SampleStages stages, const SampleSource& source, int channels, const Tuning& tuning) {
  const int lanes = tuning.vector_bytes / 4;
  locate_by_tiles(stages, source, lanes, tile_height(stages));
  Func output = stages.output;
  output.split(xi, block, lane, lanes, TailStrategy::ShiftInwards).vectorize(lane).never_partition_all();
  if (channels > 1) {
    output.unroll(c);
  } else {
    output.reorder(lane, block, yi, c);
  }
  // So that each word is loaded straight into its lane.
  stages.patch.compute_at(output, block).bound_extent(x, lanes).reorder_storage(x, px, py, pz, c);
  for (const Var& axis : {x, px, py, pz}) stages.patch.unroll(axis);
}

void sample_channels(SampleStages stages, const SampleSource& source, int channels, const Tuning& tuning) {
  const int lanes = tuning.vector_bytes / 4;
  locate_by_tiles(stages, source, lanes, kLowTile);
  if (channels > 0) {
    stages.output.vectorize(c);
  } else {
    for (int width = tuning.sample.channel_vectors * lanes; width >= contracts::kLeastSampledChannels;
         width /= 2)
      stages.output.specialize(extent_of(stages.output, c) >= width)
          .vectorize(c, width, TailStrategy::ShiftInwards);
    stages.output.specialize_fail("too few channels");
  }
}

void sample_gathered(SampleStages stages, Func gathered, const std::vector<Expr>& is_type,
                     const SampleSource& source, const Tuning& tuning) {
  const int lanes = tuning.vector_bytes / 4;
  locate_by_tiles(stages, source, lanes, tile_height(stages));
  Func output = stages.output;
  output.split(xi, block, lane, lanes, TailStrategy::ShiftInwards)
      .reorder(lane, block, yi, c)
      .vectorize(lane)
      .never_partition_all();
  for (Func stage : {gathered, stages.patch})
    stage.compute_at(output, yi)
        .reorder_storage(x, px, py, pz, c)
        .bound_storage(x, kTileWidth)
        .never_partition_all();
  // A whole row is gathered before any of it is read, since a vector cannot load from stores that are under
  // way.
  gathered.reorder(px, py, x).unroll(px).unroll(py);
  stages.patch.reorder(x, px).vectorize(x, lanes, TailStrategy::ShiftInwards).never_partition_all();
  for (const Expr& condition : is_type) {
    gathered.specialize(condition);
    stages.patch.specialize(condition);
  }
}

void sample_typed_channels(SampleStages stages, const std::vector<Expr>& is_type, const SampleSource& source,
                           const Tuning& tuning) {
  const int lanes = tuning.vector_bytes / 4;
  locate_by_tiles(stages, source, lanes, kLowTile);
  // A specialization of the output would copy its footprints' code, so the conversion is a stage of its own.
  stages.patch.compute_at(stages.output, xi)
      .hoist_storage(stages.output, task)
      .reorder_storage(c, px, py, pz)
      .reorder(px, py, c)
      .unroll(px)
      .unroll(py)
      .vectorize(c, lanes, TailStrategy::ShiftInwards)
      .never_partition_all();
  for (const Expr& condition : is_type) stages.patch.specialize(condition);
  stages.output.vectorize(c, lanes, TailStrategy::ShiftInwards).never_partition_all();
}

void affine_grid(AffineGrid stages, const Tuning& tuning) {
  const int lanes = tuning.vector_bytes / 4;
  Func output = stages.grid;
  const OutputImageParam grid = output.output_buffer();
  const Group group(lanes, tuning.sample.grid_growth, extent_of(output, x));
  output.split(y, yo, yi, 64, TailStrategy::GuardWithIf)
      .vectorize(x, group.width(), TailStrategy::ShiftInwards)
      .never_partition({yi});
  run_as_tasks(output, {yo, z, n});
  stages.along_x.compute_at(output, task).reorder_storage(x, c).reorder(x, c).vectorize(x, lanes);
  group.specialize(output.specialize(grid.dim(1).stride() == 1).reorder(x, c));
  for (const int rank : {2, 3}) {
    const Expr is_packed =
        grid.dim(0).extent() == rank && grid.dim(0).stride() == 1 && grid.dim(1).stride() == rank;
    group.specialize(output.specialize(is_packed).unroll(c));
  }
  output.specialize_fail("expected dense rows");
}

}  // namespace halops::schedules::cpu
