#include "operators/staging/tiler.h"

#include <algorithm>
#include <utility>

#include "contracts/staging.h"
#include "operators/moves/copy.h"

namespace halops::glue {
namespace {

constexpr int64_t kCacheLine = 64;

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

// Turns an axis that runs backwards around, and says whether it did.
bool make_ascending(Dim& axis, Address& at) {
  if (axis.stride >= 0) return false;
  at.offset += (axis.extent - 1) * axis.stride;
  axis.stride = -axis.stride;
  return true;
}

Axes axes_between(const Pixels& from, const Pixels& to) {
  return {joint_axis(from.channels, to.channels), joint_axis(from.x, to.x), joint_axis(from.y, to.y),
          joint_axis(from.planes, to.planes)};
}

}  // namespace

double staging_cycles(const Pixels& pixels, halops_dtype dtype) {
  return static_cast<double>(pixels.elements()) *
         ((pixels.dtype == dtype ? 0 : kConvertCycles) + (pixels.has_flat_rows() ? 0 : kRearrangeCycles));
}

std::vector<IndexRange> even_ranges(int64_t extent, int64_t most) {
  const int64_t count = divided_up(extent, std::max<int64_t>(most, 1));
  std::vector<IndexRange> ranges(count);
  for (int64_t i = 0; i < count; ++i) ranges[i] = {i * extent / count, (i + 1) * extent / count};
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

void Tiler::rearrange(Pixels from, const contracts::List& rows, Pixels to) {
  const bool has_many_channels = from.channels.extent > contracts::kMostRearrangedChannels;
  const bool has_runs = (from.has_flat_rows() && to.has_flat_rows()) ||
                        (has_many_channels && from.has_dense_pixels() && to.has_dense_pixels());
  const bool transposes = from.is_transposed() != to.is_transposed() ||
                          (has_many_channels && from.has_planar_rows() != to.has_planar_rows());
  const halops_dtype bits = bits_dtype(from.bytes());
  const auto kernel = machine_.find(contracts::rearrange, {bits, bits});
  if (rows.count == 0 && (has_runs || transposes || !kernel))
    return add(linked(copy_step(axes_between(from, to), from.bytes(), machine_), from, to));

  // The kernel takes a few channels. More of them become its x or its z, whichever follows memory.
  const bool channels_are_x = has_many_channels && std::abs(from.channels.stride) < std::abs(from.x.stride);
  const auto view = [&](Role role, const Pixels& pixels) -> contracts::View<4> {
    if (from.has_flat_rows() && to.has_flat_rows())
      return {role, bits, {Dim{}, {pixels.row_elements(), pixels.bytes()}, pixels.y, Dim{}}};
    if (!has_many_channels) return {role, bits, {pixels.channels, pixels.x, pixels.y, Dim{}}};
    return {role,
            bits,
            {Dim{}, channels_are_x ? pixels.channels : pixels.x, pixels.y,
             channels_are_x ? pixels.x : pixels.channels}};
  };
  contracts::RearrangeArguments arguments;
  arguments.input = view(kInput, from);
  arguments.rows = rows;
  arguments.output = view(kOutput, to);
  const auto turns = [&](int dim) {
    return make_ascending(arguments.input.dims[dim], from.at) !=
           make_ascending(arguments.output.dims[dim], to.at);
  };
  arguments.reverses = turns(0);
  arguments.mirrors = turns(1);
  add(kernel, arguments, from, to);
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
