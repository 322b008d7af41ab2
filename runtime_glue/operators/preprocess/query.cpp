#include "operators/preprocess/query.h"

#include <algorithm>
#include <utility>

#include "base/formula.h"
#include "base/validation.h"
#include "halops_preprocess_formula.h"
#include "operators/resize/query.h"

namespace halops::glue {
namespace {

using Extents = std::array<int64_t, 2>;

// Pillow's nearest finds a position by summing the steps before it, cropped or not.
constexpr int64_t kMostCropped = 1 << 26;

void check_combinations(const halops_preprocess_options& options) {
  const auto only_with = [&](bool is_given, const char* name, halops_fit fit, const char* fit_name) {
    if (is_given && options.fit != fit)
      refuse(name, " is given with fit=", chosen_name(options, options.fit), ", expected fit=", fit_name);
  };
  check_range("shorter_side", options.shorter_side, 0);
  check_range("pad_multiple", options.pad_multiple, 0);
  only_with(options.shorter_side != 0, "shorter_side", HALOPS_FIT_CENTER_CROP, "center_crop");
  only_with(options.anchor != HALOPS_ANCHOR_CENTER, "anchor", HALOPS_FIT_LETTERBOX, "letterbox");
  only_with(options.enlarge == HALOPS_OFF, "enlarge", HALOPS_FIT_LETTERBOX, "letterbox");
  only_with(options.pad_multiple != 0, "pad_multiple", HALOPS_FIT_LETTERBOX, "letterbox");
  if (options.coordinates == HALOPS_TF_CROP_AND_RESIZE)
    refuse("coordinates is tf_crop_and_resize, expected another: boxes do the cropping");
  query_resize(Shape{1, 1}, resize_options(options, 1, 1));
}

Extents checked_sizes(const halops_ints& sizes) {
  if (sizes.count != 2) refuse("sizes has ", sizes.count, " entries, expected the output's height and width");
  for (const int64_t size : {sizes.values[0], sizes.values[1]}) {
    if (size != HALOPS_UNKNOWN) check_range("sizes", size, 1);
  }
  return {sizes.values[0], sizes.values[1]};
}

int64_t count_images(const std::vector<Frame>& frames) {
  int64_t images = 0;
  for (const Frame& frame : frames) {
    if (frame.images == HALOPS_UNKNOWN) return HALOPS_UNKNOWN;
    images += frame.images;
  }
  if (images > kMaxExtent) refuse("the frames hold ", images, " images, expected at most ", kMaxExtent);
  return images;
}

bool has_boxes(const halops_boxes& boxes) { return boxes.count > 0 || boxes.given; }

class Cropper {
 public:
  Cropper(const std::vector<Frame>& frames, const halops_boxes& boxes) : frames_(frames), boxes_(boxes) {}

  // With only the crops filled in.
  std::vector<Placement> placements(int64_t images) const {
    std::vector<Placement> result;
    if (has_boxes(boxes_) && boxes_.count == 0) return result;
    if (boxes_.count > 1 && boxes_.count != images) {
      if (images != 1 && images != HALOPS_UNKNOWN)
        refuse("boxes has ", boxes_.count, " entries, expected one, or one for each of the ", images,
               " images");
      const auto holds_images = [](const Frame& frame) { return frame.images != 0; };
      const size_t frame = std::find_if(frames_.begin(), frames_.end(), holds_images) - frames_.begin();
      // Among several frames with unknown batches, a box may belong to any.
      const bool is_owner = images == 1 || frames_.size() == 1;
      for (int32_t box = 0; box < boxes_.count; ++box)
        result.push_back({frame, 0, 1, crop(frame, box, is_owner)});
      return result;
    }
    for (size_t frame = 0; frame < frames_.size(); ++frame) {
      const int64_t batch = frames_[frame].images;
      // A lone batch has the same extents whether it is empty or not.
      if (boxes_.count <= 1 && (batch != 0 || frames_.size() == 1))
        result.push_back({frame, 0, batch, crop(frame, 0, batch > 0)});
      for (int64_t image = 0; boxes_.count > 1 && image < batch; ++image)
        result.push_back({frame, image, 1, crop(frame, result.size(), true)});
    }
    return result;
  }

 private:
  std::array<Fitted, 2> crop(size_t frame, size_t index, bool is_owner) const {
    const auto [height, width] = frames_[frame].extents;
    if (!has_boxes(boxes_)) return {{{0, height, 0, 0}, {0, width, 0, 0}}};
    const auto [left, top, right, bottom] = boxes_.values[index];
    const auto fits = [&](int64_t start, int64_t end, int64_t extent) {
      return start >= 0 && start < end && (end <= extent || extent == HALOPS_UNKNOWN || !is_owner);
    };
    if (!fits(left, right, width) || !fits(top, bottom, height)) {
      refuse("boxes has ", left, ",", top, ",", right, ",", bottom, " at index ", index,
             ", expected left,top,right,bottom around at least one pixel of ", frames_[frame].name,
             ", whose width and height are ", Shape{width, height});
    }
    return {{{top, bottom - top, 0, 0}, {left, right - left, 0, 0}}};
  }

