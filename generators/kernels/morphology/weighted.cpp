// The kernels of dilation2d and erosion2d that take one tap at a time: contracts::DilateArguments.
#include "algorithms/convert.h"
#include "algorithms/morphology.h"
#include "contracts/morphology.h"
#include "kernels/common/kernel_generator.h"
#include "kernels/morphology/window_taps.h"
#include "schedules/cpu/loops.h"
#include "schedules/cpu/morphology.h"
#include "schedules/cuda/morphology.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

Expr is_within(const Expr& index, const Expr& extent) { return index >= 0 && index < extent; }

// A form stages its padded input, takes the maxima over that, and stores those that it needs.
template <typename Form>
struct Dilate : KernelGenerator<Form> {
  GeneratorInput<Buffer<void, 4>> input{"input"}, filter{"filter"};
  GeneratorInput<Buffer<uint8_t, 3>> mask{"mask"};
  GeneratorInput<Buffer<int32_t, 2>> taps{"taps"};
  GeneratorInput<int32_t[2]> reach{"reach"};
  GeneratorInput<int32_t[2]> strides{"strides", 1, 1, INT32_MAX};
  GeneratorInput<int32_t[2]> before{"before"};
  GeneratorInput<bool> erodes{"erodes"}, skips_outside{"skips_outside"};
  GeneratorInput<double> pad_value{"pad_value"}, lowest{"lowest"};
  GeneratorOutput<Buffer<void, 4>> output{"output"};

  Type sums;
  Func padded{"padded"}, weights{"weights"}, results{"results"};
  RunningMaximum maximum;

  void configure() {
    input.set_type(stored(this->from));
    filter.set_type(stored(this->from));
    output.set_type(stored(this->to));
    sums = type_of(contracts::sum_dtype(this->variant().input));
  }

  // Below anything that a weight can lift into the output's range.
  Expr skipped() const { return sums.is_float() ? sums.min() : cast(sums, -1024); }

  Expr sign() const { return cast(sums, select(erodes, -1, 1)); }
  Expr oriented(const Expr& value) const { return strict_float(value * sign()); }

  bool negates_at_taps() const { return sums.is_float() && this->tuning().morphology.negates_at_taps; }
  Expr staged(const Expr& value) const { return negates_at_taps() ? value : oriented(value); }

  Expr staged_pixel(const Expr& pixel) const { return staged(widened(sums, this->typed(pixel))); }
  Expr outside() const {
    return select(skips_outside, negates_at_taps() ? oriented(skipped()) : skipped(),
                  staged(cast(sums, pad_value)));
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

  WindowTaps window() {
    has_dense_rows(taps);
    taps.dim(1).set_stride(4);
    return window_taps(taps, 0, taps.dim(1).extent(), {reach[0], reach[1]});
  }

  // `weights` has those of the filter's channel `channel` at c. The window at (c, x) takes them from `phase`.
  void take_maxima(const WindowTaps& offsets, const Expr& stride_x, const Expr& stride_y, const Expr& channel,
                   const Expr& phase) {
    for (const OutputImageParam& buffer : std::initializer_list<ImageParam>{input, filter, mask})
      has_any_strides(buffer);
    const auto place = [&](int axis) { return index_into(taps(2 + axis, k), filter.dim(1 + axis).extent()); };
    const Expr weight = widened(sums, this->typed(filter(channel, place(0), place(1), n)));
    weights(c, k, n) = select(mask(place(0), place(1), n) == 0, skipped(), weight);
    const Expr start = Type(this->to).is_float() ? cast(sums, lowest)
                       : sums.is_float()         ? Expr(-0x1p40)
                                                 : skipped();
    maximum = dilate(padded, lambda(c, x, k, n, weights(phase, k, n)), offsets,
                     {stride_x, stride_y, start, negates_at_taps() ? sign() : Expr()});
  }

  Expr own_channel() const { return index_into(c, filter.dim(0).extent()); }

  Expr result() const {
    const Expr value = oriented(maximum.best(c, x, y, n));
    return sums.is_float() ? narrowed(this->to, value) : saturating_cast(this->to, value);
  }

  void store(const Expr& value) {
    output(c, x, y, n) = value;
    has_any_strides(output);
  }

  // Each output has its own window of the padded input.
  void define() {
    padded(c, x, y, n) = padded_pixel(x, y);
    take_maxima(window(), strides[0], strides[1], own_channel(), c);
    store(result());
  }

  // Along a flat row the weights repeat, so each group of this many elements finds its own at some phase.
  void take_row_maxima(const Expr& stride_y, int group) {
    const Expr channels = filter.dim(0).extent();
    padded(c, x, y, n) = padded_pixel(x, y);
    take_maxima(window(), 1, stride_y, c % channels,
                group == 1 ? x : x / group * group % channels + x % group);
    has_one_dense_channel(input);
  }
  int row_group() const { return contracts::kVectorsToRowGroup * this->vector_bytes / sums.bytes(); }

  static void has_one_dense_channel(OutputImageParam image) {
    image.dim(0).set_extent(1).dim(1).set_stride(1);
  }

  schedules::cpu::WeightedStages stages() { return {padded, weights, maximum, output}; }
};

struct DilateGeneral : Dilate<DilateGeneral> {
  void configure() {
    Dilate::configure();
    sums = Float(64);
  }

