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

void rearrange(Func planes, const OutputImageParam& input, Func output, const Expr& mirrors,
               const Tuning& tuning) {
  // An element beside a gap moves alone, and this many of those share a loop's overhead.
  constexpr int kUnrolled = 8;
  const int lanes = tuning.vector_bytes / output.type().bytes();
  const Expr width = extent_of(output, x);
  const OutputImageParam result = output.output_buffer();

  // The whole tile, or each branch of the output would get a copy of every branch of the input.
  planes.compute_root().reorder_storage(x, c, z, y).reorder(x, c, z, y).never_partition_all();
  output.reorder(x, c, z, y).never_partition_all();
  for (int channels = 2; channels <= contracts::kMostRearrangedChannels; ++channels) {
    along_pixels(planes.specialize(width >= lanes && is_packed(input, channels)), channels, lanes);
    Stage packed = output.specialize(width >= lanes && is_packed(result, channels));
    along_pixels(packed, channels, lanes);
    packed.specialize(mirrors);
  }
  planes.specialize(width >= lanes && input.dim(1).stride() == 1)
      .vectorize(x, lanes, TailStrategy::ShiftInwards)
      .never_partition_all();
  output.specialize(width >= lanes && result.dim(1).stride() == 1)
      .vectorize(x, lanes, TailStrategy::ShiftInwards)
      .never_partition_all()
      .specialize(mirrors);
  planes.specialize(width >= kUnrolled)
      .unroll(x, kUnrolled, TailStrategy::ShiftInwards)
      .never_partition_all();
  output.specialize(width >= kUnrolled && !mirrors)
      .unroll(x, kUnrolled, TailStrategy::ShiftInwards)
      .never_partition_all();
}

void alpha(const OutputImageParam& input, Func output, const Tuning& tuning) {
  const int lanes = tuning.vector_bytes / std::max(output.type().bytes(), 2);
  output.never_partition_all();
  for (const int channels : {2, 4}) {
    const Expr are_packed = is_packed(input, channels) && is_packed(output.output_buffer(), channels);
    along_pixels(output.specialize(extent_of(output, x) >= lanes && are_packed), channels, lanes);
  }
}

}  // namespace halops::schedules::cpu
