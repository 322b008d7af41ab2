// Holds the pipelines of generators.cpp equal to the library's operators.
#include <HalideBuffer.h>
#include <halops/plan/fixed_point.h>
#include <halops/plan/resize_axis.h>

#include <algorithm>
#include <cstdio>
#include <halops/halops.hpp>
#include <random>
#include <stdexcept>
#include <string>

#include "inverted_thumbnail.h"
#include "rearranged.h"

namespace {

using Halide::Runtime::Buffer;
namespace tables = halops::tables;

template <typename T>
Buffer<T> noise(const std::vector<int>& extents) {
  static std::mt19937 random;
  Buffer<T> buffer(extents);
  buffer.for_each_value([](T& value) { value = static_cast<T>(random()); });
  return buffer;
}

template <typename T>
halops::View view(const Buffer<T>& buffer) {
  std::vector<int64_t> shape;
  for (int axis = buffer.dimensions() - 1; axis >= 0; --axis) shape.push_back(buffer.dim(axis).extent());
  return {buffer.data(), shape};
}

template <typename T>
void expect_same(const Buffer<T>& composed, const halops::Tensor& expected, const std::string& what) {
  if (halops::Shape(view(composed).shape) != expected.shape ||
      !std::equal(composed.begin(), composed.end(), expected.elements<T>())) {
    throw std::runtime_error(what + " differs from the library's");
  }
}

struct Taps {
  Buffer<int32_t> sources, weights;
};

Taps pillow_cubic_taps(int inputs, int outputs) {
  tables::ResizeRule rule{};
  rule.mode = HALOPS_RESIZE_CUBIC;
  rule.like = HALOPS_LIKE_PILLOW;
  rule.coordinates = HALOPS_HALF_PIXEL;
  rule.dtype = HALOPS_UINT8;
  rule.antialias = rule.exclude_outside = true;
  rule.cubic_coeff_a = -0.5;
  const tables::ResizeAxis axis{inputs, outputs, 1.0 * inputs / outputs, 1.0 * outputs / inputs};
  tables::TapTable table = tables::filter_taps(axis, rule, {0, outputs});
  tables::round_as_pillow(table);
  std::vector<int32_t> weights = tables::pillow_weights(table);

  const int count = static_cast<int>(table.taps);
  return {Buffer<int32_t>(table.sources.data(), count, outputs).copy(),
          Buffer<int32_t>(weights.data(), count, outputs).copy()};
}

void check_resize(int width, int height) {
  Buffer<uint8_t> picture = noise<uint8_t>({3, 131, 97});
  Taps across = pillow_cubic_taps(picture.dim(1).extent(), width);
  Taps down = pillow_cubic_taps(picture.dim(2).extent(), height);
  Buffer<uint8_t> output(3, width, height);
  inverted_thumbnail(picture, across.sources, across.weights, down.sources, down.weights, output);
  output.for_each_value([](uint8_t& level) { level = 255 - level; });

  auto options = halops::defaults<halops_resize_options>();
  options.layout = "HWC";
  options.sizes = halops::ints({height, width});
  options.mode = HALOPS_RESIZE_CUBIC;
  options.like = HALOPS_LIKE_PILLOW;
  expect_same(output, halops::resize(view(picture), options), "resize to width " + std::to_string(width));
}

void check_blocks(int size, int channels) {
  Buffer<int32_t> deep = noise<int32_t>({channels * size * size, 7, 5, 2});
  Buffer<int32_t> wide = noise<int32_t>({channels, 7 * size, 5 * size, 2});
  Buffer<int32_t> spread[] = {wide.copy(), wide.copy()};
  Buffer<int32_t> packed[] = {deep.copy(), deep.copy()};
  rearranged(deep, wide, size, spread[HALOPS_DCR], spread[HALOPS_CRD], packed[HALOPS_DCR],
             packed[HALOPS_CRD]);

  auto options = halops::defaults<halops_block_options>();
  options.layout = "NHWC";
  options.block_size = size;
  for (const halops_block_mode mode : {HALOPS_DCR, HALOPS_CRD}) {
    options.mode = mode;
    const std::string which =
        std::string(mode == HALOPS_DCR ? " DCR" : " CRD") + " by " + std::to_string(size);
    expect_same(spread[mode], halops::depth_to_space(view(deep), options), "depth_to_space" + which);
    expect_same(packed[mode], halops::space_to_depth(view(wide), options), "space_to_depth" + which);
  }
}

}  // namespace

int main() try {
  check_resize(40, 33);
  check_resize(200, 150);
  check_resize(1, 120);
  for (const int size : {1, 2, 3, 4}) {
    for (const int channels : {1, 2, 5}) check_blocks(size, channels);
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "composition: %s\n", error.what());
  return 1;
}
