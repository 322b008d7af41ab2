// The tuned samplers of one type: contracts::SampleArguments.
#include "algorithms/convert.h"
#include "contracts/sample.h"
#include "kernels/sample/inputs.h"
#include "kernels/sample/words.h"
#include "schedules/cuda/sample.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

template <typename Form>
struct Sampler : KernelGenerator<Form> {
  GeneratorInput<Buffer<void, 3>> input{"input"};
  PatchInputs patches;
  GeneratorInput<Buffer<void, 1>> fill{"fill"};
  GeneratorOutput<Buffer<void, 5>> output{"output"};

  SampleStages stages;
  std::vector<schedules::cpu::WordStages> words;

  void configure() {
    input.set_type(stored(this->from));
    fill.set_type(stored(this->to));
  }

  bool picks() const { return this->variant_mode == HALOPS_SAMPLE_NEAREST; }

  Type real() const { return input.type() == Float(64) ? Float(64) : Float(32); }

  void locate(const Expr& pixel_stride, int spare_pixels = 0) {
    has_dense_rows(input);
    patches.locate(this->variant_mode, this->rank, pixel_stride, real(),
                   Shortcuts{Type(this->from).is_float(), spare_pixels});
  }

  Expr load(const Expr& offset, const Expr& plane) const {
    return this->typed(patches.load(input, offset, plane));
  }

  Func combined(const Func& patch, Type result) {
    has_any_strides(fill);
    const Expr outside = reinterpret(this->to, first_element(fill));
    if (!picks()) return blend(patch, *patches.footprint, outside, result);
    return pick(patch, *patches.footprint, cast(patch.type(), outside));
  }

  // A result of bytes, while it is still in lanes of int32.
  Func levels(const Func& patch) {
    Func result = combined(patch, Float(32));
    if (picks()) return result;
    const Expr value = result(c, x, y, z, n);
    const bool overshoots = this->variant_mode == HALOPS_SAMPLE_CUBIC;
    return lambda(c, x, y, z, n, small_to_int32(overshoots ? clamp(value, 0, UINT8_MAX) : value));
  }

  void store(const Func& patch, const Func& result) {
    output = result;
    has_any_strides(output);
    stages = patches.stages(patch, output);
  }

  // The result in the output's type. It prefetches that element of a patch below.
  Func prefetching(const Func& patch, const Expr& offset, const Expr& plane) {
    const Expr value = cast(this->to, combined(patch, this->to)(c, x, y, z, n));
    return lambda(c, x, y, z, n, patches.after_prefetch_below(input, offset, plane, value));
  }

  // A pixel is `pixel_stride` from the next, and `offset` and `plane` say where c is.
  void sample_elements(const Expr& pixel_stride, const Expr& offset, const Expr& plane) {
    locate(pixel_stride);
    const Func patch = patch_of(load(px * pixel_stride + offset, plane));
    store(patch, prefetching(patch, offset, plane));
    words = {{patch}};
  }

  void sample_plainly(const Expr& pixel_stride, const Expr& offset, const Expr& plane) {
    has_dense_rows(input);
    patches.locate(this->variant_mode, this->rank, pixel_stride, real());
    const Func patch = patch_of(load(px * pixel_stride + offset, plane));
    store(patch, combined(patch, this->to));
  }

  // For pixels of a few channels in dense rows, or for planes.
  Func patch_from_words(int channels) {
    const int exact =
        contracts::patch_size(static_cast<halops_sample_mode>(this->variant_mode.value())) * channels;
    const int rounded = PatchWords::rounded_up(exact, input.type());
    const int spare_pixels = (rounded - exact + channels - 1) / channels;
    _halide_user_assert(spare_pixels <= contracts::kSparePixels) << "words would pass a narrow image's rows";
    locate(channels, spare_pixels);

    const Expr place = channels == 1 ? Expr(px) : px * channels + c;
    const Expr plane = channels == 1 ? Expr(c) : 0;
    const PatchWords any([&](const Expr& at) { return load(at, c); }, exact, "words");
    words = {any.stages};
    if (rounded == exact) return patch_of(any.element(place, plane));
    const PatchWords wide([&](const Expr& at) { return patches.load_if_ordinary(input, at, c); }, rounded,
                          "wide_words");
    words.push_back(wide.stages);
    return patch_of(select(patches.is_ordinary(), wide.element(place, plane), any.element(place, plane)));
  }

