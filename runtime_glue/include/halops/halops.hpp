// A thin C++17 layer on the C API: owning results, and an exception for a refusal.
//
//   auto options = halops::defaults<halops_resize_options>();
//   options.layout = "HWC";
//   options.sizes = halops::ints({224, 224});
//   const halops::Tensor small = halops::resize(halops::View(pixels, {1080, 1920, 3}), options);
#ifndef HALOPS_HALOPS_HPP
#define HALOPS_HALOPS_HPP

#include <algorithm>
#include <initializer_list>
#include <memory>
#include <vector>

#include "halops/halops.h"
#include "halops/tensor.hpp"

namespace halops {

template <typename Options>
Options defaults() {
  Options options{};
  options.struct_size = sizeof options;
  return options;
}

inline halops_ints ints(const std::vector<int64_t>& values) { return detail::list<halops_ints>(values); }
inline halops_reals reals(const std::vector<double>& values) { return detail::list<halops_reals>(values); }

// Points at the list, which has to outlive the call. An empty one gives an empty batch.
inline halops_boxes boxes(const std::vector<halops_box>& list) {
  return {static_cast<int32_t>(list.size()), list.data(), true};
}
halops_boxes boxes(const std::vector<halops_box>&& list) = delete;

template <typename T>
halops_number number(T value) {
  halops_number result{};
  if constexpr (std::is_floating_point_v<T>) {
    result.kind = HALOPS_NUMBER_REAL;
    result.as.real = value;
  } else if constexpr (std::is_signed_v<T>) {
    result.kind = HALOPS_NUMBER_INT;
    result.as.int64 = int64_t{value};
  } else {
    result.kind = HALOPS_NUMBER_UINT;
    result.as.uint64 = value;
  }
  return result;
}

struct Context : halops_context {
  Context() : halops_context(defaults<halops_context>()) {}

  // Calls a C function with this context, and throws what it refuses.
  template <typename Function, typename... Arguments>
  void call(Function function, Arguments... arguments) {
    const halops_status status = function(this, arguments...);
    if (status != HALOPS_OK) throw Error(status, message);
  }
};

class Plan {
 public:
  // Takes a C planning function and its arguments: Plan(context, halops_resize_plan, &x, &options, &y).
  template <typename Function, typename... Arguments>
  Plan(Context context, Function make, Arguments... arguments) {
    halops_plan* plan = nullptr;
    context.call(make, arguments..., &plan);
    plan_.reset(plan, halops_plan_destroy);
  }

  void run(const std::vector<halops_tensor>& inputs, const View& output, Context context = {}) const {
    context.call(halops_plan_run, plan_.get(), inputs.data(), static_cast<int32_t>(inputs.size()), &output);
  }

  // For run({x, grid}, y), which allocates no list.
  void run(std::initializer_list<View> inputs, const View& output, Context context = {}) const {
    static_assert(sizeof(View) == sizeof(halops_tensor));
    context.call(halops_plan_run, plan_.get(), inputs.begin(), static_cast<int32_t>(inputs.size()), &output);
  }

  halops_kernel kernel() const { return halops_plan_kernel(plan_.get()); }

