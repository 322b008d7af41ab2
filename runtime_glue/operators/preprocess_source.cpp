#include "operators/preprocess_source.h"

#include <utility>

namespace halops::glue {
namespace {

// The kernels that filter along x first load this much at once.
constexpr int64_t kShortestFlatRow = 16;

}  // namespace

Source::Source(const Operands& call, const Frame& frame, const Placement& placement,
               const halops_preprocess_options& options)
    : is_nv12_(frame.is_nv12()),
      is_bgr_(frame.format == HALOPS_BGR || frame.format == HALOPS_BGRA),
      matrix_(tables::yuv_matrix(options.color_matrix, options.full_range)) {
  const auto whole = [&](Role role) {
    const halops_tensor& tensor = call[role];
    const int first = frame.batch_rank;
    batch_.stride[role] = first == 0 ? 0 : dim_of(tensor, 0).stride;
    return Plane{role,
                 placement.first_image * batch_.stride[role],
                 dim_of(tensor, tensor.shape.rank > first + 2 ? first + 2 : Layout::kAbsent),
                 {dim_of(tensor, first), dim_of(tensor, first + 1)}};
  };
  pixels_ = whole(kInput);
  if (frame.format == HALOPS_NV12_PLANES) {
    chroma_ = whole(kSecond);
  } else if (is_nv12_) {
    const auto [rows, columns] = pixels_.space;
    chroma_ = {kInput,
               pixels_.offset + frame.extents[0] * rows.stride,
               {2, columns.stride},
               {rows, {1, 2 * columns.stride}}};
  } else {
    channels_ = pixels_.channels.extent;
  }

  for (int axis = 0; axis < 2; ++axis) {
    const Fitted& crop = placement.axes[axis];
    leads_[axis] = is_nv12_ ? static_cast<int32_t>(crop.start % 2) : 0;
    pixels_.offset += (crop.start - leads_[axis]) * pixels_.space[axis].stride;
    pixels_.space[axis].extent = crop.extent + leads_[axis];
    if (!is_nv12_) continue;
    chroma_.offset += crop.start / 2 * chroma_.space[axis].stride;
    chroma_.space[axis].extent = (pixels_.space[axis].extent + 1) / 2;
  }
  // frame[..., ::-1] is the same memory in the other order, and so keeps its flat rows.
  if (channels_ == 3 && pixels_.channels.stride < 0) {
    pixels_.offset += 2 * pixels_.channels.stride;
    pixels_.channels.stride *= -1;
    is_bgr_ = !is_bgr_;
  }
}

void Source::transpose() {
  for (Plane* plane : {&pixels_, &chroma_}) std::swap(plane->space[0], plane->space[1]);
}

bool Source::has_flat_rows() const {
  return !is_nv12_ && pixels_.channels.is_dense(1) && pixels_.space[1].is_dense(channels_) &&
         width() * channels_ >= kShortestFlatRow;
}

void Source::add_to(Step& step) const {
  // Gray and Y have a stride of 0, and so repeat.
  step.view(kInput, bits_type(1), {{3, pixels_.channels.stride}, pixels_.space[1], pixels_.space[0]},
            pixels_.offset);
  step.view(chroma_.role, bits_type(1), {{2, chroma_.channels.stride}, chroma_.space[1], chroma_.space[0]},
            chroma_.offset);
  step.scalar(is_nv12_);
  for (const int32_t entry : matrix_) step.scalar(entry);
}

void Source::add_flat_to(Step& step) const {
  add_to(step);
  const bool is_flat = has_flat_rows();
  step.view(kInput, bits_type(1), {{is_flat ? width() * channels_ : 1, 1}, pixels_.space[0]}, pixels_.offset);
  step.scalar(is_flat).scalar(static_cast<int32_t>(is_flat ? channels_ : 3));
}

}  // namespace halops::glue
