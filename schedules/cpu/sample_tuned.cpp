#include "schedules/cpu/sample_tuned.h"

#include "contracts/sample.h"
#include "schedules/cpu/branches.h"
#include "schedules/cpu/interleave.h"
#include "schedules/cpu/loops.h"
#include "schedules/cpu/unswitch.h"

namespace halops::schedules::cpu {

using namespace Halide;
using namespace algorithms;

namespace {

const Var zo("zo"), zi("zi"), strip("strip"), branch("branch");

// A squat tile of a rotated image stays in the L1 cache, where a whole row would touch a new cache line at
// every step.
constexpr int kTileWidth = 128;
constexpr int kTileHeight = 16;

// The footprints of a low strip stay in the L1 cache too.
constexpr int kLowStrip = 2;

// Many planes do not all stay in any cache, so each is visited once for a tile.
Expr strip_of_planes(const Func& output) {
  constexpr int kFewPlanes = 4;
  return select(extent_of(output, c) > kFewPlanes, kTileHeight, kLowStrip);
}

void branch_on_kinds(const Pipeline& pipeline, const PatchKinds& kinds, const LoopLevel& loop, int lanes) {
  for (Func kind : {kinds.is_ordinary, kinds.is_fill}) {
    kind.compute_at(loop).bound_extent(x, lanes);
    if (lanes > 1) kind.vectorize(x);
    branch_on_all_lanes(pipeline, kind);
  }
}

void locate_in_vectors(SampleStages& stages, const SampleSource& source, int lanes) {
  Func footprint = stages.footprint;
  footprint.split(x, block, lane, lanes, TailStrategy::ShiftInwards).vectorize(lane).never_partition_all();
  footprint.specialize(source.padding_mode == int{HALOPS_PADDING_REFLECTION});
  stages.positions.compute_at(footprint, block).bound_extent(x, lanes).vectorize(x);
  Func(source.affine.rows).compute_at(footprint, y).unroll(c);
  branch_on_kinds(source.pipeline, stages.when_located, LoopLevel(footprint, block), lanes);

  const Expr coordinate_stride = source.grid.dim(0).stride();
  const Expr x_stride = source.grid.dim(1).stride();
  stages.positions.specialize(source.is_affine);
  stages.positions.specialize(x_stride == 1);
  stages.positions.specialize(x_stride == stages.positions.outputs() && coordinate_stride == 1);
  // It costs a quarter more code, which pays only where there is no blend.
  if (source.picks) unswitch(source.pipeline, footprint, block);
}

// Cuts the output into loops (xi, yi) inside (strip, xo, task), and computes a strip's footprints first.
void locate_by_strips(SampleStages& stages, const SampleSource& source, int lanes, const Expr& strip_rows) {
  Func output = stages.output;
  output
      .split(x, xo, xi, min(even_tile(extent_of(output, x), kTileWidth, lanes), kTileWidth),
             TailStrategy::ShiftInwards)
      .split(y, yo, yi, kTileHeight, TailStrategy::GuardWithIf)
      .split(yi, strip, yi, strip_rows, TailStrategy::GuardWithIf)
      .split(z, zo, zi, 1)  // Or bounds inference takes a task for the whole depth.
      .reorder(c, xi, yi, strip, zi, xo, yo, zo)
      .never_partition_all();
  run_as_tasks(output, {yo, zo, n});

  // Of a constant size, so that no register has to hold an address. With the spare row, the tuple's members
  // share no set of the cache.
  stages.footprint.compute_at(output, strip).bound_storage(x, kTileWidth).bound_storage(y, kTileHeight + 1);
  locate_in_vectors(stages, source, lanes);

  for (Func stage : {source.affine.along_x, source.columns}) {
    stage.compute_at(output, xo)
        .bound_storage(x, kTileWidth)
        .vectorize(x, lanes, TailStrategy::ShiftInwards)
        .never_partition_all();
  }
  Func(source.affine.along_x)
      .reorder_storage(x, c)
      .bound_storage(c, stages.positions.outputs())
      .bound_storage(n, 1)
      .unroll(c);
}

// Each iteration of `loop` blends so many outputs, by the shorter formulas if it can. What it computes within
// the loop `branch` has a copy for each kind of patch.
void branch_when_blending(SampleStages& stages, const SampleSource& source, const Var& loop, int lanes) {
  stages.output.split(loop, loop, branch, 1);
  branch_on_kinds(source.pipeline, stages.when_blended, LoopLevel(stages.output, loop), lanes);
}

}  // namespace

void sample_words(SampleStages stages, const std::vector<WordStages>& words, const Func& pixels,
                  const SampleSource& source, int channels, const Tuning& tuning) {
  const int lanes = tuning.vector_bytes / 4;
  Func output = stages.output;
  locate_by_strips(stages, source, lanes, channels > 1 ? kLowStrip : strip_of_planes(output));
  output.split(xi, block, lane, lanes, TailStrategy::ShiftInwards).vectorize(lane).never_partition_all();
  if (pixels.defined()) {
    output.vectorize(c);
  } else if (channels > 1) {
    output.unroll(c);
    if (tuning.interleaves_in_registers) interleave_within_groups(source.pipeline);
  } else {
    output.reorder(lane, block, yi, c);
  }
  // With so few channels to share it, even a footprint at the border counts.
  stages.footprint.specialize(source.padding_mode == int{HALOPS_PADDING_ZEROS});
  branch_when_blending(stages, source, block, lanes);
  for (const WordStages& each : words) gather_words(source.pipeline, each, LoopLevel(output, branch), lanes);
  if (pixels.defined()) store_pixels(source.pipeline, pixels, output, LoopLevel(output, branch), lanes);
}

void sample_channels(SampleStages stages, const SampleSource& source, const Tuning& tuning) {
  const int lanes = tuning.vector_bytes / 4;
  locate_by_strips(stages, source, lanes, kLowStrip);
  branch_when_blending(stages, source, xi, 1);
  for (int width = tuning.sample.channel_vectors * lanes; width >= contracts::kLeastSampledChannels;
       width /= 2)
    stages.output.specialize(extent_of(stages.output, c) >= width)
        .vectorize(c, width, TailStrategy::ShiftInwards);
  stages.output.specialize_fail("too few channels");
}

void sample_gathered(SampleStages stages, Func gathered, const std::vector<Expr>& is_type,
                     const SampleSource& source, const Tuning& tuning) {
  const int lanes = tuning.vector_bytes / 4;
  Func output = stages.output;
  locate_by_strips(stages, source, lanes, strip_of_planes(output));
  output.split(xi, block, lane, lanes, TailStrategy::ShiftInwards)
      .reorder(lane, block, yi, c)
      .vectorize(lane)
      .never_partition_all();
  branch_when_blending(stages, source, block, lanes);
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
  locate_by_strips(stages, source, lanes, kLowStrip);
  branch_when_blending(stages, source, xi, 1);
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
