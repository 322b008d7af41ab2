// The arguments that preprocess's kernels share.
#ifndef HALOPS_KERNELS_PREPROCESS_INPUTS_H
#define HALOPS_KERNELS_PREPROCESS_INPUTS_H

#include "algorithms/convert.h"
#include "algorithms/preprocess.h"
#include "kernels/common/kernel_generator.h"

namespace halops::generators {

using algorithms::c, algorithms::x, algorithms::y, algorithms::n;

inline algorithms::YuvMatrix yuv_matrix_of(
    const Halide::GeneratorInput<int32_t[tables::kYuvEntries]>& matrix) {
  return {matrix[0], matrix[1], matrix[2], matrix[3], matrix[4], matrix[5]};
}

// contracts::FrameArguments.
struct FrameInputs {
  Halide::Expr width() const { return pixels.dim(1).extent(); }
  Halide::Expr height() const { return pixels.dim(2).extent(); }

  algorithms::Frame exact_stages() { return read(pixels, chroma); }

  // Its last row and column repeat, for the vectors that pass them.
  algorithms::Frame stages() {
    const auto clamped = [](Halide::GeneratorInput<Halide::Buffer<uint8_t, 4>>& plane) {
      return lambda(
          c, x, y, n,
          plane(c, min(likely(x), plane.dim(1).extent() - 1), min(y, plane.dim(2).extent() - 1), n));
    };
    return read(clamped(pixels), clamped(chroma));
  }

  algorithms::YuvMatrix yuv_matrix() const { return yuv_matrix_of(matrix); }

  Halide::GeneratorInput<Halide::Buffer<uint8_t, 4>> pixels{"pixels"};  // Or NV12's Y.
  Halide::GeneratorInput<Halide::Buffer<uint8_t, 4>> chroma{"chroma"};
  Halide::GeneratorInput<bool> is_nv12{"is_nv12"};
  Halide::GeneratorInput<int32_t[tables::kYuvEntries]> matrix{"matrix"};

 private:
  algorithms::Frame read(const Halide::Func& first_plane, const Halide::Func& second_plane) {
    has_any_strides(pixels);
    has_any_strides(chroma);
    return algorithms::read_frame(first_plane, second_plane, is_nv12, yuv_matrix());
  }
};

// contracts::TensorArguments.
struct TensorInputs {
  Halide::Expr centre(const Halide::Expr& channel) const {
    return mux(channel, {centres[0], centres[1], centres[2]});
  }
  Halide::Expr gain(const Halide::Expr& channel) const {
    return mux(channel, {gains[0], gains[1], gains[2]});
  }
  algorithms::Quantization quantization() const { return {quant_scale, zero_point, is_signed}; }

  // The model's input, from levels over (c, x, y, n). `type` is float32, float16, or a byte.
  Halide::Func of(const Halide::Func& levels, Halide::Type type, const Halide::Target& target) const {
    const Halide::Expr value = algorithms::normalized(levels(c, x, y, n), centre(c), gain(c));
    Halide::Func tensor("tensor");
    tensor(c, x, y, n) =
        type.bits() == 8 ? algorithms::quantized(value, quantization()) : element_of(type, value, target);
    return tensor;
  }

  Halide::GeneratorInput<float[3]> centres{"centres"};
  Halide::GeneratorInput<float[3]> gains{"gains"};
  Halide::GeneratorInput<float> quant_scale{"quant_scale"};
  Halide::GeneratorInput<int32_t> zero_point{"zero_point"};
  Halide::GeneratorInput<bool> is_signed{"is_signed"};
};

}  // namespace halops::generators

#endif
