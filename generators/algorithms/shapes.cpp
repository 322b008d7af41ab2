#include "algorithms/shapes.h"

#include "halops/options.h"

namespace halops::algorithms {

using namespace Halide;

namespace {

constexpr int kHeightAxis = kImageAxes - 2;

Expr to_real(const Expr& value) { return cast<double>(value); }
Expr through_float32(const Expr& value) { return to_real(cast<float>(value)); }

Expr to_extent(const Expr& whole_number) {
  return cast<int64_t>(min(whole_number, Expr(static_cast<double>(kSaturatedExtent))));
}

Expr scaled_extent(const Expr& extent, const Expr& scale, const Expr& like) {
  // Capped first, since round() passes through an int64 on some targets.
  const Expr product = min(to_real(extent) * scale, Expr(static_cast<double>(kSaturatedExtent)));
  return to_extent(select(like == int{HALOPS_LIKE_ONNX}, floor(through_float32(product)),
                          like == int{HALOPS_LIKE_OPENCV}, round(product), floor(product)));
}

struct AxisWindow {
  Expr extent, before, after;
};

AxisWindow slide_window(ShapeFormula& formula, int axis, const Expr& n, const WindowRequest& request) {
  const int i = axis - kFirstSpatialAxis;
  const Expr& stride = request.strides[i];
  const Expr& transposed = request.transposed;
  const Expr limit(kMaxExtent);
  const Expr kernel_known = known(request.kernel[i]);
  const Expr both_known = known(n) && kernel_known;
  const Expr reach = (max(request.kernel[i], 1) - 1) * request.dilations[i] + 1;
  formula.require(request.kernel[i] != 0, ShapeFault::kEmptyKernel, axis, 0, 1);

  const Expr lower = request.padding == int{HALOPS_SAME_LOWER};
  const Expr same = lower || request.padding == int{HALOPS_SAME};
  const Expr same_extent = select(transposed, n * stride, (n + stride - 1) / stride);
  const Expr same_total = max(
      select(transposed, reach + request.output_padding[i] - stride, (same_extent - 1) * stride + reach - n),
      0);
  const Expr same_before = select(lower, same_total - same_total / 2, same_total / 2);
  // Only a strided, forward window has pads that depend on the extent.
  const Expr same_known = kernel_known && (known(n) || stride == 1 || transposed || reach == 1);

  const Expr total = select(same, same_total, request.before[i] + request.after[i]);
  const Expr padded = max(n, 0) + total;
  const Expr spread = (n - 1) * stride + reach + request.output_padding[i];
  formula.require(padded <= limit, ShapeFault::kPaddedTooLarge, axis, padded, limit);
  formula.require(same || transposed || !both_known || reach <= padded, ShapeFault::kWindowTooLarge, axis,
                  reach, padded);
  formula.require(same || !transposed || !both_known || total <= spread, ShapeFault::kPadsExceedOutput, axis,
                  total, spread);

  const Expr extent = select(transposed, spread - total, (padded - reach) / stride + 1);
  return {select(same, known_if(known(n), same_extent), known_if(both_known, extent)),
          select(same, known_if(same_known, same_before), request.before[i]),
          select(same, known_if(same_known, same_total - same_before), request.after[i])};
}

// As torchvision's Resize, which rounds the longer side down.
Expr covering_extent(const Extents& image, const FitRequest& request, int axis) {
  const auto wanted = [&](int i) {
    return select(request.shorter_side > 0, request.shorter_side, request.sizes[i]);
  };
  const int other = 1 - axis;
  return max(wanted(axis), wanted(other) * image[axis] / max(image[other], 1));
}

// As YOLO's letterbox, in Python's own arithmetic.
Expr letterboxed_extent(const Extents& image, const FitRequest& request, int axis) {
  const auto ratio = [&](int i) { return to_real(request.sizes[i]) / to_real(max(image[i], 1)); };
  const Expr fitting = min(ratio(0), ratio(1));
  const Expr scale = select(request.enlarges, fitting, min(fitting, Expr(1.0)));
  return max(to_extent(round(to_real(image[axis]) * scale)), 1);
}

}  // namespace

ResizeShape resize_shape(const Extents& image, const ResizeRequest& request) {
  // With one axis, keeping the aspect ratio is the same as stretching.
  const Expr keep_aspect = request.keep_aspect_ratio != int{HALOPS_STRETCH} && request.spatial_rank > 1;
  const Expr not_larger = request.keep_aspect_ratio == int{HALOPS_NOT_LARGER};
  const auto is_present = [&](int i) { return i >= 3 - request.spatial_rank; };
  const auto ratio = [&](int i) {
    return to_real(request.sizes[i]) / to_real(max(image[kFirstSpatialAxis + i], 1));
  };

  Expr shared_scale = select(not_larger, Expr(0x1p31), Expr(0.0));
  Expr shared_scale_known = cast<bool>(1);
  for (int i = 0; i < 3; ++i) {
    const Expr& n = image[kFirstSpatialAxis + i];
    const Expr tighter = select(not_larger, min(shared_scale, ratio(i)), max(shared_scale, ratio(i)));
    shared_scale = select(is_present(i) && n > 0, tighter, shared_scale);
    shared_scale_known = shared_scale_known && known(n) && known(request.sizes[i]);
  }

  Extents output = image;
  std::vector<Expr> scales;
  for (int i = 0; i < 3; ++i) {
    const Expr& n = image[kFirstSpatialAxis + i];
    const Expr given_scale =
        select(request.like == int{HALOPS_LIKE_ONNX}, through_float32(request.scales[i]), request.scales[i]);
    output[kFirstSpatialAxis + i] =
        select(!is_present(i) || (!request.by_sizes && n <= 0), n,              //
               !request.by_sizes, scaled_extent(n, given_scale, request.like),  //
               !keep_aspect, request.sizes[i],
               known_if(shared_scale_known, to_extent(floor(shared_scale * to_real(n) + Expr(0.5)))));
    scales.push_back(select(!request.by_sizes, given_scale, keep_aspect, shared_scale, ratio(i)));
  }

  ShapeFormula formula;
  formula.require_pixels(image, output);
  const Var axis("axis");
  Func scale("scale_formula");
  scale(axis) = mux(axis, scales);
  return {formula.result(output), scale};
}

Func sample_shape(const Extents& image, const Expr& grid_batch, const Extents& points) {
  const Expr& batch = image[kBatchAxis];
  Extents output = {select(known(batch) || grid_batch == 1, batch, grid_batch), image[kChannelAxis]};
  output.insert(output.end(), points.begin(), points.end());

  ShapeFormula formula;
  formula.require(!known(batch) || !known(grid_batch) || grid_batch == 1 || grid_batch == batch,
                  ShapeFault::kBatchMismatch, kBatchAxis, grid_batch, batch);
  formula.require_pixels(image, output);
  return formula.result(output);
}

Func window_shape(const Extents& image, const WindowRequest& request) {
  const Expr& channels = image[kChannelAxis];
  ShapeFormula formula;
  formula.require(!known(channels) || !known(request.filter_channels) || channels == request.filter_channels,
                  ShapeFault::kFilterChannels, kChannelAxis, request.filter_channels, channels);

  Extents output = {image[kBatchAxis], select(known(channels), channels, request.filter_channels)};
  Extents pads(6);
  for (int i = 0; i < 3; ++i) {
    const AxisWindow window =
        slide_window(formula, kFirstSpatialAxis + i, image[kFirstSpatialAxis + i], request);
    output.push_back(window.extent);
    pads[i] = window.before;
    pads[3 + i] = window.after;
  }
  formula.require_pixels(image, output);
  return formula.result(output, pads);
}

Func pad_shape(const Extents& input, const Extents& before, const Extents& after, const Expr& mode) {
  ShapeFormula formula;
  Extents output;
  for (int axis = 0; axis < HALOPS_MAX_RANK; ++axis) {
    const Expr& n = input[axis];
    const Expr cropped = max(-before[axis], 0) + max(-after[axis], 0);
    const Expr added = max(before[axis], 0) + max(after[axis], 0);
    // A crop may go on into the constant that the other side adds.
    const Expr is_constant = mode == int{HALOPS_PAD_CONSTANT};
    const Expr croppable = select(is_constant, n + added, n);
    formula.require(!known(n) || cropped <= croppable, ShapeFault::kCropTooLarge, axis, cropped, croppable);
    formula.require(cropped != n || added == 0 || is_constant, ShapeFault::kPadOfEmptyAxis, axis, added, 0);
    output.push_back(known_if(known(n), n - cropped + added));
  }
  return formula.result(output);
}

Func depth_to_space_shape(const Extents& image, const Expr& block_size) {
  const Expr& channels = image[kChannelAxis];
  const Expr area = block_size * block_size;
  ShapeFormula formula;
  formula.require(!known(channels) || channels % area == 0, ShapeFault::kBlockDoesNotDivide, kChannelAxis,
                  channels, area);
  Extents output = image;
  output[kChannelAxis] = known_if(known(channels), channels / area);
  for (int axis = kHeightAxis; axis < kImageAxes; ++axis) {
    output[axis] = known_if(known(image[axis]), image[axis] * block_size);
  }
  return formula.result(output);
}

Func space_to_depth_shape(const Extents& image, const Expr& block_size) {
  const Expr& channels = image[kChannelAxis];
  const Expr area = min(block_size * block_size, Expr(kMaxExtent + 1));
  ShapeFormula formula;
  Extents output = image;
  output[kChannelAxis] = known_if(known(channels), channels * area);
  for (int axis = kHeightAxis; axis < kImageAxes; ++axis) {
    const Expr& n = image[axis];
    formula.require(!known(n) || n % block_size == 0, ShapeFault::kBlockDoesNotDivide, axis, n, block_size);
    output[axis] = known_if(known(n), n / block_size);
  }
  return formula.result(output);
}

Func preprocess_shape(const Extents& image, const FitRequest& request) {
  const Expr all_known =
      known(image[0]) && known(image[1]) && known(request.sizes[0]) && known(request.sizes[1]);
  ShapeFormula formula;
  Extents resized;
  Extents output;
  for (int axis = 0; axis < 2; ++axis) {
    const Expr& size = request.sizes[axis];
    formula.require(image[axis] != 0, ShapeFault::kNothingToRead, axis, 0, 1);
    const Expr extent =
        select(request.fit == int{HALOPS_FIT_CENTER_CROP}, covering_extent(image, request, axis),
               request.fit == int{HALOPS_FIT_LETTERBOX}, letterboxed_extent(image, request, axis), size);
    resized.push_back(known_if(all_known, extent));
    output.push_back(select(request.pad_multiple == 0, size,
                            known_if(all_known, extent + (size - extent) % request.pad_multiple)));
  }
  return formula.result(resized, output);
}

}  // namespace halops::algorithms
