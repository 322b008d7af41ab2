// Picks a sampler by the input's type and strides. A finisher sees to the output's.
#include "operators/sample/sampling.h"

#include <algorithm>
#include <cstdlib>

#include "operators/common/candidates.h"
#include "operators/sample/loading.h"

namespace halops::glue {

using contracts::constant_view;
using contracts::PositionArguments;

Pixels Sampling::pixels(Role role) const {
  const Image& image = role == kInput ? input : output;
  const halops_dtype dtype = role == kInput ? input_dtype : output_dtype;
  return {
      {role}, picks() ? bits_dtype(element_bytes(dtype)) : dtype, channels.of(role), image.x(), image.y()};
}

PositionArguments Sampling::positions() const {
  PositionArguments where{};
  if (grid) {
    Dim coordinates = grid->channels;
    const int64_t offset = put_x_first(coordinates, grid_order);
    where.grid = {kSecond, HALOPS_FLOAT32, {coordinates, grid->x(), grid->y(), grid->z()}, offset};
    where.theta.linear = constant_view<2>(0, HALOPS_FLOAT32, {rank, rank});
    where.theta.translation = constant_view<1>(0, HALOPS_FLOAT32, {rank});
  } else {
    where.grid =
        constant_view<4>(0, HALOPS_FLOAT32, {rank, output.x().extent, output.y().extent, output.z().extent});
    where.theta = theta->arguments(kSecond, grid_order);
  }
  where.is_affine = !grid;
  where.padding_mode = padding_mode;
  where.grid_units = grid_units;
  where.align_corners = align_corners;
  where.whole_extents = extents_of(output);
  return where;
}

namespace {

// How a kernel sees an image's channels.
enum class Channels {
  kPlanes,  // Each has dense rows.
  kPacked,  // Interleaved, in dense rows.
  kDense,   // Side by side, in pixels with any stride.
  kAny,
};

bool has(const Pixels& pixels, Channels channels) {
  switch (channels) {
    case Channels::kPlanes: return pixels.has_planar_rows();
    case Channels::kPacked: return pixels.has_flat_rows();
    case Channels::kDense: return pixels.has_dense_pixels();
    default: return true;
  }
}

class SamplePlanner {
 public:
  SamplePlanner(const Sampling& job, const Machine& machine)
      : job_(job), machine_(machine), input_(job.pixels(kInput)), output_(job.pixels(kOutput)) {
    if (machine.is_gpu() || !input_.has_reversed_pixels()) return;
    input_ = input_.reversed();
    output_ = output_.reversed();
  }

  Work work() const {
    std::optional<Work> work;
    if (holds_patch()) {
      work = first_of<Work>(
          *this, {&SamplePlanner::by_planes, &SamplePlanner::by_pixels, &SamplePlanner::by_channels,
                  &SamplePlanner::after_loading, &SamplePlanner::by_channels_of_any_type,
                  &SamplePlanner::by_strides, &SamplePlanner::by_strides_of_any_type});
    }
    return work ? *std::move(work) : general();
  }

  std::optional<Work> dense_work() const {
    if (!holds_patch()) return {};
    return first_of<Work>(
        *this, {&SamplePlanner::by_planes, &SamplePlanner::by_pixels, &SamplePlanner::by_channels});
  }

 private:
  // Binds all but the image.
  using Bind =
      std::function<Step(const PositionArguments& where, const contracts::View<4>& output, Axes outer)>;

  struct Sampler {
    Bind bind;
    halops_dtype result;
    Channels writes;
    int64_t least_width;
  };

  // The image as one run of elements from its lowest address, and perhaps a dimension of planes.
  struct Span {
    contracts::View<2> view;
    contracts::ImageArguments image;
  };

  bool holds_patch() const {
    return std::all_of(job_.input.space.end() - job_.rank, job_.input.space.end(),
                       [&](const Dim& dim) { return dim.extent >= job_.patch_size(); });
  }

  // Floats are sampled as they are, and rounded afterwards.
  contracts::Variant variant() const {
    const bool is_real = input_.dtype == HALOPS_FLOAT32 || input_.dtype == HALOPS_FLOAT64;
    return {input_.dtype, is_real ? input_.dtype : output_.dtype, HALOPS_DTYPE_UNSET, job_.mode, job_.rank};
  }

  Offer<Work> by_planes() const { return typed(contracts::sample_planes, Channels::kPlanes); }

