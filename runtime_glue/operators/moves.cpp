#include "operators/moves.h"

#include <algorithm>
#include <numeric>
#include <string>

#include "plan/byte_shuffle.h"

namespace halops::glue {
namespace {

using Sources = std::vector<int32_t>;

// Shorter runs are moved faster as lanes or through a table of columns.
constexpr int64_t kLeastRunBytes = 5;

// Up to here, a run is two moves that may overlap.
constexpr int64_t kMostPairedBytes = 128;

// A table of columns should stay in cache beside the rows.
constexpr int64_t kMostColumns = 1 << 14;

std::string with_width(const char* name, int64_t bytes) { return name + type_suffix(bits_type(bytes)); }

// A dense run of 2, 4 or 8 bytes moves as one element, where every stride is a whole number of them and the
// package has the `general` kernel for that width.
int64_t widened(Axis& run, int64_t element_bytes, const Axes& others, const char* general,
                halops_target target) {
  const int64_t run_bytes = run.extent * element_bytes;
  if (run.extent == 1 || run_bytes != widest_word(run, element_bytes, others) ||
      tuned_kernel(with_width(general, run_bytes), target, kAnyRow) == nullptr)
    return element_bytes;
  return std::exchange(run, {}).extent * element_bytes;
}

Sources identity(int64_t extent) {
  Sources sources(extent);
  std::iota(sources.begin(), sources.end(), 0);
  return sources;
}

// The kernels of the copy generator take four axes and a batch.
struct CopyAxes {
  explicit CopyAxes(Axes axes) : outer(std::move(axes)) {
    for (Axis& axis : own) axis = take_innermost(outer);
  }
  std::vector<Dim> of(Role role) const {
    return {own[0].of(role), own[1].of(role), own[2].of(role), own[3].of(role)};
  }

