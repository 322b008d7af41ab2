// The kernels of grid_sample, affine_sample and affine_grid.
#include "algorithms/sample.h"

#include "algorithms/convert.h"
#include "halops/options.h"
#include "kernel_generator.h"
#include "schedules/cpu/sample.h"
#include "schedules/cpu/sample_tuned.h"
#include "schedules/cuda/sample.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

// Theta as two views, so that strides alone can reverse the order of its axes.
struct ThetaInputs {
  AffineGrid grid(const PerAxis& output_extents, const SampleRule& rule) {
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
    affine = theta.grid(spatial_extents(grid, static_cast<int>(extents.size())), rule({}));
    const Expr rank = grid.dim(0).extent();
    const std::vector<Expr> indices = {x, y, z};
    std::vector<Expr> values;
    for (int axis = 0; axis < static_cast<int>(extents.size()); ++axis) {
      const Expr row = axis < 2 ? axis : min(axis, rank - 1);
      const Expr coordinate = select(is_affine, affine.grid(row, x, y, z, n), grid(row, x, y, z, n));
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

  AffineGrid affine;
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
      return index_into(footprint.place(axis) + slot, extents[axis]);
    };
    Func patch("patch");
    patch(px, py, pz, c, x, y, z, n) = typed(input(c, at(0, px), at(1, py), at(2, pz), n));
    output = picks ? pick(patch, footprint, first_element(fill))
                   : blend(patch, footprint, typed(first_element(fill)), meaning(output.type()));
    has_any_strides(output);
    const SampleStages stages{positions, footprint.func, patch, output, footprint.by_axis};
    if (!by_hand()) return;
    if (on_gpu()) return schedules::cuda::sample(stages);
    schedules::cpu::sample(stages, picks ? Expr() : Expr(mode));
  }
};

// One mode and rank, on an image that is addressed by a single offset.
struct SampleTuned : KernelGenerator<SampleTuned> {
  enum Form { kPlanes, kPairs, kRgb, kRgba, kChannels, kStrided };
  GeneratorParam<Form> form{"form",
                            kPlanes,
                            {{"planes", kPlanes},
                             {"pairs", kPairs},
                             {"rgb", kRgb},
                             {"rgba", kRgba},
                             {"channels", kChannels},
                             {"strided", kStrided}}};
  GeneratorParam<int> mode{"mode", HALOPS_SAMPLE_LINEAR};
  GeneratorParam<int> rank{"rank", 2};

  // Over (offset, plane, n). Only the planes and strided forms have more than one plane.
  Input<Buffer<void, 3>> input{"input"};
  Input<int32_t[3]> extents{"extents"};
  Input<int32_t[3]> strides{"strides"};
  PositionInputs where;
  Input<Buffer<void, 1>> fill{"fill"};
  Output<Buffer<void, 5>> output{"output"};

  // Of a pixel, or 0 if only the run knows.
  int channels() const { return std::array{1, 2, 3, 4, 0, 1}[form]; }
  bool has_planes() const { return channels() == 1; }

  Expr pixel_stride() const { return form == kChannels || form == kStrided ? Expr(strides[0]) : channels(); }

  int slots() const { return mode == HALOPS_SAMPLE_NEAREST ? 1 : mode == HALOPS_SAMPLE_LINEAR ? 2 : 4; }

  // A patch's offset.
  Expr locate(const PerAxis& starts) {
    Expr offset = starts[0] * pixel_stride();
    for (int axis = 1; axis < rank; ++axis) offset += starts[axis] * strides[axis];
    return on_gpu() || prefetch_step() > 0 ? offset : prefetched(offset);
  }

  // A vector of footprints prefetches only for its first patch, which misses cache lines if it spans many
  // bytes. Then every so many patches prefetch, in a pass of their own. 0 if there is none.
  int prefetch_step() const {
    if (on_gpu() || !by_hand()) return 0;
    const int pixel_bytes = channels() * input.type().bytes();
    if (form == kChannels || pixel_bytes > 8) return 1;
    return input.type().bytes() == 4 && pixel_bytes * vector_bytes / 4 > 32 ? 4 : 0;
  }

  // Patches wander across rows, where no CPU's own prefetcher follows, so their last rows are asked for
  // early.
  Expr prefetched(const Expr& offset) {
    const Expr last_row = offset + (slots() - 1) * (rank == 3 ? strides[1] + strides[2] : strides[1]);
    Expr result = offset;
    for (int plane = 0; plane < (form == kPlanes ? 4 : 1); ++plane)
      result = after_prefetch(input, {last_row, min(plane, input.dim(1).extent() - 1), n}, result);
    return result;
  }

