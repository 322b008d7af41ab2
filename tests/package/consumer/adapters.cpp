// The C++ layer, on a region of a cv::Mat that passes through each adapter and back.
#include <halops/adapters/dlpack.h>
#include <halops/adapters/halide.h>

#include <cstdio>
#include <cstdlib>
#include <halops/adapters/opencv.hpp>
#include <halops/halops.hpp>

namespace {

void expect(bool holds, const char* what) {
  if (holds) return;
  static_cast<void>(std::fprintf(stderr, "Expected that %s\n", what));
  std::exit(1);
}

bool are_same(const halops_tensor& a, const halops_tensor& b) {
  return a.data == b.data && a.dtype == b.dtype && a.device.type == b.device.type &&
         a.device.index == b.device.index && halops::Shape(a.shape) == b.shape &&
         std::equal(a.strides, a.strides + a.shape.rank, b.strides);
}

void check_opencv(const cv::Mat& region) {
  auto options = halops::defaults<halops_resize_options>();
  options.layout = "HWC";
  options.scales = halops::reals({2, 2});
  options.mode = HALOPS_RESIZE_NEAREST;
  const halops::Tensor doubled = halops::resize(halops::from_mat(region), options);
  const cv::Mat result = halops::to_mat(doubled);
  expect(result.data == doubled.data && result.size() == region.size() * 2 && result.type() == CV_8UC3,
         "the result is a Mat");
  expect(result.at<cv::Vec3b>(7, 9) == region.at<cv::Vec3b>(3, 4), "the region's pixels are doubled");
  expect(halops::to_mat(halops::from_mat(region)).step == region.step, "a region keeps its step");
  expect(halops::Shape(halops::from_mat(cv::Mat(std::vector{1, 3, 4, 5}, CV_32F)).shape) ==
             halops::Shape{1, 3, 4, 5},
         "a blob keeps its axes");
  halops::View flipped = halops::from_mat(region);
  flipped.strides[2] = -1;
  try {
    halops::to_mat(flipped);
    expect(false, "a flipped view is refused");
  } catch (const halops::Error& error) {
    expect(error.status() == HALOPS_UNSUPPORTED, "a flipped view is unsupported");
  }
}

void check_depth(int depth, halops_dtype dtype) {
  const cv::Mat region = cv::Mat(6, 7, CV_MAKETYPE(depth, 2))(cv::Rect(1, 1, 5, 4));
  halops::View expected(region.data, dtype, {4, 5, 2});
  expected.strides[0] = 14;
  expect(are_same(halops::from_mat(region), expected), "each depth has its type");
  const cv::Mat back = halops::to_mat(expected);
  expect(back.type() == region.type() && back.step[0] == region.step[0], "each type has its depth");
}

void check_view(const cv::Mat& mat, const halops::Shape& shape, const char* what) {
  expect(are_same(halops::from_mat(mat), halops::View(mat.data, HALOPS_FLOAT32, shape)), what);
}

void check_depths_and_ranks() {
  check_depth(CV_8U, HALOPS_UINT8);
  check_depth(CV_8S, HALOPS_INT8);
  check_depth(CV_16U, HALOPS_UINT16);
  check_depth(CV_16S, HALOPS_INT16);
  check_depth(CV_32S, HALOPS_INT32);
  check_depth(CV_16F, HALOPS_FLOAT16);
  check_depth(CV_32F, HALOPS_FLOAT32);
  check_depth(CV_64F, HALOPS_FLOAT64);
  expect(halops::Shape(halops::from_mat(cv::Mat()).shape) == halops::Shape{0, 0, 1},
         "an empty Mat is an empty picture");
  const int length = 5;
#if CV_VERSION_MAJOR >= 5
  check_depth(CV_16BF, HALOPS_BFLOAT16);
  check_depth(CV_Bool, HALOPS_BOOL);
  check_depth(CV_32U, HALOPS_UINT32);
  check_depth(CV_64U, HALOPS_UINT64);
  check_depth(CV_64S, HALOPS_INT64);
  check_view(cv::Mat(0, nullptr, CV_32F), {}, "a scalar has no axes");
  check_view(cv::Mat(0, nullptr, CV_32FC3), {3}, "a scalar keeps its channels");
  check_view(cv::Mat(1, &length, CV_32F), {5}, "a vector has one axis");
  check_view(cv::Mat(1, &length, CV_32FC3), {5, 3}, "a vector keeps its channels");
  std::vector<float> elements(length);
  check_view(cv::Mat(elements), {5}, "a std::vector has one axis");
#else
  check_view(cv::Mat(1, &length, CV_32F), {5, 1, 1}, "a vector is a picture of one column");
#endif
}

void check_dlpack(halops_tensor view) {
  DLTensor tensor = halops_to_dlpack(&view);
  halops_tensor back{};
  expect(halops_from_dlpack(&tensor, &back) == HALOPS_OK && are_same(view, back), "DLPack keeps a view");
  tensor.strides = nullptr;
  tensor.byte_offset = 8;
  tensor.dtype = {kDLBfloat, 16, 1};
  tensor.device = {kDLCUDA, 1};
  halops_tensor dense = halops_dense_tensor(static_cast<char*>(view.data) + 8, HALOPS_BFLOAT16, view.shape);
  dense.device = {HALOPS_DEVICE_CUDA, 1};
  expect(halops_from_dlpack(&tensor, &back) == HALOPS_OK && are_same(dense, back), "no strides means dense");
  tensor.dtype = {kDLComplex, 64, 1};
  expect(halops_from_dlpack(&tensor, &back) == HALOPS_UNSUPPORTED, "complex numbers are refused");
}

void check_halide(halops_tensor view) {
  std::array<halide_dimension_t, HALOPS_MAX_RANK> dims;
  halide_buffer_t buffer{};
  halops_tensor back{};
  expect(halops_to_halide(&view, dims.data(), &buffer) == HALOPS_OK && dims[0].extent == 3 &&
             halops_from_halide(&buffer, &back) == HALOPS_OK && are_same(view, back),
         "Halide keeps a view, with its channels first");
  expect(view.dtype != HALOPS_FLOAT32 || buffer.type == halide_type_of<float>(), "float32 is Halide's float");
  buffer.set_device_dirty(true);
  expect(halops_from_halide(&buffer, &back) == HALOPS_UNSUPPORTED, "stale host memory is refused");
  view.strides[0] = int64_t{1} << 31;
  expect(halops_to_halide(&view, dims.data(), &buffer) == HALOPS_UNSUPPORTED, "a wide stride is refused");
}

}  // namespace

int main() try {
  cv::Mat picture(20, 30, CV_8UC3);
  cv::randu(picture, 0, 256);
  const cv::Mat region = picture(cv::Rect(2, 3, 10, 8));
  check_opencv(region);
  check_depths_and_ranks();
  halops::View view = halops::from_mat(region);
  expect(view.data == region.data, "a view is no copy");
  for (view.dtype = HALOPS_BOOL; view.dtype <= HALOPS_FLOAT64; ++view.dtype) {
    check_dlpack(view);
    check_halide(view);
  }
  return 0;
} catch (const std::exception& error) {
  expect(false, error.what());
}
