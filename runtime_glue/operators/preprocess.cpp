// preprocess: one step for each placed image, and one for each side of its padding.
#include <algorithm>
#include <utility>

#include "operators/operators.h"
#include "operators/preprocess_source.h"
#include "operators/resize_methods.h"
#include "shapes/numbers.h"

namespace halops::glue {
namespace {

using tables::IndexRange;
using tables::TapTable;

// Rows and columns of the output.
using Rectangle = std::array<IndexRange, 2>;

// Resize chooses its arithmetic by its whole tables, so cropped outputs get taps too, up to this many on a
// side.
constexpr int64_t kMostCroppedTaps = 4096;

// These entries of a table, with their sources moved by `lead`.
TapTable slice(const TapTable& table, int64_t first, int64_t count, int32_t lead) {
  const auto part = [&](const auto& list) {
    return std::decay_t<decltype(list)>(list.begin() + first * table.taps,
                                        list.begin() + (first + count) * table.taps);
  };
  TapTable result{table.taps, part(table.sources), part(table.weights), table.gain};
  for (int32_t& source : result.sources) source += lead;
  return result;
}

// The images of the output that one placement fills.
class Destination {
 public:
  Destination(const halops_tensor& output, const PreprocessQuery& query, int64_t first_image, int64_t images)
      : image_(output, query.layout),
        normalization_(query.normalization),
        offset_(first_image * image_.batch.stride) {
    image_.batch.extent = images;
  }

  const Image& image() const { return image_; }
  Rectangle whole() const { return {{{0, image_.y().extent}, {0, image_.x().extent}}}; }

  Destination within(const Rectangle& area) const {
    Destination part = *this;
    for (int axis = 0; axis < 2; ++axis) {
      part.offset_ += area[axis].begin * image_.space[1 + axis].stride;
      part.image_.space[1 + axis].extent = area[axis].size();
    }
    return part;
  }

  Step start(const Kernel& kernel, Axis batch = {}) const {
    batch.extent = image_.batch.extent;
    batch.stride[kOutput] = image_.batch.stride;
    return {kernel, {batch}};
  }

  std::string with_type(const std::string& name) const { return name + "_" + type_suffix(stored_type()); }

  void transpose() { std::swap(image_.space[1], image_.space[2]); }

  // Adds the arguments of TensorInputs in generators/preprocess_inputs.h, and the output.
  Step& finish(Step& step) const {
    add_normalization(step);
    return step.view(kOutput, stored_type(), {image_.channels, image_.x(), image_.y()}, offset_);
  }

  bool has_dense_rows() const { return is_interleaved() || image_.x().is_dense(bytes()); }

  // The same for a kernel that writes such rows, as bytes.
  Step& finish_rows(Step& step) const {
    add_normalization(step);
    const int64_t group = is_interleaved() ? 3 : 1;
    const Dim planes = {image_.channels.extent / group, image_.channels.stride};
    return step.scalar(static_cast<int32_t>(group))
        .scalar(static_cast<int32_t>(bytes()))
        .view(kOutput, bits_type(1), {{image_.x().extent * group * bytes(), 1}, image_.y(), planes}, offset_);
  }

 private:
  int64_t bytes() const { return element_bytes(normalization_.dtype); }
  halide_type_t stored_type() const {
    return bytes() == 1 ? bits_type(1) : element_type(normalization_.dtype);
  }

  bool is_interleaved() const {
    return image_.channels.extent == 3 && image_.channels.is_dense(bytes()) &&
           image_.x().is_dense(3 * bytes());
  }

  void add_normalization(Step& step) const {
    for (const float centre : normalization_.centres) step.scalar(centre);
    for (const float gain : normalization_.gains) step.scalar(gain);
    step.scalar(normalization_.quant_scale)
        .scalar(normalization_.zero_point)
        .scalar(normalization_.dtype == HALOPS_INT8);
  }

