// preprocess: a resize between a frame's loader and a normalizing finisher, and a fill for each side of its
// padding.
#include <algorithm>
#include <utility>

#include "operators/common/candidates.h"
#include "operators/common/planners.h"
#include "operators/preprocess/source.h"
#include "operators/resize/general.h"
#include "operators/resize/plan_cpu.h"
#include "operators/resize/taps.h"
#include "operators/resize/tiles.h"

namespace halops::glue {
namespace {

using tables::TapTable;

// Rows and columns of the output.
using Rectangle = std::array<IndexRange, 2>;

// Resize chooses its arithmetic by its whole tables, so cropped outputs get taps too, up to this many on a
// side.
constexpr int64_t kMostCroppedTaps = 4096;

// Some of the output's images, or a rectangle of them.
struct Destination {
  Pixels pixels;
  Dim images;
  const Normalization& normalization;

  Destination within(const Rectangle& area) const {
    return {pixels.rows(area[0]).columns(area[1]), images, normalization};
  }

  Axes batch(Axis source = {}) const {
    return {{images.extent, {source.stride[kInput], source.stride[kSecond], images.stride}}};
  }

  contracts::Variant variant() const { return {HALOPS_UINT8, pixels.dtype}; }
  contracts::Variant variant(Arithmetic arithmetic) const {
    return variant_of(arithmetic, HALOPS_UINT8, pixels.dtype);
  }

  contracts::TensorArguments tensor() const {
    return {normalization.centres, normalization.gains, normalization.quant_scale, normalization.zero_point,
            normalization.dtype == HALOPS_INT8};
  }

  contracts::View<3> view() const {
    contracts::View<3> view = pixels.view(kOutput);
    view.offset = pixels.at.offset;
    return view;
  }
};

Step border_step(const Destination& border, const Machine& machine) {
  const contracts::BorderArguments arguments{border.normalization.padding, border.tensor(), border.view()};
  return fitted({machine.require(contracts::preprocess_border, border.variant()), arguments, border.batch()});
}

// Resize's own tables, cut to the outputs that are kept.
Passes passes_of(const Placement& placement, const Source& source, const Pixels& kept,
                 const halops_preprocess_options& options) {
  const auto& axes = placement.axes;
  const Shape crop = {axes[0].extent, axes[1].extent};
  const halops_resize_options resize = resize_options(options, axes[0].resized, axes[1].resized);
  const std::array<int64_t, 2> counts = {kept.y.extent, kept.x.extent};
  const auto first_kept = [&](int axis) { return std::max<int64_t>(-axes[axis].before, 0); };
  Spatial<IndexRange> outputs = {{{0, 1}}};
  for (int axis = 0; axis < 2; ++axis) {
    outputs[1 + axis] = {std::max<int64_t>(first_kept(axis) - kMostCroppedTaps, 0),
                         std::min(first_kept(axis) + counts[axis] + kMostCroppedTaps, axes[axis].resized)};
  }
  Passes passes =
      ResizeRules(crop, query_resize(crop, resize), resize, HALOPS_UINT8, HALOPS_UINT8).passes(outputs);
  for (int axis = 0; axis < 2; ++axis) {
    TapTable& table = passes.taps[1 + axis];
    if (table.outputs() > counts[axis] || source.lead(axis) != 0)
      table = table.slice(first_kept(axis) - outputs[1 + axis].begin, counts[axis], source.lead(axis));
  }
  return passes;
}

class ImagePlanner {
 public:
  ImagePlanner(const Source& source, const Destination& destination, const Placement& placement,
               const halops_preprocess_options& options, const Machine& machine)
      : source_(source),
        destination_(destination),
        machine_(machine),
        swaps_(options.out_format != HALOPS_GRAY && source.is_bgr() != (options.out_format == HALOPS_BGR)),
        passes_(passes_of(placement, source, destination.pixels, options)),
        planes_{&passes_,
                &passes_.taps[2],
                &passes_.taps[1],
                source.pixels(),
                destination.pixels,
                destination.batch(source.batch()),
                1 / passes_.growth[2],
                1 / passes_.growth[1]} {
    if (source.is_nv12())
      planes_.load = [this](Tiler& tiler, const InputWindow& window, int64_t least_width) {
        return source_.load(tiler, window, least_width);
      };
    if (takes_levels() && !swaps_) return;
    planes_.finish = [this](Tiler& tiler, const Pixels& levels, const Pixels& tile) {
      normalize(tiler, levels, tile);
    };
  }

