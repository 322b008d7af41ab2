#include "schedules/cpu/staging.h"

#include "contracts/staging.h"
#include "schedules/cpu/loops.h"

namespace halops::schedules::cpu {

using namespace Halide;
using namespace algorithms;

void along_rows(Func output, int lanes) {
  output.never_partition_all();
  output.specialize(extent_of(output, x) >= lanes)
      .vectorize(x, lanes, TailStrategy::ShiftInwards)
      .never_partition_all();
}

void along_pixels(Stage branch, int channels, int lanes) {
  branch.split(c, co, ci, channels, TailStrategy::RoundUp)
      .split(x, block, lane, lanes, TailStrategy::ShiftInwards)
      .reorder(lane, ci, block, co)
      .vectorize(lane)
      .unroll(ci)
      .never_partition_all();
}

Expr is_packed(const OutputImageParam& buffer, int channels) {
  return buffer.dim(0).extent() == channels && buffer.dim(0).stride() == 1 &&
         buffer.dim(1).stride() == channels;
}

void rearrange(Func output) {
  constexpr int kMostUnrolledWords = 4;
  const Expr bytes = extent_of(output, k);
  const Expr words = extent_of(output, c);
  output.never_partition_all();
  output.specialize(bytes >= contracts::kLongWordBytes)
      .vectorize(k, contracts::kLongWordBytes, TailStrategy::ShiftInwards)
      .never_partition_all();
  for (int size = 1; size < contracts::kLongWordBytes; size *= 2) {
    Stage sized = output.specialize(bytes == size);
    if (size > 1) sized.vectorize(k, size, TailStrategy::RoundUp);
    // A move takes a cycle at most, so several share a loop's overhead. A tail that shifts inwards would cost
    // each of them two multiplications.
    for (int count = 1; count <= kMostUnrolledWords; ++count) {
      sized.specialize(words == count)
          .unroll(c, count, TailStrategy::RoundUp)
          .unroll(x, count == 1 ? 4 : 2, TailStrategy::GuardWithIf)
          .partition(x, Partition::Always);
    }
  }
}

void pack_pixels(const OutputImageParam& input, Func output) {
  const int lanes = contracts::kPackedBytes / output.type().bytes();
  output.never_partition_all();
  for (const auto& [channels, channel_stride, pixel_stride, least_bytes] : contracts::kPackedViews) {
    if (output.type().bytes() < least_bytes) continue;
    Expr is_view = is_packed(output.output_buffer(), channels) && input.dim(0).stride() == channel_stride;
    if (pixel_stride != 0) is_view = is_view && input.dim(1).stride() == pixel_stride;
    // Where a vector's pixels leave no gap, Halide loads them whole and shuffles them.
    Stage branch = output.specialize(is_view);
    if (channels > 1) branch.vectorize(c, channels, TailStrategy::RoundUp);
    branch.vectorize(x, lanes, TailStrategy::ShiftInwards).never_partition_all();
  }
  for (const int width : {2 * lanes, lanes}) {
    output.specialize(input.dim(0).stride() == -1 && extent_of(output, c) >= width)
        .vectorize(c, width, TailStrategy::ShiftInwards)
        .never_partition_all();
  }
  output.specialize_fail("expected a listed view");
}

void alpha(const OutputImageParam& input, Func output, const Tuning& tuning) {
  const int lanes = tuning.vector_bytes / std::max(output.type().bytes(), 4);
  output.never_partition_all();
  for (const int channels : {2, 4}) {
    const int pixels = std::max(lanes / channels, 2);
    const Expr are_packed = is_packed(input, channels) && is_packed(output.output_buffer(), channels);
    // Pixels stay interleaved, and a shuffle spreads each one's alpha.
    output.specialize(extent_of(output, x) >= pixels && are_packed)
        .vectorize(c, channels, TailStrategy::RoundUp)
        .vectorize(x, pixels, TailStrategy::ShiftInwards)
        .never_partition_all();
  }
}

}  // namespace halops::schedules::cpu
