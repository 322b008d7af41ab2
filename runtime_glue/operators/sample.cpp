// grid_sample, affine_sample and affine_grid.
#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string>

#include "operators/operators.h"
#include "shapes/attributes.h"
#include "shapes/numbers.h"
#include "shapes/queries.h"

namespace halops::glue {
namespace {

constexpr halide_type_t kFloat32 = halide_type_of<float>();

constexpr int64_t kShortRow = 32;

void require_float32(const Operands& call, Role role) {
  if (call[role].dtype == HALOPS_FLOAT32) return;
  refuse(call.names[role], " has dtype ", halops_dtype_name(call[role].dtype), ", expected float32");
}

// Turns an axis of coordinates around, so that x comes first. Returns the offset of its new start.
int64_t put_x_first(Dim& coordinates, halops_grid_order order) {
  if (order == HALOPS_GRID_XYZ) return 0;
  coordinates.stride = -coordinates.stride;
  return (1 - coordinates.extent) * coordinates.stride;
}

struct Theta {
  explicit Theta(const halops_tensor& theta, int rank)
      : batch(theta.shape.rank == 3 ? dim_of(theta, 0) : Dim{}),
        rows(dim_of(theta, theta.shape.rank - 2)),
        columns{rank, dim_of(theta, theta.shape.rank - 1).stride} {}

  void add_to(Step& step, Role role, halops_grid_order order) const {
    Dim ordered_rows = rows;
    Dim ordered_columns = columns;
    const int64_t first_row = put_x_first(ordered_rows, order);
    const int64_t first_column = put_x_first(ordered_columns, order);
    step.view(role, kFloat32, {ordered_columns, ordered_rows}, first_row + first_column);
    step.view(role, kFloat32, {ordered_rows}, first_row + columns.extent * columns.stride);
  }

  Dim batch, rows, columns;  // The columns lack the last, which is the translation.
};

// Makes one row of all of an image's, if they follow each other.
bool join_rows(Image& image) {
  Dim& row = image.space[2];
  for (const int axis : {1, 0}) {
    const Dim next = std::exchange(image.space[axis], {});
    if (row.extent == 1) row.stride = next.stride;
    if (!next.is_dense(row.extent * row.stride) || row.extent * next.extent > kMaxExtent) return false;
    row.extent *= next.extent;
  }
  return true;
}

// Cuts such a row into rows of about a tile's width, where its length allows. The kernels visit each plane
// once for a tile, which is several rows high.
void cut_row(Image& image) {
  constexpr int64_t kWidest = 128;
  Dim& row = image.space[2];
  for (int64_t width = kWidest; width >= kShortRow; --width) {
    if (row.extent % width != 0) continue;
    image.space[1] = {row.extent / width, row.stride * width};
    row.extent = width;
    return;
  }
}

template <typename Options>
class SamplePlanner {
 public:
  SamplePlanner(const Operands& call, const Layout& layout, const Options& options, uint64_t fill,
                std::optional<Image> grid, std::optional<Theta> theta)
      : options_(options),
        rank_(layout.spatial_rank()),
        input_(call[kInput], layout),
        output_(call[kOutput], layout),
        grid_(grid),
        theta_(theta),
        carried_(input_, output_, grid ? grid->batch : theta->batch),
        picks_(options.mode == HALOPS_SAMPLE_NEAREST && call[kInput].dtype == call[kOutput].dtype),
        input_type_(picks_ ? bits_type(element_bytes(call[kInput].dtype)) : element_type(call[kInput].dtype)),
        output_type_(picks_ ? input_type_ : element_type(call[kOutput].dtype)),
        fill_(fill) {
    // A grid is only a list of points, unless it is a flow. Short rows of them would not fill a vector.
    if (grid && options.grid_units != HALOPS_GRID_FLOW && output_.x().extent < kShortRow) {
      if (Image output = output_; join_rows(*grid) && join_rows(output)) {
        cut_row(*grid);
        cut_row(output);
        grid_ = grid;
        output_ = output;
      }
    }
    // Planes share their footprints just as the channels of a pixel do.
    Axes& outer = carried_.outer;
    const auto shares_grid = [](const Axis& axis) {
      return axis.stride[kSecond] == 0 &&
             std::max(std::abs(axis.stride[kInput]), std::abs(axis.stride[kOutput])) * axis.extent <=
                 kMaxExtent;
    };
    const auto planes = std::find_if(outer.begin(), outer.end(), shares_grid);
    if (carried_.inner.extent == 1 && planes != outer.end()) {
      carried_.inner = *planes;
      outer.erase(planes);
    }
  }

