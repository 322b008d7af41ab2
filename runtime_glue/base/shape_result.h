// What a generated shape query returns. Plain C++, shared by the formulas and the code that words them.
#ifndef HALOPS_BASE_SHAPE_RESULT_H
#define HALOPS_BASE_SHAPE_RESULT_H

#include <array>
#include <cstdint>

namespace halops {

constexpr int64_t kMaxExtent = INT32_MAX;

// What a formula gives for any extent at least this large.
constexpr int64_t kSaturatedExtent = int64_t{1} << 62;

// Formulas see every image as N,C,D,H,W, with an extent of 1 for an axis that it lacks.
enum ImageAxis : int { kBatchAxis, kChannelAxis, kFirstSpatialAxis, kImageAxes = kFirstSpatialAxis + 3 };

enum class ShapeFault : int64_t {
  kNone,
  kExtentTooLarge,
  kNothingToRead,
  kBatchMismatch,
  kFilterChannels,
  kEmptyKernel,
  kWindowTooLarge,
  kPaddedTooLarge,
  kPadsExceedOutput,
  kCropTooLarge,
  kPadOfEmptyAxis,
  kBlockDoesNotDivide,
};

constexpr int kMaxShapeValues = 11;

struct ShapeResult {
  ShapeFault fault;
  int64_t axis;
  int64_t given;
  int64_t expected;
  std::array<int64_t, kMaxShapeValues> values;  // The output's extents. A window adds its befores and afters.
};

}  // namespace halops

#endif
