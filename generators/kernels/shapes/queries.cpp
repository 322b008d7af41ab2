// Shape queries: scalar pipelines that need no Halide runtime. Each writes a ShapeResult.
#include "algorithms/shapes.h"

#include <Halide.h>

#include "halops/types.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

using Integers = GeneratorInput<Buffer<int64_t, 1>>;

template <typename List>
std::vector<Expr> entries(List& list, int count) {
  list.dim(0).set_bounds(0, count);
  std::vector<Expr> values;
  values.reserve(count);
  for (int i = 0; i < count; ++i) values.push_back(list(i));
  return values;
}

// Unrolled, each field is computed once and the choice among them folds away.
template <typename List>
void write(List& list, const Func& fields, int count = sizeof(ShapeResult) / sizeof(int64_t)) {
  const Var field("field");
  list(field) = fields(field);
  list.bound(field, 0, count).unroll(field);
  list.dim(0).set_bounds(0, count);
}

struct ResizeShapeQuery : Generator<ResizeShapeQuery> {
  Integers image{"image"};
  Integers sizes{"sizes"};
  Input<Buffer<double, 1>> scales{"scales"};
  Input<bool> by_sizes{"by_sizes"};
  Input<int32_t> spatial_rank{"spatial_rank"};
  Input<int32_t> like{"like"};
  Input<int32_t> keep_aspect_ratio{"keep_aspect_ratio"};
  Output<Buffer<double, 1>> scale{"scale"};
  Output<Buffer<int64_t, 1>> result{"result"};

  void generate() {
    const ResizeShape shape = resize_shape(
        entries(image, kImageAxes),
        {entries(sizes, 3), entries(scales, 3), by_sizes, spatial_rank, like, keep_aspect_ratio});
    write(scale, shape.scale, 3);
    write(result, shape.result);
  }
};

struct SampleShapeQuery : Generator<SampleShapeQuery> {
  Integers image{"image"};
  Input<int64_t> grid_batch{"grid_batch"};
  Integers points{"points"};
  Output<Buffer<int64_t, 1>> result{"result"};

  void generate() { write(result, sample_shape(entries(image, kImageAxes), grid_batch, entries(points, 3))); }
};

struct WindowShapeQuery : Generator<WindowShapeQuery> {
  Integers image{"image"};
  Integers kernel{"kernel"};
  Integers strides{"strides"};
  Integers dilations{"dilations"};
  Integers before{"before"};
  Integers after{"after"};
  Integers output_padding{"output_padding"};
  Input<int64_t> filter_channels{"filter_channels"};
  Input<int32_t> padding{"padding"};
  Input<bool> transposed{"transposed"};
  Output<Buffer<int64_t, 1>> result{"result"};

  void generate() {
    write(result, window_shape(
                      entries(image, kImageAxes),
                      {entries(kernel, 3), entries(strides, 3), entries(dilations, 3), entries(before, 3),
                       entries(after, 3), entries(output_padding, 3), filter_channels, padding, transposed}));
  }
};

struct PadShapeQuery : Generator<PadShapeQuery> {
  Integers input{"input"};
  Integers before{"before"};
  Integers after{"after"};
  Input<int32_t> mode{"mode"};
  Output<Buffer<int64_t, 1>> result{"result"};

  void generate() {
    write(result, pad_shape(entries(input, HALOPS_MAX_RANK), entries(before, HALOPS_MAX_RANK),
                            entries(after, HALOPS_MAX_RANK), mode));
  }
};

template <Func (*kFormula)(const Extents&, const Expr&)>
struct BlockShapeQuery : Generator<BlockShapeQuery<kFormula>> {
  Integers image{"image"};
  GeneratorInput<int64_t> block_size{"block_size"};
  GeneratorOutput<Buffer<int64_t, 1>> result{"result"};

  void generate() { write(result, kFormula(entries(image, kImageAxes), block_size)); }
};
using DepthToSpaceShapeQuery = BlockShapeQuery<depth_to_space_shape>;
using SpaceToDepthShapeQuery = BlockShapeQuery<space_to_depth_shape>;

struct PreprocessShapeQuery : Generator<PreprocessShapeQuery> {
  Integers image{"image"};
  Integers sizes{"sizes"};
  Input<int32_t> fit{"fit"};
  Input<int64_t> shorter_side{"shorter_side"};
  Input<int64_t> pad_multiple{"pad_multiple"};
  Input<bool> enlarges{"enlarges"};
  Output<Buffer<int64_t, 1>> result{"result"};

  void generate() {
    write(result, preprocess_shape(entries(image, 2),
                                   {entries(sizes, 2), fit, shorter_side, pad_multiple, enlarges}));
  }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::ResizeShapeQuery, resize_shape)
HALIDE_REGISTER_GENERATOR(halops::generators::SampleShapeQuery, sample_shape)
HALIDE_REGISTER_GENERATOR(halops::generators::WindowShapeQuery, window_shape)
HALIDE_REGISTER_GENERATOR(halops::generators::PadShapeQuery, pad_shape)
HALIDE_REGISTER_GENERATOR(halops::generators::DepthToSpaceShapeQuery, depth_to_space_shape)
HALIDE_REGISTER_GENERATOR(halops::generators::SpaceToDepthShapeQuery, space_to_depth_shape)
HALIDE_REGISTER_GENERATOR(halops::generators::PreprocessShapeQuery, preprocess_shape)
