// The kernels of dilation2d and erosion2d that take one tap at a time.
#include "algorithms/morphology.h"

#include "algorithms/convert.h"
#include "kernel_generator.h"
#include "schedules/cpu/loops.h"
#include "schedules/cpu/morphology.h"
#include "schedules/cuda/morphology.h"
#include "window_taps.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

Expr is_within(const Expr& index, const Expr& extent) { return index >= 0 && index < extent; }

struct Dilate : KernelGenerator<Dilate> {
  // The rows form takes flat rows of interleaved channels as one channel, with offsets along x in elements.
  // The pixels form computes such rows whole, and keeps the pixels that its stride meets. The small form
  // joins a padded plane's rows into one, and does the same.
  enum Form { kGeneral, kRows, kPlanes, kChannels, kPixels, kSmall };
  GeneratorParam<Form> form{"form",
                            kGeneral,
                            {{"general", kGeneral},
                             {"rows", kRows},
                             {"planes", kPlanes},
                             {"channels", kChannels},
                             {"pixels", kPixels},
                             {"small", kSmall}}};

  Input<Buffer<void, 4>> input{"input"};
  Input<Buffer<void, 4>> filter{"filter"};
  Input<Buffer<uint8_t, 3>> mask{"mask"};  // Leaves out taps, for a mask that the plan could not read.
  Input<Buffer<int32_t, 2>> taps{"taps"};  // dx and dy, and then the column and row in the filter.
  Input<int32_t[2]> reach{"reach"};        // The largest dx and dy.
  Input<int32_t[2]> strides{"strides", 1, 1, INT32_MAX};
  Input<int32_t[2]> before{"before"};
  Input<bool> erodes{"erodes"};
  Input<bool> skips_outside{"skips_outside"};
  Input<double> pad_value{"pad_value"};
  Input<bool> is_mask{"is_mask"};  // It only picks values, so its maximum may be minus infinity.
  Output<Buffer<void, 4>> output{"output"};

  bool has_flat_rows() const { return form == kRows || form == kPixels; }

  // Holds every sum exactly, or rounded as the output would round it.
  Type sum_type() const {
    if (form == kGeneral) return Float(64);
    return input.type() == UInt(8) ? Int(16) : Float(32);
  }

  // Below anything that a weight can lift into the output's range.
  Expr skipped() const { return sum_type().is_float() ? sum_type().min() : cast(sum_type(), -1024); }

  Expr sign() const { return cast(sum_type(), select(erodes, -1, 1)); }
  Expr oriented(const Expr& value) const { return strict_float(value * sign()); }

  bool negates_at_taps() const { return sum_type().is_float() && tuning().morphology.negates_at_taps; }
  Expr staged(const Expr& value) const { return negates_at_taps() ? value : oriented(value); }

  Expr staged_pixel(const Expr& pixel) const { return staged(widened(sum_type(), typed(pixel))); }
  Expr outside() const {
    return select(skips_outside, negates_at_taps() ? oriented(skipped()) : skipped(),
                  staged(cast(sum_type(), pad_value)));
  }

  Expr padded_pixel(const Expr& padded_x, const Expr& padded_y) {
    const Expr column = padded_x - before[0];
    const Expr row = padded_y - before[1];
    const Expr width = input.dim(1).extent();
    const Expr height = input.dim(2).extent();
    const Expr pixel = input(index_into(c, input.dim(0).extent()), clamp(likely(column), 0, width - 1),
                             clamp(row, 0, height - 1), n);
    const Expr in_row = select(is_within(row, height), staged_pixel(pixel), outside());
    return select(is_within(column, width), likely(in_row), outside());
  }

  // Of the small form's padded rows.
  Expr pitch() {
    return max(before[0] + input.dim(1).extent(), (output.dim(1).extent() - 1) * strides[0] + reach[0] + 1);
  }

  // Writes the padding, and then the image's rows over it, in pieces whose last overlaps the one before.
  RDom stage_small_plane(Func& padded) {
    const Expr width = input.dim(1).extent();
    const Expr length = schedules::cpu::piece_of_row(width);
    RDom piece(0, length, 0, input.dim(2).extent(), 0, (width - 1) / length + 1, "piece");
    const Expr column = index_into(min(piece.z * length, width - length), width - length + 1) + piece.x;
    padded(c, x, y, n) = outside();
    padded(c, (piece.y + before[1]) * pitch() + before[0] + column, y, n) =
        staged_pixel(input(0, column, piece.y, n));
    return piece;
  }