  Expr load(const Func& offsets, const Expr& offset, const Expr& plane) {
    const Expr row = reinterpret<int32_t>(offsets(x, y, z, n)) + py * strides[1] + pz * strides[2];
    return typed(input(index_into(row + offset, input.dim(0).extent()), plane, n));
  }

  // A row of a patch of small pixels is a few wide words, the last of which may overlap the one before.
  // Defines `words`.
  Func patch_of_words(const Func& offsets, Func& words) {
    const Type type = input.type();
    const int pixel = channels();
    const int row = slots() * pixel;
    int per_word = 8 / type.bytes();
    while (per_word > row) per_word /= 2;
    const auto first_of = [&](const Expr& word) { return min(word * per_word, row - per_word); };

    const Type bits = UInt(type.bits());
    std::vector<Expr> parts(per_word);
    for (int i = 0; i < per_word; ++i) {
      parts[i] = load(offsets, first_of(px) + i, c);
    }
    words(px, py, pz, c, x, y, z, n) = reinterpret(UInt(per_word * type.bits()), concat_bits(parts));

    const Expr element = form == kPlanes ? Expr(px) : px * pixel + c;
    const Expr word = words(element / per_word, py, pz, form == kPlanes ? Expr(c) : 0, x, y, z, n);

    const Expr place = element - first_of(element / per_word);
    if (type.bytes() == 4) return lambda_of_patch(reinterpret(type, extract_bits(bits, word, 32 * place)));
    // Bytes are picked from 32-bit lanes, which they then keep as floats.
    const Expr lane = per_word == 8 ? extract_bits<uint32_t>(word, place / 4 * 32) : cast<uint32_t>(word);
    return lambda_of_patch(cast<int32_t>((lane >> cast<uint32_t>(place % 4 * 8)) & 255));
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
    const Footprint footprint(positions, input_extents, where.rule(static_cast<int>(mode)), Float(32),
                              [&](const PerAxis& starts) { return locate(starts); });
    Func offsets("offsets");
    offsets(x, y, z, n) =
        as_stored_index(prefetch_step() > 0 ? prefetched(footprint.place(0)) : footprint.place(0));
    const bool picks = mode == HALOPS_SAMPLE_NEAREST && input.type() == output.type();
    const bool by_words = by_hand() && !picks && (form == kPlanes || channels() > 1);
    Func words("words");
    const Func patch = by_words       ? patch_of_words(offsets, words)
                       : has_planes() ? lambda_of_patch(load(offsets, px * pixel_stride(), c))
                                      : lambda_of_patch(load(offsets, px * pixel_stride() + c, 0));
    output = picks ? pick(patch, footprint, first_element(fill))
                   : blend(patch, footprint, typed(first_element(fill)), meaning(output.type()));

    has_any_strides(output);
    if (form != kStrided) output.dim(form == kPlanes ? 1 : 0).set_stride(1);
    if (channels() > 1) output.dim(0).set_extent(channels()).dim(1).set_stride(channels());
    const SampleStages stages{positions, footprint.func, by_words ? words : patch, output};
    if (!by_hand()) return;
    if (on_gpu()) return schedules::cuda::sample_tuned(stages, where.is_affine, where.padding_mode);
    const schedules::cpu::SampleSource source{
        where.is_affine, where.affine.along_x, where.grid, where.padding_mode, offsets, prefetch_step()};
    if (by_words || has_planes()) return schedules::cpu::sample_words(stages, source, channels(), tuning());
    schedules::cpu::sample_channels(stages, source, channels(), tuning());
  }
};

struct MakeGrid : KernelGenerator<MakeGrid> {
  GeneratorParam<bool> tuned{"tuned", false};

  ThetaInputs theta;
  Input<bool> align_corners{"align_corners"};
  Input<int32_t[3]> output_extents{"output_extents"};
  Output<Buffer<float, 5>> output{"output"};

  void generate() {
    const AffineGrid stages = theta.grid({output_extents[0], output_extents[1], output_extents[2]},
                                         {{}, {}, int{HALOPS_GRID_NORMALIZED}, align_corners});
    output = stages.grid;
    has_any_strides(output);
    if (!by_hand()) return;
    if (tuned) return schedules::cpu::affine_grid(stages, tuning());
    if (on_gpu()) return schedules::cuda::affine_grid(output);
    schedules::cpu::affine_grid(output);
  }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::Sample, sample)
HALIDE_REGISTER_GENERATOR(halops::generators::SampleTuned, sample_tuned)
HALIDE_REGISTER_GENERATOR(halops::generators::MakeGrid, affine_grid)
