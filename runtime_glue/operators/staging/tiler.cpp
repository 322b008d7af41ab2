#include "operators/staging/tiler.h"

#include <algorithm>
#include <utility>

#include "contracts/staging.h"
#include "operators/moves/copy.h"
#include "operators/moves/words.h"

namespace halops::glue {
namespace {

constexpr int64_t kCacheLine = 64;

constexpr double kCyclesToMoveWord = 1;

int64_t in_whole_lines(int64_t bytes) { return divided_up(bytes, kCacheLine) * kCacheLine; }

// Short rows follow each other, so that a kernel can take them as one. Long ones start on a cache line, and
// not on the same set of the cache.
int64_t row_pitch(int64_t bytes) {
  constexpr int64_t kShortRowBytes = 256;
  constexpr int64_t kSetsBytes = 1024;
  if (bytes < kShortRowBytes) return bytes;
  return in_whole_lines(bytes) + (in_whole_lines(bytes) % kSetsBytes == 0 ? kCacheLine : 0);
}

Pixels with_height(Pixels pixels, const contracts::List& rows) {
  if (rows.count > 0) pixels.y.extent = rows.count;
  return pixels;
}

// How `rearrange` cuts a pixel. Dense channels of an odd size move as two words that overlap.
struct Words {
  int64_t bytes, count;
};

Words words_of_run(int64_t bytes) {
  if (bytes >= contracts::kLongWordBytes) return {bytes, 1};
  int64_t word = 1;
  while (2 * word <= bytes) word *= 2;
  return {word, word == bytes ? 1 : 2};
}

Words words_of_pixel(const Pixels& pixels) {
  return pixels.has_dense_pixels() ? words_of_run(pixels.channels.extent * pixels.bytes())
                                   : Words{pixels.bytes(), pixels.channels.extent};
}

// The moves do these in vectors, though they take no list of rows.
bool is_transposition(const Pixels& from, const Pixels& to) {
  const auto interleaves = [](const Pixels& planar, const Pixels& packed) {
    return planar.channels.extent > 1 && planar.has_planar_rows() && packed.has_flat_rows();
  };
  const bool has_odd_pixels =
      from.has_dense_pixels() && to.has_dense_pixels() && words_of_pixel(from).count > 1;
  return (from.is_transposed() != to.is_transposed() && !has_odd_pixels) || interleaves(from, to) ||
         interleaves(to, from);
}

bool has_packed_view(const Pixels& pixels) {
  const int64_t bytes = pixels.bytes();
  const auto is_like = [&](const contracts::PackedView& view) {
    return pixels.channels.extent == view.channels && bytes >= view.least_element_bytes &&
           pixels.channels.is_dense(view.channel_stride * bytes) &&
           (view.pixel_stride == 0 || pixels.x.stride == view.pixel_stride * bytes);
  };
  return std::any_of(contracts::kPackedViews.begin(), contracts::kPackedViews.end(), is_like) ||
         (pixels.has_reversed_pixels() && pixels.channels.extent * bytes >= contracts::kPackedBytes);
}

Axes axes_between(const Pixels& from, const Pixels& to) {
  return {joint_axis(from.channels, to.channels), joint_axis(from.x, to.x), joint_axis(from.y, to.y),
          joint_axis(from.planes, to.planes)};
}

}  // namespace

double staging_cycles(const Pixels& pixels, halops_dtype dtype) {
  const double to_convert =
      pixels.dtype == dtype ? 0 : kConvertCycles * static_cast<double>(pixels.elements());
  return to_convert + (pixels.has_flat_rows() ? 0 : rearranging_cycles(pixels));
}

double rearranging_cycles(const Pixels& pixels) {
  const Words words = words_of_pixel(pixels);
  const int64_t moves = words.count * divided_up(words.bytes, contracts::kLongWordBytes);
  return kCyclesToMoveWord * static_cast<double>(moves * pixels.x.extent * pixels.y.extent);
}

std::vector<IndexRange> even_ranges(int64_t extent, int64_t most) {
  const int64_t count = divided_up(extent, std::max<int64_t>(most, 1));
  std::vector<IndexRange> ranges(count);
  for (int64_t i = 0; i < count; ++i) ranges[i] = {i * extent / count, (i + 1) * extent / count};
  return ranges;
}

std::vector<IndexRange> whole_blocks(int64_t extent, int64_t block) {
  std::vector<IndexRange> ranges = {{0, extent / block * block}};
  if (extent % block != 0) ranges.push_back({extent - block, extent});
  return ranges;
}

Pixels PlaneGroup::of(Pixels pixels, Role role) const {
  pixels.at.offset += first * planes.stride[role];
  pixels.planes = planes.of(role);
  return pixels;
}

std::vector<PlaneGroup> plane_groups(Axes outer, int64_t most_planes) {
  const Axis all = take_innermost(outer);
  const int64_t size = std::clamp<int64_t>(most_planes, 1, all.extent);
  std::vector<PlaneGroup> groups;
  if (const int64_t rest = all.extent % size; rest > 0)
    groups.push_back({{rest, all.stride}, outer, all.extent - rest});
  outer.insert(outer.begin(),
               {all.extent / size, {all.stride[0] * size, all.stride[1] * size, all.stride[2] * size}});
  groups.push_back({{size, all.stride}, std::move(outer)});
  return groups;
}

Tiler::Tiler(const Machine& machine, Axes outer) : machine_(machine) { task_.outer = std::move(outer); }

void Tiler::start_tile() {
  task_.tiles.emplace_back().reserve(3);
  used_bytes_ = 0;
}

Pixels Tiler::allocate(const Pixels& like, halops_dtype dtype, int64_t least_width, bool is_planar) {
  const int64_t bytes = contracts::bytes_of(dtype);
  const int64_t channels = like.channels.extent;
  const int64_t width = std::max(like.x.extent, least_width);
  const int64_t pixel_bytes = is_planar ? bytes : channels * bytes;
  const Dim rows = {like.y.extent, row_pitch(width * pixel_bytes)};
  const int64_t rows_bytes = rows.extent * rows.stride;
  const Dim planes = {like.planes.extent, is_planar ? channels * rows_bytes : rows_bytes};
  const Address at = {{}, used_bytes_};
  used_bytes_ += in_whole_lines(planes.extent * planes.stride);
  task_.scratch_bytes = std::max(task_.scratch_bytes, used_bytes_);
  return {at, dtype, {channels, is_planar ? rows_bytes : bytes}, {width, pixel_bytes}, rows, planes};
}

Pixels Tiler::load(const Pixels& source, const contracts::List& rows, halops_dtype dtype,
                   int64_t least_width) {
  const Pixels loaded = rows.count == 0 ? result_for(source, dtype, least_width)
                                        : allocate(with_height(source, rows), dtype, least_width);
  if (loaded.at != source.at) move(source, rows, loaded.columns({0, source.x.extent}));
  return loaded;
}

Pixels Tiler::result_for(const Pixels& destination, halops_dtype dtype, int64_t least_width) {
  if (destination.dtype == dtype && destination.has_flat_rows() && destination.x.extent >= least_width)
    return destination;
  return allocate(destination, dtype, least_width);
}

void Tiler::finish(const Pixels& result, const Pixels& destination) {
  if (result.at != destination.at) move(result.columns({0, destination.x.extent}), {}, destination);
}

void Tiler::move(const Pixels& from, const contracts::List& rows, const Pixels& to) {
  if (from.dtype == to.dtype) return rearrange(from, rows, to);
  if ((from.has_flat_rows() && to.has_flat_rows()) || (from.has_planar_rows() && to.has_planar_rows()))
    return convert(from, rows, to);
  // A conversion needs dense rows, which scratch memory nearly always has. It is cheaper to rearrange the
  // narrower type, which is the tensor's.
  if (to.at.is_scratch() || !(from.has_flat_rows() || from.has_planar_rows())) {
    const Pixels between = allocate(to, from.dtype, 0, !to.has_flat_rows());
    rearrange(from, rows, between);
    move(between, {}, to);
  } else {
    const Pixels between = allocate(with_height(from, rows), to.dtype, 0, !from.has_flat_rows());
    convert(from, rows, between);
    rearrange(between, {}, to);
  }
}

void Tiler::convert(const Pixels& from, const contracts::List& rows, const Pixels& to) {
  const bool is_flat = from.has_flat_rows() && to.has_flat_rows();
  const auto view = [&](Role role, const Pixels& pixels) -> contracts::View<3> {
    const Dim row = {is_flat ? pixels.row_elements() : pixels.x.extent, pixels.bytes()};
    return {role, pixels.dtype, {row, pixels.y, is_flat ? Dim{} : pixels.channels}};
  };
  contracts::ConvertArguments arguments;
  arguments.input = view(kInput, from);
  arguments.rows = rows;
  arguments.output = view(kOutput, to);
  const auto continues = [](const contracts::View<3>& image) {
    const auto& [x, y, z] = image.dims;
    return y.is_dense(x.extent * x.stride) && x.extent * y.extent <= kMaxExtent;
  };
  if (rows.count == 0 && continues(arguments.input) && continues(arguments.output)) {
    for (auto* image : {&arguments.input, &arguments.output})
      image->dims[0].extent *= std::exchange(image->dims[1], {}).extent;
  }
  add(machine_.find(contracts::convert, {from.dtype, to.dtype}), arguments, from, to);
}

void Tiler::rearrange(const Pixels& from, const contracts::List& rows, const Pixels& to) {
  if (to.has_reversed_pixels()) return rearrange(from.reversed(), rows, to.reversed());
  const bool is_flat = from.has_flat_rows() && to.has_flat_rows();
  const auto kernel = machine_.find(contracts::rearrange);
  if (rows.count == 0 && (is_flat || !kernel || is_transposition(from, to)))
    return add(linked(copy_step(axes_between(from, to), from.bytes(), machine_), from, to));

  if (!is_flat && to.has_flat_rows() && has_packed_view(from) && pack(from, rows, to)) return;

  const bool has_runs = from.has_dense_pixels() && to.has_dense_pixels();
  const int64_t run = from.bytes() * (is_flat ? from.row_elements() : has_runs ? from.channels.extent : 1);
  const Words words = words_of_run(run);
  const auto view = [&](Role role, const Pixels& pixels) -> contracts::View<4> {
    const Dim within_pixel = has_runs ? Dim{words.count, run - words.bytes} : pixels.channels;
    return {role, HALOPS_UINT8, {Dim{words.bytes, 1}, within_pixel, is_flat ? Dim{} : pixels.x, pixels.y}};
  };
  add(kernel, contracts::RearrangeArguments{view(kInput, from), rows, view(kOutput, to)}, from, to);
}

bool Tiler::pack(Pixels from, const contracts::List& rows, Pixels to) {
  from.dtype = to.dtype = bits_dtype(from.bytes());
  const auto kernel = machine_.find(contracts::pack_pixels, of_width(from.bytes()), to.x.extent);
  if (!kernel) return false;
  const contracts::PackArguments arguments{from.view(kInput), rows, to.view(kOutput)};
  std::optional<Link> link = linked(Step(kernel, arguments, batch_of(from, to)), from, to);
  if (!link) return false;
  add(std::move(link));
  return true;
}

void Tiler::fill(const Pixels& pixels, uint64_t bits) {
  if (pixels.elements() > 0)
    add(linked(fill_step(axes_between(pixels, pixels), pixels.bytes(), bits, machine_), pixels, pixels));
}

void Tiler::add(std::optional<Link> link) {
  if (link) {
    task_.tiles.back().push_back(*std::move(link));
  } else {
    failed_ = true;
  }
}

void Tiler::add_main(std::optional<Link> link) {
  if (task_.tiles.size() == 1) task_.main_link = task_.tiles.back().size();
  add(std::move(link));
}

bool Tiler::append_to(Work& work) && {
  if (!failed_) work.push_back(std::move(task_));
  return !failed_;
}

}  // namespace halops::glue
