// dilation2d and erosion2d: from a call to a Dilation, and the choice between running that as it is or
// staged.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "operators/common/planners.h"
#include "operators/morphology/plan_gpu.h"
#include "operators/morphology/query.h"
#include "operators/morphology/staged.h"
#include "operators/staging/tiler.h"

namespace halops::glue {
namespace {

void check_types(const Operands& call, halops_dtype output) {
  const halops_tensor& filter = call[kSecond];
  const halops_dtype input = call[kInput].dtype;
  const halops_dtype expected = filter.shape.rank == 2 ? HALOPS_BOOL : input;
  expect_computable(input, output, /*only_moves=*/false, /*may_be_int32=*/!is_floating(input));
  if (filter.dtype != expected) {
    refuse("filter has dtype ", halops_dtype_name(filter.dtype), ", expected ", halops_dtype_name(expected),
           filter.shape.rank == 2 ? " for a mask of rank 2" : " for weights, as x has");
  }
  if (element_bytes(output) < element_bytes(input)) {
    refuse("out_dtype is ", halops_dtype_name(output), ", expected one that holds x's ",
           halops_dtype_name(input));
  }
}

tables::Mask read_mask(const halops_tensor& tensor, const Pixels& filter) {
  const uint8_t* first =
      &required(static_cast<const uint8_t*>(tensor.data), "filter's data") + filter.at.offset;
  tables::Mask mask{static_cast<int32_t>(filter.x.extent), static_cast<int32_t>(filter.y.extent), {}};
  mask.is_set.resize(filter.x.extent * filter.y.extent);
  for (int64_t y = 0; y < mask.rows; ++y) {
    const uint8_t* row = first + y * filter.y.stride;
    uint8_t* copy = &mask.is_set[y * mask.columns];
    if (filter.x.stride == 1) {
      std::copy_n(row, mask.columns, copy);
    } else {
      for (int64_t x = 0, stride = filter.x.stride, count = mask.columns; x < count; ++x)
        copy[x] = row[x * stride];
    }
  }
  return mask;
}

// The taps of an axis from the last that is always before the image to the first that is always after it.
IndexRange taps_near_image(const Slide& slide, int64_t inputs, int64_t outputs) {
  const int64_t gap = slide.before - (outputs - 1) * slide.stride - 1;
  const int64_t first = std::min(std::max<int64_t>(gap, 0) / slide.dilation, slide.taps - 1);
  return {first, std::clamp(divided_up(inputs + slide.before, slide.dilation), first, slide.taps - 1) + 1};
}

// All taps that are outside for every output read the same, so one on each side can stand for those beyond
// it. This cuts the job's slides too. Its `filter` is not read again.
tables::Mask cut_to_image(tables::Mask mask, Dilation& job) {
  const IndexRange columns = taps_near_image(job.x, job.input.x.extent, job.output.x.extent);
  const IndexRange rows = taps_near_image(job.y, job.input.y.extent, job.output.y.extent);
  if (columns.size() == mask.columns && rows.size() == mask.rows) return mask;
  tables::Mask cut{static_cast<int32_t>(columns.size()), static_cast<int32_t>(rows.size()),
                   std::vector<uint8_t>(columns.size() * rows.size())};
  const auto place = [](int64_t tap, IndexRange kept) {
    return std::clamp(tap, kept.begin, kept.end - 1) - kept.begin;
  };
  for (int64_t y = 0; y < mask.rows; ++y) {
    for (int64_t x = 0; x < mask.columns; ++x)
      cut.is_set[place(y, rows) * cut.columns + place(x, columns)] |= mask.is_set[y * mask.columns + x];
  }
  for (const auto& [slide, kept] : {std::pair{&job.x, columns}, {&job.y, rows}}) {
    slide->taps = kept.size();
    slide->before -= kept.begin * slide->dilation;
  }
  return cut;
}

Dilation dilation_of(const Operands& call, const WindowQuery& query, const halops_morphology_options& options,
                     bool erodes, std::optional<double> pad_value) {
  const halops_tensor& filter = call[kSecond];
  const bool is_mask = filter.shape.rank == 2;
  const Image input(call[kInput], query.layout);
  const Image output(call[kOutput], query.layout);
  const Image weights(filter,
                      Layout(is_mask ? "HW" : chosen_name(options, options.filter_layout), filter.shape));
  if (weights.pixel_count() > kMaxExtent / 2)
    refuse("filter has shape ", filter.shape, ", expected fewer than 2^30 taps");

  CarriedAxes carried(input, output);
  if (!is_mask) {
    const Axis channels = joint_axis(input.channels, output.channels, weights.channels);
    const bool interleaved = std::abs(channels.stride[kOutput]) < std::abs(output.x().stride);
    carried.inner = interleaved ? channels : Axis{};
    carried.outer = folded({joint_axis(input.batch, output.batch), interleaved ? Axis{} : channels});
  }
  const auto pixels = [&](Role role, const Image& image) {
    return Pixels{{role}, call[role].dtype, carried.inner.of(role), image.x(), image.y()};
  };
  const auto slide = [&](int axis) {
    return Slide{query.kernel[axis], query.strides[axis], query.dilations[axis], query.before[axis]};
  };
  // A mask only picks values, so it keeps infinities. An integer's finisher saturates them.
  const halops_dtype dtype = call[kOutput].dtype;
  const double lowest = is_mask || !is_floating(dtype) ? -HUGE_VAL : lowest_value(dtype);
  Dilation job{pixels(kInput, input),
               pixels(kOutput, output),
               pixels(kSecond, weights),
               std::move(carried.outer),
               slide(2),
               slide(1),
               nullptr,
               erodes,
               pad_value,
               lowest};
  for (Dim* dim : {&job.filter.x, &job.filter.y}) {
    if (!erodes) break;
    job.filter.at.offset += (dim->extent - 1) * dim->stride;
    dim->stride = -dim->stride;
  }
  if (call.has_mask_on_cpu())
    job.mask = std::make_shared<KnownMask>(cut_to_image(read_mask(filter, job.filter), job));
  return job;
}

Work general(const Dilation& job, const Machine& machine) {
  const auto kernel = machine.require(contracts::dilate_general, {job.input.dtype, job.output.dtype});
  return only(linked(fitted(by_taps(job, kernel)), job)).value();
}

std::optional<Work> dilate_on_cpu(const Dilation& job, const Machine& machine) {
  // The general kernel's, for each output and each of its taps.
  constexpr double kCyclesToOutput = 10;
  constexpr double kCyclesToTap = 4;
  const auto taps = static_cast<double>(job.mask ? job.mask->set_count() : job.tap_count());
  const Offer<Link> dense = dense_offer(job, machine);
  std::vector<Offer<Work>> offers = {
      {dense.name, [&] { return only(dense.bind()); }, dense.cost},
      {"dilate_general", [&] { return general(job, machine); },
       static_cast<double>(job.output.elements()) * (kCyclesToOutput + kCyclesToTap * taps)}};
  // Estimates are rough. Dense rows are staged only for a clear gain, and other views unless they clearly
  // lose.
  constexpr double kClearGain = 1.5;
  offers[0].cost *= has_flat_rows(job) ? 1 / kClearGain : kClearGain;
  const double least_staged = kLeastStagedCycles / static_cast<double>(index_count(job.outer)) +
                              kConvertCycles * static_cast<double>(job.input.elements());
  if (!dense || offers[0].cost > least_staged || forced_candidate != nullptr) {
    for (Offer<Work>& offer : staged_offers(job, machine)) offers.push_back(std::move(offer));
  }
  return cheapest_of(std::move(offers));
}

template <bool kErodes>
Work plan(const Operands& call, const halops_morphology_options& options, halops_dtype dtype,
          const Machine& machine) {
  const WindowQuery query = query_morphology(call[kInput].shape, call[kSecond].shape, options);
  check_types(call, dtype);
  std::optional<double> pad_value;
  if (options.pad_value.kind != HALOPS_NUMBER_UNSET)
    pad_value = to_element(options.pad_value, dtype, "pad_value").value;
  if (!call.expect_output(query.output, dtype)) return {};

  Dilation job = dilation_of(call, query, options, kErodes, pad_value);
  if (job.input.is_transposed() && !job.output.has_flat_rows()) job = job.transposed();
  std::optional<Work> work = machine.is_gpu() ? dilate_on_gpu(job, machine) : dilate_on_cpu(job, machine);
  return work ? *std::move(work) : general(job, machine);
}

}  // namespace

void plan_dilation2d(Parts& parts, const void* options, const Machine& machine) {
  plan_one(descriptors::dilation2d, plan<false>, parts, options, machine);
}

void plan_erosion2d(Parts& parts, const void* options, const Machine& machine) {
  plan_one(descriptors::erosion2d, plan<true>, parts, options, machine);
}

}  // namespace halops::glue