  void schedule_cpu() { schedules::run_rows_in_parallel(output); }
  void schedule_gpu() { schedules::cuda::dilate_windows(maximum, output); }
};

struct DilateChannels : Dilate<DilateChannels> {
  void schedule_cpu() {
    schedules::cpu::dilate_channels(stages(), input.dim(0).stride(), strides[0], tuning());
  }
  void schedule_gpu() { schedules::cuda::dilate_windows(maximum, output); }
};

struct DilateRows : Dilate<DilateRows> {
  void define() {
    take_row_maxima(1, row_group());
    const Expr next_row = y + reach[1] - before[1] + tuning().morphology.weighted_rows;
    store(after_prefetch(input, {0, x, next_row, n}, result()));
    has_one_dense_channel(output);
  }

  void define_plainly() {
    take_row_maxima(1, 1);
    store(result());
    has_one_dense_channel(output);
  }

  void schedule_cpu() { schedules::cpu::dilate_rows(stages(), reach[0], tuning()); }
  void schedule_gpu() { schedules::cuda::dilate_tiles(padded, maximum, output, {reach[0], reach[1]}); }
};

struct DilatePixels : Dilate<DilatePixels> {
  void define(int group) {
    take_row_maxima(strides[1], group);
    results(c, x, y, n) = result();
    store(results(0, x * strides[0] + c, y, n));
    output.dim(0).set_stride(1);
  }
  void define() { define(row_group()); }
  void define_plainly() { define(1); }

  void schedule_cpu() { schedules::cpu::dilate_pixels(stages(), results, strides[0], tuning()); }
};

struct DilatePlanes : Dilate<DilatePlanes> {
  // With each row dealt out to as many as the stride, neighbouring outputs read neighbouring elements.
  void define() {
    const Expr dealt = strides[0];
    padded(c, x, y, n) = padded_pixel(x * dealt + y % dealt, y / dealt);
    take_maxima(window(), 1, strides[1] * dealt, own_channel(), c);
    store(result());
  }

  void schedule_cpu() {
    schedules::cpu::dilate_planes(stages(), input.dim(1).stride(), strides[0], tuning());
  }
};

struct DilateSmall : Dilate<DilateSmall> {
  RDom piece;

  // Writes the padding, and then the image's rows over it, in pieces whose last overlaps the one before.
  void stage(const Expr& pitch) {
    const Expr width = input.dim(1).extent();
    const Expr length = schedules::cpu::piece_of_row(width);
    piece = RDom(0, length, 0, input.dim(2).extent(), 0, (width - 1) / length + 1, "piece");
    const Expr column = index_into(min(piece.z * length, width - length), width - length + 1) + piece.x;
    padded(c, x, y, n) = outside();
    padded(c, (piece.y + before[1]) * pitch + before[0] + column, y, n) =
        staged_pixel(input(0, column, piece.y, n));
  }

  void define() {
    const Expr pitch =
        max(before[0] + input.dim(1).extent(), (output.dim(1).extent() - 1) * strides[0] + reach[0] + 1);
    stage(pitch);
    const WindowTaps offsets = window();
    take_maxima(
        {lambda(k, offsets.dx(k) + offsets.dy(k) * pitch), lambda(k, 0), offsets.first, offsets.count}, 1,
        strides[1], own_channel(), c);
    results(c, x, y, n) = result();
    store(results(c, y * strides[1] * pitch + x * strides[0], 0, n));
    has_one_dense_channel(input);
    has_one_dense_channel(output);
  }

  void schedule_cpu() {
    schedules::cpu::dilate_small(stages(), results, piece, input.dim(1).extent(), strides[0], tuning());
  }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::DilateGeneral, dilate_general)
HALIDE_REGISTER_GENERATOR(halops::generators::DilateChannels, dilate_channels)
HALIDE_REGISTER_GENERATOR(halops::generators::DilateRows, dilate_rows)
HALIDE_REGISTER_GENERATOR(halops::generators::DilatePixels, dilate_pixels)
HALIDE_REGISTER_GENERATOR(halops::generators::DilatePlanes, dilate_planes)
HALIDE_REGISTER_GENERATOR(halops::generators::DilateSmall, dilate_small)
