#include "reference/preprocess_geometry.h"

#include <cmath>

#include "reference/layout.h"

namespace halops::test::reference {
namespace {

double real(int64_t value) { return static_cast<double>(value); }

std::vector<FittedImage> crops_of(const std::vector<Frame>& frames, const halops_boxes& boxes) {
  std::vector<FittedImage> images;
  for (const Frame& frame : frames) {
    const halops_box whole{0, 0, static_cast<int32_t>(frame.width), static_cast<int32_t>(frame.height)};
    for (int64_t image = 0; image < frame.images; ++image) images.push_back({frame, image, whole});
  }
  if (boxes.count == 0 && !boxes.given) return images;
  if (images.size() == 1 || boxes.count == 0) {
    const std::vector<FittedImage> sources = std::exchange(images, {});
    for (int32_t k = 0; k < boxes.count; ++k) images.push_back(sources.front());
  }
  for (size_t k = 0; k < images.size(); ++k) images[k].box = boxes.values[boxes.count == 1 ? 0 : k];
  return images;
}

Extents with_shorter_side(const Extents& crop, int64_t side) {
  const int64_t shorter = std::min(crop[0], crop[1]);
  return {crop[0] * side / shorter, crop[1] * side / shorter};
}

Extents covering(const Extents& crop, const Extents& sizes) {
  const Extents as_high{sizes[0], crop[1] * sizes[0] / crop[0]};
  return as_high[1] >= sizes[1] ? as_high : Extents{crop[0] * sizes[1] / crop[1], sizes[1]};
}

// In float64, as YOLO's recipe is.
Extents letterboxed(const Extents& crop, const Extents& sizes, bool may_enlarge) {
  const double fitting = std::min(real(sizes[0]) / real(crop[0]), real(sizes[1]) / real(crop[1]));
  const double r = may_enlarge ? fitting : std::min(fitting, 1.0);
  const auto scaled = [&](int64_t extent) { return std::max<int64_t>(std::llrint(real(extent) * r), 1); };
  return {scaled(crop[0]), scaled(crop[1])};
}

Extents resized_extents(const Extents& crop, const halops_preprocess_options& options) {
  Extents sizes = entries(options.sizes);
  if (options.fit == HALOPS_FIT_STRETCH) return sizes;
  if (options.fit == HALOPS_FIT_LETTERBOX) return letterboxed(crop, sizes, options.enlarge != HALOPS_OFF);
  return options.shorter_side > 0 ? with_shorter_side(crop, options.shorter_side) : covering(crop, sizes);
}

int64_t corner_of(int64_t resized, int64_t output, halops_anchor anchor) {
  if (anchor == HALOPS_ANCHOR_TOP_LEFT) return 0;
  return resized > output ? -std::llrint(real(resized - output) / 2) : (output - resized) / 2;
}

}  // namespace

Geometry::Geometry(const std::vector<Extents>& tensors, const halops_preprocess_options& options)
    : images(crops_of(frames_of(tensors, options.format), options.boxes)), output(entries(options.sizes)) {
  for (FittedImage& image : images) image.resized = resized_extents(image.crop(), options);
  const bool has_no_box = options.boxes.given && options.boxes.count == 0;
  if (std::vector<Frame> frames = frames_of(tensors, options.format);
      frames.size() == 1 && frames[0].images == 0 && !has_no_box) {
    // A lone empty batch has the extents of a batch of one.
    std::vector<Extents> one = tensors;
    one[0][0] = 1;
    if (options.boxes.count == 1 || frames[0].height * frames[0].width > 0)
      output = Geometry(one, options).output;
    return;
  }
  for (size_t axis = 0; axis < 2; ++axis) {
    if (options.pad_multiple > 0 && !images.empty()) {
      const int64_t size = std::exchange(output[axis], 0);
      for (const FittedImage& image : images) {
        const int64_t padding = (size - image.resized[axis]) % options.pad_multiple;
        output[axis] = std::max(output[axis], image.resized[axis] + padding);
      }
    }
    for (FittedImage& image : images)
      image.corner.push_back(corner_of(image.resized[axis], output[axis], options.anchor));
  }
}

}  // namespace halops::test::reference