  Work work() const {
    if (machine_.is_gpu()) return only(on_gpu());
    auto work = first_of<Work>(*this, {&ImagePlanner::by_converting, &ImagePlanner::by_picking,
                                       &ImagePlanner::by_tuned_resize, &ImagePlanner::by_general_resize});
    if (!work)
      refuse("a frame or the output has a stride of 2^31 or more within an image, expected at most ",
             kMaxExtent);
    return *std::move(work);
  }

 private:
  void normalize(Tiler& tiler, const Pixels& levels, const Pixels& tile) const {
    const contracts::NormalizeArguments arguments{levels.view(kInput), swaps_, destination_.tensor(),
                                                  tile.view(kOutput)};
    tiler.add(machine_.require(contracts::normalize, destination_.variant()), arguments, levels, tile);
  }

  // Whether the output can be written as a resized image is.
  bool takes_levels() const {
    const Pixels& output = destination_.pixels;
    return destination_.normalization.keeps_levels() && output.has_flat_rows() &&
           output.channels.extent == source_.pixels().channels.extent;
  }

  // Where nothing is resized.
  Offer<Work> by_converting() const {
    if (!planes_.columns->is_range() || !planes_.rows->is_range()) return {};
    return {"preprocess_converted", [this]() -> std::optional<Work> {
              const Pixels& output = destination_.pixels;
              const auto tiles_of = [&](int64_t extent, int64_t most) {
                return even_ranges(extent, machine_.cuts_tiles() ? most : extent);
              };
              constexpr int64_t kTilePixels = kTileBytes / 8;
              Tiler tiler(machine_, planes_.outer);
              for (const IndexRange rows : tiles_of(output.y.extent, kTilePixels / output.x.extent)) {
                for (const IndexRange columns : tiles_of(output.x.extent, kTilePixels))
                  convert_tile(tiler, rows, columns);
              }
              Work work;
              if (!std::move(tiler).append_to(work)) return {};
              return work;
            }};
  }

  void convert_tile(Tiler& tiler, IndexRange rows, IndexRange columns) const {
    const auto inputs_of = [](const TapTable& table, IndexRange outputs) {
      return IndexRange{table.sources[outputs.begin], table.sources[outputs.end - 1] + 1};
    };
    const InputWindow window{inputs_of(*planes_.columns, columns), inputs_of(*planes_.rows, rows), {}};
    const Pixels tile = destination_.pixels.rows(rows).columns(columns);
    tiler.start_tile();
    if (!source_.is_nv12())
      return normalize(
          tiler, tiler.load(source_.pixels().rows(window.rows).columns(window.columns), {}, HALOPS_UINT8),
          tile);
    if (takes_levels()) return source_.convert(tiler, window, swaps_, tile);
    normalize(tiler, source_.load(tiler, window, 0), tile);
  }

  Offer<Work> by_picking() const {
    // Converting whole rows of NV12 costs about a tenth as much for each pixel.
    constexpr double kLeastNv12Step = 8;
    if (source_.is_nv12() && planes_.column_step < kLeastNv12Step) return {};
    const Pixels& output = destination_.pixels;
    const auto kernel = machine_.find(contracts::preprocess_nearest, destination_.variant(), output.x.extent);
    if (!kernel || !passes_.only_pick() || !(output.has_planar_rows() || output.has_flat_rows())) return {};
    return {"preprocess_nearest", [=] {
              constexpr int64_t kWordBytes = 4;
              const Pixels& frame = source_.pixels();
              contracts::PickArguments arguments;
              arguments.frame = source_.arguments();
              arguments.is_flat =
                  !source_.is_nv12() && frame.has_flat_rows() && frame.row_elements() >= kWordBytes;
              arguments.flat_rows = {kInput,
                                     HALOPS_UINT8,
                                     {{{arguments.is_flat ? frame.row_elements() : 1, 1}, frame.y}},
                                     frame.at.offset};
              arguments.channels = arguments.is_flat ? frame.channels.extent : 3;
              arguments.columns = {contracts::table_of(planes_.columns->sources)};
              arguments.rows = {contracts::table_of(planes_.rows->sources)};
              arguments.swaps = swaps_;
              arguments.tensor = destination_.tensor();
              arguments.output = destination_.view();
              return only(if_it_fits({kernel, arguments, planes_.outer, 2}));
            }};
  }

  Offer<Work> by_tuned_resize() const {
    return {"preprocess_tuned", [this] { return filter_planes(planes_, machine_); }};
  }

