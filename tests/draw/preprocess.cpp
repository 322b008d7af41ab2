#include <cmath>

#include "draw/contents.h"
#include "draw/resize.h"
#include "draw/shapes.h"
#include "halops/halops.hpp"
#include "reference/preprocess_geometry.h"
#include "support/text.h"

namespace halops::test {
namespace {

using Options = halops_preprocess_options;

// In pixels, over all the stages of all images. The reference pays for what is cropped away too.
constexpr int64_t kMostSmallWork = 40'000;
constexpr int64_t kMostLargeWork = 1'200'000;

enum class Boxes { kNone, kOneForAll, kOneForEach, kManyFromOne };

// Rows of several panels, and enough of them for several tiles.
Stretch draw_wide_stretch(Random& random) {
  const Extents from{random.between(20, 110), random.between(1400, 5000)};
  const double ratio = random.pick({1.0, 0.5, random.ratio(0.3, 1.6), random.ratio(0.3, 1.6)});
  const auto scaled = [](int64_t extent, double by) {
    return std::llround(static_cast<double>(extent) * by);
  };
  return {from, {scaled(from[0], ratio * random.pick({1.0, random.ratio(0.5, 2)})), scaled(from[1], ratio)}};
}

// Gives a call its frames and boxes, so that the first crop has the extents asked for.
class FrameDrawer {
 public:
  FrameDrawer(Random& random, Options& options) : random_(random), options_(options) {}

  std::vector<Input> draw(const Extents& crop) {
    const Boxes boxes = random_.pick({Boxes::kNone, Boxes::kNone, Boxes::kNone, Boxes::kOneForAll,
                                      Boxes::kOneForEach, Boxes::kManyFromOne});
    const bool is_single = boxes == Boxes::kManyFromOne;
    const int frames = is_single ? 1 : random_.pick({1, 1, 1, 2, 3});
    Extents edges;
    if (boxes == Boxes::kOneForAll) edges = {margin(), margin(), 0, 0};
    for (int frame = 0; frame < frames; ++frame) {
      const int64_t images = is_single ? 1 : random_.chance(0.03) ? 0 : random_.pick({1, 1, 1, 1, 2, 3});
      if (boxes == Boxes::kNone) {
        add_frame(images, frame == 0 ? crop : near(crop));
      } else if (boxes == Boxes::kOneForAll) {
        edges[2] = edges[0] + crop[1];
        edges[3] = edges[1] + crop[0];
        add_frame(images, {edges[3] + margin(), edges[2] + margin()});
      } else {
        const int64_t count = is_single ? random_.pick({0, 1, 2, 2, 3, 3, 4, 5}) : images;
        add_frame(images, add_boxes(count, crop, edges));
      }
    }
    if (boxes != Boxes::kNone) {
      options_.boxes = lasting_boxes(edges);
      options_.boxes.given = edges.empty() || random_.chance(0.5);
    }
    return inputs_;
  }

 private:
  // None leaves a box against the frame's edge, and so against a guard page.
  int64_t margin() { return random_.chance(0.4) ? 0 : random_.between(1, 9); }

  Extents near(Extents extents) {
    for (int64_t& extent : extents)
      extent = std::llround(static_cast<double>(extent) * random_.ratio(0.3, 2) + 0.5);
    return extents;
  }

  // Returns the extents of a frame that holds the new boxes.
  Extents add_boxes(int64_t count, const Extents& first_crop, Extents& edges) {
    Extents frame{1, 1};
    for (; count > 0; --count) {
      const Extents crop = edges.empty() ? first_crop : near(first_crop);
      const int64_t left = margin();
      const int64_t top = margin();
      edges.insert(edges.end(), {left, top, left + crop[1], top + crop[0]});
      frame = {std::max(frame[0], top + crop[0]), std::max(frame[1], left + crop[1])};
    }
    return {frame[0] + margin(), frame[1] + margin()};
  }

  int64_t draw_channels() {
    switch (options_.format) {
      case HALOPS_FORMAT_UNSET: return options_.out_format == HALOPS_GRAY ? 1 : random_.pick({1, 3, 3, 4});
      case HALOPS_GRAY: return 1;
      case HALOPS_RGB:
      case HALOPS_BGR: return 3;
      default: return 4;
    }
  }

  void add_frame(int64_t images, const Extents& extents) {
    const bool has_batch = images != 1 || random_.chance(0.3);
    const Fill fill = random_.chance(0.8) ? fill_noise : random_.pick({fill_extremes, fill_constant});
    const auto add = [&](Extents shape) {
      if (has_batch) shape.insert(shape.begin(), images);
      inputs_.push_back({HALOPS_UINT8, shape, fill});
    };
    const Extents pairs{(extents[0] + 1) / 2, (extents[1] + 1) / 2, 2};
    if (options_.format == HALOPS_NV12) {
      add({3 * pairs[0], std::max<int64_t>(2 * pairs[1], has_batch ? 6 : 2)});
    } else if (options_.format == HALOPS_NV12_PLANES) {
      add(extents);
      add(pairs);
    } else {
      const int64_t channels = draw_channels();
      const bool is_plain = channels == 1 && !has_batch && random_.chance(0.6);
      add(is_plain ? extents : Extents{extents[0], extents[1], channels});
    }
  }

