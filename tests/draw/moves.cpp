// pad, depth_to_space and space_to_depth.
#include <utility>

#include "draw/contents.h"
#include "draw/draw.h"
#include "draw/shapes.h"
#include "halops/halops.hpp"

namespace halops::test {
namespace {

struct Paddable {
  Extents shape;
  std::vector<bool> padded;
};

// An image, padded in space and only seldom elsewhere.
Paddable draw_image(Random& random, Size size) {
  const size_t axes = random.pick({1, 2, 2, 2, 3});
  Planes planes = draw_planes(random, size, draw_layout(random, axes, /*may_be_blocked=*/true));
  // Many small planes, as late in a network.
  if (size == Size::kLarge && planes.has('C') && random.chance(0.3))
    planes.channels = random.between(200, 4000);
  Paddable image{planes.shape(draw_spatial_extents(random, size, axes, planes.count())), {}};
  for (const char axis : std::string_view(planes.layout)) {
    image.padded.push_back(random.chance(is_spatial(axis) ? 0.9 : 0.1));
  }
  return image;
}

Paddable draw_any_rank(Random& random) {
  Paddable array;
  for (int64_t left = random.between(1, HALOPS_MAX_RANK); left > 0; --left) {
    array.shape.push_back(random.chance(0.15) ? draw_small_extent(random) : random.between(1, 4));
    array.padded.push_back(random.chance(0.6));
  }
  return array;
}

// Only a constant can pad an axis with nothing left in it.
std::pair<int64_t, int64_t> draw_margins(Random& random, int64_t extent, halops_pad_mode mode) {
  if (extent == 0 && mode != HALOPS_PAD_CONSTANT) return {0, 0};
  if (mode == HALOPS_PAD_CONSTANT && random.chance(0.02)) {
    const int64_t added = random.between(1, 5);
    const int64_t past_the_axis = -extent - random.between(1, added);
    return random.chance(0.5) ? std::pair(past_the_axis, added) : std::pair(added, past_the_axis);
  }
  int64_t croppable = mode == HALOPS_PAD_CONSTANT ? extent : extent - 1;
  const auto margin = [&] {
    if (random.chance(0.85)) return random.between(0, random.pick<int64_t>({1, 1, 3, 3, 20, 70, 3 * extent}));
    const int64_t crop = random.between(0, croppable);
    croppable -= crop;
    return -crop;
  };
  const int64_t before = margin();
  return {before, margin()};
}

void draw_pads(Random& random, const Paddable& array, halops_pad_options& options) {
  const auto rank = static_cast<int64_t>(array.shape.size());
  const bool names_axes =
      random.chance(0.3) && std::count(array.padded.begin(), array.padded.end(), true) > 0;
  const bool backwards = names_axes && random.chance(0.5);
  Extents axes;
  Extents pads;
  Extents afters;
  for (int64_t k = 0; k < rank; ++k) {
    const int64_t axis = backwards ? rank - 1 - k : k;
    if (names_axes && !array.padded[axis]) continue;
    const auto [before, after] = array.padded[axis] ? draw_margins(random, array.shape[axis], options.mode)
                                                    : std::pair<int64_t, int64_t>();
    axes.push_back(random.chance(0.3) ? axis - rank : axis);
    pads.push_back(before);
    afters.push_back(after);
  }
  pads.insert(pads.end(), afters.begin(), afters.end());
  options.pads = ints(pads);
  if (names_axes) options.axes = ints(axes);
}

Call draw_block_move(Random& random, Size size, Operator op) {
  return draw_until_sized(size, [&] {
    auto options = defaults<halops_block_options>();
    options.block_size = random.pick({1, 2, 2, 2, 3, 3, 4, 4, 5, 7, 8, 11});
    options.mode = random.pick({HALOPS_DCR, HALOPS_CRD});
    const int64_t area = options.block_size * options.block_size;
    Planes planes = draw_planes(random, size, random.pick({"NCHW", "NHWC", "NCHW", "NHWC", "CHW", "HWC"}));
    options.layout = planes.attribute(random);
    Extents spatial = draw_spatial_extents(random, size, 2, planes.count() * area);
    if (op == Operator::kDepthToSpace) {
      planes.channels *= area;
    } else {
      for (int64_t& extent : spatial) extent *= options.block_size;
    }
    return Call{{op, options}, {{draw_any_dtype(random), planes.shape(spatial), fill_bits}}};
  });
}

}  // namespace

Call draw_pad(Random& random, Size size) {
  return draw_until_sized(size, [&] {
    const Paddable array = random.chance(0.3) ? draw_any_rank(random) : draw_image(random, size);
    const halops_dtype dtype = draw_any_dtype(random);
    auto options = defaults<halops_pad_options>();
    options.mode =
        random.chance(0.2) ? HALOPS_PAD_CONSTANT : random.enumerator(HALOPS_PAD_CONSTANT, HALOPS_PAD_WRAP);
    draw_pads(random, array, options);
    std::vector<Input> inputs{{dtype, array.shape, fill_bits}};
    if (random.chance(0.25)) {
      inputs.push_back({dtype, Extents(random.between(0, 2), 1), fill_bits});
    } else {
      // A float type rounds the value.
      options.value = is_float(dtype) && random.chance(0.2) ? number(0.1) : draw_number(random, dtype);
    }
    return Call{{Operator::kPad, options}, inputs};
  });
}

Call draw_depth_to_space(Random& random, Size size) {
  return draw_block_move(random, size, Operator::kDepthToSpace);
}

Call draw_space_to_depth(Random& random, Size size) {
  return draw_block_move(random, size, Operator::kSpaceToDepth);
}

}  // namespace halops::test
