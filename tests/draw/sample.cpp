// grid_sample, affine_grid and affine_sample.
#include <cfloat>
#include <cmath>

#include "draw/contents.h"
#include "draw/draw.h"
#include "draw/shapes.h"
#include "halops/halops.hpp"

namespace halops::test {
namespace {

// An image, and the extents that it is sampled to.
struct Scene {
  Planes planes;
  Extents from;
  Extents to;
  int64_t grid_batch;

  int64_t axes() const { return static_cast<int64_t>(to.size()); }
  // The spatial axis that one of a position's coordinates is for.
  size_t axis_of(int64_t coordinate, halops_grid_order order) const {
    return order == HALOPS_GRID_ZYX ? coordinate : axes() - 1 - coordinate;
  }
  double step(size_t axis) const { return static_cast<double>(from[axis]) / static_cast<double>(to[axis]); }
};

Scene draw_scene(Random& random, Size size) {
  const size_t axes = random.pick({2, 2, 3});
  const Planes planes = draw_planes(random, size, draw_layout(random, axes, /*may_be_blocked=*/true));
  const Extents to = draw_spatial_extents(random, size, axes, planes.count());
  Extents from = random.chance(0.3) ? to : draw_spatial_extents(random, size, axes, planes.count());
  for (int64_t& extent : from) extent = std::max<int64_t>(extent, 1);
  return {planes, from, to, random.chance(0.3) ? 1 : planes.batch};
}

// The attributes and the image that the two sampling operators have in common.
template <typename Options>
Call draw_sampling(Random& random, const Scene& scene, Operator op) {
  auto options = defaults<Options>();
  options.layout = scene.planes.attribute(random);
  options.mode = random.enumerator(HALOPS_SAMPLE_LINEAR, HALOPS_SAMPLE_CUBIC);
  options.padding_mode = random.enumerator(HALOPS_PADDING_ZEROS, HALOPS_PADDING_REFLECTION);
  options.align_corners = random.chance(0.5);
  options.grid_order = random.pick({HALOPS_GRID_XYZ, HALOPS_GRID_XYZ, HALOPS_GRID_ZYX});
  options.grid_units = random.enumerator(HALOPS_GRID_NORMALIZED,
                                         op == Operator::kGridSample ? HALOPS_GRID_FLOW : HALOPS_GRID_PIXELS);
  const bool nearest = options.mode == HALOPS_SAMPLE_NEAREST;
  const halops_dtype dtype = nearest ? draw_any_dtype(random) : draw_arithmetic_dtype(random);
  options.out_dtype = draw_out_dtype(random, dtype);
  const halops_dtype out_dtype = output_type(dtype, options.out_dtype);
  options.fill = draw_number(random, out_dtype);

  Call call{{op, options},
            {{dtype, scene.planes.shape(scene.from), out_dtype == dtype ? fill_bits : fill_noise}}};
  if (!nearest) draw_filter_content(random, call);
  return call;
}

enum class Warp {
  kSmooth,     // Close to the identity, and inside the image except at its edges.
  kScattered,  // Anywhere in and around the image.
  kWide,       // Several reflections away.
  kTies,       // On and just beside pixel centres and edges.
};

double draw_position(Random& random, Warp warp, double identity, double n) {
  switch (warp) {
    case Warp::kSmooth: return identity + random.real(-1.5, 1.5);
    case Warp::kScattered: return random.real(-3, n + 2);
    case Warp::kWide: return random.real(-4 * n, 5 * n);
    case Warp::kTies: break;
  }
  const auto tie = static_cast<float>(std::round(2 * random.real(-3, n + 2)) / 2);
  if (tie == 0 || random.chance(0.8)) return tie;
  return std::nextafter(tie, random.pick({-INFINITY, INFINITY}));
}

double in_grid_units(double p, double i, double n, const halops_grid_sample_options& options) {
  if (options.grid_units == HALOPS_GRID_PIXELS) return p;
  if (options.grid_units == HALOPS_GRID_FLOW) return p - i;
  return options.align_corners ? 2 * p / std::max(n - 1, 1.0) - 1 : (2 * p + 1) / n - 1;
}

double draw_wild_coordinate(Random& random) {
  const auto magnitude =
      random.pick<double>({NAN, INFINITY, FLT_MAX, 1e30, 0x1p63, 0x1p32, 0x1p31, 0x1p24, 1e5});
  return random.chance(0.5) ? magnitude : -magnitude;
}

Fill grid_fill(const Scene& scene, const halops_grid_sample_options& options) {
  return [scene, options](Random& random, Array& grid) {
    const Warp warp = random.pick({Warp::kSmooth, Warp::kSmooth, Warp::kScattered, Warp::kWide, Warp::kTies});
    const double wild_share = random.pick({0.0, 0.0, 0.002, 0.1});
    const bool first = options.grid_layout == HALOPS_GRID_FIRST;
    int64_t offset = 0;
    for_each_index(grid.shape, [&](const Extents& index) {
      const size_t axis = scene.axis_of(first ? index[1] : index.back(), options.grid_order);
      const auto i = static_cast<double>(index[axis + (first ? 2 : 1)]);
      const auto n = static_cast<double>(scene.from[axis]);
      const double p = draw_position(random, warp, i * scene.step(axis), n);
      grid.set(offset++,
               random.chance(wild_share) ? draw_wild_coordinate(random) : in_grid_units(p, i, n, options));
    });
  };
}

// The identity, disturbed not at all, slightly or beyond recognition.
Fill theta_fill(const Scene& scene, const halops_affine_sample_options& options) {
  return [scene, options](Random& random, Array& theta) {
    const bool in_pixels = options.grid_units == HALOPS_GRID_PIXELS;
    // A wild shift leaves little to compare, which would be a waste of a large call.
    const double wild_share = product(scene.to) < 1000 ? 0.03 : 0;
    const double disturbance = random.pick({0.0, 0.05, 0.4, 0.4, 2.0});
    int64_t offset = 0;
    for_each_index(theta.shape, [&](const Extents& index) {
      const int64_t row = index[1];
      const int64_t column = index[2];
      double entry = (row == column ? 1 : 0) + random.real(-disturbance, disturbance);
      if (in_pixels) {
        entry *= static_cast<double>(scene.from[scene.axis_of(row, options.grid_order)]);
        if (column < scene.axes()) {
          entry /=
              static_cast<double>(std::max<int64_t>(scene.to[scene.axis_of(column, options.grid_order)], 1));
        }
      }
      const bool is_shift = column == scene.axes();
      theta.set(offset++, is_shift && random.chance(wild_share) ? draw_wild_coordinate(random) : entry);
    });
  };
}

}  // namespace

Call draw_grid_sample(Random& random, Size size) {
  return draw_until_sized(size, [&] {
    const Scene scene = draw_scene(random, size);
    Call call = draw_sampling<halops_grid_sample_options>(random, scene, Operator::kGridSample);
    auto& options = std::get<halops_grid_sample_options>(call.operation.options);
    options.grid_layout = random.pick({HALOPS_GRID_LAST, HALOPS_GRID_FIRST});
    Extents shape = scene.to;
    shape.insert(options.grid_layout == HALOPS_GRID_FIRST ? shape.begin() : shape.end(), scene.axes());
    shape.insert(shape.begin(), scene.grid_batch);
    call.inputs.push_back({HALOPS_FLOAT32, shape, grid_fill(scene, options)});
    return call;
  });
}

Call draw_affine_sample(Random& random, Size size) {
  return draw_until_sized(size, [&] {
    const Scene scene = draw_scene(random, size);
    Call call = draw_sampling<halops_affine_sample_options>(random, scene, Operator::kAffineSample);
    auto& options = std::get<halops_affine_sample_options>(call.operation.options);
    options.sizes = ints(scene.planes.list(random, scene.to, call.inputs.front().shape));
    call.inputs.push_back(
        {HALOPS_FLOAT32, {scene.grid_batch, scene.axes(), scene.axes() + 1}, theta_fill(scene, options)});
    return call;
  });
}

Call draw_affine_grid(Random& random, Size size) {
  return draw_until_sized(size, [&] {
    const int64_t axes = random.pick({2, 2, 3});
    const int64_t batch = draw_planes(random, size, "NHW").batch;
    auto options = defaults<halops_affine_grid_options>();
    options.sizes = ints(draw_spatial_extents(random, size, axes, batch * axes));
    options.grid_layout = random.pick({HALOPS_GRID_LAST, HALOPS_GRID_FIRST});
    options.align_corners = random.chance(0.5);
    const Fill fill = random.chance(0.1) ? with_non_finite(fill_noise) : fill_noise;
    return Call{{Operator::kAffineGrid, options}, {{HALOPS_FLOAT32, {batch, axes, axes + 1}, fill}}};
  });
}

}  // namespace halops::test