 private:
  std::shared_ptr<halops_plan> plan_;
};

namespace detail {

template <typename Query, typename... Arguments>
Shape query(Query function, const Arguments&... arguments) {
  Shape result;
  Context().call(function, &arguments..., &result);
  return result;
}

template <typename Function, typename... Arguments>
Tensor compute(Context& context, halops_dtype dtype, const Shape& shape, Function function,
               Arguments... arguments) {
  Tensor result(dtype, shape);
  context.call(function, arguments..., &result);
  return result;
}

template <typename Options>
halops_dtype result_type(const View& x, const Options& options) {
  return options.out_dtype == HALOPS_DTYPE_UNSET ? x.dtype : options.out_dtype;
}

}  // namespace detail

// ---- Shape queries ----

inline Shape resize_shape(const Shape& x, const halops_resize_options& options) {
  return detail::query(halops_resize_shape, x, options);
}
inline Shape grid_sample_shape(const Shape& x, const Shape& grid, const halops_grid_sample_options& options) {
  return detail::query(halops_grid_sample_shape, x, grid, options);
}
inline Shape affine_grid_shape(const Shape& theta, const halops_affine_grid_options& options) {
  return detail::query(halops_affine_grid_shape, theta, options);
}
inline Shape affine_sample_shape(const Shape& x, const Shape& theta,
                                 const halops_affine_sample_options& options) {
  return detail::query(halops_affine_sample_shape, x, theta, options);
}
inline Shape dilation2d_shape(const Shape& x, const Shape& filter, const halops_morphology_options& options) {
  return detail::query(halops_dilation2d_shape, x, filter, options);
}
inline Shape erosion2d_shape(const Shape& x, const Shape& filter, const halops_morphology_options& options) {
  return detail::query(halops_erosion2d_shape, x, filter, options);
}
inline Shape pad_shape(const Shape& x, const halops_pad_options& options) {
  return detail::query(halops_pad_shape, x, options);
}
inline Shape depth_to_space_shape(const Shape& x, const halops_block_options& options) {
  return detail::query(halops_depth_to_space_shape, x, options);
}
inline Shape space_to_depth_shape(const Shape& x, const halops_block_options& options) {
  return detail::query(halops_space_to_depth_shape, x, options);
}
inline Shape preprocess_shape(const std::vector<Shape>& frames, const halops_preprocess_options& options) {
  static_assert(sizeof(Shape) == sizeof(halops_shape));
  Shape result;
  Context().call(halops_preprocess_shape, frames.data(), static_cast<int32_t>(frames.size()), &options,
                 &result);
  return result;
}

inline std::vector<halops_mapping> preprocess_mappings(const std::vector<Shape>& frames,
                                                       const halops_preprocess_options& options) {
  std::vector<halops_mapping> mappings(std::max<int64_t>(preprocess_shape(frames, options)[0], 0));
  Context().call(halops_preprocess_mappings, frames.data(), static_cast<int32_t>(frames.size()), &options,
                 mappings.data(), static_cast<int32_t>(mappings.size()));
  return mappings;
}

struct Window {
  std::vector<int64_t> pads;
  std::vector<int64_t> extents;
};

inline Window window(const Shape& x, const halops_window_options& options) {
  halops_ints pads{};
  halops_ints extents{};
  Context().call(halops_window, &x, &options, &pads, &extents);
  return {{pads.values, pads.values + pads.count}, {extents.values, extents.values + extents.count}};
}

// ---- Operators. To write into memory of your own: context.call(halops_resize, &x, &options, &y). ----

inline Tensor resize(const View& x, const halops_resize_options& options, Context context = {}) {
  return detail::compute(context, detail::result_type(x, options), resize_shape(x.shape, options),
                         halops_resize, &x, &options);
}
inline Tensor grid_sample(const View& x, const View& grid, const halops_grid_sample_options& options,
                          Context context = {}) {
  return detail::compute(context, detail::result_type(x, options),
                         grid_sample_shape(x.shape, grid.shape, options), halops_grid_sample, &x, &grid,
                         &options);
}
inline Tensor affine_grid(const View& theta, const halops_affine_grid_options& options,
                          Context context = {}) {
  return detail::compute(context, HALOPS_FLOAT32, affine_grid_shape(theta.shape, options), halops_affine_grid,
                         &theta, &options);
}
inline Tensor affine_sample(const View& x, const View& theta, const halops_affine_sample_options& options,
                            Context context = {}) {
  return detail::compute(context, detail::result_type(x, options),
                         affine_sample_shape(x.shape, theta.shape, options), halops_affine_sample, &x, &theta,
                         &options);
}
inline Tensor dilation2d(const View& x, const View& filter, const halops_morphology_options& options,
                         Context context = {}) {
  return detail::compute(context, detail::result_type(x, options),
                         dilation2d_shape(x.shape, filter.shape, options), halops_dilation2d, &x, &filter,
                         &options);
}
inline Tensor erosion2d(const View& x, const View& filter, const halops_morphology_options& options,
                        Context context = {}) {
  return detail::compute(context, detail::result_type(x, options),
                         erosion2d_shape(x.shape, filter.shape, options), halops_erosion2d, &x, &filter,
                         &options);
}
inline Tensor pad(const View& x, const halops_pad_options& options, Context context = {}) {
  return detail::compute(context, x.dtype, pad_shape(x.shape, options), halops_pad, &x, nullptr, &options);
}
inline Tensor pad(const View& x, const View& value, const halops_pad_options& options, Context context = {}) {
  return detail::compute(context, x.dtype, pad_shape(x.shape, options), halops_pad, &x, &value, &options);
}
inline Tensor depth_to_space(const View& x, const halops_block_options& options, Context context = {}) {
  return detail::compute(context, x.dtype, depth_to_space_shape(x.shape, options), halops_depth_to_space, &x,
                         &options);
}
inline Tensor space_to_depth(const View& x, const halops_block_options& options, Context context = {}) {
  return detail::compute(context, x.dtype, space_to_depth_shape(x.shape, options), halops_space_to_depth, &x,
                         &options);
}
inline Tensor preprocess(const std::vector<View>& frames, const halops_preprocess_options& options,
                         Context context = {}) {
  std::vector<Shape> shapes(frames.size());
  std::transform(frames.begin(), frames.end(), shapes.begin(), [](const View& frame) { return frame.shape; });
  const halops_dtype dtype = options.out_dtype == HALOPS_DTYPE_UNSET ? HALOPS_FLOAT32 : options.out_dtype;
  return detail::compute(context, dtype, preprocess_shape(shapes, options), halops_preprocess, frames.data(),
                         static_cast<int32_t>(frames.size()), &options);
}

}  // namespace halops

#endif
