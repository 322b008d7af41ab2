// The kernels of grid_sample, affine_sample and affine_grid.
#include "algorithms/sample.h"

#include "halops/options.h"
#include "kernel_generator.h"
#include "schedules/cpu/sample.h"
#include "schedules/x86/sample.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

// Theta as two views, so that strides alone can reverse the order of its axes.
struct ThetaInputs {
  Func grid(const PerAxis& output_extents, const SampleRule& rule) {
    has_any_strides(linear);
    has_any_strides(translation);
    return affine_grid(linear, translation, linear.dim(0).extent(), output_extents, rule);
  }

  GeneratorInput<Buffer<float, 3>> linear{"linear"};
  GeneratorInput<Buffer<float, 2>> translation{"translation"};
};

PerAxis spatial_extents(const OutputImageParam& image, int rank) {
  PerAxis extents(rank);
  for (int axis = 0; axis < rank; ++axis) extents[axis] = image.dim(1 + axis).extent();
  return extents;
}

// One kernel serves a grid and a theta. The one that a call lacks is a stand-in of the right shape.
struct PositionInputs {
  SampleRule rule(const Expr& mode) const { return {mode, padding_mode, grid_units, align_corners}; }

  // An axis that the grid lacks is at 0.
  Func positions(const PerAxis& extents) {
    has_any_strides(grid);
    const Func affine = theta.grid(spatial_extents(grid, static_cast<int>(extents.size())), rule({}));
    const Expr rank = grid.dim(0).extent();
    const std::vector<Expr> indices = {x, y, z};
    std::vector<Expr> values;
    for (int axis = 0; axis < static_cast<int>(extents.size()); ++axis) {
      const Expr row = axis < 2 ? axis : min(axis, rank - 1);
      const Expr coordinate = select(is_affine, affine(row, x, y, z, n), grid(row, x, y, z, n));
      const Expr position = pixel_position(coordinate, indices[axis], extents[axis], rule({}));
      values.push_back(axis < 2 ? position : select(axis < rank, position, 0));
    }
    Func result("positions");
    result(x, y, z, n) = Tuple(values);
    return result;
  }

  GeneratorInput<Buffer<float, 5>> grid{"grid"};
  ThetaInputs theta;
  GeneratorInput<bool> is_affine{"is_affine"};
  GeneratorInput<int32_t> padding_mode{"padding_mode"};
  GeneratorInput<int32_t> grid_units{"grid_units"};
  GeneratorInput<bool> align_corners{"align_corners"};
};

struct Sample : KernelGenerator<Sample> {
  // Nearest without conversion, for elements of any type.
  GeneratorParam<bool> picks{"picks", false};

  Input<Buffer<void, 5>> input{"input"};
  Input<int32_t> mode{"mode"};
  PositionInputs where;
  Input<Buffer<void, 1>> fill{"fill"};
  Output<Buffer<void, 5>> output{"output"};

  void generate() {
    has_any_strides(input);
    has_any_strides(fill);
    const PerAxis extents = spatial_extents(input, 3);
    const Func positions = where.positions(extents);
    const Footprint footprint(positions, extents,
                              where.rule(picks ? Expr(int{HALOPS_SAMPLE_NEAREST}) : Expr(mode)),
                              input.type() == Float(64) ? Float(64) : Float(32));
    const auto at = [&](int axis, const Var& slot) {
      return index_into(footprint.start(axis) + slot, extents[axis]);
    };
    Func patch("patch");
    patch(px, py, pz, c, x, y, z, n) = input(c, at(0, px), at(1, py), at(2, pz), n);
    output = picks ? pick(patch, footprint, first_element(fill))
                   : blend(patch, footprint, first_element(fill), output.type());
    has_any_strides(output);
    schedules::cpu::sample({positions, footprint.func, Func(), patch, output});
  }
};

// One mode and rank, on an image that is addressed by a single offset.
struct SampleTuned : KernelGenerator<SampleTuned> {
  enum Form { kPlanes, kRgb, kRgba, kChannels };
  GeneratorParam<Form> form{
      "form", kPlanes, {{"planes", kPlanes}, {"rgb", kRgb}, {"rgba", kRgba}, {"channels", kChannels}}};
  GeneratorParam<int> mode{"mode", HALOPS_SAMPLE_LINEAR};
  GeneratorParam<int> rank{"rank", 2};