  Step step(halops_target target) const {
    if (auto step = tuned_step(target)) return *std::move(step);
    const std::string name =
        picks_ ? "pick_general_" + type_suffix(input_type_)
               : "sample_general_" + type_suffix(input_type_) + "_" + type_suffix(output_type_);
    Step step(general_kernel(name, target), carried_.outer);
    step.view(kInput, input_type_, {carried_.inner.of(kInput), input_.x(), input_.y(), input_.z()})
        .scalar(options_.mode);
    return fitted(finish(std::move(step), 64));
  }

 private:
  int64_t patch_size() const {
    return options_.mode == HALOPS_SAMPLE_NEAREST ? 1 : options_.mode == HALOPS_SAMPLE_LINEAR ? 2 : 4;
  }

  const Kernel* find(const char* form, halops_target target) const {
    const std::string name = std::string("sample_") + form + "_" + chosen_name(options_, options_.mode) +
                             std::to_string(rank_) + "d_" + type_suffix(input_type_) + "_" +
                             type_suffix(output_type_);
    return tuned_kernel(name, target, 4 * output_.x().extent);
  }

  std::optional<Step> tuned_step(halops_target target) const {
    const int64_t bytes = input_type_.bytes();
    const Axis& channels = carried_.inner;
    int64_t span = bytes;
    for (int axis = 3 - rank_; axis < 3; ++axis) {
      const Dim& dim = input_.space[axis];
      if (dim.extent < patch_size() || dim.stride < 0) return {};
      span += (dim.extent - 1) * dim.stride;
    }

    const auto has_pixels_of = [&](int64_t count) {
      return input_.x().is_dense(count * bytes) && output_.x().is_dense(count * output_type_.bytes());
    };
    bool planar = has_pixels_of(1);
    const Kernel* kernel = nullptr;
    if (planar) {
      kernel = find("planes", target);
    } else if (channels.of(kInput).is_dense(bytes) && channels.of(kOutput).is_dense(output_type_.bytes())) {
      constexpr std::array<const char*, 3> kFewChannels = {"pairs", "rgb", "rgba"};
      if (channels.extent >= 2 && channels.extent <= 4 && has_pixels_of(channels.extent))
        kernel = find(kFewChannels[channels.extent - 2], target);
      if (kernel == nullptr && channels.extent >= 4) kernel = find("channels", target);
    }
    if (kernel == nullptr) {
      planar = true;
      kernel = find("strided", target);
    }
    if (kernel == nullptr) return {};
    if (!planar) span += (channels.extent - 1) * bytes;

    Step step(*kernel, carried_.outer);
    step.view(kInput, input_type_, {{span / bytes, bytes}, planar ? channels.of(kInput) : Dim{}});
    for (const int axis : {2, 1, 0}) step.scalar(static_cast<int32_t>(input_.space[axis].extent));
    for (const int axis : {2, 1, 0}) step.scalar(static_cast<int32_t>(input_.space[axis].stride / bytes));
    return if_it_fits(finish(std::move(step), 8 * patch_size()));
  }