  schedules::cpu::SampleSource source() { return patches.source(this->get_pipeline()); }
};

struct SamplePlanes : Sampler<SamplePlanes> {
  void define() {
    const Func patch = patch_from_words(1);
    store(patch, prefetching(patch, 0, c));
    output.dim(1).set_stride(1);
  }

  void define_plainly() {
    sample_plainly(1, 0, c);
    output.dim(1).set_stride(1);
  }

  void schedule_cpu() { schedules::cpu::sample_words(stages, words, {}, source(), 1, tuning()); }
};

template <int kChannels>
struct SamplePixels : Sampler<SamplePixels<kChannels>> {
  Func pixels{"pixels"};

  void pack_output() { this->output.dim(0).set_stride(1).set_extent(kChannels).dim(1).set_stride(kChannels); }

  // A pixel's bytes are joined in its lane, so that they need no interleaving.
  Func through_lanes(const Func& channels) {
    Expr word = cast<uint32_t>(0);
    for (int i = 0; i < kChannels; ++i) word += cast<uint32_t>(channels(i, x, y, z, n)) << 8 * i;
    pixels(x, y, z, n) = this->patches.after_prefetch_below(this->input, 0, 0, word);
    return lambda(c, x, y, z, n, extract_bits<uint8_t>(pixels(x, y, z, n), 8 * c));
  }

  void define() {
    const Func patch = this->patch_from_words(kChannels);
    // Between them, the channels of a vector of floats prefetch all of its lines.
    const int lanes = this->vector_bytes / 4;
    this->store(patch, this->to == UInt(8) ? through_lanes(this->levels(patch))
                                           : this->prefetching(patch, c * lanes, 0));
    pack_output();
  }

  void define_plainly() {
    this->sample_plainly(kChannels, c, 0);
    pack_output();
  }

  void schedule_cpu() {
    schedules::cpu::sample_words(this->stages, this->words, pixels, this->source(), kChannels,
                                 this->tuning());
  }
};
using SamplePairs = SamplePixels<2>;
using SampleRgb = SamplePixels<3>;
using SampleRgba = SamplePixels<4>;

struct SampleChannels : Sampler<SampleChannels> {
  void define() {
    sample_elements(patches.strides[0], c, 0);
    output.dim(0).set_stride(1);
  }

  void define_plainly() {
    sample_plainly(patches.strides[0], c, 0);
    output.dim(0).set_stride(1);
  }

  void schedule_cpu() { schedules::cpu::sample_channels(stages, source(), tuning()); }
};

struct SampleStrided : Sampler<SampleStrided> {
  void define() { sample_elements(patches.strides[0], 0, c); }
  void define_plainly() { sample_plainly(patches.strides[0], 0, c); }

  void schedule_cpu() { schedules::cpu::sample_words(stages, words, {}, source(), 1, tuning()); }
  void schedule_gpu() {
    schedules::cuda::sample_tuned(stages, patches.where.is_affine, patches.where.padding_mode);
  }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::SamplePlanes, sample_planes)
HALIDE_REGISTER_GENERATOR(halops::generators::SamplePairs, sample_pairs)
HALIDE_REGISTER_GENERATOR(halops::generators::SampleRgb, sample_rgb)
HALIDE_REGISTER_GENERATOR(halops::generators::SampleRgba, sample_rgba)
HALIDE_REGISTER_GENERATOR(halops::generators::SampleChannels, sample_channels)
HALIDE_REGISTER_GENERATOR(halops::generators::SampleStrided, sample_strided)
