// The kernels of dilation2d and erosion2d that share maxima between the taps of a mask.
#include <numeric>

#include "algorithms/morphology.h"
#include "plan/mask_chain.h"
#include "schedules/cpu/morphology.h"
#include "schedules/cuda/morphology.h"
#include "window_taps.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

// A mask, over flat rows with a horizontal stride of 1. Offsets along x count elements.
struct DilateFlat : KernelGenerator<DilateFlat> {
  static constexpr int kLinks = tables::MaskChain::kMostLinks;

  // For a tall box with neither a vertical stride nor a dilation: level 0 has all its rows, and links are
  // along x.
  GeneratorParam<bool> scans{"scans", false};

  Input<Buffer<void, 3>> input{"input"};
  Input<int32_t> run_rows{"run_rows", 1, 1, INT32_MAX};  // Level 0 is the maximum of this many rows,
  Input<int32_t> run_step{"run_step", 1, 1, INT32_MAX};  // this far apart.
  Input<Buffer<int32_t, 2>> taps{"taps"};  // dx and dy. Those of each level, and then those of its link.
  Input<int32_t[2 * kLinks + 1]> tap_counts{"tap_counts"};  // Of each of those lists.
  Input<int32_t[2 * kLinks]> link_reaches{"link_reaches"};  // The largest dx and dy of each link.
  Input<int32_t> depth{"depth"};
  Input<int32_t[2]> reach{"reach"};  // The largest offsets into level 0.
  Input<int32_t[2]> before{"before"};
  Input<int32_t> stride_y{"stride_y", 1, 1, INT32_MAX};
  // The bits to flip for an element to compare as wanted: its sign, its order, or both.
  Input<uint32_t> flip{"flip"};
  Input<uint32_t> pad_bits{"pad_bits"};  // Of the lowest value once flipped, if taps outside are skipped.
  Output<Buffer<void, 3>> output{"output"};

  Type bits_type() const { return UInt(input.type().bits()); }

  Expr flipped(const Expr& element) const {
    return reinterpret(input.type(), reinterpret(bits_type(), element) ^ cast(bits_type(), flip));
  }

  Expr comparable(const Expr& element) const {
    return input.type().is_float() ? strict_float(max(flipped(element), input.type().min()))
                                   : flipped(element);
  }

  int lanes() const { return vector_bytes / input.type().bytes(); }
  int group() const { return schedules::cpu::kSideBySide * lanes(); }
  Expr width() const { return input.dim(0).extent(); }

  // The image is read in whole groups of vectors, the last of which overlaps the one before.
  Expr column(const Expr& lane, const Expr& chunk) const {
    return min(chunk * group(), width() - group()) + lane;
  }

  Func chunks() {
    Expr pixel = comparable(input(index_into(column(c, x), width()), y, n));
    for (int line = 0; line < group() * input.type().bytes(); line += 64)
      pixel =
          after_prefetch(input, {column(c, x) + (kPrefetchBytes + line) / input.type().bytes(), y, n}, pixel);
    return lambda(c, x, y, n, pixel);
  }

  // Writes the padding, and then the image's part. A test for the border at each load would make the vectors
  // there scalar.
  schedules::cpu::StagedRows first_level(const Func& maxima, const RowRun& run) {
    Func rows("rows");
    rows(x, y, n) = undef(input.type());
    std::vector<RVar> vectors;
    const auto fill = [&](const Expr& from, const Expr& count, const Expr& condition) {
      RDom span(0, lanes(), 0, (max(count, 0) + lanes() - 1) / lanes(), "span");
      span.where(condition);
      rows(from + span.y * lanes() + span.x, y, n) = run.outside;
      vectors.push_back(span.x);
    };
    fill(-before[0], before[0], Internal::const_true());
    fill(width(), output.dim(0).extent() + reach[0] - before[0] - width(), Internal::const_true());
    fill(0, width(), run.first() > run.last());

    RDom chunk(0, group(), 0, (width() - 1) / group() + 1, "chunk");
    chunk.where(run.first() <= run.last());
    rows(column(chunk.x, chunk.y), y, n) = maxima(chunk.x, chunk.y, y, n);
    vectors.push_back(chunk.x);
    return {rows, vectors, chunk.y};
  }

  // How far a tap of each level can be shifted.
  std::vector<std::array<Expr, 2>> level_reaches() {
    std::vector<std::array<Expr, 2>> rooms = {{reach[0], reach[1]}};
    for (int i = 0; i < 2 * kLinks; i += 2)
      rooms.push_back({rooms.back()[0] - link_reaches[i], rooms.back()[1] - link_reaches[i + 1]});
    return rooms;
  }

  FlatDilation chain(const Func& rows) {
    has_dense_rows(taps);
    taps.dim(1).set_stride(2);
    const auto list = [&](int i, const Expr& most_x, const Expr& most_y) {
      const Expr start = std::accumulate(tap_counts.begin(), tap_counts.begin() + i, Expr(0));
      return window_taps(taps, start, tap_counts[i], {most_x, scans ? 0 : most_y});
    };
    const auto rooms = level_reaches();
    std::vector<WindowTaps> levels = {list(0, rooms[0][0], rooms[0][1])};
    std::vector<WindowTaps> links;
    for (int i = 0; i < kLinks; ++i) {
      links.push_back(list(2 * i + 1, link_reaches[2 * i], link_reaches[2 * i + 1]));
      levels.push_back(list(2 * i + 2, rooms[i + 1][0], rooms[i + 1][1]));
    }
    const Func padded = lambda(x, y, n, rows(x - before[0], y - before[1], n));
    FlatDilation stages = dilate_flat(padded, links, levels, depth, scans || on_gpu() ? 1 : Expr(stride_y));
    output(x, y, n) = flipped(stages.window.best(x, y, n));
    has_dense_rows(output);
    return stages;
  }

  void generate() {
    has_dense_rows(input);
    const Expr outside = comparable(cast(bits_type(), pad_bits));
    const RowRun run{run_rows, scans ? 1 : Expr(run_step), input.dim(1).extent(), outside};
    if (on_gpu() || !by_hand()) {
      const Func image = lambda(c, x, y, n, comparable(input(clamp(x, 0, width() - 1), y, n)));
      const Expr is_outside = x < 0 || x >= width() || run.first() > run.last();
      Func rows("rows");
      rows(x, y, n) = select(is_outside, outside, dilate_rows(image, run).best(0, x, y, n));
      const FlatDilation stages = chain(rows);
      if (by_hand()) schedules::cuda::dilate_flat(rows, stages, output, level_reaches());
    } else if (scans) {
      const Expr strip_rows = schedules::cpu::rows_to_scan(run_rows);
      const RowScans maxima = scan_rows(chunks(), run, -before[1], strip_rows);
      const auto first = first_level(maxima.best, run);
      schedules::cpu::dilate_box(maxima, first, chain(first.rows), output, strip_rows, tuning());
    } else {
      const RunningMaximum maxima = dilate_rows(chunks(), run);
      const auto first = first_level(maxima.best, run);
      const FlatDilation stages = chain(first.rows);
      schedules::cpu::dilate_flat(maxima, first, stages, output, {reach[1], depth}, tuning());
    }
  }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::DilateFlat, dilate_flat)
