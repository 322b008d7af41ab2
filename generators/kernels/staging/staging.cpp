// The loaders and finishers of contracts/staging.h.
#include "schedules/cpu/staging.h"
#include <algorithm>
#include "algorithms/convert.h"
#include "algorithms/rgba.h"
#include "algorithms/vars.h"
#include "kernels/common/kernel_generator.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

// One of the two types is float32.
struct Convert : KernelGenerator<Convert> {
  Input<Buffer<void, 4>> input{"input"};
  Input<Buffer<int32_t, 1>> rows{"rows"};
  Output<Buffer<void, 4>> output{"output"};

  void configure() { input.set_type(stored(from)); }

  void define() {
    has_dense_rows(input);
    const Expr element = input(x, index_into(listed_row(rows, y), input.dim(1).extent()), z, n);
    const Expr value = float_of(from, reinterpret(UInt(element.type().bits()), element), get_target());
    output(x, y, z, n) = element_of(to, value, get_target());
    has_dense_rows(output);
  }

  void schedule_cpu() {
    schedules::cpu::along_rows(output,
                               vector_bytes / std::min({input.type().bytes(), output.type().bytes(), 2}));
  }
};

struct Rearrange : KernelGenerator<Rearrange> {
  Input<Buffer<uint8_t, 5>> input{"input"};
  Input<Buffer<int32_t, 1>> rows{"rows"};
  Output<Buffer<uint8_t, 5>> output{"output"};

  void define() {
    has_dense_rows(input);
    output(k, c, x, y, n) = input(k, c, x, index_into(listed_row(rows, y), input.dim(3).extent()), n);
    has_dense_rows(output);
  }

  void schedule_cpu() { schedules::cpu::rearrange(output); }
};

struct PackPixels : KernelGenerator<PackPixels> {
  Input<Buffer<void, 4>> input{"input"};
  Input<Buffer<int32_t, 1>> rows{"rows"};
  Output<Buffer<void, 4>> output{"output"};

  void configure() { input.set_type(from); }

  void define() {
    has_any_strides(input);
    output(c, x, y, n) = input(c, x, index_into(listed_row(rows, y), input.dim(2).extent()), n);
    has_dense_rows(output);
  }

  void schedule_cpu() { schedules::cpu::pack_pixels(input, output); }
};

template <typename Form, Expr (*kApply)(const Expr&, const Expr&, const Expr&, bool)>
struct Alpha : KernelGenerator<Form> {
  GeneratorInput<Buffer<void, 4>> input{"input"};
  GeneratorInput<float> opaque{"opaque"};
  GeneratorOutput<Buffer<void, 4>> output{"output"};

  void configure() { input.set_type(this->from); }

  void define() {
    const Type type = input.type();
    const Type real = type.is_float() ? type : Float(32);
    const Expr channels = input.dim(0).extent();
    const Expr element = input(index_into(c, channels), x, y, n);
    const Expr colour = kApply(cast(real, element), cast(real, input(channels - 1, x, y, n)),
                               cast(real, opaque), !type.is_float());
    output(c, x, y, n) =
        select(c == channels - 1, element, type.is_float() ? colour : small_to_uint8(colour));
    has_dense_rows(input);
    has_dense_rows(output);
  }

  void schedule_cpu() { schedules::cpu::alpha(input, output, this->tuning()); }
};

struct Premultiply : Alpha<Premultiply, premultiplied> {};
struct Unpremultiply : Alpha<Unpremultiply, unpremultiplied> {};

template <typename Form, Expr (*kApply)(const Expr&)>
struct Rgba : KernelGenerator<Form> {
  GeneratorInput<Buffer<uint32_t, 3>> input{"input"};
  GeneratorOutput<Buffer<uint32_t, 3>> output{"output"};

  void define() {
    output(x, y, n) = kApply(input(x, y, n));
    has_dense_rows(input);
    has_dense_rows(output);
  }

  void schedule_cpu() { schedules::cpu::along_rows(output, this->vector_bytes / kRgbaBytes); }
};

struct PremultiplyRgba : Rgba<PremultiplyRgba, premultiplied_word> {};
struct UnpremultiplyRgba : Rgba<UnpremultiplyRgba, unpremultiplied_word> {};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::Convert, convert)
HALIDE_REGISTER_GENERATOR(halops::generators::Rearrange, rearrange)
HALIDE_REGISTER_GENERATOR(halops::generators::PackPixels, pack_pixels)
HALIDE_REGISTER_GENERATOR(halops::generators::Premultiply, premultiply)
HALIDE_REGISTER_GENERATOR(halops::generators::Unpremultiply, unpremultiply)
HALIDE_REGISTER_GENERATOR(halops::generators::PremultiplyRgba, premultiply_rgba)
HALIDE_REGISTER_GENERATOR(halops::generators::UnpremultiplyRgba, unpremultiply_rgba)
