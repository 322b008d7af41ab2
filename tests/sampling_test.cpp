// What sampling promises beyond its formulas.
#include <gtest/gtest.h>

#include <cstdlib>
#include <cstring>
#include <vector>

#include "halops/halops.hpp"
#include "support/random.h"

namespace halops::test {
namespace {

std::vector<float> noise(size_t count, uint64_t seed) {
  Random random(seed);
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(random.real(-0.8, 0.8));
  return values;
}

TEST(Sampling, GivesTheSameBitsWhateverScratchMemoryHeld) {
  const std::vector<float> image = noise(size_t{50} * 50, 1);
  const std::vector<float> points = noise(size_t{5} * 2, 2);
  const View x(image.data(), {1, 1, 50, 50});
  const View grid(points.data(), {1, 5, 1, 2});
  auto options = defaults<halops_grid_sample_options>();
  options.mode = HALOPS_SAMPLE_CUBIC;
  const auto sampled = [&](int garbage) {
    Context context;
    context.scratch.user = &garbage;
    context.scratch.allocate = [](void* user, size_t bytes) {
      constexpr size_t kAlignment = 128;
      const size_t rounded = (bytes / kAlignment + 2) * kAlignment;
      return std::memset(std::aligned_alloc(kAlignment, rounded), *static_cast<int*>(user), rounded);
    };
    context.scratch.release = [](void* /*user*/, void* block) { std::free(block); };
    std::vector<float> result(5);
    const View y(result.data(), {1, 1, 5, 1});
    EXPECT_EQ(halops_grid_sample(&context, &x, &grid, &options, &y), HALOPS_OK) << context.message;
    return result;
  };
  EXPECT_EQ(sampled(0), sampled(0xFF));
}

TEST(Sampling, AHugeThetaLeavesTheCentreInPlace) {
  const std::vector<float> image(size_t{64} * 64, 7);
  const std::vector<float> theta = {3e38F, 0, 0, 0, 1, 0};
  auto options = defaults<halops_affine_sample_options>();
  options.sizes = ints({1, 9});
  const Tensor y = affine_sample(View(image.data(), {1, 1, 64, 64}), View(theta.data(), {1, 2, 3}), options);
  EXPECT_EQ(y.elements<float>()[4], 7);
  EXPECT_EQ(y.elements<float>()[3], 0);
}

}  // namespace
}  // namespace halops::test
