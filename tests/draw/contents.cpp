#include "draw/contents.h"

#include <cmath>
#include <utility>

#include "halops/halops.hpp"

namespace halops::test {
namespace {

std::pair<double, double> draw_range(Random& random, halops_dtype dtype) {
  if (!is_float(dtype)) return {lowest(dtype), highest(dtype)};
  const double magnitude = random.pick({1.0, 1.0, 255.0, 0.02, 4000.0});
  return {-magnitude, magnitude};
}

double draw_non_finite(Random& random) { return random.pick<double>({NAN, INFINITY, -INFINITY}); }

}  // namespace

void fill_bits(Random& random, Array& array) {
  const Bits mask = array.dtype == HALOPS_BOOL ? 1 : all_ones(array.dtype);
  for (Bits& element : array.bits) element = random.bits() & mask;
}

void fill_noise(Random& random, Array& array) {
  if (!is_float(array.dtype)) return fill_bits(random, array);
  const auto [low, high] = draw_range(random, array.dtype);
  uniform(low, high)(random, array);
}

void fill_extremes(Random& random, Array& array) {
  const auto [low, high] = draw_range(random, array.dtype);
  const Bits low_bits = encode(array.dtype, low);
  const Bits high_bits = encode(array.dtype, high);
  for (Bits& element : array.bits) element = random.pick({low_bits, high_bits});
}

void fill_constant(Random& random, Array& array) {
  const auto [low, high] = draw_range(random, array.dtype);
  const double value = random.pick({low, high, high - 1, random.real(low, high)});
  array.bits.assign(array.bits.size(), encode(array.dtype, value));
}

Fill peaks(int64_t window) {
  return [window](Random& random, Array& array) {
    const auto [low, high] = draw_range(random, array.dtype);
    const double rarity = std::max(1.0, static_cast<double>(window) / 2);
    for (int64_t offset = 0; offset < array.size(); ++offset) {
      const double draw = random.real(-1, 1);
      const double height = std::copysign(1 / (1 + rarity * (1 / std::abs(draw) - 1)), draw);
      array.set(offset, (low + high) / 2 + height * (high - low) / 2);
    }
  };
}

Fill with_non_finite(Fill fill) {
  return [fill = std::move(fill)](Random& random, Array& array) {
    fill(random, array);
    if (!is_float(array.dtype) || array.size() == 0) return;
    for (int64_t left = 1 + array.size() / random.pick({10, 200, 5000}); left > 0; --left) {
      const int64_t offset = random.between(0, array.size() - 1);
      array.set(offset, draw_non_finite(random));
    }
  };
}

Fill uniform(double low, double high) {
  return [low, high](Random& random, Array& array) {
    for (int64_t offset = 0; offset < array.size(); ++offset) array.set(offset, random.real(low, high));
  };
}

void draw_filter_content(Random& random, Call& call) {
  Input& image = call.inputs.front();
  if (random.chance(0.1)) {
    image.fill = fill_constant;
  } else if (random.chance(0.15)) {
    image.fill = fill_extremes;
  } else if (is_float(image.dtype) && random.chance(0.35)) {
    image.fill = with_non_finite(fill_noise);
  } else {
    image.fill = fill_noise;
    // A few pixels, much enlarged, repeat the same few errors.
    call.shows_bias = product(image.shape) >= 10'000;
  }
}

halops_number draw_number(Random& random, halops_dtype dtype) {
  if (random.chance(0.3)) return {};
  if (is_float(dtype)) {
    return number(random.chance(0.1) ? draw_non_finite(random) : random.pick({0.0, 0.5, -3.0, 7.25, 200.0}));
  }
  if (dtype == HALOPS_UINT64) return number(random.bits());
  if (dtype == HALOPS_INT64) return number(static_cast<int64_t>(random.bits()));
  const double value = round_to(dtype, random.pick({lowest(dtype), highest(dtype), random.real(-100, 200)}));
  return random.chance(0.5) ? number(value) : number(static_cast<int64_t>(value));
}

}  // namespace halops::test
