// The tuned kernels of preprocess for CPUs.
#include "preprocess_inputs.h"
#include "row_passes.h"
#include "schedules/cpu/preprocess_tuned.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

// The output as bytes, over (x, y, c, n). One copy of a resize's code then serves every type and
// layout.
struct ByteRows {
  // From levels over (c, x, y, n), in the frame's order.
  schedules::cpu::TensorRows define(const Func& planes, const Expr& pixels, const Target& target) {
    const Func ordered = in_channel_order(planes, swaps);
    Func interleaved("interleaved");
    // Bounds inference follows it even where it is skipped, so it then names the pixels that planes need.
    interleaved(x, y, n) = ordered(x % 3, select(group == 3, x / 3, min(x, pixels - 1)), y, n);
    Func centres("centres");
    Func gains("gains");
    centres(x) = tensor.centre(x % 3);
    gains(x) = tensor.gain(x % 3);
    const Expr element = x / bytes;
    const Expr value =
        select(group == 3, normalized(interleaved(element, y, n), centres(element), gains(element)),
               normalized(ordered(clamp(c, 0, 2), element / group, y, n), tensor.centre(c), tensor.gain(c)));
    Func encoded("encoded");
    encoded(x, y, c, n) = select(bytes == 4, extract_bits<uint8_t>(reinterpret<uint32_t>(value), 8 * (x % 4)),
                                 bytes == 2, extract_bits<uint8_t>(half_bits(value, target), 8 * (x % 2)),
                                 quantized(value, tensor.quantization()));
    output(x, y, c, n) = encoded(x, y, c, n);

    has_dense_rows(output);
    return {planes, interleaved, {centres, gains}, encoded, output, pixels, group, bytes};
  }

  GeneratorInput<bool> swaps{"swaps"};
  TensorInputs tensor;
  // 3 if the channels are interleaved. Then x counts their elements, and c has one index.
  GeneratorInput<int32_t> group{"group", 1, 1, 3};
  GeneratorInput<int32_t> bytes{"bytes", 4, 1, 4};  // Of an element.
  GeneratorOutput<Buffer<uint8_t, 4>> output{"output"};
};

struct PreprocessRows : KernelGenerator<PreprocessRows> {
  GeneratorParam<bool> x_first{"x_first", false};

  FlatFrameInputs frame;
  TapInputs along_x{"x"}, along_y{"y"};
  Input<bool> clips{"clips"};
  ByteRows result;

  void generate() {
    const Expr channels = frame.channels;
    const Frame source = frame.stages();
    Func flattened("flattened");
    flattened(x, y, n) = source.image(x % 3, x / 3, y, n);
    const auto element = [&](const Expr& column, const Expr& row) {
      return select(frame.is_flat, frame.element(column, row), flattened(column, row, n));
    };
    RowPasses passes({element, frame.width() * channels, frame.height(), channels, frame.rows}, along_x,
                     along_y, UInt(8), x_first, clips);
    // Gray fills all three planes, and alpha none.
    const auto planes_of = [&](const Func& resized) {
      Func planes("planes");
      planes(c, x, y, n) = resized(x * channels + min(c, channels - 1), y, n);
      return planes;
    };
    if (!by_hand()) {
      result.define(planes_of(passes.plainly()), along_x.outputs(), get_target());
      return;
    }
    const RowStages stages = passes.in_strips(vector_bytes);
    const schedules::cpu::FrameRows rows{
        source, flattened, frame.is_flat, frame.is_nv12, frame.has_dense_planes(), channels};
    const auto tensor = result.define(planes_of(stages.filtered), along_x.outputs(), get_target());
    if (!x_first)
      return schedules::cpu::preprocess_y_first(rows, stages.down, stages.across, stages.filtered, tensor,
                                                tuning());
    schedules::cpu::preprocess_x_first(rows, stages.across, stages.down, along_y.spacing(), stages.filtered,
                                       tensor, tuning());
  }
};

// Where each output is one of the inputs. Only those are converted from NV12.
struct PreprocessNearest : KernelGenerator<PreprocessNearest> {
  FlatFrameInputs frame;
  Input<Buffer<int32_t, 1>> columns{"columns"}, rows{"row_sources"};
  Input<bool> swaps{"swaps"};
  TensorInputs tensor;
  Output<Buffer<void, 4>> output{"output"};

  // The first three channels of an image, as the low bytes of a word.
  static Expr word_of(const Func& image, const Expr& column, const Expr& row) {
    return concat_bits(
        {image(0, column, row, n), image(1, column, row, n), image(2, column, row, n), cast<uint8_t>(0)});
  }
  static Expr byte_of(const Expr& word, const Expr& place) {
    return cast<uint8_t>(word >> cast<uint32_t>(8 * place));
  }

  void generate() {
    has_dense_rows(columns);
    has_dense_rows(rows);
    const Expr column = index_into(columns(x), frame.width());
    const Expr row = index_into(rows(y), frame.height());

    // A pixel of a flat row loads as one word, which starts early if it would pass the row's end.
    const Expr last_word = frame.rows.dim(0).extent() - 4;
    Func starts("starts");
    Func early_bits("early_bits");
    const Expr start = min(column * frame.channels, last_word);
    starts(x) = as_stored_index(start);
    early_bits(x) = cast<uint32_t>(select(frame.is_flat, 8 * (column * frame.channels - start), 0));
    std::vector<Expr> bytes(4);
    for (int i = 0; i < 4; ++i) bytes[i] = frame.element(reinterpret<int32_t>(starts(x)) + i, row);
    // Without the schedule's branches, a frame that is not NV12 has its chroma read too.
    const Func stored = (by_hand() ? frame.exact_stages() : frame.stages()).samples;
    Func samples("samples");
    samples(x, y, n) = select(frame.is_flat, concat_bits(bytes), word_of(stored, column, row));

    const Func rgb = rgb_of_yuv(lambda(c, x, y, n, byte_of(samples(x, y, n), c)), frame.yuv_matrix());
    Func colours("colours");
    colours(x, y, n) = select(frame.is_nv12, word_of(rgb, x, y), samples(x, y, n) >> early_bits(x));
    // Gray fills all three channels.
    const Func levels = lambda(c, x, y, n, byte_of(colours(x, y, n), min(c, frame.channels - 1)));
    output = tensor.of(in_channel_order(levels, swaps), output.type(), get_target());
    has_any_strides(output);
    if (!by_hand()) return;
    schedules::cpu::tables({starts, early_bits});
    schedules::cpu::preprocess_nearest({samples, colours, frame.is_flat, frame.is_nv12}, output, tuning());
  }
};

}  // namespace

}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::PreprocessRows, preprocess_rows)
HALIDE_REGISTER_GENERATOR(halops::generators::PreprocessNearest, preprocess_nearest)