  const std::vector<Frame>& frames_;
  const halops_boxes& boxes_;
};

// The odd pad goes after. A crop starts where torchvision's does, which rounds halves to even.
int64_t start_in_output(int64_t resized, int64_t output, halops_anchor anchor) {
  if (anchor == HALOPS_ANCHOR_TOP_LEFT) return 0;
  if (resized <= output) return (output - resized) / 2;
  const int64_t cropped = resized - output;
  return -(cropped / 2 + static_cast<int64_t>(cropped % 4 == 3));
}

// Completes the placements, and returns the output's extents, which hold the largest of them. A batch that
// may be empty is not refused for its images.
Extents fit(std::vector<Placement>& placements, const std::vector<Frame>& frames,
            const halops_preprocess_options& options) {
  const Extents sizes = checked_sizes(options.sizes);
  std::vector<Placement> fitting;
  Extents output{};
  for (Placement& placement : placements) {
    auto& [rows, columns] = placement.axes;
    const ShapeResult result =
        result_of(halops_preprocess_formula, Extents{rows.extent, columns.extent}, sizes, options.fit,
                  options.shorter_side, options.pad_multiple, options.enlarge != HALOPS_OFF);
    if (result.fault != ShapeFault::kNone && placement.images <= 0) continue;
    refuse_fault(result, {options.shorter_side > 0 ? "shorter_side" : "sizes", "HW", "",
                          frames[placement.frame].name.c_str()});
    for (int axis = 0; axis < 2; ++axis) {
      placement.axes[axis].resized = result.values[axis];
      // A frame that may hold no image may not count.
      const bool is_unknown =
          output[axis] == HALOPS_UNKNOWN || result.values[2 + axis] == HALOPS_UNKNOWN ||
          (options.pad_multiple > 0 && placement.images == HALOPS_UNKNOWN && frames.size() > 1);
      output[axis] = is_unknown ? int64_t{HALOPS_UNKNOWN} : std::max(output[axis], result.values[2 + axis]);
    }
    fitting.push_back(placement);
  }
  placements = std::move(fitting);
  if (placements.empty()) return sizes;
  for (Placement& placement : placements) {
    for (int axis = 0; axis < 2; ++axis) {
      Fitted& fitted = placement.axes[axis];
      if (placement.images > 0 && output[axis] != HALOPS_UNKNOWN &&
          fitted.resized - output[axis] > kMostCropped) {
        refuse("center_crop would cut ", fitted.resized - output[axis], " pixels from an axis of ",
               frames[placement.frame].name, " once it is resized, expected at most ", kMostCropped,
               ": lower shorter_side or sizes");
      }
      fitted.before = start_in_output(fitted.resized, output[axis], options.anchor);
    }
  }
  return output;
}

}  // namespace

halops_resize_options resize_options(const halops_preprocess_options& options, int64_t height,
                                     int64_t width) {
  halops_resize_options resize{};
  resize.sizes = {2, {height, width}};
  resize.mode = options.mode;
  resize.like = options.like;
  resize.coordinates = options.coordinates;
  resize.nearest_rounding = options.nearest_rounding;
  resize.antialias = options.antialias;
  resize.exclude_outside = options.exclude_outside;
  resize.cubic_coeff_a = options.cubic_coeff_a;
  return resize;
}

PreprocessQuery query_preprocess(const halops_shape* frames, int32_t count,
                                 const halops_preprocess_options& options) {
  check_combinations(options);
  const Shape any_image = {1, 1, 1, 1};
  PreprocessQuery query{read_frames(frames, count, options.format),
                        {},
                        Normalization(options),
                        Layout(options.out_layout == HALOPS_NHWC ? "NHWC" : "NCHW", any_image),
                        {}};
  for (const Frame& frame : query.frames) {
    if (options.out_format == HALOPS_GRAY && frame.format != HALOPS_GRAY &&
        frame.format != HALOPS_FORMAT_UNSET)
      refuse("out_format is gray and ", frame.name, " has colours, expected gray frames");
  }
  const int64_t images = count_images(query.frames);
  query.placements = Cropper(query.frames, options.boxes).placements(images);
  const auto [height, width] = fit(query.placements, query.frames, options);
  const int64_t batch = has_boxes(options.boxes) && options.boxes.count != 1 ? options.boxes.count : images;
  const ImageExtents extents = {batch, query.normalization.channels, 1, height, width};
  query.output = query.layout.with_image_extents(any_image, extents.data());
  return query;
}

void write_mappings(const PreprocessQuery& query, halops_mapping* mappings, int32_t count) {
  for (const Placement& placement : query.placements) {
    if (placement.axes[0].resized == HALOPS_UNKNOWN || query.frames[placement.frame].images == HALOPS_UNKNOWN)
      refuse(query.frames[placement.frame].name, " or sizes has an unknown extent, expected known ones");
  }
  const int64_t images = query.output.extents[0];
  if (count != images) refuse("mapping_count is ", count, ", expected the output's batch of ", images);
  if (count > 0) required(mappings, "mappings");
  const auto scale = [](const Fitted& axis) {
    return static_cast<double>(axis.extent) / static_cast<double>(axis.resized);
  };
  const auto offset = [&](const Fitted& axis) {
    return static_cast<double>(axis.start) - static_cast<double>(axis.before) * scale(axis);
  };
  for (const Placement& placement : query.placements) {
    const auto& [rows, columns] = placement.axes;
    mappings = std::fill_n(mappings, placement.images,
                           halops_mapping{scale(columns), scale(rows), offset(columns), offset(rows)});
  }
}

}  // namespace halops::glue
