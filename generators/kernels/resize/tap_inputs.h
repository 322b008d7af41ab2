// The taps of one axis and the arithmetic, as resize's kernels take them.
#ifndef HALOPS_KERNELS_RESIZE_TAP_INPUTS_H
#define HALOPS_KERNELS_RESIZE_TAP_INPUTS_H

#include <array>
#include <string>

#include "algorithms/resize.h"
#include "contracts/resize.h"
#include "kernels/common/kernel_generator.h"
#include "schedules/cpu/resize.h"
#include "tables/tap_table.h"

namespace halops::generators {

using algorithms::k, algorithms::x;

// The arithmetic of a kernel's variant, for a result of this type.
template <typename Kernel>
std::array<algorithms::PassArithmetic, 2> passes_of(const Kernel& kernel, const Halide::Expr& clips,
                                                    Halide::Type result) {
  switch (kernel.variant_mode) {
    case contracts::kRoundsToUint16: return algorithms::rounding_passes(Halide::UInt(16));
    case contracts::kAsOpenCv: return algorithms::opencv_passes();
    default: return algorithms::two_passes(kernel.weights_type, result, clips);
  }
}

// contracts::TapArguments.
struct TapInputs {
  explicit TapInputs(const std::string& axis)
      : sources(axis + "_sources"),
        weights(axis + "_weights"),
        slope(axis + "_slope"),
        low(axis + "_low"),
        high(axis + "_high") {}

  Halide::Expr outputs() const { return sources.dim(1).extent(); }

  // Output x takes the entries at `index`.
  algorithms::Taps taps(const Halide::Expr& index) {
    has_dense_rows(sources);
    has_dense_rows(weights);
    if (fixed_count > 0) sources.dim(0).set_extent(fixed_count);
    const Halide::Expr count = fixed_count > 0 ? fixed_count : sources.dim(0).extent();
    weights.dim(0).set_extent(count).dim(1).set_extent(outputs()).set_stride(count);
    sources.dim(1).set_stride(count);

    return {lambda(k, x, sources(k, index)), lambda(k, x, weights(k, index)), count};
  }

  // The first and the last input that an output may read.
  std::array<Halide::Expr, 2> envelope(const Halide::Expr& output, const Halide::Expr& inputs) const {
    const auto line = [&](const Halide::Expr& offset) {
      const Halide::Expr source =
          (Halide::cast<int64_t>(output) * slope + offset) >> tables::Envelope::kFractionBits;
      return Halide::cast<int32_t>(clamp(source, 0, inputs - 1));
    };
    return {line(low), line(high)};
  }

  algorithms::Taps bounded_taps(const Halide::Expr& inputs) {
    return bounded(taps(index_into(x, outputs())), envelope(x, inputs));
  }

  // The last strip of rows may pass the last output.
  algorithms::Taps strip_taps(const Halide::Expr& inputs) {
    algorithms::Taps result = bounded(taps(min(x, outputs() - 1)), envelope(x, inputs));
    result.outputs = outputs();
    return result;
  }

  // Tells bounds inference which inputs a range of outputs reads, so that a tile needs only a tile.
  static algorithms::Taps bounded(algorithms::Taps taps, const std::array<Halide::Expr, 2>& range) {
    taps.source = lambda(k, x, unsafe_promise_clamped(taps.source(k, x), range[0], range[1]));
    return taps;
  }

  schedules::Spacing spacing(const Halide::Expr& channels = 1) const {
    return {slope, sources.dim(0).extent() * channels};
  }

  Halide::GeneratorInput<Halide::Buffer<int32_t, 2>> sources;
  Halide::GeneratorInput<Halide::Buffer<void, 2>> weights;
  Halide::GeneratorInput<int64_t> slope, low, high;

  int fixed_count = 0;  // Of taps, for a kernel that takes no other.
};

}  // namespace halops::generators

#endif
