// The arguments that the samplers share, and the footprints that follow from them.
#ifndef HALOPS_KERNELS_SAMPLE_INPUTS_H
#define HALOPS_KERNELS_SAMPLE_INPUTS_H

#include <optional>

#include "algorithms/sample.h"
#include "kernels/common/kernel_generator.h"
#include "schedules/cpu/sample_tuned.h"

namespace halops::generators {

using algorithms::PerAxis;

// contracts::ThetaArguments.
struct ThetaInputs {
  // With an image's extents, the grid holds positions in its pixels.
  algorithms::AffineGrid grid(const PerAxis& output_extents, const algorithms::SampleRule& rule,
                              const PerAxis& image_extents = {});

  Halide::GeneratorInput<Halide::Buffer<float, 3>> linear{"linear"};
  Halide::GeneratorInput<Halide::Buffer<float, 2>> translation{"translation"};
};

// contracts::PositionArguments.
struct PositionInputs {
  algorithms::SampleRule rule(const Halide::Expr& mode) const {
    return {mode, padding_mode, grid_units, align_corners};
  }

  // In an image of these extents. An axis that the grid lacks is at 0.
  Halide::Func positions(const PerAxis& extents);

  Halide::GeneratorInput<Halide::Buffer<float, 5>> grid{"grid"};
  ThetaInputs theta;
  Halide::GeneratorInput<bool> is_affine{"is_affine"};
  Halide::GeneratorInput<int32_t> padding_mode{"padding_mode"}, grid_units{"grid_units"};
  Halide::GeneratorInput<bool> align_corners{"align_corners"};
  Halide::GeneratorInput<int32_t[3]> whole_extents{"whole_extents"};
  Halide::GeneratorInput<int32_t> first_row{"first_row"}, first_plane{"first_plane"};

  algorithms::AffineGrid affine;    // In pixels.
  Halide::Func columns{"columns"};  // Each x as a float.
};

// contracts::ImageArguments and PositionArguments, for a tuned kernel of one mode and rank.
struct PatchInputs {
  // Defines all below. A pixel is `pixel_stride` elements from the next.
  void locate(int mode, int rank, const Halide::Expr& pixel_stride, Halide::Type real,
              const std::optional<algorithms::Shortcuts>& shortcuts = {});

  // The element that is `offset` on from the start of a patch's row, over (py, pz, x, y, z, n).
  Halide::Expr load(const Halide::ImageParam& image, const Halide::Expr& offset,
                    const Halide::Expr& plane) const;
  // The same, for an offset that may reach an ordinary patch's spare pixels. Any other patch may have none,
  // so it reads from the image's first pixel instead.
  Halide::Expr load_if_ordinary(const Halide::ImageParam& image, const Halide::Expr& offset,
                                const Halide::Expr& plane) const;

  // Patches wander across rows, where no CPU's own prefetcher follows. This is `value`, once the CPU has been
  // asked for that element of a patch a few rows further down.
  Halide::Expr after_prefetch_below(const Halide::ImageParam& image, const Halide::Expr& offset,
                                    const Halide::Expr& plane, const Halide::Expr& value) const;
  Halide::Expr is_ordinary() const;

  algorithms::SampleStages stages(const Halide::Func& patch, const Halide::Func& output) const {
    const algorithms::PatchKinds none;
    return {positions,
            footprint->func,
            patch,
            output,
            {},
            footprint->when_located.value_or(none),
            footprint->when_blended.value_or(none)};
  }
  schedules::cpu::SampleSource source(const Halide::Pipeline& pipeline) const {
    return {pipeline,   where.is_affine,    where.affine,         where.columns,
            where.grid, where.padding_mode, footprint->slots == 1};
  }

  Halide::GeneratorInput<int32_t[3]> extents{"extents"}, strides{"strides"};
  Halide::GeneratorInput<int32_t> origin{"origin"};
  PositionInputs where;

  Halide::Func positions;
  std::optional<algorithms::Footprint> footprint;
};

// A Func over (px, py, pz, c, x, y, z, n).
Halide::Func patch_of(const Halide::Expr& element, const std::string& name = "patch");

}  // namespace halops::generators

#endif