  // Over (offset, plane, n). Only the planes form has more than one plane.
  Input<Buffer<void, 3>> input{"input"};
  Input<int32_t[3]> extents{"extents"};
  Input<int32_t[3]> strides{"strides"};
  PositionInputs where;
  Input<Buffer<void, 1>> fill{"fill"};
  Output<Buffer<void, 5>> output{"output"};

  int channels() const { return form == kRgb ? 3 : 4; }

  Expr pixel_stride() const {
    if (form == kChannels) return strides[0];
    return form == kPlanes ? 1 : channels();
  }

  Expr load(const Func& corner, const Expr& offset, const Expr& plane) {
    const Expr row = corner(x, y, z, n) + py * strides[1] + pz * strides[2];
    return input(index_into(row + offset, input.dim(0).extent()), plane, n);
  }

  // A row of a patch of small pixels is a few overlapping 32-bit words, one for each pixel. Defines `words`.
  Func patch_of_words(const Func& corner, int slots, Func& words) {
    const Expr first_byte = min(px * channels(), slots * channels() - 4);
    std::vector<Expr> bytes(4);
    for (int i = 0; i < 4; ++i) bytes[i] = load(corner, first_byte + i, 0);
    words(px, py, pz, x, y, z, n) = concat_bits(bytes);
    const Expr shift = cast<uint32_t>(8 * (px * channels() + c - first_byte));
    return lambda_of_patch(cast<int32_t>((words(px, py, pz, x, y, z, n) >> shift) & 255));
  }

  static Func lambda_of_patch(const Expr& value) {
    Func patch("patch");
    patch(px, py, pz, c, x, y, z, n) = value;
    return patch;
  }

  void generate() {
    has_dense_rows(input);
    has_any_strides(fill);
    const PerAxis input_extents(extents.begin(), extents.begin() + rank);
    where.grid.dim(0).set_extent(static_cast<int>(rank));
    where.theta.linear.dim(0).set_extent(static_cast<int>(rank));
    const Func positions = where.positions(input_extents);
    const Footprint footprint(positions, input_extents, where.rule(static_cast<int>(mode)), Float(32));

    Func corner("corner");
    corner(x, y, z, n) = footprint.start(0) * pixel_stride() + footprint.start(1) * strides[1] +
                         (rank == 3 ? footprint.start(2) * strides[2] : 0);
    const bool picks = mode == HALOPS_SAMPLE_NEAREST;
    const bool by_words = (form == kRgb || form == kRgba) && input.type() == UInt(8) && !picks;
    Func words("words");
    const Func patch = by_words          ? patch_of_words(corner, footprint.slots, words)
                       : form == kPlanes ? lambda_of_patch(load(corner, px, c))
                                         : lambda_of_patch(load(corner, px * pixel_stride() + c, 0));
    output = picks ? pick(patch, footprint, first_element(fill))
                   : blend(patch, footprint, first_element(fill), output.type());

    has_any_strides(output);
    output.dim(form == kPlanes ? 1 : 0).set_stride(1);
    if (form == kRgb || form == kRgba) output.dim(0).set_extent(channels()).dim(1).set_stride(channels());
    const SampleStages stages{positions, footprint.func, corner, by_words ? words : patch, output};
    const schedules::x86::SampleSource source{where.is_affine, where.grid,
                                              where.padding_mode == int{HALOPS_PADDING_REFLECTION}};
    if (form == kPlanes) return schedules::x86::sample_planes(stages, source, vector_bytes);
    if (by_words) return schedules::x86::sample_words(stages, source, vector_bytes);
    schedules::x86::sample_channels(stages, source, form == kChannels ? 0 : channels(), vector_bytes);
  }
};

struct AffineGrid : KernelGenerator<AffineGrid> {
  GeneratorParam<bool> tuned{"tuned", false};

  ThetaInputs theta;
  Input<bool> align_corners{"align_corners"};
  Input<int32_t[3]> output_extents{"output_extents"};
  Output<Buffer<float, 5>> output{"output"};

  void generate() {
    output = theta.grid({output_extents[0], output_extents[1], output_extents[2]},
                        {{}, {}, int{HALOPS_GRID_NORMALIZED}, align_corners});
    has_any_strides(output);
    if (tuned) return schedules::x86::affine_grid(output, vector_bytes);
    schedules::cpu::affine_grid(output);
  }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::Sample, sample)
HALIDE_REGISTER_GENERATOR(halops::generators::SampleTuned, sample_tuned)
HALIDE_REGISTER_GENERATOR(halops::generators::AffineGrid, affine_grid)
