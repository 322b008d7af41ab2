// cv::Mat as a halops view and back, with no copy. Neither owns the other's memory.
#ifndef HALOPS_ADAPTERS_OPENCV_HPP
#define HALOPS_ADAPTERS_OPENCV_HPP

#include <opencv2/core.hpp>
#include <utility>
#include <vector>

#include "halops/tensor.hpp"

namespace halops {
namespace detail {

constexpr std::pair<int, halops_dtype> kOpenCvDepths[] = {
    {CV_8U, HALOPS_UINT8},      {CV_8S, HALOPS_INT8},     {CV_16U, HALOPS_UINT16},  {CV_16S, HALOPS_INT16},
    {CV_32S, HALOPS_INT32},     {CV_16F, HALOPS_FLOAT16}, {CV_32F, HALOPS_FLOAT32}, {CV_64F, HALOPS_FLOAT64},
#if CV_VERSION_MAJOR >= 5
    {CV_16BF, HALOPS_BFLOAT16}, {CV_Bool, HALOPS_BOOL},   {CV_32U, HALOPS_UINT32},  {CV_64U, HALOPS_UINT64},
    {CV_64S, HALOPS_INT64},
#endif
};

}  // namespace detail

// A picture is HWC, even with one channel. A Mat of another rank, such as a blob, keeps its own axes, and
// gains one for its channels only if it has several.
inline View from_mat(const cv::Mat& mat) {
  std::vector<int64_t> extents(mat.size.p, mat.size.p + mat.dims);
  if (mat.dims == 0 && mat.empty()) extents = {0, 0};  // In OpenCV 5 a scalar has no axes either.
  if (extents.size() == 2 || mat.channels() > 1) extents.push_back(mat.channels());
  for (const auto& [depth, dtype] : detail::kOpenCvDepths) {
    if (depth != mat.depth()) continue;
    View view(mat.data, dtype, extents);
    for (int axis = 0; axis < mat.dims; ++axis) view.strides[axis] = static_cast<int64_t>(mat.step1(axis));
    return view;
  }
  throw Error(HALOPS_UNSUPPORTED,
              "a Mat has the depth " + std::to_string(mat.depth()) + ", which halops lacks");
}

// For a picture on the CPU, HW or HWC, with dense rows.
inline cv::Mat to_mat(const View& view) {
  const Shape shape(view.shape);
  const int64_t channels = shape.rank == 3 ? shape[2] : 1;
  const auto is_dense = [&](int axis, int64_t stride) {
    return shape[axis] <= 1 || view.strides[axis] == stride;
  };
  const bool is_picture = (shape.rank == 2 || (shape.rank == 3 && is_dense(2, 1))) && is_dense(1, channels) &&
                          channels >= 1 && channels <= CV_CN_MAX &&
                          (shape[0] <= 1 || view.strides[0] >= shape[1] * channels);
  for (const auto& [depth, dtype] : detail::kOpenCvDepths) {
    if (dtype != view.dtype || !is_picture || view.device.type != HALOPS_DEVICE_CPU) continue;
    const size_t row_bytes =
        shape[0] <= 1 ? size_t{cv::Mat::AUTO_STEP} : view.strides[0] * halops_dtype_size(dtype);
    return {static_cast<int>(shape[0]), static_cast<int>(shape[1]),
            CV_MAKETYPE(depth, static_cast<int>(channels)), view.data, row_bytes};
  }
  throw Error(HALOPS_UNSUPPORTED,
              "no Mat fits a view: expected HW or HWC on the CPU, with dense rows of a Mat's type");
}

}  // namespace halops

#endif