  Offer<Work> by_pixels() const {
    switch (input_.channels.extent) {
      case 2: return typed(contracts::sample_pairs, Channels::kPacked);
      case 3: return typed(contracts::sample_rgb, Channels::kPacked);
      case 4: return typed(contracts::sample_rgba, Channels::kPacked);
      default: return {};
    }
  }

  Offer<Work> by_channels() const {
    if (input_.channels.extent < contracts::kLeastSampledChannels) return {};
    return typed(contracts::sample_channels, Channels::kDense);
  }

  Offer<Work> after_loading() const { return sampling_after_loading(job_, machine_); }

  Offer<Work> by_strides() const { return typed(contracts::sample_strided, Channels::kAny); }

  Offer<Work> by_channels_of_any_type() const {
    return of_any_type(contracts::sample_any_channels, Channels::kDense, Channels::kDense);
  }

  Offer<Work> by_strides_of_any_type() const {
    return of_any_type(contracts::sample_any_strided, Channels::kAny, Channels::kPlanes);
  }

  Offer<Work> typed(const contracts::Form<contracts::SampleArguments>& form, Channels channels) const {
    const bool loads_words = channels == Channels::kPlanes || channels == Channels::kPacked;
    if (!has(input_, channels) ||
        (loads_words && input_.x.extent < job_.patch_size() + contracts::kSparePixels))
      return {};
    const auto kernel = machine_.nearest(form, variant(), output_.x.extent);
    if (!kernel) return {};
    return {form.name, [=] {
              const halops_dtype result = kernel->variant.output;
              const Span span = span_of_input(channels);
              contracts::SampleArguments arguments;
              arguments.input = span.view;
              arguments.image = span.image;
              arguments.fill = fill_as(result);
              return run({binder(kernel, arguments), result, channels, kernel.least_extent});
            }};
  }

  Offer<Work> of_any_type(const contracts::Form<contracts::SampleAnyArguments>& form, Channels reads,
                          Channels writes) const {
    const auto kernel = machine_.nearest(form, {{}, {}, {}, job_.mode, job_.rank}, output_.x.extent);
    if (!kernel || job_.picks() || input_.bytes() > 4 || !has(input_, reads) ||
        (reads == Channels::kDense && input_.channels.extent < kernel.least_extent))
      return {};
    return {form.name, [=] {
              const Span span = span_of_input(reads);
              const auto if_width = [&](int64_t bytes) {
                contracts::View<2> view = bytes == input_.bytes()
                                              ? span.view
                                              : constant_view<2>(0, {}, {1, span.view.dims[1].extent});
                view.type = bits_dtype(bytes);
                view.dims[0].stride = bytes;
                return view;
              };
              contracts::SampleAnyArguments arguments;
              arguments.bytes = if_width(1);
              arguments.halves = if_width(2);
              arguments.words = if_width(4);
              arguments.dtype = input_.dtype;
              arguments.image = span.image;
              arguments.fill = fill_as(HALOPS_FLOAT32);
              return run({binder(kernel, arguments), HALOPS_FLOAT32, writes, kernel.least_extent});
            }};
  }

  contracts::View<0> fill_as(halops_dtype dtype) const {
    return constant_view<0>(dtype == output_.dtype ? job_.fill.bits : bits_of(job_.fill.value, dtype), dtype,
                            {});
  }

  Span span_of_input(Channels channels) const {
    const int64_t bytes = input_.bytes();
    const bool has_planes = channels == Channels::kPlanes || channels == Channels::kAny;
    int64_t below = 0;
    int64_t span = has_planes ? 1 : input_.channels.extent;
    Span result{};
    for (int axis = 0; axis < 3; ++axis) {
      const Dim& dim = job_.input.space[2 - axis];
      below -= std::min<int64_t>((dim.extent - 1) * dim.stride / bytes, 0);
      span += (dim.extent - 1) * std::abs(dim.stride) / bytes;
      // These wrap only if the span is too long for the kernel, whose step then does not fit.
      result.image.strides[axis] = static_cast<int32_t>(dim.stride / bytes);
    }
    result.image.extents = extents_of(job_.input);
    result.image.origin = static_cast<int32_t>(below);
    result.view = {
        kInput, input_.dtype, {{{span, bytes}, has_planes ? input_.channels : Dim{}}}, -below * bytes};
    return result;
  }

