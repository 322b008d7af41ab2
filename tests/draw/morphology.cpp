#include <cmath>

#include "draw/contents.h"
#include "draw/draw.h"
#include "draw/shapes.h"
#include "halops/halops.hpp"

namespace halops::test {
namespace {

void fill_box(Random& /*random*/, Array& mask) { mask.bits.assign(mask.bits.size(), 1); }

// A disk, a diamond or a blunt square, which may have a hole. A radius of whole taps gives it pointed tips.
void fill_round(Random& random, Array& mask) {
  const double power = random.pick({2.0, 2.0, 1.0, 4.0});
  const double margin = random.pick({0.0, 1.0});
  const double hole = random.pick({0.0, 0.0, 0.3});
  const auto from_centre = [&](const Extents& tap, size_t axis) {
    const auto extent = static_cast<double>(mask.shape[axis]);
    return std::pow(
        std::fabs(static_cast<double>(2 * tap[axis] + 1) - extent) / std::max(extent - margin, 1.0), power);
  };
  auto element = mask.bits.begin();
  for_each_index(mask.shape, [&](const Extents& tap) {
    const double distance = from_centre(tap, 0) + from_centre(tap, 1);
    *element++ = distance <= 1 && distance >= hole ? 1 : 0;
  });
}

// Any byte but zero is true. A sparse mask may have empty rows, or no tap at all.
void fill_scattered(Random& random, Array& mask) {
  const double density = random.pick({0.05, 0.5, 0.9});
  for (Bits& element : mask.bits) element = random.chance(density) ? random.pick({1, 1, 2, 255}) : 0;
}

// Mostly small beside the image's range, or every integer sum would saturate.
Fill draw_weights(Random& random, halops_dtype dtype) {
  if (random.chance(0.15)) return with_non_finite(fill_noise);
  const double reach = is_float(dtype) ? 0.3 : highest(dtype) / 8;
  return uniform(std::max(lowest(dtype), -reach), reach);
}

halops_dtype draw_widened_dtype(Random& random, halops_dtype dtype) {
  if (random.chance(0.75)) return HALOPS_DTYPE_UNSET;
  if (dtype == HALOPS_FLOAT64 || random.chance(0.1)) return dtype;
  return is_float(dtype) || random.chance(0.5) ? HALOPS_FLOAT32 : HALOPS_INT32;
}

Extents draw_kernel(Random& random, bool flat) {
  const int64_t most = flat ? random.pick({3, 5, 9, 21, 55}) : random.pick({3, 3, 5, 7});
  const int64_t height = random.between(1, most);
  return {height, random.chance(0.5) ? height : random.between(1, most)};
}

Extents draw_steps(Random& random) {
  if (random.chance(0.65)) return {1, 1};
  if (random.chance(0.4)) return {2, 2};
  return {random.between(1, 4), random.between(1, 4)};
}

// Sets the padding, and returns the input's spatial extents for an output of about `to`.
Extents draw_padding(Random& random, const Planes& planes, const Extents& to, const Extents& spans,
                     const Extents& strides, halops_morphology_options& options) {
  options.padding = random.pick({HALOPS_PADDING_UNSET, HALOPS_VALID, HALOPS_SAME, HALOPS_SAME,
                                 HALOPS_SAME_LOWER, HALOPS_EXPLICIT, HALOPS_EXPLICIT});
  const bool same = options.padding == HALOPS_SAME || options.padding == HALOPS_SAME_LOWER;
  Extents before(2);
  Extents after(2);
  Extents from(2);
  for (size_t k = 0; k < 2; ++k) {
    if (options.padding == HALOPS_EXPLICIT) {
      before[k] = random.between(0, spans[k] + 1);
      after[k] = random.between(0, spans[k] + 1);
    }
    const int64_t last_start =
        std::max<int64_t>(to[k] - 1, 0) * strides[k] + random.between(0, strides[k] - 1);
    from[k] = std::max<int64_t>(last_start + (same ? 1 : spans[k] - before[k] - after[k]), 1);
  }
  if (options.padding != HALOPS_EXPLICIT) return from;

  if (random.chance(0.5)) {
    options.pads = ints({before[0], before[1], after[0], after[1]});
  } else {
    Extents pairs;
    size_t k = 0;
    for (const char axis : std::string_view(planes.layout)) {
      pairs.push_back(is_spatial(axis) ? before[k] : 0);
      pairs.push_back(is_spatial(axis) ? after[k++] : 0);
    }
    options.explicit_paddings = ints(pairs);
  }
  if (random.chance(0.5)) options.padding = HALOPS_PADDING_UNSET;
  return from;
}

Call draw_morphology(Random& random, Size size, bool flat) {
  const Planes planes = draw_planes(random, size, draw_layout(random, 2, /*may_be_blocked=*/flat));
  const halops_dtype dtype = draw_arithmetic_dtype(random);
  const Extents kernel = draw_kernel(random, flat);
  // Strides this long leave float32 and uint8 to the general kernel.
  const Extents strides = random.chance(0.04) ? Extents{1, random.between(9, 11)} : draw_steps(random);
  const Extents dilations = draw_steps(random);
  const Extents spans{(kernel[0] - 1) * dilations[0] + 1, (kernel[1] - 1) * dilations[1] + 1};
  const Extents to = draw_spatial_extents(random, size, 2, planes.count());

  auto options = defaults<halops_morphology_options>();
  options.layout = planes.attribute(random);
  const Extents shape = planes.shape(draw_padding(random, planes, to, spans, strides, options));
  const Extents ones(shape.size(), 1);
  if (product(strides) > 1 || random.chance(0.2)) options.strides = ints(planes.list(random, strides, ones));
  if (product(dilations) > 1 || random.chance(0.2))
    options.dilations = ints(planes.list(random, dilations, ones));
  if (random.chance(0.35)) options.pad_value = draw_number(random, dtype);
  options.out_dtype = draw_widened_dtype(random, dtype);

  Input filter{HALOPS_BOOL, kernel,
               random.pick({fill_box, fill_box, fill_round, fill_round, fill_scattered})};
  if (!flat) {
    options.filter_layout = random.pick({HALOPS_FILTER_HWC, HALOPS_FILTER_CHW});
    filter = {dtype, kernel, draw_weights(random, dtype)};
    filter.shape.insert(
        options.filter_layout == HALOPS_FILTER_CHW ? filter.shape.begin() : filter.shape.end(),
        planes.channels);
  }
  Fill image = random.chance(0.1) ? fill_extremes : peaks(product(kernel));
  if (random.chance(0.3)) image = with_non_finite(image);
  return {{random.pick({Operator::kDilation2d, Operator::kErosion2d}), options},
          {{dtype, shape, image}, filter}};
}

}  // namespace

Call draw_weighted_morphology(Random& random, Size size) {
  return draw_until_sized(size, [&] { return draw_morphology(random, size, /*flat=*/false); });
}

Call draw_flat_morphology(Random& random, Size size) {
  return draw_until_sized(size, [&] { return draw_morphology(random, size, /*flat=*/true); });
}

}  // namespace halops::test
