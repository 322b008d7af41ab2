// The kernels of dilation2d and erosion2d that share maxima between the taps of a mask:
// contracts::DilateFlatArguments.
#include <numeric>
#include "algorithms/morphology.h"
#include "contracts/morphology.h"
#include "kernels/morphology/window_taps.h"
#include "schedules/cpu/morphology.h"
#include "schedules/cuda/morphology.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

using contracts::kLinks;

// With `kScans`, level 0 has all the rows of the mask.
template <typename Form, bool kScans>
struct Chain : KernelGenerator<Form> {
  GeneratorInput<Buffer<void, 3>> input{"input"};
  GeneratorInput<int32_t> run_rows{"run_rows", 1, 1, INT32_MAX}, run_step{"run_step", 1, 1, INT32_MAX};
  GeneratorInput<Buffer<int32_t, 2>> taps{"taps"};
  GeneratorInput<int32_t[2 * kLinks + 1]> tap_counts{"tap_counts"};
  GeneratorInput<int32_t[2 * kLinks]> link_reaches{"link_reaches"};
  GeneratorInput<int32_t> depth{"depth"};
  GeneratorInput<int32_t[2]> reach{"reach"}, before{"before"};
  GeneratorInput<int32_t> stride_y{"stride_y", 1, 1, INT32_MAX};
  GeneratorInput<uint64_t> flip{"flip"}, pad_bits{"pad_bits"};
  GeneratorOutput<Buffer<void, 3>> output{"output"};

  schedules::cpu::StagedRows first;
  FlatDilation stages;

  void configure() {
    input.set_type(this->from);
    output.set_type(this->from);
  }

  Type bits_type() const { return UInt(input.type().bits()); }

  Expr comparable(const Expr& element) const {
    return input.type().is_float() ? strict_float(max(flipped(element, flip), input.type().min()))
                                   : flipped(element, flip);
  }

  RowRun row_run() const {
    return {run_rows, kScans ? 1 : Expr(run_step), input.dim(1).extent(),
            comparable(reinterpret(input.type(), cast(bits_type(), pad_bits)))};
  }

  int lanes() const { return this->vector_bytes / input.type().bytes(); }
  int group() const { return contracts::kSideBySide * lanes(); }
  Expr width() const { return input.dim(0).extent(); }

  // The image is read in whole groups of vectors, the last of which overlaps the one before.
  Expr column(const Expr& lane, const Expr& chunk) const {
    return min(chunk * group(), width() - group()) + lane;
  }

  Func chunks() { return lambda(c, x, y, n, comparable(input(index_into(column(c, x), width()), y, n))); }

  // Chunks that each ask for the next few, of the row that is this far below.
  Func prefetching(const Func& chunks, const Expr& rows_below) {
    Expr pixel = chunks(c, x, y, n);
    for (int line = 0; line < group() * input.type().bytes(); line += 64)
      pixel = after_prefetch(
          input, {column(c, x) + (kPrefetchBytes + line) / input.type().bytes(), y + rows_below, n}, pixel);
    return lambda(c, x, y, n, pixel);
  }

  // Writes the padding, and then the image's part. A test for the border at each load would make the vectors
  // there scalar.
  void stage_first_level(const Func& maxima) {
    const RowRun run = row_run();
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
    first = {rows, vectors, chunk.y};
  }

  // How far a tap of each level can be shifted.
  std::vector<std::array<Expr, 2>> level_reaches() {
    std::vector<std::array<Expr, 2>> rooms = {{reach[0], reach[1]}};
    for (int i = 0; i < 2 * kLinks; i += 2)
      rooms.push_back({rooms.back()[0] - link_reaches[i], rooms.back()[1] - link_reaches[i + 1]});
    return rooms;
  }

  void chain(const Func& rows, const Expr& stride) {
    has_dense_rows(input);
    has_dense_rows(taps);
    taps.dim(1).set_stride(2);
    const auto list = [&](int i, const Expr& most_x, const Expr& most_y) {
      const Expr start = std::accumulate(tap_counts.begin(), tap_counts.begin() + i, Expr(0));
      return window_taps(taps, start, tap_counts[i], {most_x, kScans ? 0 : most_y});
    };
    const auto rooms = level_reaches();
    std::vector<WindowTaps> levels = {list(0, rooms[0][0], rooms[0][1])};
    std::vector<WindowTaps> links;
    for (int i = 0; i < kLinks; ++i) {
      links.push_back(list(2 * i + 1, link_reaches[2 * i], link_reaches[2 * i + 1]));
      levels.push_back(list(2 * i + 2, rooms[i + 1][0], rooms[i + 1][1]));
    }
    const Func padded = lambda(x, y, n, rows(x - before[0], y - before[1], n));
    stages = dilate_flat(padded, links, levels, depth, stride);
    output(x, y, n) = flipped(stages.window.best(x, y, n), flip);
    has_dense_rows(output);
  }

  // Level 0 tests for the border at each load.
  void define_plainly(const Expr& stride) {
    const RowRun run = row_run();
    const Func image = lambda(c, x, y, n, comparable(input(clamp(x, 0, width() - 1), y, n)));
    const Expr is_outside = x < 0 || x >= width() || run.first() > run.last();
    first.rows = Func("rows");
    first.rows(x, y, n) = select(is_outside, run.outside, dilate_rows(image, run).best(0, x, y, n));
    chain(first.rows, stride);
  }
  void define_plainly() { define_plainly(kScans ? 1 : Expr(stride_y)); }
};

struct DilateFlat : Chain<DilateFlat, false> {
  RunningMaximum maxima;

  void define() {
    maxima = dilate_rows(chunks(), row_run());
    // The rows above were read for the last run.
    stage_first_level(prefetching(maxima.best, (run_rows - 1) * run_step));
    chain(first.rows, stride_y);
  }
  void define_for_gpu() { define_plainly(1); }

  void schedule_cpu() {
    schedules::cpu::dilate_flat(get_pipeline(), maxima, first, stages, output, {reach[1], depth}, tuning());
  }
  void schedule_gpu() { schedules::cuda::dilate_flat(first.rows, stages, output, level_reaches()); }
};

struct DilateBox : Chain<DilateBox, true> {
  RowScans scans;

  Expr strip_rows() const { return schedules::cpu::rows_to_scan(run_rows); }

  void define() {
    scans = scan_rows(prefetching(chunks(), 0), row_run(), -before[1], strip_rows());
    stage_first_level(scans.best);
    chain(first.rows, 1);
  }

  void schedule_cpu() { schedules::cpu::dilate_box(scans, first, stages, output, strip_rows(), tuning()); }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::DilateFlat, dilate_flat)
HALIDE_REGISTER_GENERATOR(halops::generators::DilateBox, dilate_box)