  template <typename Arguments>
  Bind binder(KernelOf<Arguments> kernel, Arguments arguments) const {
    return [=, cost = 8 * job_.patch_size()](const PositionArguments& where, const contracts::View<4>& output,
                                             Axes outer) mutable {
      arguments.where = where;
      arguments.output = output;
      return Step(kernel, arguments, std::move(outer), cost);
    };
  }

  contracts::View<4> whole_output() const {
    return {kOutput, output_.dtype, {output_.channels, output_.x, output_.y, job_.output.z()}};
  }

  std::optional<Work> run(const Sampler& sampler) const {
    if (sampler.result == output_.dtype && has(output_, sampler.writes) &&
        output_.x.extent >= sampler.least_width)
      return only(linked(sampler.bind(job_.positions(), whole_output(), job_.outer), input_, output_));
    if (machine_.is_gpu()) return {};

    // The kernels work on tiles of up to this many rows.
    constexpr int64_t kRowsAtOnce = 16;
    const int64_t row_bytes = std::max(output_.x.extent, sampler.least_width) * output_.channels.extent *
                              contracts::bytes_of(sampler.result);
    const int64_t fitting = std::max<int64_t>(kTileBytes / row_bytes, kRowsAtOnce / 4);
    const int64_t height = output_.y.extent;
    const int64_t rows = !machine_.cuts_tiles()  ? height
                         : fitting < kRowsAtOnce ? fitting
                                                 : fitting / kRowsAtOnce * kRowsAtOnce;
    Tiler tiler(machine_, job_.outer);
    for (const IndexRange slices :
         even_ranges(job_.output.z().extent, machine_.cuts_tiles() ? fitting / height : kMaxExtent)) {
      for (int64_t y = 0; y < height; y += rows)
        add_tile(tiler, sampler, {y, std::min(y + rows, height)}, slices);
    }
    Work work;
    if (!std::move(tiler).append_to(work)) return {};
    return work;
  }

  void add_tile(Tiler& tiler, const Sampler& sampler, IndexRange rows, IndexRange slices) const {
    tiler.start_tile();
    const Pixels destination = output_.rows(rows).slices(job_.output.z(), slices);
    const bool is_planar = sampler.writes == Channels::kPlanes ||
                           (sampler.writes == Channels::kAny && !destination.has_dense_pixels());
    const Pixels result = tiler.allocate(destination, sampler.result, sampler.least_width, is_planar);

    PositionArguments where = job_.positions();
    where.first_row = rows.begin;
    where.first_plane = slices.begin;
    auto& [coordinates, grid_x, grid_y, grid_z] = where.grid.dims;
    Pixels grid =
        Pixels{{kSecond, where.grid.offset}, HALOPS_FLOAT32, coordinates, grid_x, grid_y}.rows(rows).slices(
            grid_z, slices);
    if (job_.grid && grid.x.extent < result.x.extent) {
      grid = tiler.load(grid, {}, HALOPS_FLOAT32, result.x.extent);
      // Every lane has a say in its vector's formulas, which round differently.
      tiler.fill(grid.columns({grid_x.extent, grid.x.extent}), 0);
    }
    where.grid.offset = 0;
    where.grid.dims = {grid.channels, {result.x.extent, grid.x.stride}, grid.y, grid.planes};

    const contracts::View<4> output = {
        kOutput, result.dtype, {result.channels, result.x, result.y, result.planes}};
    tiler.add_main(linked(sampler.bind(where, output, {}), input_, result, grid.at));
    tiler.finish(result, destination);
  }

  Work general() const {
    constexpr int64_t kCost = 64;
    contracts::GeneralSampleArguments arguments;
    arguments.input = {
        kInput, input_.dtype, {input_.channels, input_.x, input_.y, job_.input.z()}, input_.at.offset};
    arguments.mode = job_.mode;
    arguments.where = job_.positions();
    arguments.fill = fill_as(output_.dtype);
    arguments.output = whole_output();
    arguments.output.offset = output_.at.offset;
    const auto kernel = machine_.require(job_.picks() ? contracts::pick_general : contracts::sample_general,
                                         {input_.dtype, output_.dtype});
    return only(fitted({kernel, arguments, job_.outer, kCost}));
  }

  const Sampling& job_;
  const Machine& machine_;
  Pixels input_, output_;
};

}  // namespace

Work plan_sampling(const Sampling& job, const Machine& machine) { return SamplePlanner(job, machine).work(); }

std::optional<Work> plan_dense_sampling(const Sampling& job, const Machine& machine) {
  return SamplePlanner(job, machine).dense_work();
}

}  // namespace halops::glue