  Random& random_;
  Options& options_;
  std::vector<Input> inputs_;
};

void draw_formats(Random& random, Options& options) {
  options.format = random.enumerator(HALOPS_FORMAT_UNSET, HALOPS_NV12_PLANES);
  options.color_matrix = random.pick({HALOPS_BT601, HALOPS_BT601, HALOPS_BT709});
  options.full_range = random.chance(0.3);
  options.out_format = options.format <= HALOPS_GRAY && random.chance(0.4)
                           ? HALOPS_GRAY
                           : random.pick<halops_format>({HALOPS_FORMAT_UNSET, HALOPS_RGB, HALOPS_BGR});
  options.out_layout = random.pick({HALOPS_NCHW, HALOPS_NHWC});
}

// No entry, one, or one for each channel of the output.
template <typename DrawEntry>
halops_reals draw_channel_list(Random& random, const Options& options, DrawEntry draw_entry) {
  std::vector<double> list(std::min(random.pick({0, 1, 3, 3}), options.out_format == HALOPS_GRAY ? 1 : 3));
  for (double& entry : list) entry = draw_entry();
  return reals(list);
}

void draw_fit(Random& random, Options& options) {
  options.fit = random.enumerator(HALOPS_FIT_STRETCH, HALOPS_FIT_LETTERBOX);
  options.pad_value =
      draw_channel_list(random, options, [&] { return static_cast<double>(random.between(0, 255)); });
  if (options.fit == HALOPS_FIT_CENTER_CROP && random.chance(0.6)) {
    const int64_t size = std::min(options.sizes.values[0], options.sizes.values[1]);
    options.shorter_side = random.between(size / 2 + 1, size * 3 / 2 + 4);
  }
  if (options.fit != HALOPS_FIT_LETTERBOX) return;
  if (random.chance(0.3)) options.anchor = HALOPS_ANCHOR_TOP_LEFT;
  if (random.chance(0.4)) options.enlarge = random.pick({HALOPS_OFF, HALOPS_OFF, HALOPS_ON});
  if (random.chance(0.3)) options.pad_multiple = random.pick({1, 2, 5, 8, 32});
}

void draw_resampling(Random& random, Options& options) {
  auto resize = defaults<halops_resize_options>();
  resize.like = random.enumerator(HALOPS_LIKE_ONNX, HALOPS_LIKE_PILLOW13);
  draw_mode(random, /*nearest=*/random.chance(0.15), resize);
  if (random.chance(0.1)) {  // OpenCV's linear has arithmetic of its own.
    options.like = HALOPS_LIKE_OPENCV;
    return;
  }
  options.like = resize.like;
  options.mode = resize.mode;
  if (resize.coordinates != HALOPS_TF_CROP_AND_RESIZE) options.coordinates = resize.coordinates;
  options.nearest_rounding = resize.nearest_rounding;
  options.antialias = resize.antialias;
  options.exclude_outside = resize.exclude_outside;
  // Weights this large are all that takes a GPU to the general kernel.
  const bool is_wild = resize.mode == HALOPS_RESIZE_CUBIC && random.chance(0.2);
  options.cubic_coeff_a = is_wild ? number(-30) : resize.cubic_coeff_a;
}

void draw_values(Random& random, Options& options) {
  options.out_dtype = random.pick<halops_dtype>({HALOPS_DTYPE_UNSET, HALOPS_FLOAT32, HALOPS_FLOAT16,
                                                 HALOPS_FLOAT16, HALOPS_INT8, HALOPS_UINT8, HALOPS_UINT8});
  if (options.out_dtype == HALOPS_UINT8 && random.chance(0.5)) return;
  // Round numbers make ties.
  const bool is_round = random.chance(0.3);
  if (is_round || random.chance(0.3)) options.scale = is_round ? number(1) : number(random.ratio(0.002, 2));
  const double span = 255 * value_or(options.scale, 1.0 / 255);
  options.mean = draw_channel_list(random, options, [&] {
    return is_round ? static_cast<double>(random.between(0, 510)) / 2 : random.real(-0.2, 1) * span;
  });
  options.std = draw_channel_list(random, options, [&] {
    return is_round ? random.pick({1.0, 2.0, 0.5, -1.0}) : random.ratio(0.2, 2);
  });
  if (options.out_dtype != HALOPS_INT8 && options.out_dtype != HALOPS_UINT8) return;
  options.quant_scale = number(is_round ? random.pick({1.0, 2.0, 6.0}) : span / random.ratio(60, 400));
  options.zero_point = random.between(0, 255) + (options.out_dtype == HALOPS_INT8 ? INT8_MIN : 0);
}

Call draw_any_preprocess(Random& random, Size size, bool is_wide) {
  auto options = defaults<Options>();
  const Stretch stretch = is_wide ? draw_wide_stretch(random) : draw_stretch(random, size, 2, 3);
  options.sizes = ints({std::max<int64_t>(stretch.to[0], 1), std::max<int64_t>(stretch.to[1], 1)});
  draw_formats(random, options);
  // Without a resize, a frame is only converted.
  std::vector<Input> inputs =
      FrameDrawer(random, options).draw(random.chance(0.1) ? entries(options.sizes) : stretch.from);
  draw_fit(random, options);
  draw_resampling(random, options);
  draw_values(random, options);
  return {{Operator::kPreprocess, options}, std::move(inputs)};
}

int64_t work_of(const Call& call) {
  const reference::Geometry geometry(call.input_shapes(), *call.operation.get<Options>());
  int64_t pixels = 0;
  for (const reference::FittedImage& image : geometry.images) {
    const Extents crop = image.crop();
    pixels += product(crop) + crop[0] * image.resized[1] + product(image.resized);
  }
  return pixels;
}

}  // namespace

Call draw_preprocess(Random& random, Size size) {
  const bool is_wide = size == Size::kLarge && random.chance(0.4);
  const int64_t most_work = size == Size::kSmall ? kMostSmallWork : kMostLargeWork;
  while (true) {
    Call call = draw_until_sized(size, [&] { return draw_any_preprocess(random, size, is_wide); });
    if (work_of(call) <= most_work) return call;
  }
}

}  // namespace halops::test
