// The kernels of dilation2d and erosion2d.
#include "algorithms/morphology.h"

#include <cfloat>
#include <numeric>

#include "algorithms/convert.h"
#include "kernel_generator.h"
#include "plan/mask_chain.h"
#include "schedules/cpu/loops.h"
#include "schedules/x86/morphology.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

Expr is_within(const Expr& index, const Expr& extent) { return index >= 0 && index < extent; }

// Entries of a table that starts with dx and dy, none of which is above its `reach`.
WindowTaps window_taps(const ImageParam& table, const Expr& first, const Expr& count,
                       const std::array<Expr, 2>& reach) {
  const auto offset = [&](int axis) {
    return lambda(k,
                  unsafe_promise_clamped(table(axis, index_into(k, table.dim(1).extent())), 0, reach[axis]));
  };
  return {offset(0), offset(1), first, count};
}

struct Dilate : KernelGenerator<Dilate> {
  enum Form { kGeneral, kPlanes, kChannels };
  GeneratorParam<Form> form{
      "form", kGeneral, {{"general", kGeneral}, {"planes", kPlanes}, {"channels", kChannels}}};

  Input<Buffer<void, 4>> input{"input"};
  Input<Buffer<void, 4>> filter{"filter"};
  Input<Buffer<int32_t, 2>> taps{"taps"};  // dx and dy, and then the column and row in the filter.
  Input<int32_t[2]> reach{"reach"};        // The largest dx and dy.
  Input<int32_t[2]> strides{"strides", 1, 1, INT32_MAX};
  Input<int32_t[2]> before{"before"};
  Input<bool> erodes{"erodes"};
  Input<bool> skips_outside{"skips_outside"};
  Input<double> pad_value{"pad_value"};
  Output<Buffer<void, 4>> output{"output"};

  // Holds every sum exactly, or rounded as the output would round it.
  Type sum_type() const {
    if (form == kGeneral) return Float(64);
    return input.type() == UInt(8) ? Int(16) : input.type();
  }

  // Below anything that a weight can lift into the output's range.
  Expr skipped() const { return sum_type().is_float() ? sum_type().min() : cast(sum_type(), -1024); }

  Expr oriented(const Expr& value) const {
    return strict_float(value * cast(sum_type(), select(erodes, -1, 1)));
  }

  Expr padded_pixel(const Expr& padded_x, const Expr& padded_y) {
    const Expr column = padded_x - before[0];
    const Expr row = padded_y - before[1];
    const Expr width = input.dim(1).extent();
    const Expr height = input.dim(2).extent();
    const Expr pixel = input(index_into(c, input.dim(0).extent()), clamp(likely(column), 0, width - 1),
                             clamp(row, 0, height - 1), n);
    const Expr outside = select(skips_outside, skipped(), oriented(cast(sum_type(), pad_value)));
    const Expr in_row = select(is_within(row, height), oriented(widened(sum_type(), pixel)), outside);
    return select(is_within(column, width), likely(in_row), outside);
  }

  void generate() {
    has_any_strides(input);
    has_any_strides(filter);
    has_dense_rows(taps);
    taps.dim(1).set_stride(4);
    const auto place = [&](int axis) { return index_into(taps(2 + axis, k), filter.dim(1 + axis).extent()); };
    Func weights("weights");
    weights(c, k, n) =
        widened(sum_type(), filter(index_into(c, filter.dim(0).extent()), place(0), place(1), n));
    const WindowTaps window = window_taps(taps, 0, taps.dim(1).extent(), {reach[0], reach[1]});
    const Type type = output.type();
    const Expr lowest = type.is_float() ? cast(sum_type(), Expr(lowest_finite(type)))
                                        : (sum_type().is_float() ? Expr(-0x1p40) : skipped());
    // Planes deal each row out to as many as the stride, so that neighbouring outputs read neighbouring
    // elements. Their taps count in those rows.
    const Expr dealt = form == kPlanes ? Expr(strides[0]) : 1;
    Func padded("padded");
    padded(c, x, y, n) = padded_pixel(x * dealt + y % dealt, y / dealt);
    const RunningMaximum maximum =
        dilate(padded, weights, window, form == kPlanes ? Expr(1) : strides[0], strides[1] * dealt, lowest);

    const Expr value = oriented(maximum.best(c, x, y, n));
    output(c, x, y, n) = sum_type().is_float() ? narrowed(type, value) : saturating_cast(type, value);
    has_any_strides(output);
    switch (form) {
      case kGeneral: return schedules::run_rows_in_parallel(output);
      case kPlanes:
        return schedules::x86::dilate_planes({padded, weights, maximum, output}, input.dim(1).stride(),
                                             strides[0], vector_bytes);
      case kChannels:
        return schedules::x86::dilate_channels({padded, weights, maximum, output}, input.dim(0).stride(),
                                               strides[0], vector_bytes);
    }
  }
};

// A mask, over flat rows with a horizontal stride of 1. Offsets along x count elements.
struct DilateFlat : KernelGenerator<DilateFlat> {
  static constexpr int kLinks = tables::MaskChain::kMostLinks;