  // Where the weights of (c, x) are. Along a flat row they repeat, so a group of vectors finds its own at
  // some phase.
  Expr channel() const {
    Expr plain = has_flat_rows() ? x : c;
    if (!has_flat_rows() || on_gpu() || !by_hand()) return plain;
    const int group = schedules::cpu::kVectorsToRowGroup * vector_bytes / sum_type().bytes();
    return x / group * group % filter.dim(0).extent() + x % group;
  }

  void generate() {
    has_any_strides(input);
    has_any_strides(filter);
    has_any_strides(mask);
    has_dense_rows(taps);
    taps.dim(1).set_stride(4);
    const auto place = [&](int axis) { return index_into(taps(2 + axis, k), filter.dim(1 + axis).extent()); };
    Func weights("weights");
    const Expr channels = filter.dim(0).extent();
    const Expr weight =
        filter(has_flat_rows() ? c % channels : index_into(c, channels), place(0), place(1), n);
    weights(c, k, n) =
        select(mask(place(0), place(1), n) == 0, skipped(), widened(sum_type(), typed(weight)));
    WindowTaps window = window_taps(taps, 0, taps.dim(1).extent(), {reach[0], reach[1]});
    if (form == kSmall)
      window = {lambda(k, window.dx(k) + window.dy(k) * pitch()), lambda(k, 0), window.first, window.count};
    const Type type = meaning(output.type());
    const Expr lowest = type.is_float()
                            ? select(is_mask, skipped(), real_constant(sum_type(), lowest_finite(type)))
                            : (sum_type().is_float() ? Expr(-0x1p40) : skipped());
    // Planes deal each row out to as many as the stride, so that neighbouring outputs read neighbouring
    // elements. Their taps count in those rows.
    const Expr dealt = form == kPlanes ? Expr(strides[0]) : 1;
    Func padded("padded");
    RDom piece;
    if (form == kSmall) {
      piece = stage_small_plane(padded);
    } else {
      padded(c, x, y, n) = padded_pixel(x * dealt + y % dealt, y / dealt);
    }
    const WindowRule rule{form == kGeneral || form == kChannels ? Expr(strides[0]) : 1,
                          form == kRows ? Expr(1) : strides[1] * dealt, lowest,
                          negates_at_taps() ? sign() : Expr()};
    const RunningMaximum maximum = dilate(padded, lambda(c, x, k, n, weights(channel(), k, n)), window, rule);

    const Expr value = oriented(maximum.best(c, x, y, n));
    Expr result = sum_type().is_float() ? narrowed(type, value) : saturating_cast(type, value);
    if (form == kRows && !on_gpu())
      result = after_prefetch(input, {0, x, y + reach[1] - before[1] + tuning().morphology.weighted_rows, n},
                              result);
    Func results("results");
    results(c, x, y, n) = result;
    output(c, x, y, n) = form == kSmall    ? results(c, y * strides[1] * pitch() + x * strides[0], 0, n)
                         : form == kPixels ? results(0, x * strides[0] + c, y, n)
                                           : results(c, x, y, n);
    has_any_strides(output);
    if (has_flat_rows() || form == kSmall) input.dim(0).set_extent(1).dim(1).set_stride(1);
    if (form == kRows || form == kSmall) output.dim(0).set_extent(1).dim(1).set_stride(1);
    if (form == kPixels) output.dim(0).set_stride(1);
    if (!by_hand()) return;
    if (on_gpu()) {
      return form == kRows ? schedules::cuda::dilate_tiles(padded, maximum, output, {reach[0], reach[1]})
                           : schedules::cuda::dilate_windows(maximum, output);
    }
    switch (form) {
      case kGeneral: return schedules::run_rows_in_parallel(output);
      case kRows: return schedules::cpu::dilate_rows({padded, weights, maximum, output}, reach[0], tuning());
      case kPlanes:
        return schedules::cpu::dilate_planes({padded, weights, maximum, output}, input.dim(1).stride(),
                                             strides[0], tuning());
      case kChannels:
        return schedules::cpu::dilate_channels({padded, weights, maximum, output}, input.dim(0).stride(),
                                               strides[0], tuning());
      case kPixels:
        return schedules::cpu::dilate_pixels({padded, weights, maximum, output}, results, strides[0],
                                             tuning());
      case kSmall:
        return schedules::cpu::dilate_small({padded, weights, maximum, output}, results, piece,
                                            input.dim(1).extent(), strides[0], tuning());
    }
  }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::Dilate, dilate)