  Image image_;
  const Normalization& normalization_;
  int64_t offset_;
};

Step border_step(const Destination& border, const Normalization& normalization, halops_target target) {
  Step step = border.start(general_kernel(border.with_type("preprocess_border"), target));
  for (const uint8_t level : normalization.padding) step.scalar(level);
  return fitted(std::move(border.finish(step)));
}

class ImagePlanner {
 public:
  ImagePlanner(const Source& source, const Destination& destination, const Placement& placement,
               const halops_preprocess_options& options)
      : source_(source),
        destination_(destination),
        axes_(placement.axes),
        swaps_(options.out_format != HALOPS_GRAY && source.is_bgr() != (options.out_format == HALOPS_BGR)) {
    const Shape crop = {axes_[0].extent, axes_[1].extent};
    const halops_resize_options resize = resize_options(options, axes_[0].resized, axes_[1].resized);
    Spatial<IndexRange> outputs = {{{0, 1}}};
    const auto first_kept = [&](int axis) { return std::max<int64_t>(-axes_[axis].before, 0); };
    const auto kept = [&](int axis) { return destination.image().space[1 + axis].extent; };
    for (int axis = 0; axis < 2; ++axis) {
      outputs[1 + axis] = {std::max<int64_t>(first_kept(axis) - kMostCroppedTaps, 0),
                           std::min(first_kept(axis) + kept(axis) + kMostCroppedTaps, axes_[axis].resized)};
    }
    passes_ =
        ResizeRules(crop, query_resize(crop, resize), resize, HALOPS_UINT8, HALOPS_UINT8).passes(outputs);
    for (int axis = 0; axis < 2; ++axis) {
      TapTable& table = passes_.taps[1 + axis];
      table = slice(table, first_kept(axis) - outputs[1 + axis].begin, kept(axis), source.lead(axis));
    }
  }

  Step step(halops_target target) const {
    if (auto step = tuned_step(target)) return *std::move(step);
    return fitted(by_pixels(general_kernel(destination_.with_type("preprocess_general"), target), kDouble));
  }

 private:
  const TapTable& rows() const { return passes_.taps[1]; }
  const TapTable& columns() const { return passes_.taps[2]; }
  Methods methods() const { return {passes_, rows(), HALOPS_UINT8}; }

  std::optional<Step> tuned_step(halops_target target) const {
    if (!methods().has_small_gains() || methods().has_many_taps()) return {};
    if (is_gpu(target)) return on_gpu(target);
    if (!destination_.has_dense_rows()) return {};
    return passes_.only_pick() ? by_picking(target) : by_rows(target);
  }

  std::optional<Step> on_gpu(halops_target target) const {
    const Arithmetic arithmetic = passes_.rounds ? kPillow : kFloat;
    const Kernel* kernel =
        tuned_kernel(destination_.with_type("preprocess_" + name_of(arithmetic) + "_windows"), target, 0);
    if (kernel == nullptr) return {};
    return if_it_fits(by_pixels(*kernel, arithmetic));
  }

  std::optional<Step> by_picking(halops_target target) const {
    constexpr int64_t kLeastPixels = 8;
    const int64_t width = destination_.image().x().extent;
    const Kernel* kernel = tuned_kernel(destination_.with_type("preprocess_nearest"), target, 4 * width);
    if (kernel == nullptr || width < kLeastPixels) return {};
    Step step = destination_.start(*kernel, source_.batch());
    source_.add_flat_to(step);
    step.table(columns().sources).table(rows().sources).scalar(swaps_);
    return if_it_fits(std::move(destination_.finish(step).cost(2)));
  }

