#include "draw/shapes.h"

#include <cmath>

namespace halops::test {
namespace {

constexpr int64_t kMostSmallElements = 24'000;
constexpr int64_t kMostLargeInput = 3'000'000;
constexpr int64_t kMostLargeOutput = 800'000;
// A shrink this steep has no room for a large output, and is sized by its input.
constexpr int64_t kSteepShrink = 15;
constexpr int64_t kMostSmallSteepInput = 150'000;
constexpr int64_t kLargeSteepInput = 1'500'000;

Extents draw_large_extents(Random& random, size_t axes, int64_t planes) {
  // An image with few channels gets several hundred pixels on both axes.
  const double fewest_pixels = planes <= 4 ? 90'000 : 0;
  double pixels =
      std::max(fewest_pixels, random.real(1.05, 1.4) * kLargeOutput / static_cast<double>(planes));
  Extents extents;
  for (size_t left = axes; left > 0; --left) {
    const double side = std::pow(pixels, 1.0 / static_cast<double>(left));
    const double extent = std::ceil(left == 1 ? side : side * random.ratio(0.6, 1.4));
    extents.push_back(static_cast<int64_t>(extent));
    pixels /= extent;
  }
  return extents;
}

}  // namespace

halops_dtype draw_arithmetic_dtype(Random& random) {
  if (random.chance(0.6)) return random.pick({HALOPS_FLOAT32, HALOPS_UINT8});
  return random.pick(
      {HALOPS_FLOAT64, HALOPS_FLOAT16, HALOPS_BFLOAT16, HALOPS_INT8, HALOPS_UINT16, HALOPS_INT16});
}

halops_dtype draw_any_dtype(Random& random) {
  return random.chance(0.4) ? draw_arithmetic_dtype(random) : random.enumerator(HALOPS_BOOL, HALOPS_FLOAT64);
}

bool is_arithmetic(halops_dtype dtype) {
  return is_float(dtype) || (byte_width(dtype) <= 2 && dtype != HALOPS_BOOL);
}

halops_dtype draw_out_dtype(Random& random, halops_dtype dtype) {
  if (!is_arithmetic(dtype) || random.chance(dtype == HALOPS_UINT8 ? 0.7 : 0.8)) return HALOPS_DTYPE_UNSET;
  return random.chance(0.85) ? HALOPS_FLOAT32 : dtype;
}

int64_t draw_vector_extent(Random& random) {
  const int64_t width = random.pick({4, 8, 16, 32, 64, 128});
  return width + random.between(-1, 1);
}

int64_t draw_small_extent(Random& random) {
  if (random.chance(0.01)) return 0;
  if (random.chance(0.5)) return draw_vector_extent(random);
  return random.between(1, random.pick({1, 3, 12, 40, 300}));
}

Extents draw_spatial_extents(Random& random, Size size, size_t axes, int64_t planes) {
  if (size == Size::kLarge) return draw_large_extents(random, axes, planes);
  Extents extents(axes);
  for (int64_t& extent : extents) extent = draw_small_extent(random);
  // The width keeps its extent, or volumes with many channels would seldom be wide enough for a vector.
  for (size_t axis = 0; axis + 1 < axes; ++axis) {
    if (random.chance(0.5) || planes * product(extents) > kMostSmallElements)
      extents[axis] = random.between(1, 7);
  }
  return extents;
}

Extents Planes::shape(const Extents& spatial) const {
  Extents extents;
  auto next = spatial.begin();
  for (const char axis : std::string_view(layout)) {
    switch (axis) {
      case 'N': extents.push_back(batch); break;
      case 'C': extents.push_back(channels); break;
      case 'c': extents.push_back(block); break;
      default: extents.push_back(*next++); break;
    }
  }
  return extents;
}

const char* Planes::attribute(Random& random) const {
  const std::string_view name = layout;
  return name == default_layout(name.size()) && random.chance(0.5) ? nullptr : layout;
}

const char* draw_layout(Random& random, size_t axes, bool may_be_blocked) {
  if (axes == 1) return random.pick({"NCW", "NWC", "NCW", "NWC", "CW", "WC", "W"});
  if (axes == 3) return random.pick({"NCDHW", "NDHWC", "NCDHW", "NDHWC", "CDHW", "DHWC", "DHW"});
  if (may_be_blocked && random.chance(0.08)) return "NCHWc";
  return random.pick({"NCHW", "NHWC", "NCHW", "NHWC", "NHWC", "HWC", "HWC", "CHW", "HW", "NHW"});
}

Planes draw_planes(Random& random, Size size, const char* layout) {
  const auto or_empty = [&](int64_t extent) {
    return size == Size::kSmall && random.chance(0.01) ? 0 : extent;
  };
  Planes planes{layout};
  if (planes.has('N')) planes.batch = or_empty(random.pick({1, 1, 1, 2, 3}));
  if (planes.has('c')) {
    planes.channels = or_empty(random.between(1, 3));
    planes.block = random.pick({1, 3, 4, 8, 16});
  } else if (planes.has('C')) {
    planes.channels =
        or_empty(random.chance(0.3) ? draw_vector_extent(random) : random.pick({1, 2, 3, 3, 4, 5, 6}));
  }
  return planes;
}

bool has_size(const Call& call, Size size) {
  const int64_t input = product(call.inputs.front().shape);
  const int64_t output = product(call.output_shape());
  const bool steep = call.operation.op == Operator::kResize && input > kSteepShrink * output;
  if (size == Size::kSmall) {
    return input <= (steep ? kMostSmallSteepInput : kMostSmallElements) && output <= kMostSmallElements;
  }
  if (input > kMostLargeInput || output > kMostLargeOutput || output == 0) return false;
  return output >= kLargeOutput || (steep && input >= kLargeSteepInput);
}

}  // namespace halops::test