  // Adds the arguments that all kernels end with.
  Step finish(Step step, int64_t cost) const {
    if (grid_) {
      Dim coordinates = grid_->channels;
      const int64_t offset = put_x_first(coordinates, options_.grid_order);
      step.view(kSecond, kFloat32, {coordinates, grid_->x(), grid_->y(), grid_->z()}, offset);
      step.constant_view(0, kFloat32, {rank_, rank_}).constant_view(0, kFloat32, {rank_});
    } else {
      step.constant_view(0, kFloat32, {rank_, output_.x().extent, output_.y().extent, output_.z().extent});
      theta_->add_to(step, kSecond, options_.grid_order);
    }
    step.scalar(!grid_)
        .scalar(options_.padding_mode)
        .scalar(options_.grid_units)
        .scalar(options_.align_corners);
    step.constant_view(fill_, output_type_, {});
    step.view(kOutput, output_type_, {carried_.inner.of(kOutput), output_.x(), output_.y(), output_.z()})
        .cost(cost);
    return step;
  }

  const Options& options_;
  int rank_;
  Image input_, output_;
  std::optional<Image> grid_;
  std::optional<Theta> theta_;
  CarriedAxes carried_;
  bool picks_;
  halide_type_t input_type_, output_type_;
  uint64_t fill_;
};

template <typename Options>
Steps plan_sample(const Operands& call, const ImageQuery& query, const Options& options,
                  std::optional<Image> grid, std::optional<Theta> theta, halops_target target) {
  require_float32(call, kSecond);
  const halops_dtype dtype =
      output_dtype(call[kInput], options.out_dtype, options.mode == HALOPS_SAMPLE_NEAREST);
  const uint64_t fill = to_element(options.fill, dtype, "fill").bits;
  if (!call.expect_output(query.output, dtype)) return {};
  return only(SamplePlanner<Options>(call, query.layout, options, fill, grid, theta).step(target));
}

}  // namespace

Steps plan_grid_sample(const Operands& call, const halops_grid_sample_options& options,
                       halops_target target) {
  const halops_tensor& grid = call[kSecond];
  const ImageQuery query = query_grid_sample(call[kInput].shape, grid.shape, options);
  const Layout grid_layout = layout_of_grid(grid.shape, query.layout.spatial_rank(), options.grid_layout);
  return plan_sample(call, query, options, Image(grid, grid_layout), {}, target);
}

Steps plan_affine_sample(const Operands& call, const halops_affine_sample_options& options,
                         halops_target target) {
  const ImageQuery query = query_affine_sample(call[kInput].shape, call[kSecond].shape, options);
  return plan_sample(call, query, options, {}, Theta(call[kSecond], query.layout.spatial_rank()), target);
}

Steps plan_affine_grid(const Operands& call, const halops_affine_grid_options& options,
                       halops_target target) {
  const ImageQuery query = query_affine_grid(call[kInput].shape, options);
  require_float32(call, kInput);
  if (!call.expect_output(query.output, HALOPS_FLOAT32)) return {};
  const Theta theta(call[kInput], query.layout.spatial_rank());
  const Image grid(call[kOutput], query.layout);

  const auto make_step = [&](const Kernel& kernel) {
    Step step(kernel, {joint_axis(theta.batch, grid.batch)});
    theta.add_to(step, kInput, HALOPS_GRID_XYZ);
    step.scalar(options.align_corners);
    for (const int axis : {2, 1, 0}) step.scalar(static_cast<int32_t>(grid.space[axis].extent));
    return step.view(kOutput, kFloat32, {grid.channels, grid.x(), grid.y(), grid.z()});
  };
  const int64_t bytes = kFloat32.bytes();
  const bool dense = grid.x().stride == bytes ||
                     (grid.channels.stride == bytes && grid.x().stride == grid.channels.extent * bytes);
  if (const Kernel* kernel = tuned_kernel("affine_grid", target, grid.x().extent * bytes);
      kernel != nullptr && dense) {
    if (Step step = make_step(*kernel); step.fit()) return only(std::move(step));
  }
  return only(fitted(make_step(general_kernel("affine_grid_general", target))));
}

}  // namespace halops::glue
