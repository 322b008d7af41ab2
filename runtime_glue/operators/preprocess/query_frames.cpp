#include "operators/preprocess/query_frames.h"

#include <algorithm>
#include <utility>

#include "base/refusal.h"
#include "base/validation.h"

namespace halops::glue {
namespace {

bool may_be(int64_t extent, int64_t expected) {
  return extent == HALOPS_UNKNOWN || expected == HALOPS_UNKNOWN || extent == expected;
}

int channels_of(halops_format format) {
  if (format == HALOPS_GRAY) return 1;
  return format == HALOPS_RGB || format == HALOPS_BGR ? 3 : 4;
}

Frame with_axes(std::string name, halops_format format, const halops_shape& shape, int batch_rank) {
  return {std::move(name),
          format,
          batch_rank,
          batch_rank == 1 ? shape.extents[0] : 1,
          {shape.extents[batch_rank], shape.extents[batch_rank + 1]}};
}

Frame read_pixels(std::string name, const halops_shape& shape, halops_format format) {
  if (shape.rank < 2 || shape.rank > 4) refuse(name, " has shape ", shape, ", expected HW, HWC or NHWC");
  const int64_t channels = shape.rank == 2 ? 1 : shape.extents[shape.rank - 1];
  if (format != HALOPS_FORMAT_UNSET && !may_be(channels, channels_of(format))) {
    refuse(name, " has shape ", shape, ", expected HWC or NHWC with ", channels_of(format),
           " in C for its format");
  }
  for (const halops_format plain : {HALOPS_GRAY, HALOPS_RGB, HALOPS_RGBA}) {
    if (format == HALOPS_FORMAT_UNSET && channels == channels_of(plain)) format = plain;
  }
  if (format == HALOPS_FORMAT_UNSET && channels != HALOPS_UNKNOWN)
    refuse(name, " has shape ", shape, ", expected HW, or HWC or NHWC with 1, 3 or 4 channels");
  return with_axes(std::move(name), format, shape, shape.rank == 4 ? 1 : 0);
}

Frame read_plane(std::string name, const halops_shape& shape, halops_format format) {
  if (shape.rank < 2 || shape.rank > 3) refuse(name, " has shape ", shape, ", expected HW or NHW for NV12");
  return with_axes(std::move(name), format, shape, shape.rank - 2);
}

Frame read_nv12(std::string name, const halops_shape& shape) {
  Frame frame = read_plane(std::move(name), shape, HALOPS_NV12);
  auto& [rows, width] = frame.extents;
  // An HWC picture would pass for a batch of very narrow frames.
  const bool is_picture = shape.rank == 3 && width >= 1 && width <= 4;
  if (is_picture || (rows > 0 && rows % 3 != 0) || (width > 0 && width % 2 != 0))
    refuse(frame.name, " has shape ", shape,
           ", expected [H * 3 / 2, W] or a batch of those for nv12, with even H and W");
  if (rows > 0) rows = rows / 3 * 2;
  return frame;
}

Frame read_nv12_planes(std::string name, const halops_shape& luma, const halops_shape& chroma) {
  Frame frame = read_plane(std::move(name), luma, HALOPS_NV12_PLANES);
  halops_shape expected = luma;
  for (int axis = frame.batch_rank; axis < luma.rank; ++axis) {
    if (luma.extents[axis] > 0) expected.extents[axis] = (luma.extents[axis] + 1) / 2;
  }
  expected.extents[expected.rank++] = 2;
  if (!std::equal(chroma.extents, chroma.extents + chroma.rank, expected.extents,
                  expected.extents + expected.rank, may_be))
    refuse("the UV plane of ", frame.name, " has shape ", chroma, ", expected ", expected);
  if (frame.images == HALOPS_UNKNOWN) frame.images = chroma.extents[0];
  return frame;
}

}  // namespace

int tensors_to_frame(halops_format format, int32_t count) {
  if (count < 1) refuse("there are ", count, " frames, expected at least one");
  if (format != HALOPS_NV12_PLANES) return 1;
  if (count % 2 != 0) refuse("frames has ", count, " tensors, expected pairs of Y and UV for nv12_planes");
  return 2;
}

std::vector<Frame> read_frames(const halops_shape* shapes, int32_t count, halops_format format) {
  const int tensors = tensors_to_frame(format, count);
  required(shapes, "frames");
  std::vector<Frame> frames;
  for (int32_t i = 0; i < count; i += tensors) {
    std::string name = count == tensors ? "the frame" : "frame " + std::to_string(frames.size());
    const halops_shape& shape = checked_shape(&shapes[i], name.c_str());
    if (format == HALOPS_NV12_PLANES) {
      frames.push_back(read_nv12_planes(std::move(name), shape, checked_shape(&shapes[i + 1], "a UV plane")));
    } else {
      frames.push_back(format == HALOPS_NV12 ? read_nv12(std::move(name), shape)
                                             : read_pixels(std::move(name), shape, format));
    }
  }
  return frames;
}

}  // namespace halops::glue
