#include "operators/preprocess/source.h"

#include <algorithm>
#include <cstdlib>

namespace halops::glue {

Source::Source(const Operands& call, const Frame& frame, const Placement& placement,
               const halops_preprocess_options& options)
    : is_nv12_(frame.is_nv12()),
      is_bgr_(frame.format == HALOPS_BGR || frame.format == HALOPS_BGRA),
      matrix_(tables::yuv_matrix(options.color_matrix, options.full_range)) {
  const auto whole = [&](Role role) {
    const halops_tensor& tensor = call[role];
    const int first = frame.batch_rank;
    for (int axis = first; axis < tensor.shape.rank; ++axis) {
      if (std::abs(tensor.strides[axis]) > kMaxExtent)
        refuse_far_stride(call.names[role], tensor.strides[axis]);
    }
    batch_.stride[role] = first == 0 ? 0 : dim_of(tensor, 0).stride;
    return Pixels{{role, placement.first_image * batch_.stride[role]},
                  HALOPS_UINT8,
                  dim_of(tensor, tensor.shape.rank > first + 2 ? first + 2 : Layout::kAbsent),
                  dim_of(tensor, first + 1),
                  dim_of(tensor, first)};
  };
  pixels_ = whole(kInput);
  chroma_ = {{kInput}, HALOPS_UINT8, {2, 0}, {}, {}};
  if (frame.format == HALOPS_NV12_PLANES) {
    chroma_ = whole(kSecond);
  } else if (is_nv12_) {
    chroma_ = {pixels_.at + frame.extents[0] * pixels_.y.stride,
               HALOPS_UINT8,
               {2, pixels_.x.stride},
               {1, 2 * pixels_.x.stride},
               pixels_.y};
  }

  std::array<IndexRange, 2> crop{};
  for (int axis = 0; axis < 2; ++axis) {
    const Fitted& fitted = placement.axes[axis];
    leads_[axis] = is_nv12_ ? static_cast<int32_t>(fitted.start % 2) : 0;
    crop[axis] = {fitted.start - leads_[axis], fitted.start + fitted.extent};
  }
  if (is_nv12_) {
    // With the whole of the last pair, if the frame has it.
    crop[1].end = std::min(crop[1].end + crop[1].end % 2, frame.extents[1]);
    const auto halved = [](IndexRange range) { return IndexRange{range.begin / 2, (range.end + 1) / 2}; };
    chroma_ = chroma_.rows(halved(crop[0])).columns(halved(crop[1]));
    pixels_.channels = {3, 0};
  }
  pixels_ = pixels_.rows(crop[0]).columns(crop[1]);
  // frame[..., ::-1] is the same memory in the other order, and so keeps its flat rows.
  if (pixels_.channels.extent == 3 && pixels_.channels.stride < 0) {
    pixels_ = pixels_.reversed();
    is_bgr_ = !is_bgr_;
  }
}

Pixels Source::load(Tiler& tiler, const InputWindow& window, int64_t least_width) const {
  return load(tiler, window, least_width, false, nullptr);
}

void Source::convert(Tiler& tiler, const InputWindow& window, bool swaps, const Pixels& output) const {
  tiler.finish(load(tiler, window, 0, swaps, &output), output);
}

Pixels Source::load(Tiler& tiler, const InputWindow& window, int64_t least_width, bool swaps,
                    const Pixels* output) const {
  // A U, V pair serves two rows and two columns.
  const IndexRange pairs = {window.columns.begin / 2, (window.columns.end + 1) / 2};
  const IndexRange rows = {window.rows.begin / 2 * 2, window.rows.end};
  const auto kernel = tiler.machine().require(contracts::load_nv12);
  const int64_t width = std::max<int64_t>(2 * pairs.size(), kernel.least_extent);
  Pixels luma = pixels_.rows(rows).columns({2 * pairs.begin, std::min(2 * pairs.end, pixels_.x.extent)});
  luma.channels = {};
  luma = tiler.load(luma, {}, HALOPS_UINT8, width);
  const Pixels chroma = tiler.load(chroma_.rows({rows.begin / 2, (rows.end + 1) / 2}).columns(pairs), {},
                                   HALOPS_UINT8, width / 2);

  const int64_t skipped = window.columns.begin % 2;
  Pixels shape = luma;
  shape.channels.extent = 3;
  shape.y.extent = window.picked.count > 0 ? window.picked.count : window.rows.size();
  const Pixels rgb = output != nullptr && output->x.extent == width && skipped == 0
                         ? *output
                         : tiler.allocate(shape, HALOPS_UINT8, least_width + skipped);

  contracts::Nv12Arguments arguments;
  arguments.rows = window.picked;
  arguments.first_row = window.rows.begin - rows.begin;
  arguments.matrix = matrix_;
  arguments.swaps = swaps;
  for (const IndexRange columns : whole_blocks(width, kernel.least_extent)) {
    const Pixels own_luma = luma.columns(columns);
    const Pixels own_chroma = chroma.columns({columns.begin / 2, columns.end / 2});
    const Pixels own_rgb = rgb.columns(columns);
    arguments.luma = own_luma.flat_view(kInput);
    arguments.chroma = own_chroma.flat_view(kSecond);
    arguments.output = own_rgb.flat_view(kOutput);
    tiler.add(linked(Step(kernel, arguments, {}), own_luma, own_rgb, own_chroma.at));
  }
  return rgb.columns({skipped, skipped + std::max(window.columns.size(), least_width)});
}

void Source::transpose() {
  pixels_ = pixels_.transposed();
  chroma_ = chroma_.transposed();
}

contracts::FrameArguments Source::arguments() const {
  contracts::FrameArguments frame;
  // Gray and Y have a stride of 0, and so repeat.
  frame.pixels = {
      kInput, HALOPS_UINT8, {{{3, pixels_.channels.stride}, pixels_.x, pixels_.y}}, pixels_.at.offset};
  frame.chroma = chroma_.view(*chroma_.at.tensor);
  frame.chroma.offset = chroma_.at.offset;
  frame.is_nv12 = is_nv12_;
  frame.matrix = matrix_;
  return frame;
}

}  // namespace halops::glue
