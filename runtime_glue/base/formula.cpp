#include "base/formula.h"

#include <string>

#include "base/refusal.h"

namespace halops::glue {

ListArgument::ListArgument(const void* values, halide_type_t type, size_t count)
    : dimension_(0, static_cast<int32_t>(count), 1) {
  buffer_.host = static_cast<uint8_t*>(const_cast<void*>(values));
  buffer_.type = type;
  buffer_.dimensions = 1;
  buffer_.dim = &dimension_;
}

void refuse_fault(const ShapeResult& result, const Wording& wording) {
  const char axis = wording.axis_names[result.axis];
  const int64_t given = result.given;
  const int64_t expected = result.expected;
  switch (result.fault) {
    case ShapeFault::kNone: return;
    case ShapeFault::kExtentTooLarge:
      refuse(wording.sized_by, " would give the output an extent of ",
             given >= kSaturatedExtent ? "2^62 or more" : std::to_string(given), " on axis ", axis,
             ", expected at most ", expected);
    case ShapeFault::kNothingToRead:
      refuse(wording.input, " is empty on axis ", axis,
             ", expected at least one pixel to make the output from");
    case ShapeFault::kBatchMismatch:
      refuse("the grid or theta has a batch of ", given, ", expected 1 or x's batch of ", expected);
    case ShapeFault::kFilterChannels: refuse("filter has ", given, " channels, expected x's ", expected);
    case ShapeFault::kEmptyKernel:
      refuse(wording.window, " has no taps on axis ", axis, ", expected at least one");
    case ShapeFault::kWindowTooLarge:
      refuse(wording.window, " has a window that spans ", given, " on axis ", axis,
             ", expected at most the padded input's ", expected);
    case ShapeFault::kPaddedTooLarge:
      refuse("with its pads x would have an extent of ", given, " on axis ", axis, ", expected at most ",
             expected);
    case ShapeFault::kPadsExceedOutput:
      refuse("pads remove ", given, " from axis ", axis, ", expected at most the output's ", expected);
    case ShapeFault::kCropTooLarge:
      refuse("pads crop ", given, " from axis ", axis, ", expected at most the ", expected, " that it has");
    case ShapeFault::kPadOfEmptyAxis:
      refuse("pads add ", given, " to axis ", axis, ", which is empty: expected mode constant");
    case ShapeFault::kBlockDoesNotDivide:
      refuse("x has an extent of ", given, " on axis ", axis, ", expected a multiple of ", expected,
             " for this block_size");
  }
}

}  // namespace halops::glue
