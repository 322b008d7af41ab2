// The tuned samplers of one type: contracts::SampleArguments.
#include "kernels/sample/inputs.h"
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

  void configure() {
    input.set_type(stored(this->from));
    fill.set_type(stored(this->to));
  }

  bool picks() const { return this->variant_mode == HALOPS_SAMPLE_NEAREST; }

  void locate(const Expr& pixel_stride, const Prefetching& prefetching) {
    has_dense_rows(input);
    patches.locate(this->variant_mode, this->rank, pixel_stride,
                   input.type() == Float(64) ? Float(64) : Float(32), prefetching);
  }

  // For pixels of this many channels.
  int prefetch_step(int channels) const {
    constexpr int kWordBytes = 8;
    constexpr int kHalfCacheLine = 32;
    const int pixel_bytes = channels * input.type().bytes();
    if (pixel_bytes > kWordBytes) return 1;
    return input.type().bytes() >= 4 && pixel_bytes * this->vector_bytes / 4 > kHalfCacheLine ? 4 : 0;
  }

  Expr load(const Expr& offset, const Expr& plane) const {
    return this->typed(patches.load(input, offset, plane));
  }

  // The schedule computes `loaded`: the patch, or the words that it is cut from.
  void sample(const Func& patch, const Func& loaded) {
    has_any_strides(fill);
    const Expr outside = reinterpret(this->to, first_element(fill));
    output = picks() ? pick(patch, *patches.footprint, outside)
                     : blend(patch, *patches.footprint, outside, this->to);
    has_any_strides(output);
    stages = patches.stages(loaded, output);
  }

  void sample_elements(const Expr& element) {
    const Func patch = patch_of(element);
    sample(patch, patch);
  }

  // A row of a patch of small pixels is a few wide words, the last of which may overlap the one before.
  // `element` is the place in that row of (px, c), and `plane` that of c among the planes.
  void sample_words(int channels, const Expr& element, const Expr& plane) {
    const Type type = input.type();
    const int row = patches.footprint->slots * channels;
    int per_word = 8 / type.bytes();
    while (per_word > row) per_word /= 2;
    const auto first_of = [&](const Expr& word) { return min(word * per_word, row - per_word); };

    std::vector<Expr> parts(per_word);
    for (int i = 0; i < per_word; ++i) parts[i] = load(first_of(px) + i, c);
    const Func words = patch_of(reinterpret(UInt(per_word * type.bits()), concat_bits(parts)), "words");

    const Expr word = words(element / per_word, py, pz, plane, x, y, z, n);
    const Expr place = element - first_of(element / per_word);
    if (type.bytes() == 4)
      return sample(patch_of(reinterpret(type, extract_bits<uint32_t>(word, 32 * place))), words);
    // Bytes are picked from 32-bit lanes, which they then keep as floats.
    const Expr lane = per_word == 8 ? extract_bits<uint32_t>(word, place / 4 * 32) : cast<uint32_t>(word);
    sample(patch_of(cast<int32_t>((lane >> cast<uint32_t>(place % 4 * 8)) & 255)), words);
  }
};

struct SamplePlanes : Sampler<SamplePlanes> {
  void define() {
    constexpr int kPrefetchedPlanes = 4;
    locate(1, {{input}, kPrefetchedPlanes, prefetch_step(1)});
    picks() ? sample_elements(load(px, c)) : sample_words(1, px, c);
    output.dim(1).set_stride(1);
  }

  void define_plainly() {
    locate(1, {});
    sample_elements(load(px, c));
    output.dim(1).set_stride(1);
  }

  void schedule_cpu() { schedules::cpu::sample_words(stages, patches.source(), 1, tuning()); }
};

template <int kChannels>
struct SamplePixels : Sampler<SamplePixels<kChannels>> {
  void pack_output() { this->output.dim(0).set_stride(1).set_extent(kChannels).dim(1).set_stride(kChannels); }

  void define() {
    this->locate(kChannels, {{this->input}, 1, this->prefetch_step(kChannels)});
    const Expr element = px * kChannels + c;
    this->picks() ? this->sample_elements(this->load(element, 0)) : this->sample_words(kChannels, element, 0);
    pack_output();
  }

  void define_plainly() {
    this->locate(kChannels, {});
    this->sample_elements(this->load(px * kChannels + c, 0));
    pack_output();
  }

  void schedule_cpu() {
    const auto schedule = this->picks() ? schedules::cpu::sample_channels : schedules::cpu::sample_words;
    schedule(this->stages, this->patches.source(), kChannels, this->tuning());
  }
};
using SamplePairs = SamplePixels<2>;
using SampleRgb = SamplePixels<3>;
using SampleRgba = SamplePixels<4>;

struct SampleChannels : Sampler<SampleChannels> {
  void define() {
    locate(patches.strides[0], {{input}, 1, 1});
    sample_elements(load(px * patches.strides[0] + c, 0));
    output.dim(0).set_stride(1);
  }

  void schedule_cpu() { schedules::cpu::sample_channels(stages, patches.source(), 0, tuning()); }
};

struct SampleStrided : Sampler<SampleStrided> {
  void define(bool prefetches = true) {
    locate(patches.strides[0], prefetches ? Prefetching{{input}, 1, prefetch_step(1)} : Prefetching{});
    sample_elements(load(px * patches.strides[0], c));
  }
  void define_plainly() { define(/*prefetches=*/false); }

  void schedule_cpu() { schedules::cpu::sample_words(stages, patches.source(), 1, tuning()); }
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