  std::optional<Step> by_rows(halops_target target) const {
    const Fitted& across = axes_[1];
    for (const RowMethod method : methods().for_rows(axes_[0].resized > axes_[0].extent)) {
      const Kernel* kernel =
          tuned_kernel("preprocess_" + name_of(method.arithmetic) + method.order(), target,
                       methods().widest_vectors(method, source_.colours(), across.extent, across.resized));
      if (kernel == nullptr) continue;
      Step step = destination_.start(*kernel, source_.batch());
      source_.add_flat_to(step);
      add_taps(step, columns(), method.arithmetic, method.x_first, HALOPS_UINT8);
      add_taps(step, rows(), method.arithmetic, !method.x_first, HALOPS_UINT8);
      destination_.finish_rows(step.scalar(passes_.clips).scalar(swaps_));
      return if_it_fits(std::move(step.cost(methods().cost(across.extent, across.resized))));
    }
    return {};
  }

  // These kernels filter their x first.
  Step by_pixels(const Kernel& kernel, Arithmetic arithmetic) const {
    Source source = source_;
    Destination destination = destination_;
    if (passes_.y_first) {
      source.transpose();
      destination.transpose();
    }
    Step step = destination.start(kernel, source.batch());
    source.add_to(step);
    add_taps(step, passes_.y_first ? rows() : columns(), arithmetic, true, HALOPS_UINT8);
    add_taps(step, passes_.y_first ? columns() : rows(), arithmetic, false, HALOPS_UINT8);
    destination.finish(step.scalar(passes_.clips).scalar(passes_.rounds).scalar(swaps_));
    return std::move(step.cost(16 * (rows().taps + columns().taps)));
  }

  const Source& source_;
  const Destination& destination_;
  std::array<Fitted, 2> axes_;
  bool swaps_;
  Passes passes_;
};

Rectangle covered(const Placement& placement, const Rectangle& whole) {
  Rectangle area{};
  for (int axis = 0; axis < 2; ++axis) {
    const Fitted& fitted = placement.axes[axis];
    area[axis] = {std::max<int64_t>(fitted.before, 0),
                  std::min(fitted.before + fitted.resized, whole[axis].end)};
  }
  return area;
}

std::array<Rectangle, 4> around(const Rectangle& area, const Rectangle& whole) {
  const auto& [rows, columns] = area;
  return {{{{{0, rows.begin}, whole[1]}},
           {{{rows.end, whole[0].end}, whole[1]}},
           {{rows, {0, columns.begin}}},
           {{rows, {columns.end, whole[1].end}}}}};
}

void expect_bytes(const Operands& frame, int64_t index) {
  for (const Role role : {kInput, kSecond}) {
    if (frame.has(role) && frame[role].dtype != HALOPS_UINT8)
      refuse(frame.names[role], " at index ", index, " has dtype ", halops_dtype_name(frame[role].dtype),
             ", expected uint8");
  }
}

}  // namespace

void plan_preprocess(Parts& parts, const halops_preprocess_options& options, halops_target target) {
  std::vector<halops_shape> shapes;
  for (const Part& part : parts) {
    expect_bytes(part.operands, &part - parts.data());
    for (int role = 0; role < part.operands.input_count(); ++role)
      shapes.push_back(part.operands.tensors[role].shape);
  }
  const PreprocessQuery query = query_preprocess(shapes.data(), static_cast<int32_t>(shapes.size()), options);
  if (!parts.front().operands.expect_output(query.output, query.normalization.dtype)) return;

  int64_t first_image = 0;
  for (const Placement& placement : query.placements) {
    auto& [call, steps] = parts[placement.frame];
    const Destination images(call[kOutput], query, std::exchange(first_image, first_image + placement.images),
                             placement.images);
    const Rectangle area = covered(placement, images.whole());
    for (const Rectangle& border : around(area, images.whole())) {
      if (border[0].size() > 0 && border[1].size() > 0)
        steps.push_back(border_step(images.within(border), query.normalization, target));
    }
    const Source source(call, query.frames[placement.frame], placement, options);
    steps.push_back(ImagePlanner(source, images.within(area), placement, options).step(target));
  }
}

}  // namespace halops::glue
