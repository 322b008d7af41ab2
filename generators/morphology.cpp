// The kernels of dilation2d and erosion2d.
#include "algorithms/morphology.h"

#include <cfloat>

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

struct Dilate : KernelGenerator<Dilate> {
  enum Form { kGeneral, kPlanes, kChannels };
  GeneratorParam<Form> form{
      "form", kGeneral, {{"general", kGeneral}, {"planes", kPlanes}, {"channels", kChannels}}};

  Input<Buffer<void, 4>> input{"input"};
  Input<Buffer<void, 4>> filter{"filter"};
  Input<Buffer<int32_t, 2>> taps{"taps"};  // The column and row, in the filter, of each tap.
  Input<int32_t[2]> strides{"strides", 1, 1, INT32_MAX};
  Input<int32_t[2]> dilations{"dilations", 1, 1, INT32_MAX};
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

  Expr padded_pixel() {
    const Expr column = x - before[0];
    const Expr row = y - before[1];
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
    const auto place = [&](int axis) { return index_into(taps(axis, k), filter.dim(1 + axis).extent()); };
    Func weights("weights");
    weights(c, k, n) =
        widened(sum_type(), filter(index_into(c, filter.dim(0).extent()), place(0), place(1), n));
    const WindowTaps window{lambda(k, place(0) * dilations[0]), lambda(k, place(1) * dilations[1]), 0,
                            taps.dim(1).extent()};
    const Type type = output.type();
    const Expr lowest = type.is_float() ? cast(sum_type(), Expr(lowest_finite(type)))
                                        : (sum_type().is_float() ? Expr(-0x1p40) : skipped());
    const WeightedDilation stages =
        dilate(lambda(c, x, y, n, padded_pixel()), weights, window, strides[0], strides[1], lowest);

    const Expr value = oriented(stages.best(c, x, y, n));
    output(c, x, y, n) = sum_type().is_float() ? narrowed(type, value) : saturating_cast(type, value);
    has_any_strides(output);
    switch (form) {
      case kGeneral:
        for (Func table : {stages.tap_column, stages.tap_phase}) table.compute_root();
        return schedules::run_rows_in_parallel(output);
      case kPlanes:
        return schedules::x86::dilate_planes(stages, weights, output, input.dim(1).stride(), strides[0],
                                             vector_bytes);
      case kChannels:
        input.dim(0).set_stride(1);
        output.dim(0).set_stride(1);
        return schedules::x86::dilate_channels(stages, weights, output, vector_bytes);
    }
  }
};

// A mask, over flat rows with a horizontal stride of 1. Offsets along x count elements.
struct DilateFlat : KernelGenerator<DilateFlat> {
  static constexpr int kLinks = tables::MaskChain::kMostLinks;
  static constexpr int kLinkFields = 5;

  Input<Buffer<void, 3>> input{"input"};
  Input<int32_t[kLinks * kLinkFields]> links{"links"};  // The fields of each tables::MaskLink.
  Input<Buffer<int32_t, 2>> taps{"taps"};               // dx and dy.
  Input<int32_t[kLinks + 2]> first_taps{"first_taps"};  // Of each level, and the end.
  Input<int32_t> depth{"depth"};
  Input<int32_t[2]> reach{"reach"};  // The window's largest offsets.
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

  // Fills each row with the padding, and then loads the image over it in whole vectors, the last of which
  // overlaps the one before. A test for the border at each load would make the vectors there scalar.
  Func padded_rows(const RDom& chunk) {
    const Expr width = input.dim(0).extent();
    const Expr height = input.dim(1).extent();
    const Expr outside = select(skips_outside, cast(input.type(), Expr(lowest_finite(input.type()))),
                                comparable(cast(bits_type(), pad_bits)));
    const Expr column = max(min(chunk.y * chunk.x.extent(), width - chunk.x.extent()), 0) + chunk.x;
    Func rows("rows");
    rows(x, y, n) = outside;
    rows(column, y, n) =
        select(is_within(y, height), comparable(input(column, clamp(y, 0, height - 1), n)), outside);
    return rows;
  }

  void generate() {
    has_dense_rows(input);
    has_dense_rows(taps);
    const int lanes = vector_bytes / input.type().bytes();
    const RDom chunk(0, lanes, 0, (input.dim(0).extent() - 1) / lanes + 1, "chunk");
    const Func rows = padded_rows(chunk);

    std::vector<MaskLink> chain;
    std::vector<WindowTaps> levels;
    std::array<Expr, 2> room = {reach[0], reach[1]};  // How far a tap of this level can be shifted.
    for (int level = 0; level <= kLinks; ++level) {
      const auto offset = [&](int axis) {
        return lambda(k,
                      unsafe_promise_clamped(taps(axis, index_into(k, taps.dim(1).extent())), 0, room[axis]));
      };
      levels.push_back({offset(0), offset(1), first_taps[level], first_taps[level + 1] - first_taps[level]});
      if (level == kLinks) break;
      const auto field = [&](int i) { return links[level * kLinkFields + i]; };
      chain.push_back({field(0), field(1), field(2), field(3), field(4)});
      room = {room[0] - chain.back().last_x, room[1] - chain.back().last_y};
    }
    const FlatDilation stages =
        dilate_flat(lambda(x, y, n, rows(x - before[0], y - before[1], n)), chain, levels, depth, stride_y);
    output(x, y, n) = flipped(stages.window.best(x, y, n));
    has_dense_rows(output);
    schedules::x86::dilate_flat(stages, rows, chunk, output, reach[1], vector_bytes);
  }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::Dilate, dilate)
HALIDE_REGISTER_GENERATOR(halops::generators::DilateFlat, dilate_flat)
