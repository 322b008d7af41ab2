// The kernels of pad, the rearrangements and nearest resize. Elements are unsigned integers of their width.
#include "algorithms/moves.h"

#include "halops/options.h"
#include "kernel_generator.h"
#include "schedules/cpu/loops.h"
#include "schedules/cpu/moves.h"
#include "schedules/cuda/moves.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

struct Copy : KernelGenerator<Copy> {
  enum Form { kGeneral, kRuns, kPairs, kFill, kInterleave, kDeinterleave, kTranspose };
  GeneratorParam<Form> form{"form",
                            kGeneral,
                            {{"general", kGeneral},
                             {"runs", kRuns},
                             {"pairs", kPairs},
                             {"fill", kFill},
                             {"interleave", kInterleave},
                             {"deinterleave", kDeinterleave},
                             {"transpose", kTranspose}}};

  Input<Buffer<void, 5>> input{"input"};
  Output<Buffer<void, 5>> output{"output"};

  void generate() {
    output = copy(input);
    has_any_strides(input);
    has_any_strides(output);
    if (form != kGeneral) {
      input.dim(form == kInterleave || form == kTranspose ? 1 : 0).set_stride(form == kFill ? 0 : 1);
      output.dim(form == kDeinterleave ? 1 : 0).set_stride(1);
    }
    if (!by_hand()) return;
    switch (form) {
      case kGeneral:
        return on_gpu() ? schedules::cuda::move(output) : schedules::run_rows_in_parallel(output);
      case kRuns:
      case kFill: return schedules::cpu::move_runs(output, tuning());
      case kPairs: return schedules::cpu::move_pairs(output);
      case kInterleave: return schedules::cpu::move_lanes(output, output, tuning());
      case kDeinterleave: return schedules::cpu::move_lanes(output, input, tuning());
      case kTranspose: return schedules::cpu::move_tiles(output, input);
    }
  }
};

struct Gather : KernelGenerator<Gather> {
  enum Form { kGeneral, kRuns, kColumns };
  GeneratorParam<Form> form{
      "form", kGeneral, {{"general", kGeneral}, {"runs", kRuns}, {"columns", kColumns}}};

  Input<Buffer<void, 5>> input{"input"};
  Input<Buffer<int32_t, 1>> columns{"columns"};
  Input<Buffer<int32_t, 1>> rows{"rows"};
  Input<Buffer<int32_t, 1>> planes{"planes"};
  Output<Buffer<void, 5>> output{"output"};

  Func source(const ImageParam& table, int dimension) {
    has_dense_rows(table);
    return lambda(x, index_into(table(x), input.dim(dimension).extent()));
  }

  void generate() {
    output = gather(input, {source(columns, 1), source(rows, 2), source(planes, 3)});
    has_any_strides(input);
    has_any_strides(output);
    if (form != kGeneral) {
      input.dim(form == kColumns ? 1 : 0).set_stride(1);
      output.dim(form == kColumns ? 1 : 0).set_stride(1);
    }
    if (form == kColumns) output.dim(0).set_extent(1);
    if (!by_hand()) return;
    switch (form) {
      case kGeneral:
        return on_gpu() ? schedules::cuda::move(output) : schedules::run_rows_in_parallel(output);
      case kRuns: return schedules::cpu::gather_runs(output, tuning());
      case kColumns: return schedules::cpu::gather_columns(output, tuning());
    }
  }
};

// Gather's columns form, for bytes that come from a few places at a time.
struct ShuffleBytes : KernelGenerator<ShuffleBytes> {
  Input<Buffer<uint8_t, 4>> input{"input"};
  Input<Buffer<int32_t, 2>> offsets{"offsets"};  // Of a tables::ByteShuffle.
  Input<Buffer<uint8_t, 1>> masks{"masks"};
  Input<Buffer<int32_t, 1>> rows{"rows"};
  Input<Buffer<int32_t, 1>> planes{"planes"};
  Output<Buffer<uint8_t, 4>> output{"output"};

  void generate() {
    Func shuffled("shuffled");
    shuffled.define_extern("halops_shuffle_bytes_step", {input, offsets, masks, rows, planes}, UInt(8),
                           {x, y, z, n}, NameMangling::C);
    output = shuffled;
    has_dense_rows(input);
    has_dense_rows(output);
    // The step works on several rows at once, so it gets more of them.
    schedules::run_rows_as_tasks(output, output.dim(0).extent() / 4);
  }
};

// Pads every dimension but the last.
struct Pad : KernelGenerator<Pad> {
  GeneratorParam<bool> narrow{"narrow", false};  // As in PadRule.

  Input<Buffer<>> input{"input"};
  Input<Buffer<void, 1>> value{"value"};
  Input<int32_t[HALOPS_MAX_RANK]> before{"before"};
  Input<int32_t> mode{"mode"};
  Output<Buffer<>> output{"output"};

  void generate() {
    std::vector<PadAxis> axes(input.dimensions() - 1);
    for (int i = 0; i + 1 < input.dimensions(); ++i) axes[i] = {before[i], input.dim(i).extent()};
    output = pad(input, axes, {mode, first_element(value), narrow});
    has_any_strides(input);
    has_any_strides(value);
    has_any_strides(output);
    if (!by_hand()) return;
    if (!on_gpu()) return schedules::run_rows_in_parallel(output);
    return narrow ? schedules::cuda::move(output) : schedules::cuda::move_singly(output);
  }
};

// The outputs are three views of one tensor, side by side.
struct PadRows : KernelGenerator<PadRows> {
  Input<Buffer<void, 4>> input{"input"};
  Input<Buffer<void, 1>> value{"value"};
  Input<int32_t> pixel_elements{"pixel_elements", 1, 1, INT32_MAX};
  Input<int32_t> pixels_before{"pixels_before"};
  Input<int32_t> rows_before{"rows_before"};
  Input<int32_t> planes_before{"planes_before"};
  Input<int32_t> mode{"mode"};
  Output<Buffer<void, 4>> before{"before"};
  Output<Buffer<void, 4>> inside{"inside"};
  Output<Buffer<void, 4>> after{"after"};

  void generate() {
    const PaddedRows stages = pad_rows(input, pixel_elements,
                                       {{{pixels_before, input.dim(0).extent() / pixel_elements},
                                         {rows_before, input.dim(1).extent()},
                                         {planes_before, input.dim(2).extent()}}},
                                       {mode, first_element(value)});
    before = stages.before;
    inside = stages.inside;
    after = stages.after;
    has_dense_rows(input);
    has_any_strides(value);
    has_dense_rows(inside);
    for (auto* border : {&before, &after}) {
      has_dense_rows(*border);
      for (int i = 1; i < 4; ++i)
        border->dim(i).set_extent(inside.dim(i).extent()).set_stride(inside.dim(i).stride());
    }
    if (!by_hand()) return;
    schedules::cpu::pad_rows(stages, mode == int{HALOPS_PAD_CONSTANT}, tuning());
  }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::Copy, copy)
HALIDE_REGISTER_GENERATOR(halops::generators::Gather, gather)
HALIDE_REGISTER_GENERATOR(halops::generators::ShuffleBytes, shuffle_bytes)
HALIDE_REGISTER_GENERATOR(halops::generators::Pad, pad)
HALIDE_REGISTER_GENERATOR(halops::generators::PadRows, pad_rows)