  Input<Buffer<void, 3>> input{"input"};
  Input<int32_t> run_rows{"run_rows", 1, 1, INT32_MAX};  // Level 0 is the maximum of this many rows,
  Input<int32_t> run_step{"run_step", 1, 1, INT32_MAX};  // this far apart.
  Input<Buffer<int32_t, 2>> taps{"taps"};  // dx and dy. Those of each level, and then those of its link.
  Input<int32_t[2 * kLinks + 1]> tap_counts{"tap_counts"};  // Of each of those lists.
  Input<int32_t[2 * kLinks]> link_reaches{"link_reaches"};  // The largest dx and dy of each link.
  Input<int32_t> depth{"depth"};
  Input<int32_t[2]> reach{"reach"};  // The largest offsets into level 0.
  Input<int32_t[2]> before{"before"};
  Input<int32_t> stride_y{"stride_y", 1, 1, INT32_MAX};
  // The bits to flip for an element to compare as wanted: its sign, its order, or both.
  Input<uint32_t> flip{"flip"};
  Input<bool> skips_outside{"skips_outside"};
  Input<uint32_t> pad_bits{"pad_bits"};
  Output<Buffer<void, 3>> output{"output"};

  Type bits_type() const { return UInt(input.type().bits()); }

  Expr flipped(const Expr& element) const {
    return reinterpret(input.type(), reinterpret(bits_type(), element) ^ cast(bits_type(), flip));
  }

  Expr comparable(const Expr& element) const {
    return input.type().is_float() ? strict_float(max(flipped(element), -FLT_MAX)) : flipped(element);
  }

  // Writes the padding, and then the image's part in whole groups of vectors, the last of which overlaps the
  // one before. A test for the border at each load would make the vectors there scalar.
  schedules::x86::StagedRows first_level() {
    const int lanes = vector_bytes / input.type().bytes();
    const int group = schedules::x86::kSideBySide * lanes;
    const Expr width = input.dim(0).extent();
    const Expr outside = select(skips_outside, cast(input.type(), Expr(lowest_finite(input.type()))),
                                comparable(cast(bits_type(), pad_bits)));
    const RowRun run{run_rows, run_step, input.dim(1).extent(), outside};

    Expr pixel = comparable(input(index_into(x, width), y, n));
    for (int line = 0; line < group * input.type().bytes(); line += 64)
      pixel = after_prefetch(input, {x + (kPrefetchBytes + line) / input.type().bytes(), y, n}, pixel);
    const RunningMaximum maximum = dilate_rows(lambda(x, y, n, pixel), run);

    Func rows("rows");
    rows(x, y, n) = undef(input.type());
    std::vector<RVar> vectors;
    const auto fill = [&](const Expr& from, const Expr& count, const Expr& condition) {
      RDom span(0, lanes, 0, (max(count, 0) + lanes - 1) / lanes, "span");
      span.where(condition);
      rows(from + span.y * lanes + span.x, y, n) = outside;
      vectors.push_back(span.x);
    };
    fill(-before[0], before[0], Internal::const_true());
    fill(width, output.dim(0).extent() + reach[0] - before[0] - width, Internal::const_true());
    fill(0, width, run.first() > run.last());

    RDom chunk(0, group, 0, (width - 1) / group + 1, "chunk");
    chunk.where(run.first() <= run.last());
    const Expr column = min(chunk.y * group, width - group) + chunk.x;
    rows(column, y, n) = maximum.best(column, y, n);
    vectors.push_back(chunk.x);
    return {maximum, rows, vectors, chunk.y};
  }

  void generate() {
    has_dense_rows(input);
    has_dense_rows(taps);
    taps.dim(1).set_stride(2);
    const schedules::x86::StagedRows first = first_level();

    const auto list = [&](int i, const std::array<Expr, 2>& most) {
      const Expr start = std::accumulate(tap_counts.begin(), tap_counts.begin() + i, Expr(0));
      return window_taps(taps, start, tap_counts[i], most);
    };
    std::array<Expr, 2> room = {reach[0], reach[1]};  // How far a tap of this level can be shifted.
    std::vector<WindowTaps> levels = {list(0, room)};
    std::vector<WindowTaps> links;
    for (int i = 0; i < 2 * kLinks; i += 2) {
      links.push_back(list(i + 1, {link_reaches[i], link_reaches[i + 1]}));
      room = {room[0] - link_reaches[i], room[1] - link_reaches[i + 1]};
      levels.push_back(list(i + 2, room));
    }
    const Func padded = lambda(x, y, n, first.rows(x - before[0], y - before[1], n));
    const FlatDilation stages = dilate_flat(padded, links, levels, depth, stride_y);
    output(x, y, n) = flipped(stages.window.best(x, y, n));
    has_dense_rows(output);
    schedules::x86::dilate_flat(first, stages, output, {reach[1], depth}, vector_bytes);
  }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::Dilate, dilate)
HALIDE_REGISTER_GENERATOR(halops::generators::DilateFlat, dilate_flat)