  std::array<Axis, 4> own;
  Axes outer;
};

std::optional<Step> try_copy(const Kernel* kernel, const Axes& axes, int64_t element_bytes) {
  if (kernel == nullptr) return {};
  const CopyAxes split(axes);
  Step step(*kernel, split.outer);
  step.view(kInput, bits_type(element_bytes), split.of(kInput))
      .view(kOutput, bits_type(element_bytes), split.of(kOutput));
  return if_it_fits(std::move(step));
}

// Threads share the axes from the third on, so a long run is better alone in the first two.
void leave_axes_to_threads(Axes& axes, int64_t run_bytes) {
  constexpr int64_t kLongRunBytes = 1024;
  if (run_bytes >= kLongRunBytes) axes.insert(axes.begin() + 1, Axis{});
}

std::optional<Step> copy_runs(Axes axes, int64_t element_bytes, halops_target target) {
  if (!axes[0].is_dense(element_bytes) || axes[0].extent * element_bytes < kLeastRunBytes) return {};
  axes[0] = in_words(axes[0], element_bytes, 1);
  if (const int64_t bytes = axes[0].extent; bytes <= kMostPairedBytes) {
    int64_t move = 4;
    while (2 * move < bytes) move *= 2;
    axes[0].extent = move;
    axes.insert(axes.begin() + 1, {2, {bytes - move, 0, bytes - move}});
    return try_copy(tuned_kernel("copy_pairs", target, kAnyRow), axes, 1);
  }
  leave_axes_to_threads(axes, axes[0].extent);
  return try_copy(tuned_kernel("copy_runs", target, kAnyRow), axes, 1);
}

// Finds an axis from `position` on that is dense in one tensor, and moves it there.
bool move_dense_axis(Axes& axes, size_t position, Role dense_in, int64_t element_bytes) {
  if (position >= axes.size()) return false;
  const auto first = axes.begin() + static_cast<std::ptrdiff_t>(position);
  const auto found = std::find_if(first, axes.end(),
                                  [&](const Axis& axis) { return axis.stride[dense_in] == element_bytes; });
  if (found != axes.end()) std::rotate(first, found, found + 1);
  return found != axes.end();
}

// Two to four lanes that lie side by side in the `packed` tensor, and in rows of their own in the other.
std::optional<Step> copy_lanes(Axes axes, int64_t element_bytes, Role packed, halops_target target) {
  const Role planar = packed == kOutput ? kInput : kOutput;
  if (!move_dense_axis(axes, 0, packed, element_bytes) || !move_dense_axis(axes, 1, planar, element_bytes))
    return {};
  if (axes[0].extent > 4 || axes[1].stride[packed] != axes[0].extent * element_bytes) return {};
  const std::string name = with_width(packed == kOutput ? "interleave_" : "deinterleave_", element_bytes);
  return try_copy(tuned_kernel(name, target, axes[1].extent * element_bytes), axes, element_bytes);
}

// One axis is dense in the output and another in the input, and both are at least `least` long.
std::optional<Step> copy_tiles(Axes axes, int64_t least, int64_t element_bytes, halops_target target) {
  if (!move_dense_axis(axes, 0, kOutput, element_bytes) || !move_dense_axis(axes, 1, kInput, element_bytes))
    return {};
  if (std::min(axes[0].extent, axes[1].extent) < least) return {};
  // The kernel's innermost loop is along the third axis.
  constexpr int64_t kLongAxis = 8;
  const auto third =
      std::find_if(axes.begin() + 2, axes.end(), [&](const Axis& axis) { return axis.extent >= kLongAxis; });
  if (third != axes.end()) std::rotate(axes.begin() + 2, third, third + 1);
  return try_copy(tuned_kernel(with_width("transpose_", element_bytes), target, kAnyRow), axes,
                  element_bytes);
}

GatherAxis copied(const Axis& axis) { return {axis.of(kInput), axis.of(kOutput), identity(axis.extent)}; }

Step gather(const Kernel& kernel, const Axis& inner, std::array<GatherAxis, 3> axes, const Axes& outer,
            int64_t element_bytes) {
  const halide_type_t type = bits_type(element_bytes);
  Step step(kernel, outer);
  step.view(kInput, type, {inner.of(kInput), axes[0].input, axes[1].input, axes[2].input});
  for (GatherAxis& axis : axes) step.table(std::move(axis.sources));
  step.view(kOutput, type, {inner.of(kOutput), axes[0].output, axes[1].output, axes[2].output});
  step.cost(2);
  return step;
}

std::optional<Step> try_gather(const Kernel* kernel, const Axis& inner, std::array<GatherAxis, 3> axes,
                               const Axes& outer, int64_t element_bytes) {
  if (kernel == nullptr) return {};
  return if_it_fits(gather(*kernel, inner, std::move(axes), outer, element_bytes));
}

// Puts an axis around a flat row of columns: index i of it reads the row's sources, sources[i] strides on.
bool extend_row(GatherAxis& row, const GatherAxis& axis, int64_t element_bytes) {
  const int64_t step = axis.input.stride / element_bytes;
  const int64_t span = row.input.extent + (axis.input.extent - 1) * step;
  if (!axis.output.is_dense(row.output.extent * element_bytes) || step < 0 || span > kMaxExtent) return false;
  Sources sources;
  sources.reserve(row.sources.size() * axis.sources.size());
  for (const int32_t outer : axis.sources) {
    for (const int32_t inner : row.sources) sources.push_back(static_cast<int32_t>(outer * step + inner));
  }
  row = {{span, element_bytes}, {static_cast<int64_t>(sources.size()), element_bytes}, std::move(sources)};
  return true;
}

// How many bytes of the input lie side by side, with no gap.
int64_t dense_bytes(Axes axes, int64_t element_bytes) {
  std::sort(axes.begin(), axes.end(),
            [](const Axis& a, const Axis& b) { return a.stride[kInput] < b.stride[kInput]; });
  int64_t bytes = element_bytes;
  for (const Axis& axis : axes) {
    if (axis.stride[kInput] == bytes) bytes *= axis.extent;
  }
  return bytes;
}

// The first axis is a flat row, and the input has runs of `dense` bytes.
std::optional<Step> try_shuffle(const std::array<GatherAxis, 3>& axes, const Axes& outer, int64_t dense,
                                int64_t element_bytes, halops_target target) {
  // It reads whole windows, so every byte that the row spans must be the tensor's.
  if (axes[0].input.extent * element_bytes > dense) return {};
  // A window costs as much as loading two elements one by one, and the table as much as a few rows.
  constexpr int64_t kLeastRows = 16;
  const int most_windows = element_bytes == 1 ? 6 : element_bytes == 2 ? 3 : 2;
  int64_t rows = axes[1].output.extent * axes[2].output.extent;
  for (const Axis& axis : outer) rows *= axis.extent;
  const Kernel* kernel = tuned_kernel("shuffle_bytes", target, kAnyRow);
  if (kernel == nullptr || element_bytes > 4 || rows < kLeastRows) return {};
  auto shuffle = tables::as_byte_shuffle(axes[0].sources, axes[0].input.extent,
                                         static_cast<int>(element_bytes), most_windows);
  if (!shuffle) return {};

  Step step(*kernel, outer);
  step.view(kInput, bits_type(1), {{axes[0].input.extent * element_bytes, 1}, axes[1].input, axes[2].input})
      .table(std::move(shuffle->offsets), shuffle->windows)
      .table(std::move(shuffle->masks))
      .table(axes[1].sources)
      .table(axes[2].sources)
      .view(kOutput, bits_type(1),
            {{axes[0].output.extent * element_bytes, 1}, axes[1].output, axes[2].output})
      .cost(2);
  return if_it_fits(std::move(step));
}

std::optional<Step> gather_columns(std::array<GatherAxis, 3> axes, const Axes& outer, int64_t element_bytes,
                                   halops_target target) {
  const Kernel* kernel = tuned_kernel(with_width("gather_columns_", element_bytes), target,
                                      axes[0].output.extent * element_bytes);
  return try_gather(kernel, {}, std::move(axes), outer, element_bytes);
}

// Any order of the innermost axes, as a table of columns.
std::optional<Step> copy_columns(const Axes& all, int64_t element_bytes, halops_target target) {
  constexpr int64_t kEnoughColumns = 256;
  Axes axes = all;
  const int64_t dense = dense_bytes(axes, element_bytes);
  GatherAxis row = copied({});
  while (!axes.empty() && row.output.extent < kEnoughColumns &&
         row.output.extent * axes[0].extent <= kMostColumns &&
         extend_row(row, copied(axes[0]), element_bytes)) {
    take_innermost(axes);
  }
  // The next two axes need tables too. A long one waits for the batch, which needs none.
  const auto next = [&] {
    return copied(!axes.empty() && axes[0].extent <= kMostColumns ? take_innermost(axes) : Axis{});
  };
  std::array<GatherAxis, 3> own = {std::move(row), next(), next()};
  if (auto step = try_shuffle(own, axes, dense, element_bytes, target)) return step;
  // Even the smallest tiles move two elements at a time.
  if (auto step = copy_tiles(all, 2, element_bytes, target)) return step;
  return gather_columns(std::move(own), axes, element_bytes, target);
}

// An axis too far apart for a kernel's strides goes to the driver.
Axes take_distant(Axes& axes, int64_t element_bytes) {
  const auto is_near = [&](const Axis& axis) {
    return std::max(std::abs(axis.stride[kInput]), std::abs(axis.stride[kOutput])) / element_bytes <=
           kMaxExtent;
  };
  const auto distant = std::stable_partition(axes.begin(), axes.end(), is_near);
  Axes taken(distant, axes.end());
  axes.erase(distant, axes.end());
  return taken;
}

// So do those that make too many elements for one launch on a GPU.
CopyAxes general_axes(Axes axes, int64_t element_bytes) {
  const Axes distant = take_distant(axes, element_bytes);
  CopyAxes split(axes);
  split.outer.insert(split.outer.end(), distant.begin(), distant.end());
  int64_t count = split.own[0].extent;
  for (size_t i = 1; i < split.own.size(); ++i) {
    if (count * split.own[i].extent > kMostGpuOutputs) split.outer.push_back(std::exchange(split.own[i], {}));
    count *= split.own[i].extent;
  }
  return split;
}

Step general_copy(const Axes& axes, int64_t element_bytes, halops_target target) {
  const CopyAxes split = general_axes(axes, element_bytes);
  const halide_type_t type = bits_type(element_bytes);
  return fitted(Step(general_kernel(with_width("copy_general_", element_bytes), target), split.outer)
                    .view(kInput, type, split.of(kInput))
                    .view(kOutput, type, split.of(kOutput)));
}

Step copy_on_gpu(Axes axes, int64_t element_bytes, halops_target target) {
  // A warp writes neighbours. Beyond that, threads follow the input, so that they share the lines that they
  // read.
  constexpr int64_t kLeastWritten = 64;
  auto beyond = axes.begin();
  for (int64_t count = 1; beyond != axes.end() && count < kLeastWritten; ++beyond) count *= beyond->extent;
  std::stable_sort(beyond, axes.end(), [](const Axis& a, const Axis& b) {
    return std::abs(a.stride[kInput]) < std::abs(b.stride[kInput]);
  });
  const Axis innermost = take_innermost(axes);
  return in_widest_words(innermost, element_bytes, axes, [&](const Axis& run, int64_t bytes) {
    Axes all = axes;
    if (run.extent > 1) all.insert(all.begin(), run);
    return general_copy(all, bytes, target);
  });
}

// How many times over each input index is repeated, or 0 if the sources are anything else.
int64_t repeats(const Sources& sources, int64_t input_extent) {
  const auto count = static_cast<int64_t>(sources.size());
  if (count % input_extent != 0) return 0;
  const int64_t factor = count / input_extent;
  for (int64_t i = 0; i < count; ++i) {
    if (sources[i] != i / factor) return 0;
  }
  return factor;
}

// A whole-number enlargement is a copy from a view that repeats each pixel.
std::optional<Axes> as_enlargement(const Image& input, const Image& output, const Spatial<Sources>& sources) {
  Axes axes = {joint_axis(input.batch, output.batch), joint_axis(input.channels, output.channels),
               joint_axis(input.block, output.block)};
  for (int i = 0; i < 3; ++i) {
    const int64_t factor = repeats(sources[i], input.space[i].extent);
    if (factor == 0) return {};
    axes.push_back({factor, {0, 0, output.space[i].stride}});
    axes.push_back({input.space[i].extent, {input.space[i].stride, 0, output.space[i].stride * factor}});
  }
  return axes;
}

}  // namespace

int64_t widest_word(const Axis& run, int64_t element_bytes, const Axes& others) {
  if (!run.is_dense(element_bytes)) return element_bytes;
  int64_t bits = 8 | run.extent * element_bytes;
  for (const Axis& axis : others) bits |= axis.stride[kInput] | axis.stride[kOutput];
  return bits & -bits;
}

Axis in_words(const Axis& run, int64_t element_bytes, int64_t word_bytes) {
  return {run.extent * element_bytes / word_bytes, {word_bytes, 0, word_bytes}};
}

Step copy_step(Axes axes, int64_t element_bytes, halops_target target) {
  axes = folded(std::move(axes));
  if (is_gpu(target)) return copy_on_gpu(std::move(axes), element_bytes, target);
  Axis run = take_innermost(axes);
  element_bytes = widened(run, element_bytes, axes, "copy_general_", target);
  if (run.extent > 1 || axes.empty()) axes.insert(axes.begin(), run);

  if (auto step = copy_runs(axes, element_bytes, target)) return *std::move(step);
  if (auto step = copy_lanes(axes, element_bytes, kOutput, target)) return *std::move(step);
  if (auto step = copy_lanes(axes, element_bytes, kInput, target)) return *std::move(step);
  if (auto step = copy_tiles(axes, 4, element_bytes, target)) return *std::move(step);
  if (auto step = copy_columns(axes, element_bytes, target)) return *std::move(step);
  return general_copy(axes, element_bytes, target);
}

Step fill_step(Axes axes, int64_t element_bytes, std::optional<uint64_t> bits, halops_target target) {
  for (Axis& axis : axes) axis.stride[kInput] = 0;
  axes = folded(std::move(axes));
  const halide_type_t type = bits_type(element_bytes);
  const auto fill = [&](const Kernel& kernel, const CopyAxes& split) {
    Step step(kernel, split.outer);
    if (bits) {
      step.constant_view(
          *bits, type, {split.own[0].extent, split.own[1].extent, split.own[2].extent, split.own[3].extent});
    } else {
      step.view(kSecond, type, split.of(kSecond));
    }
    return step.view(kOutput, type, split.of(kOutput));
  };

  const int64_t run_bytes =
      axes.empty() || axes[0].stride[kOutput] != element_bytes ? 0 : axes[0].extent * element_bytes;
  const Kernel* kernel = tuned_kernel(with_width("fill_", element_bytes), target, kAnyRow);
  if (kernel != nullptr && run_bytes >= kLeastRunBytes) {
    Axes threaded = axes;
    leave_axes_to_threads(threaded, run_bytes);
    if (Step step = fill(*kernel, CopyAxes(threaded)); step.fit()) return step;
  }
  return fitted(fill(general_kernel(with_width("copy_general_", element_bytes), target),
                     general_axes(axes, element_bytes)));
}

std::optional<Step> shuffle_step(std::vector<GatherAxis> axes, const Axes& outer, int64_t element_bytes,
                                 halops_target target) {
  // Rows are joined while the table stays short, and enough rows are left to pay for it.
  constexpr int64_t kMostJoinedBytes = 4096;
  constexpr int64_t kEnoughRows = 64;
  Axes all = outer;
  for (const GatherAxis& axis : axes) all.push_back({axis.input.extent, {axis.input.stride}});
  const int64_t dense = dense_bytes(all, element_bytes);
  int64_t rows = 1;
  for (const Axis& axis : all) rows *= axis.extent;

  GatherAxis row = copied({});
  auto next = axes.begin();
  for (; next != axes.end(); ++next) {
    rows /= next->input.extent;
    const int64_t bytes = row.output.extent * next->output.extent * element_bytes;
    if (bytes > kMostJoinedBytes || rows < kEnoughRows || next->input.extent * next->input.stride > dense ||
        !extend_row(row, *next, element_bytes))
      break;
  }
  if (axes.end() - next > 2) return {};
  std::array<GatherAxis, 3> own = {std::move(row), copied({}), copied({})};
  std::move(next, axes.end(), own.begin() + 1);
  return try_shuffle(own, outer, dense, element_bytes, target);
}

Step gather_step(const Image& input, const Image& output, const Spatial<Sources>& sources,
                 int64_t element_bytes, halops_target target) {
  if (auto axes = is_gpu(target) ? std::nullopt : as_enlargement(input, output, sources)) {
    return copy_step(*std::move(axes), element_bytes, target);
  }
  const auto along = [&](int i) { return GatherAxis{input.space[i], output.space[i], sources[i]}; };
  CarriedAxes carried(input, output);
  Axis& inner = carried.inner;
  const Axes& outer = carried.outer;
  Axes others = outer;
  for (int i = 0; i < 3; ++i) others.push_back(joint_axis(input.space[i], output.space[i]));
  const auto general = [&](const Axis& run, int64_t bytes) {
    const Kernel& kernel = general_kernel(with_width("gather_general_", bytes), target);
    return fitted(gather(kernel, run, {along(2), along(1), along(0)}, outer, bytes));
  };
  if (is_gpu(target)) return in_widest_words(inner, element_bytes, others, general);
  element_bytes = widened(inner, element_bytes, others, "gather_general_", target);

  const int64_t pixel_bytes = inner.extent * element_bytes;
  const bool is_run = inner.is_dense(element_bytes) && inner.extent > 1 && pixel_bytes >= kLeastRunBytes;
  GatherAxis row = copied({});
  if ((is_run ? pixel_bytes < tables::ByteShuffle::kChunkBytes : inner.extent <= 4) &&
      extend_row(row, copied(inner), element_bytes) && extend_row(row, along(2), element_bytes)) {
    std::array<GatherAxis, 3> own = {std::move(row), along(1), along(0)};
    const int64_t dense = dense_bytes({inner, {input.x().extent, {input.x().stride}}}, element_bytes);
    auto step = try_shuffle(own, outer, dense, element_bytes, target);
    if (!step && !is_run) step = gather_columns(std::move(own), outer, element_bytes, target);
    if (step) return *std::move(step);
  }
  if (is_run) {
    const Kernel* kernel = tuned_kernel("gather_runs", target, kAnyRow);
    if (auto step =
            try_gather(kernel, in_words(inner, element_bytes, 1), {along(2), along(1), along(0)}, outer, 1)) {
      return *std::move(step);
    }
  }
  return general(inner, element_bytes);
}

}  // namespace halops::glue
