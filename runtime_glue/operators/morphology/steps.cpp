#include "operators/morphology/steps.h"

#include <algorithm>

namespace halops::glue {

using contracts::constant_view;

namespace {

std::array<int32_t, 2> pair_of(int64_t x, int64_t y) {
  return {static_cast<int32_t>(x), static_cast<int32_t>(y)};
}

bool meets_image(const Slide& slide, int64_t inputs, int64_t outputs) {
  return slide.dilation <= inputs && slide.overlaps_image(inputs, outputs);
}

contracts::Table taps_in_image(const Slide& slide, int64_t inputs, int64_t outputs) {
  std::vector<int32_t> table(slide.taps * outputs);
  for (int64_t output = 0; output < outputs; ++output) {
    const int64_t start = output * slide.stride - slide.before;
    const int64_t first = start >= 0 ? 0 : divided_up(-start, slide.dilation);
    const int64_t last =
        start + slide.reach() < inputs ? slide.taps - 1 : (inputs - 1 - start) / slide.dilation;
    for (int64_t tap = 0; tap < slide.taps; ++tap)
      table[output * slide.taps + tap] =
          static_cast<int32_t>(start + std::clamp(tap, first, last) * slide.dilation);
  }
  return {contracts::table_of(std::move(table)), slide.taps};
}

}  // namespace

Step by_taps(const Dilation& job, KernelOf<contracts::DilateArguments> kernel, Rows rows) {
  const int64_t dealt = rows == Rows::kDealt ? job.x.stride : 1;
  const int64_t flat = rows == Rows::kFlat || rows == Rows::kFlatInput ? job.channels() : 1;
  const auto view = [&](Role role, const Pixels& image, bool is_flat) -> contracts::View<3> {
    if (!is_flat || flat == 1) return image.view(role);
    return {role, image.dtype, {Dim{}, {image.row_elements(), image.bytes()}, image.y}};
  };
  std::vector<int32_t> taps;
  for (int32_t y = 0; y < job.y.taps; ++y) {
    for (int32_t x = 0; x < job.x.taps; ++x) {
      if (job.mask && !job.mask->is_set(x, y)) continue;
      const int64_t dx = x * job.x.dilation * flat;
      const int64_t dy = y * job.y.dilation * dealt + dx % dealt;
      taps.insert(taps.end(), {static_cast<int32_t>(dx / dealt), static_cast<int32_t>(dy), x, y});
    }
  }
  const int64_t cost = static_cast<int64_t>(taps.size()) / 8 + 1;

  contracts::DilateArguments arguments;
  arguments.input = view(kInput, job.input, true);
  // Adding -0 changes no number, not even -0.
  arguments.filter = job.is_mask() ? constant_view<3>(bits_of(-0.0, job.input.dtype), job.input.dtype,
                                                      {job.channels(), job.x.taps, job.y.taps})
                                   : job.filter.view(kSecond);
  arguments.mask = job.is_mask() && !job.mask
                       ? contracts::View<2>{kSecond, HALOPS_UINT8, {job.filter.x, job.filter.y}}
                       : constant_view<2>(1, HALOPS_UINT8, {job.x.taps, job.y.taps});
  arguments.taps = {contracts::table_of(std::move(taps)), 4};
  arguments.reach = pair_of(job.x.reach() * flat / dealt, job.y.reach() * dealt + dealt - 1);
  arguments.strides = pair_of(job.x.stride * (rows == Rows::kFlat ? 1 : flat), job.y.stride);
  arguments.before = pair_of(job.x.before * flat, job.y.before);
  arguments.erodes = job.erodes;
  arguments.skips_outside = !job.pad_value;
  arguments.pad_value = job.pad_value.value_or(0);
  arguments.lowest = job.lowest;
  arguments.output = view(kOutput, job.output, rows == Rows::kFlat);
  return {kernel, arguments, job.outer, cost};
}

contracts::Variant chain_variant(const Dilation& job) {
  const halops_dtype dtype = is_floating(job.input.dtype) ? job.input.dtype : bits_dtype(job.input.bytes());
  return {dtype, dtype};
}

Step by_chain(const Dilation& job, KernelOf<contracts::DilateFlatArguments> kernel,
              const tables::MaskChain& chain) {
  const auto across = [&](int64_t columns) {
    return static_cast<int32_t>(columns * job.x.dilation * job.channels());
  };
  const auto down = [&](int64_t rows) { return static_cast<int32_t>(rows * job.y.dilation); };
  contracts::DilateFlatArguments arguments{};
  std::vector<int32_t> taps;
  const auto add_list = [&](size_t index, const tables::MaskTaps& list) {
    for (const tables::MaskTap& tap : list) taps.insert(taps.end(), {across(tap.x), down(tap.y)});
    arguments.tap_counts[index] = static_cast<int32_t>(list.size());
  };
  for (size_t level = 0; level < chain.taps.size(); ++level) {
    add_list(2 * level, chain.taps[level]);
    if (level >= chain.links.size() || chain.links[level].empty()) continue;
    add_list(2 * level + 1, chain.links[level]);
    arguments.link_reaches[2 * level] = across(chain.links[level].back().x);
    arguments.link_reaches[2 * level + 1] = down(chain.links[level].back().y);
  }
  arguments.input = job.input.flat_view(kInput);
  arguments.output = job.output.flat_view(kOutput);
  arguments.input.type = arguments.output.type = kernel->variant.input;
  arguments.run_rows = chain.first_rows;
  arguments.run_step = down(1);
  arguments.taps = {contracts::table_of(std::move(taps)), 2};
  arguments.depth = chain.links.size();
  arguments.reach = pair_of(job.x.reach() * job.channels(), job.y.reach() - down(chain.first_rows - 1));
  arguments.before = pair_of(job.x.before * job.channels(), job.y.before);
  arguments.stride_y = job.y.stride;
  arguments.flip = job.flip();
  arguments.pad_bits = job.outside_bits();
  return {kernel, arguments, job.outer, chain.cost()};
}

bool windows_meet_image(const Dilation& job) {
  return meets_image(job.x, job.input.x.extent, job.output.x.extent) &&
         meets_image(job.y, job.input.y.extent, job.output.y.extent);
}

Step as_pool(const Dilation& job, KernelOf<contracts::DilatePoolArguments> kernel) {
  contracts::DilatePoolArguments arguments;
  arguments.input = job.input.view(kInput);
  arguments.output = job.output.view(kOutput);
  arguments.input.type = arguments.output.type = kernel->variant.input;
  arguments.columns = taps_in_image(job.x, job.input.x.extent, job.output.x.extent);
  arguments.rows = taps_in_image(job.y, job.input.y.extent, job.output.y.extent);
  arguments.flip = job.flip();
  return {kernel, arguments, job.outer, job.tap_count() / 2 + 1};
}

bool has_flat_rows(const Dilation& job) {
  const int64_t padded_width =
      std::max(job.input.x.extent, job.output.x.extent * job.x.stride) + job.x.reach();
  return job.input.has_flat_rows() && job.output.has_flat_rows() &&
         padded_width <= kMaxExtent / 2 / job.channels();
}

bool window_is_worth_staging(const Dilation& job) {
  constexpr int64_t kSmallWindow = 1 << 18;
  constexpr int64_t kTileSide = 64;
  const int64_t window = (job.x.reach() + kTileSide) * (job.y.reach() + kTileSide);
  const int64_t filter = (job.x.taps + kTileSide) * (job.y.taps + kTileSide);
  return window <= std::max({kSmallWindow, job.input.x.extent * job.input.y.extent, 4 * filter});
}

}  // namespace halops::glue
