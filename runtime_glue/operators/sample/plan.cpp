// grid_sample and affine_sample: from a call to a Sampling.
#include <algorithm>
#include <cstdlib>

#include "operators/common/planners.h"
#include "operators/moves/words.h"
#include "operators/sample/query.h"
#include "operators/sample/sampling.h"

namespace halops::glue {
namespace {

constexpr int64_t kShortRow = 32;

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

// A grid is only a list of points, unless it is a flow. Short rows of them would not fill a vector.
void lengthen_rows(Sampling& job) {
  if (!job.grid || job.grid_units == HALOPS_GRID_FLOW || job.output.x().extent >= kShortRow) return;
  Image grid = *job.grid;
  Image output = job.output;
  if (!join_rows(grid) || !join_rows(output)) return;
  cut_row(grid);
  cut_row(output);
  job.grid = grid;
  job.output = output;
}

// Makes x the densest axis where both images have their axes reversed, as in Fortran order.
void follow_memory(Sampling& job) {
  const int outermost = 3 - job.rank;
  const auto is_reversed = [&](const Image& image) {
    const Dim& outer = image.space[outermost];
    return outer.stride != 0 && std::abs(outer.stride) < std::abs(image.x().stride);
  };
  if (!is_reversed(job.input) || !is_reversed(job.output)) return;
  for (Image* image : {&job.input, &job.output, job.grid ? &*job.grid : nullptr}) {
    if (image != nullptr) std::swap(image->space[outermost], image->space[2]);
  }
  job.grid_order = job.grid_order == HALOPS_GRID_XYZ ? HALOPS_GRID_ZYX : HALOPS_GRID_XYZ;
}

// A pixel of a few dense bytes is picked as one element.
void join_channels(Sampling& job, const Machine& machine) {
  const int64_t bytes = element_bytes(job.input_dtype);
  // A GPU could not bear it misaligned.
  if (machine.is_gpu() || !job.picks()) return;
  Axes others = job.outer;
  for (int axis = 0; axis < 3; ++axis)
    others.push_back(joint_axis(job.input.space[axis], job.output.space[axis]));
  const int64_t pixel = widened(job.channels, bytes, others, contracts::pick_general, machine);
  if (pixel == bytes) return;
  for (int64_t filled = bytes; filled < pixel; filled *= 2) job.fill.bits |= job.fill.bits << 8 * filled;
  job.input_dtype = job.output_dtype = bits_dtype(pixel);
}

// Planes share their footprints just as the channels of a pixel do.
void carry_axes(Sampling& job) {
  CarriedAxes carried(job.input, job.output, job.grid ? job.grid->batch : job.theta->batch);
  const auto shares_grid = [](const Axis& axis) {
    return axis.stride[kSecond] == 0 &&
           std::max(std::abs(axis.stride[kInput]), std::abs(axis.stride[kOutput])) * axis.extent <=
               kMaxExtent;
  };
  const auto planes = std::find_if(carried.outer.begin(), carried.outer.end(), shares_grid);
  if (carried.inner.extent == 1 && planes != carried.outer.end()) {
    carried.inner = *planes;
    carried.outer.erase(planes);
  }
  job.channels = carried.inner;
  job.outer = std::move(carried.outer);
}

template <typename Options>
Work plan(const Operands& call, const ImageQuery& query, const Options& options, halops_dtype dtype,
          std::optional<Image> grid, std::optional<Theta> theta, const Machine& machine) {
  require_float32(call, kSecond);
  expect_computable(call[kInput].dtype, dtype, options.mode == HALOPS_SAMPLE_NEAREST);
  const Element fill = to_element(options.fill, dtype, "fill");
  if (!call.expect_output(query.output, dtype)) return {};
  Sampling job{query.layout.spatial_rank(),
               options.mode,
               options.padding_mode,
               options.grid_units,
               options.grid_order,
               options.align_corners,
               call[kInput].dtype,
               dtype,
               fill,
               {call[kInput], query.layout},
               {call[kOutput], query.layout},
               grid,
               theta};
  follow_memory(job);
  lengthen_rows(job);
  carry_axes(job);
  join_channels(job, machine);
  return plan_sampling(job, machine);
}

Work plan_by_grid(const Operands& call, const halops_grid_sample_options& options, halops_dtype dtype,
                  const Machine& machine) {
  const halops_tensor& grid = call[kSecond];
  const ImageQuery query = query_grid_sample(call[kInput].shape, grid.shape, options);
  const Layout grid_layout = layout_of_grid(grid.shape, query.layout.spatial_rank(), options.grid_layout);
  return plan(call, query, options, dtype, Image(grid, grid_layout), {}, machine);
}

Work plan_by_theta(const Operands& call, const halops_affine_sample_options& options, halops_dtype dtype,
                   const Machine& machine) {
  const ImageQuery query = query_affine_sample(call[kInput].shape, call[kSecond].shape, options);
  return plan(call, query, options, dtype, {}, Theta(call[kSecond], query.layout.spatial_rank()), machine);
}

}  // namespace

void plan_grid_sample(Parts& parts, const void* options, const Machine& machine) {
  plan_one(descriptors::grid_sample, plan_by_grid, parts, options, machine);
}

void plan_affine_sample(Parts& parts, const void* options, const Machine& machine) {
  plan_one(descriptors::affine_sample, plan_by_theta, parts, options, machine);
}

}  // namespace halops::glue
