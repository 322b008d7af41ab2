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

void rearrange(const OutputImageParam& input, Func output) {
  constexpr int kMostUnrolledWords = 4;
  constexpr int kShuffledBytes = 16;  // Of each channel.
  const Expr bytes = extent_of(output, k);
  const Expr words = extent_of(output, c);
  output.never_partition_all();
  output.specialize(bytes >= contracts::kLongWordBytes)
      .vectorize(k, contracts::kLongWordBytes, TailStrategy::ShiftInwards)
      .never_partition_all();
  for (int size = 1; size < contracts::kLongWordBytes; size *= 2) {
    Stage sized = output.specialize(bytes == size);
    if (size > 1) sized.vectorize(k, size, TailStrategy::RoundUp);
    // Three channels in reverse, as in `frame[..., ::-1]`, leave no gap, and so can be loaded and shuffled.
    if (const int pixels = kShuffledBytes / size; size <= 4) {
      const auto has_strides = [&](const OutputImageParam& buffer, int word_stride) {
        return buffer.dim(1).stride() == word_stride && buffer.dim(2).stride() == 3 * size;
      };
      sized
          .specialize(words == 3 && has_strides(input, -size) && has_strides(output.output_buffer(), size) &&
                      extent_of(output, x) >= pixels)
          .vectorize(c, 3, TailStrategy::RoundUp)
          .vectorize(x, pixels, TailStrategy::ShiftInwards)
          .never_partition_all();
    }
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
