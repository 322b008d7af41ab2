// Checks the fused tail against the separate calls, and times both. HL_NUM_THREADS sets the threads of both.
#include <HalideBuffer.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <halops/halops.hpp>
#include <random>

#include "fused_tail.h"
#include "network.h"
#include "to_picture.h"

namespace {

using namespace superres;
using Halide::Runtime::Buffer;

constexpr int kWidth = 320;
constexpr int kHeight = 180;
constexpr int kRounds = 50;

template <typename Call>
double milliseconds(const Call& call) {
  const auto start = std::chrono::steady_clock::now();
  call();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

int main() try {
  // Halide lists axes innermost first, and halops outermost first.
  Buffer<float> deep(kWidth, kHeight, kPlanes, 1);
  Buffer<float> wide(kWidth * kFactor, kHeight * kFactor, kColours, 1);
  const halops::View deep_view(deep.data(), {1, kPlanes, kHeight, kWidth});
  const halops::View wide_view(wide.data(), {1, kColours, wide.height(), wide.width()});
  Buffer<uint8_t> fused(kColours, wide.width(), wide.height(), 1);
  Buffer<uint8_t> separate(kColours, wide.width(), wide.height(), 1);

  std::mt19937 random;
  std::uniform_real_distribution<float> overshooting(-0.1F, 1.1F);
  deep.for_each_value([&](float& value) { value = overshooting(random); });

  auto options = halops::defaults<halops_block_options>();
  options.block_size = kFactor;
  options.mode = kOrder;
  halops::Context context;
  // Halide's own pipelines abort on an error.
  const auto run_fused = [&] { fused_tail(deep, fused); };
  const auto run_separate = [&] {
    context.call(halops_depth_to_space, &deep_view, &options, &wide_view);
    to_picture(wide, separate);
  };

  double fused_time = INFINITY;
  double separate_time = INFINITY;
  for (int round = 0; round < kRounds; ++round) {
    fused_time = std::min(fused_time, milliseconds(run_fused));
    separate_time = std::min(separate_time, milliseconds(run_separate));
  }
  if (!std::equal(fused.begin(), fused.end(), separate.begin())) {
    std::fputs("superres: the fused tail differs from the separate calls\n", stderr);
    return 1;
  }
  std::printf("%dx%d to %dx%d, the same bytes: fused %.2f ms, separate %.2f ms, %.1f times as fast\n", kWidth,
              kHeight, wide.width(), wide.height(), fused_time, separate_time, separate_time / fused_time);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "superres: %s\n", error.what());
  return 1;
}
