#include "operators/morphology/query.h"

#include "base/formula.h"
#include "base/validation.h"
#include "halops_window_formula.h"

namespace halops::glue {
namespace {

using Pads = std::array<Spatial<int64_t>, 2>;

void check_entries(const char* name, const halops_ints& list, int64_t least) {
  for (int i = 0; i < list.count; ++i) check_range(name, list.values[i], least);
}

// `neutral` is also the least that an entry may be.
Spatial<int64_t> spatial_ints(const Layout& layout, const char* name, const halops_ints& list,
                              int64_t neutral) {
  check_entries(name, list, neutral);
  return layout.spatial_list(name, list.values, list.count, neutral);
}

Pads tensorflow_pads(const Layout& layout, const halops_ints& pairs) {
  const int rank = layout.rank();
  if (pairs.count != 2 * rank) {
    refuse("explicit_paddings has ", pairs.count, " entries, expected ", 2 * rank, " for layout ",
           layout.name());
  }
  halops_ints pads = pairs;
  for (int i = 0; i < pairs.count; ++i) pads.values[i % 2 * rank + i / 2] = pairs.values[i];
  return layout.spatial_pairs("explicit_paddings", pads, int64_t{0}, int64_t{0});
}

template <typename Options>
Pads given_pads(const Layout& layout, const Options& options) {
  const bool has_pads = options.pads.count > 0;
  const bool has_pairs = options.explicit_paddings.count > 0;
  if (has_pads && has_pairs) refuse("both pads and explicit_paddings are given, expected one of them");
  if (options.padding != HALOPS_PADDING_UNSET &&
      (options.padding == HALOPS_EXPLICIT) != (has_pads || has_pairs)) {
    refuse("padding is ", chosen_name(options, options.padding),
           ", expected EXPLICIT if and only if pads or ", "explicit_paddings is given");
  }
  check_entries("pads", options.pads, 0);
  check_entries("explicit_paddings", options.explicit_paddings, 0);
  return has_pairs ? tensorflow_pads(layout, options.explicit_paddings)
                   : layout.spatial_pairs("pads", options.pads, int64_t{0}, int64_t{0});
}

struct Filter {
  const char* name;
  Spatial<int64_t> kernel;
  int64_t channels = HALOPS_UNKNOWN;
  bool transposed = false;
  Spatial<int64_t> output_padding = {};
};

template <typename Options>
WindowQuery slide(const Layout& layout, const halops_shape& x, const Filter& filter, const Options& options) {
  const Spatial<int64_t> strides = spatial_ints(layout, "strides", options.strides, 1);
  const Spatial<int64_t> dilations = spatial_ints(layout, "dilations", options.dilations, 1);
  const Pads pads = given_pads(layout, options);
  const auto values = evaluate(halops_window_formula, {"strides", kImageAxisNames, filter.name},
                               layout.image_extents(x), filter.kernel, strides, dilations, pads[0], pads[1],
                               filter.output_padding, filter.channels, options.padding, filter.transposed);
  const int64_t* resolved = &values[kImageAxes];
  return {{layout, layout.with_image_extents(x, values.data())},
          filter.kernel,
          strides,
          dilations,
          {resolved[0], resolved[1], resolved[2]},
          {resolved[3], resolved[4], resolved[5]}};
}

}  // namespace

WindowQuery query_window(const halops_shape& x, const halops_window_options& options) {
  const Layout layout(options.layout, x);
  if (options.kernel.count == 0) refuse("kernel is not given, expected the taps along each spatial axis");
  return slide(layout, x,
               {"kernel", spatial_ints(layout, "kernel", options.kernel, 1), HALOPS_UNKNOWN,
                options.transposed, spatial_ints(layout, "output_padding", options.output_padding, 0)},
               options);
}

WindowQuery query_morphology(const halops_shape& x, const halops_shape& filter,
                             const halops_morphology_options& options) {
  const Layout layout(options.layout, x);
  layout.require_spatial_rank(2, 2);
  if (filter.rank == 2)
    return slide(layout, x, {"filter", {1, filter.extents[0], filter.extents[1]}}, options);
  if (filter.rank != 3)
    refuse("filter has shape ", filter, ", expected a mask of rank 2 or weights of rank 3");
  layout.require_no_block("a filter of weights");
  const ImageExtents weights =
      Layout(chosen_name(options, options.filter_layout), filter).image_extents(filter);
  return slide(layout, x, {"filter", {1, weights[3], weights[4]}, weights[kChannelAxis]}, options);
}

}  // namespace halops::glue
