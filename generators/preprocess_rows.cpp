// The tuned kernels of preprocess for CPUs.
#include "algorithms/moves.h"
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
  schedules::cpu::TensorRows define(const Func& planes, const Target& target) {
    Func arranged("arranged");
    arranged(x, y, c, n) = in_channel_order(planes, swaps)(clamp(c + x % group, 0, 2), x / group, y, n);
    Func centres("centres");
    Func gains("gains");
    centres(x) = tensor.centre(x % 3);
    gains(x) = tensor.gain(x % 3);
    const Expr element = x / bytes;
    const Expr value =
        normalized(arranged(element, y, c, n), select(group == 3, centres(element), tensor.centre(c)),
                   select(group == 3, gains(element), tensor.gain(c)));
    const Expr half = target.features_any_of({Target::F16C, Target::ARMFp16})
                          ? reinterpret<uint16_t>(cast<float16_t>(value))
                          : narrowed(Float(16), value);
    Func encoded("encoded");
    encoded(x, y, c, n) =
        select(bytes == 4, extract_bits<uint8_t>(reinterpret<uint32_t>(value), 8 * (x % 4)), bytes == 2,
               extract_bits<uint8_t>(half, 8 * (x % 2)), quantized(value, tensor.quantization()));
    output(x, y, c, n) = encoded(x, y, c, n);
    has_dense_rows(output);
    return {planes, arranged, {centres, gains}, encoded, output, group, bytes};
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
      result.define(planes_of(passes.plainly()), get_target());
      return;
    }
    const RowStages stages = passes.in_strips(vector_bytes);
    const schedules::cpu::FrameRows rows{
        source, flattened, frame.is_flat, frame.is_nv12, frame.has_dense_planes(), channels};
    const auto tensor = result.define(planes_of(stages.filtered), get_target());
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
  ByteRows result;

  void generate() {
    has_dense_rows(columns);
    has_dense_rows(rows);
    // The last vector may pass the last output.
    const Expr column = columns(min(x, columns.dim(0).extent() - 1));
    const Expr row = index_into(rows(y), frame.height());

    // A pixel of a flat row loads as one word, which starts early if it would pass the row's end.
    const Expr last_word = frame.rows.dim(0).extent() - 4;
    Func sources("sources");
    Func starts("starts");
    Func shifts("shifts");
    sources(x) = as_stored_index(column);
    starts(x) = as_stored_index(min(column * frame.channels, last_word));
    shifts(x) = cast<uint32_t>(8 * max(column * frame.channels - last_word, 0));
    std::vector<Expr> bytes(4);
    for (int i = 0; i < 4; ++i) bytes[i] = frame.element(reinterpret<int32_t>(starts(x)) + i, row);
    Func words("words");
    words(x, y, n) = concat_bits(bytes) >> shifts(x);

    const Func image = frame.stages().image;
    const Func picked =
        gather(lambda(c, x, y, z, n, image(c, x, y, n)),
               {lambda(x, stored_index(sources(x), frame.width())), lambda(y, row), lambda(z, z)});
    Func planes("planes");
    planes(c, x, y, n) =
        select(frame.is_flat, cast<uint8_t>(words(x, y, n) >> cast<uint32_t>(8 * min(c, frame.channels - 1))),
               picked(c, x, y, 0, n));
    const auto tensor = result.define(planes, get_target());
    if (!by_hand()) return;
    schedules::cpu::tables({sources, starts, shifts});
    schedules::cpu::preprocess_nearest(words, frame.is_flat, frame.is_nv12, tensor, tuning());
  }
};

}  // namespace

}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::PreprocessRows, preprocess_rows)
HALIDE_REGISTER_GENERATOR(halops::generators::PreprocessNearest, preprocess_nearest)
