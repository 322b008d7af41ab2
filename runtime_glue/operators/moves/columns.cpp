#include "operators/moves/columns.h"

#include <algorithm>
#include <cstdlib>
#include <numeric>

#include "operators/moves/words.h"
#include "tables/byte_shuffle.h"

namespace halops::glue {

using contracts::table_of;

GatherAxis copied(const Axis& axis) {
  Sources sources(axis.extent);
  std::iota(sources.begin(), sources.end(), 0);
  return {axis.of(kInput), axis.of(kOutput), std::move(sources)};
}

bool extend_row(GatherAxis& row, const GatherAxis& axis, int64_t element_bytes) {
  const int64_t step = axis.input.stride / element_bytes;
  const int64_t lowest = std::min<int64_t>((axis.input.extent - 1) * step, 0);
  const int64_t span = row.input.extent + (axis.input.extent - 1) * std::abs(step);
  if (!axis.output.is_dense(row.output.extent * element_bytes) || span > kMaxExtent) return false;
  Sources sources;
  sources.reserve(row.sources.size() * axis.sources.size());
  for (const int32_t outer : axis.sources) {
    for (const int32_t inner : row.sources)
      sources.push_back(std::max(outer, inner) == tables::kNoSource
                            ? tables::kNoSource
                            : static_cast<int32_t>(outer * step - lowest + inner));
  }
  row = {{span, element_bytes},
         {static_cast<int64_t>(sources.size()), element_bytes},
         std::move(sources),
         row.input_offset + lowest * element_bytes};
  return true;
}

int64_t dense_bytes(Axes axes, int64_t element_bytes) {
  std::sort(axes.begin(), axes.end(), [](const Axis& a, const Axis& b) {
    return std::abs(a.stride[kInput]) < std::abs(b.stride[kInput]);
  });
  int64_t bytes = element_bytes;
  for (const Axis& axis : axes) {
    if (std::abs(axis.stride[kInput]) == bytes) bytes *= axis.extent;
  }
  return bytes;
}

Step gather(KernelOf<contracts::GatherArguments> kernel, const Axis& inner, GatherAxes axes,
            const Axes& outer, int64_t element_bytes) {
  const halops_dtype type = bits_dtype(element_bytes);
  auto& [x, y, z] = axes;
  contracts::GatherArguments arguments;
  arguments.input = {kInput, type, {inner.of(kInput), x.input, y.input, z.input}, x.input_offset};
  arguments.columns = {table_of(std::move(x.sources))};
  arguments.rows = {table_of(std::move(y.sources))};
  arguments.planes = {table_of(std::move(z.sources))};
  arguments.output = {kOutput, type, {inner.of(kOutput), x.output, y.output, z.output}};
  return {kernel, arguments, outer, 2};
}

std::optional<RowShuffle> RowShuffle::of(const GatherAxis& row, int64_t element_bytes,
                                         const Machine& machine) {
  // A window costs as much as loading two elements one by one.
  const int most_windows = element_bytes == 1 ? 6 : element_bytes == 2 ? 3 : element_bytes == 4 ? 2 : 1;
  RowShuffle result;
  result.kernel_ = machine.find(contracts::shuffle_bytes);
  if (!result.kernel_) return {};
  const int vector_bytes = result.kernel_->vector_bytes;
  auto shuffle = tables::as_byte_shuffle(row.sources, row.input.extent, static_cast<int>(element_bytes),
                                         vector_bytes, most_windows);
  if (!shuffle) return {};

  contracts::ShuffleArguments& arguments = result.arguments_;
  arguments.input = {kInput, HALOPS_UINT8, {Dim{row.input.extent * element_bytes, 1}}, row.input_offset};
  arguments.starts = {table_of(std::move(shuffle->starts)), vector_bytes / tables::kGroupBytes};
  arguments.picks = {contracts::aligned_table<uint8_t>(static_cast<int64_t>(shuffle->picks.size())),
                     vector_bytes};
  std::copy(shuffle->picks.begin(), shuffle->picks.end(),
            static_cast<uint8_t*>(arguments.picks.values.get()));
  arguments.windows = shuffle->windows;
  arguments.width = static_cast<int32_t>(row.output.extent * element_bytes);
  arguments.output = {kOutput, HALOPS_UINT8, {Dim{arguments.width, 1}}};
  return result;
}

Step RowShuffle::step(GatherAxis y, GatherAxis z, Axes outer) const {
  // The rows that share the tables may be any that there are enough of.
  if (y.output.extent < z.output.extent && y.output.extent < contracts::kShuffledRows) std::swap(y, z);
  if (y.input.extent == 1 && y.output.extent == 1) {
    outer = folded(std::move(outer));
    const Axis batch = take_innermost(outer);
    y = {batch.of(kInput), batch.of(kOutput), {0}};
  }
  contracts::ShuffleArguments arguments = arguments_;
  arguments.input.dims = {arguments.input.dims[0], y.input, z.input};
  arguments.rows = {table_of(std::move(y.sources))};
  arguments.planes = {table_of(std::move(z.sources))};
  arguments.height = static_cast<int32_t>(y.output.extent);
  arguments.output.dims = {arguments.output.dims[0], y.output, z.output};
  return {kernel_, arguments, std::move(outer), 2};
}

std::optional<Step> try_shuffle(const GatherAxes& axes, const Axes& outer, int64_t dense,
                                int64_t element_bytes, const Machine& machine) {
  const auto& [row, y, z] = axes;
  // The table costs as much as a few rows.
  constexpr int64_t kLeastRows = 16;
  if (row.input.extent * element_bytes > dense ||
      y.output.extent * z.output.extent * index_count(outer) < kLeastRows)
    return {};
  const auto shuffle = RowShuffle::of(row, element_bytes, machine);
  return shuffle ? if_it_fits(shuffle->step(y, z, outer)) : std::nullopt;
}

std::optional<Step> try_columns(GatherAxes axes, const Axes& outer, int64_t element_bytes,
                                const Machine& machine) {
  const auto kernel = machine.find(contracts::gather_columns, of_width(element_bytes), axes[0].output.extent);
  if (!kernel) return {};
  return if_it_fits(gather(kernel, {}, std::move(axes), outer, element_bytes));
}

std::optional<Step> shuffle_step(std::vector<GatherAxis> axes, const Axes& outer, int64_t element_bytes,
                                 const Machine& machine) {
  // Rows are joined while the table stays short, and enough rows are left to pay for it.
  constexpr int64_t kMostJoinedBytes = 4096;
  constexpr int64_t kEnoughRows = 64;
  Axes all = outer;
  for (const GatherAxis& axis : axes) all.push_back({axis.input.extent, {axis.input.stride}});
  const int64_t dense = dense_bytes(all, element_bytes);
  int64_t rows = index_count(all);

  GatherAxis row = copied({});
  auto next = axes.begin();
  for (; next != axes.end(); ++next) {
    rows /= next->input.extent;
    const int64_t bytes = row.output.extent * next->output.extent * element_bytes;
    if (bytes > kMostJoinedBytes || rows < kEnoughRows ||
        next->input.extent * std::abs(next->input.stride) > dense || !extend_row(row, *next, element_bytes))
      break;
  }
  const auto has_zeros = [](const GatherAxis& axis) {
    return std::count(axis.sources.begin(), axis.sources.end(), tables::kNoSource) > 0;
  };
  if (axes.end() - next > 2 || std::any_of(next, axes.end(), has_zeros)) return {};
  GatherAxes own = {std::move(row), copied({}), copied({})};
  std::move(next, axes.end(), own.begin() + 1);
  return try_shuffle(own, outer, dense, element_bytes, machine);
}

}  // namespace halops::glue