  Offer<Work> by_general_resize() const {
    const auto bind_columns = [this](TapTable columns, int64_t /*input_width*/) -> PlaneKernel::BindRows {
      Passes panel = passes_;
      panel.taps = {TapTable::identity(1), {}, std::move(columns)};
      return [this, panel](TapTable rows, const Pixels& input, const Pixels& output, Axes outer) {
        const auto image_of = [](const Pixels& pixels) {
          Image image;
          image.channels = pixels.channels;
          image.space = {Dim{}, pixels.y, pixels.x};
          return image;
        };
        Passes passes = panel;
        passes.taps[1] = std::move(rows);
        return general_step({passes, image_of(input), image_of(output), HALOPS_UINT8, HALOPS_UINT8}, machine_,
                            std::move(outer));
      };
    };
    return {"preprocess_general", [=] {
              return run_on_planes(planes_, {HALOPS_UINT8, HALOPS_UINT8, bind_columns}, machine_);
            }};
  }

  Step on_gpu() const {
    const auto last_resort = [&](const auto& form, Arithmetic arithmetic) {
      return fitted(by_windows(machine_.require(form, destination_.variant(arithmetic)), arithmetic));
    };
    if (passes_.as_opencv) return last_resort(contracts::preprocess_windows, Arithmetic::kOpenCv);
    const Arithmetic arithmetic = passes_.rounds ? Arithmetic::kPillow : Arithmetic::kFloat;
    const auto kernel = machine_.find(contracts::preprocess_windows, destination_.variant(arithmetic));
    if (kernel && planes_.has_small_gains() && !planes_.has_many_taps()) {
      if (Step step = by_windows(kernel, arithmetic); step.fits()) return step;
    }
    return last_resort(contracts::preprocess_general, Arithmetic::kDouble);
  }

  // These kernels filter their x first.
  Step by_windows(KernelOf<contracts::PreprocessWindowsArguments> kernel, Arithmetic arithmetic) const {
    Source source = source_;
    Destination destination = destination_;
    if (passes_.y_first) {
      source.transpose();
      destination.pixels = destination.pixels.transposed();
    }
    contracts::PreprocessWindowsArguments arguments;
    arguments.frame = source.arguments();
    arguments.x = adapted_taps(passes_.taps[passes_.y_first ? 1 : 2], arithmetic, true, HALOPS_UINT8);
    arguments.y = adapted_taps(passes_.taps[passes_.y_first ? 2 : 1], arithmetic, false, HALOPS_UINT8);
    arguments.clips = passes_.clips;
    arguments.rounds = passes_.rounds;
    arguments.swaps = swaps_;
    arguments.tensor = destination.tensor();
    arguments.output = destination.view();
    return {kernel, arguments, planes_.outer};
  }

  const Source& source_;
  const Destination& destination_;
  const Machine& machine_;
  bool swaps_;
  Passes passes_;
  PlaneResize planes_;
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

void plan_preprocess(Parts& parts, const void* given, const Machine& machine) {
  const auto& options = *static_cast<const halops_preprocess_options*>(given);
  std::vector<halops_shape> shapes;
  for (const Part& part : parts) {
    expect_bytes(part.operands, &part - parts.data());
    for (int role = 0; role < part.operands.input_count(); ++role)
      shapes.push_back(part.operands.tensors[role].shape);
  }
  const PreprocessQuery query = query_preprocess(shapes.data(), static_cast<int32_t>(shapes.size()), options);
  if (!parts.front().operands.expect_output(query.output, query.normalization.dtype)) return;

  const Image output(parts.front().operands[kOutput], query.layout);
  const Rectangle whole = {{{0, output.y().extent}, {0, output.x().extent}}};
  // Either type of byte is stored as its bits.
  const halops_dtype stored =
      query.normalization.dtype == HALOPS_INT8 ? HALOPS_UINT8 : query.normalization.dtype;
  Address next = {kOutput};
  for (const Placement& placement : query.placements) {
    auto& [call, work, runs_in_any_order] = parts[placement.frame];
    runs_in_any_order = options.boxes.count > 1;  // One box may be too small for two threads.
    const Destination images{{next, stored, output.channels, output.x(), output.y()},
                             {placement.images, output.batch.stride},
                             query.normalization};
    next.offset += placement.images * output.batch.stride;
    const Rectangle area = covered(placement, whole);
    for (const Rectangle& border : around(area, whole)) {
      if (border[0].size() > 0 && border[1].size() > 0)
        append(work, only(border_step(images.within(border), machine)));
    }
    const Source source(call, query.frames[placement.frame], placement, options);
    append(work, ImagePlanner(source, images.within(area), placement, options, machine).work());
  }
}

}  // namespace halops::glue
