// The tuned samplers that learn the type of their image as they run: contracts::SampleAnyArguments.
#include "kernels/sample/inputs.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

// Besides float32. A type that joins this list needs nothing else to be sampled.
constexpr std::array<halops_dtype, 6> kNarrowTypes = {HALOPS_UINT8, HALOPS_INT8,    HALOPS_UINT16,
                                                      HALOPS_INT16, HALOPS_FLOAT16, HALOPS_BFLOAT16};

template <typename Form>
struct AnySampler : KernelGenerator<Form> {
  GeneratorInput<Buffer<uint8_t, 3>> bytes{"bytes"};
  GeneratorInput<Buffer<uint16_t, 3>> halves{"halves"};
  GeneratorInput<Buffer<uint32_t, 3>> words{"words"};
  GeneratorInput<int32_t> dtype{"dtype"};
  PatchInputs patches;
  GeneratorInput<Buffer<float, 1>> fill{"fill"};
  GeneratorOutput<Buffer<float, 5>> output{"output"};

  std::array<ImageParam, 3> images() const { return {bytes, halves, words}; }

  void locate() {
    for (const ImageParam& image : images()) has_dense_rows(image);
    patches.locate(this->variant_mode, this->rank, patches.strides[0], Float(32), Shortcuts{true});
  }

  // A schedule specializes on these, and so loads from one buffer only.
  std::vector<Expr> is_each_type() const {
    std::vector<Expr> tests;
    tests.reserve(std::size(kNarrowTypes));
    for (const halops_dtype each : kNarrowTypes) tests.push_back(dtype == each);
    return tests;
  }

  // What `value_of` makes of the image's type, and of the buffer that holds it.
  template <typename ValueOf>
  Expr by_type(ValueOf value_of) const {
    Expr value = value_of(Float(32), words);
    for (const halops_dtype each : kNarrowTypes)
      value =
          select(dtype == each,
                 value_of(type_of(each), type_of(each).bytes() == 1 ? ImageParam(bytes) : ImageParam(halves)),
                 value);
    return value;
  }

  // `offset` and `plane` say where c is.
  void blend_patch(const Func& patch, int dense_dimension, const Expr& offset, const Expr& plane) {
    has_any_strides(fill);
    Expr value = blend(patch, *patches.footprint, first_element(fill), Float(32))(c, x, y, z, n);
    for (const ImageParam& image : images())
      value = patches.after_prefetch_below(image, offset, plane, value);
    output(c, x, y, z, n) = value;
    has_any_strides(output);
    output.dim(dense_dimension).set_stride(1);
  }
};

struct SampleAnyStrided : AnySampler<SampleAnyStrided> {
  Func gathered, patch;

  void define() {
    locate();
    gathered = patch_of(by_type([&](Type /*type*/, const ImageParam& image) {
                          return cast<uint32_t>(patches.load(image, px * patches.strides[0], c));
                        }),
                        "gathered");
    patch = patch_of(by_type([&](Type type, const ImageParam& /*image*/) {
      return float_of(type, gathered(px, py, pz, c, x, y, z, n), get_target());
    }));
    blend_patch(patch, 1, 0, c);
  }

  void schedule_cpu() {
    schedules::cpu::sample_gathered(patches.stages(patch, output), gathered, is_each_type(),
                                    patches.source(get_pipeline()), tuning());
  }
};

struct SampleAnyChannels : AnySampler<SampleAnyChannels> {
  Func patch;

  void define() {
    locate();
    patch = patch_of(by_type([&](Type type, const ImageParam& image) {
      return float_of(type, patches.load(image, px * patches.strides[0] + c, 0), get_target());
    }));
    blend_patch(patch, 0, c, 0);
  }

  void schedule_cpu() {
    schedules::cpu::sample_typed_channels(patches.stages(patch, output), is_each_type(),
                                          patches.source(get_pipeline()), tuning());
  }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::SampleAnyStrided, sample_any_strided)
HALIDE_REGISTER_GENERATOR(halops::generators::SampleAnyChannels, sample_any_channels)
