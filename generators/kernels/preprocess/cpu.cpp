// What preprocess has on a CPU besides resize's kernels, and its padding.
#include "kernels/preprocess/inputs.h"
#include "schedules/cpu/preprocess.h"
#include "schedules/cuda/preprocess.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

// contracts::NormalizeArguments.
struct Normalize : KernelGenerator<Normalize> {
  Input<Buffer<uint8_t, 4>> input{"input"};
  Input<bool> swaps{"swaps"};
  TensorInputs tensor;
  Output<Buffer<void, 4>> output{"output"};

  Func planes{"planes"};

  void define() {
    has_dense_rows(input);
    // Gray fills all three planes, and alpha none.
    planes(c, x, y, n) = input(min(c, input.dim(0).extent() - 1), x, y, n);
    output = tensor.of(in_channel_order(lambda(c, x, y, n, planes(index_into(c, 3), x, y, n)), swaps), to,
                       get_target());
    has_any_strides(output);
  }

  void schedule_cpu() { schedules::cpu::normalize(planes, input, output, tuning()); }
};

// contracts::PickArguments.
struct PreprocessNearest : KernelGenerator<PreprocessNearest> {
  FrameInputs frame;
  Input<Buffer<uint8_t, 3>> flat_rows{"flat_rows"};
  Input<bool> is_flat{"is_flat"};
  Input<int32_t> channels{"channels", 3, 1, 4};
  Input<Buffer<int32_t, 1>> columns{"columns"}, rows{"rows"};
  Input<bool> swaps{"swaps"};
  TensorInputs tensor;
  Output<Buffer<void, 4>> output{"output"};

  Func starts{"starts"}, early_bits{"early_bits"}, samples{"samples"}, colours{"colours"};

  // The first three channels of an image, as the low bytes of a word.
  static Expr word_of(const Func& image, const Expr& column, const Expr& row) {
    return concat_bits(
        {image(0, column, row, n), image(1, column, row, n), image(2, column, row, n), cast<uint8_t>(0)});
  }
  static Expr byte_of(const Expr& word, const Expr& place) {
    return cast<uint8_t>(word >> cast<uint32_t>(8 * place));
  }

  void define(const Func& stored_samples) {
    has_dense_rows(flat_rows);
    has_dense_rows(columns);
    has_dense_rows(rows);
    const Expr column = index_into(columns(x), frame.width());
    const Expr row = index_into(rows(y), frame.height());

    // A pixel of a flat row loads as one word, which starts early if it would pass the row's end.
    const Expr length = flat_rows.dim(0).extent();
    const Expr start = min(column * channels, length - 4);
    starts(x) = as_stored_index(start);
    early_bits(x) = cast<uint32_t>(select(is_flat, 8 * (column * channels - start), 0));
    std::vector<Expr> bytes(4);
    for (int i = 0; i < 4; ++i)
      bytes[i] = flat_rows(index_into(reinterpret<int32_t>(starts(x)) + i, length), row, n);
    samples(x, y, n) = select(is_flat, concat_bits(bytes), word_of(stored_samples, column, row));

    const Func rgb = rgb_of_yuv(lambda(c, x, y, n, byte_of(samples(x, y, n), c)), frame.yuv_matrix());
    colours(x, y, n) = select(frame.is_nv12, word_of(rgb, x, y), samples(x, y, n) >> early_bits(x));
    // Gray fills all three channels.
    const Func levels = lambda(c, x, y, n, byte_of(colours(x, y, n), min(c, channels - 1)));
    output = tensor.of(in_channel_order(levels, swaps), to, get_target());
    has_any_strides(output);
  }
  void define() { define(frame.exact_stages().samples); }
  // Without the schedule's branches, a frame that is not NV12 has its chroma read too.
  void define_plainly() { define(frame.stages().samples); }

  void schedule_cpu() {
    schedules::cpu::preprocess_nearest({{starts, early_bits}, samples, colours, is_flat, frame.is_nv12},
                                       output, tuning());
  }
};

// contracts::BorderArguments.
struct PreprocessBorder : KernelGenerator<PreprocessBorder> {
  Input<uint8_t[3]> levels{"levels"};
  TensorInputs tensor;
  Output<Buffer<void, 4>> output{"output"};

  Func colour;

  void define() {
    const Func pixels =
        tensor.of(lambda(c, x, y, n, mux(c, {levels[0], levels[1], levels[2]})), to, get_target());
    colour = lambda(c, pixels(c, 0, 0, 0));
    output(c, x, y, n) = colour(c);
    has_any_strides(output);
  }

  void schedule_cpu() { schedules::cpu::preprocess_border(colour, output, tuning()); }
  void schedule_gpu() { schedules::cuda::preprocess_border(output); }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::Normalize, normalize)
HALIDE_REGISTER_GENERATOR(halops::generators::PreprocessNearest, preprocess_nearest)
HALIDE_REGISTER_GENERATOR(halops::generators::PreprocessBorder, preprocess_border)
