// The functions of the module: each operator, its shape query, and window.
#include <nanobind/stl/vector.h>
#include <nanobind/typing.h>

#include <optional>
#include <string>
#include <type_traits>

#include "arrays.h"
#include "base/layout.h"
#include "calls.h"
#include "definitions.h"
#include "keywords.h"
#include "preprocess.h"
#include "settings.h"

namespace halops::python {
namespace {

// An input that is converted if it comes in another type than the library wants.
struct Operand {
  const char* name;
  const char* converter_name;
  bool (*fits)(const View& given, halops_dtype image_dtype);

  Borrowed borrow(nb::handle given, nb::handle image, halops_dtype image_dtype) const {
    if (is_array(given)) {
      Borrowed borrowed = borrow_input(name, given);
      if (fits(borrowed, image_dtype)) return borrowed;
    } else {
      refuse_unless_plain(name, given);
    }
    return borrow_input(name, converter(converter_name)(name, given, halops_dtype_name(image_dtype), image));
  }
};

bool is_float32(const View& given, halops_dtype /*image_dtype*/) { return given.dtype == HALOPS_FLOAT32; }
bool is_mask_or_weights(const View& given, halops_dtype image_dtype) {
  return given.dtype == (given.shape.rank == 2 ? HALOPS_BOOL : image_dtype);
}

constexpr Operand kGrid{"grid", "positions", is_float32};
constexpr Operand kTheta{"theta", "positions", is_float32};
constexpr Operand kFilter{"filter", "mask_or_weights", is_mask_or_weights};

template <typename Options, typename = void>
constexpr bool kHasOutDtype = false;
template <typename Options>
constexpr bool kHasOutDtype<Options, std::void_t<decltype(Options::out_dtype)>> = true;

template <typename Options, typename = void>
constexpr bool kHasLayout = false;
template <typename Options>
constexpr bool kHasLayout<Options, std::void_t<decltype(Options::layout)>> = true;

template <typename Options, typename = void>
constexpr bool kHasSizes = false;
template <typename Options>
constexpr bool kHasSizes<Options, std::void_t<decltype(Options::sizes)>> = true;

// The options of a call on an image of this shape.
template <typename Options>
Parsed<Options> parse_options_for(const halops_shape& x, const nb::kwargs& keywords) {
  auto options = parse_options<Options>(keywords);
  if constexpr (kHasLayout<Options>) {
    if (options.layout == nullptr) glue::refuse_likely_channels_last(x);
  }
  return options;
}

// Runs an operator on an x whose type the library lacks, if it only has to move the elements.
nb::object move_bits(const char* name, nb::handle x, const nb::tuple& others, nb::handle out,
                     const nb::kwargs& keywords) {
  // Their views as integers would no longer show it.
  refuse_unless_plain_memory("x", x);
  refuse_unless_plain_memory("out", out);
  for (const auto [keyword, value] : keywords) refuse_unless_plain(nb::str(keyword).c_str(), value);
  const nb::object function = nb::module_::import_("halops._halops").attr(name);
  nb::object result = nb::module_::import_("halops._bits").attr("move")(function, x, others, out, keywords);
  if (result.is_none()) refuse_dtype("x", x);
  if (!out.is_none()) mark_written(out);
  return result;
}

template <typename Options>
constexpr bool kTakesImage = !std::is_same_v<Options, halops_affine_grid_options>;

template <typename Options>
halops_dtype result_dtype(const View& first, const Options& options) {
  if constexpr (kHasOutDtype<Options>) {
    if (options.out_dtype != HALOPS_DTYPE_UNSET) return options.out_dtype;
  }
  return first.dtype;
}

template <typename Options, auto Query, auto Run>
struct Operator {
  template <typename... Shapes>
  static Shape query(const Options& options, const Shapes&... inputs) {
    Shape shape;
    Context().call(Query, &inputs..., &options, &shape);
    return shape;
  }

  // Fills `out`, or a new array of the same kind as `model`.
  template <typename... Others>
  static nb::object run(nb::handle model, nb::handle out, const nb::kwargs& keywords, const View& first,
                        const Others&... others) {
    const auto options = parse_options_for<Options>(first.shape, keywords);
    if constexpr (kHasSizes<Options>) {
      if (has_unknown(options.sizes)) refuse_unknown_sizes(query(options, first.shape, others.shape...));
    }
    const auto fill = [&](const View& result) {
      call_without_gil(stream_for(first, model), Run, &first, &others..., &options, &result);
    };
    if (!out.is_none()) return fill_given(out, fill);
    View layout(nullptr, result_dtype(first, options), query(options, first.shape, others.shape...));
    if (kTakesImage<Options>) match_memory_order(layout, first);
    return fill_new(layout, model, first.device, fill);
  }
};

constexpr const char* kShape = ": collections.abc.Sequence[int]";

halops_status pad_shape_with_tensor(halops_context* context, const halops_shape* x,
                                    const halops_shape* /*value*/, const halops_pad_options* options,
                                    halops_shape* y) {
  return halops_pad_shape(context, x, options, y);
}

// An operator of one input, and its query.
template <typename Options, auto Query, auto Run>
void define_operator(nb::module_& module, const char* name, const char* summary) {
  using Op = Operator<Options, Query, Run>;
  constexpr const char* kInput = kTakesImage<Options> ? "x" : kTheta.name;
  const auto run = [name](nb::handle x, nb::handle out, const nb::kwargs& keywords) {
    const std::optional<Borrowed> input =
        kTakesImage<Options> ? try_borrow_input(kInput, x) : kTheta.borrow(x, x, HALOPS_FLOAT32);
    if (!input) return move_bits(name, x, nb::tuple(), out, keywords);
    if constexpr (std::is_same_v<Options, halops_pad_options>) {
      // Reading it as a number would wait for the device.
      if (keywords.contains("value") && is_cuda_tensor(keywords["value"])) {
        const nb::object value = keywords.attr("pop")("value");
        return Operator<Options, pad_shape_with_tensor, halops_pad>::run(x, out, keywords, *input,
                                                                         borrow_input("value", value));
      }
    }
    return Op::run(x, out, keywords, *input);
  };
  const auto query = [](nb::handle x, const nb::kwargs& keywords) {
    const Shape shape = parse_shape(kInput, x);
    return to_tuple(Op::query(parse_options_for<Options>(shape, keywords), shape));
  };
  define_run<Options>(module, name, summary, kInput + std::string(": _Array"), "_Array", run, kInput);
  define_query<Options>(module, name, kInput + std::string(kShape), query, kInput);
}

// An operator of an image and a second input, and its query.
template <typename Options, auto Query, auto Run>
void define_operator(nb::module_& module, const char* name, const Operand& second, const char* summary) {
  using Op = Operator<Options, Query, Run>;
  const auto run = [name, second](nb::handle x, nb::handle other, nb::handle out,
                                  const nb::kwargs& keywords) {
    const std::optional<Borrowed> image = try_borrow_input("x", x);
    if (!image) return move_bits(name, x, nb::make_tuple(other), out, keywords);
    return Op::run(x, out, keywords, *image, second.borrow(other, x, image->dtype));
  };
  const auto query = [second](nb::handle x, nb::handle other, const nb::kwargs& keywords) {
    const Shape shape = parse_shape("x", x);
    return to_tuple(
        Op::query(parse_options_for<Options>(shape, keywords), shape, parse_shape(second.name, other)));
  };
  const std::string other = std::string(", ") + second.name;
  define_run<Options>(module, name, summary, "x: _Array" + other + ": object", "_Array", run, "x",
                      second.name);
  define_query<Options>(module, name, "x" + (kShape + other) + kShape, query, "x", second.name);
}

// On the CPU, the `value` attribute takes a one-element array as well as a tensor would.
halops_status pad_with_attribute(halops_context* context, const halops_tensor* x,
                                 const halops_pad_options* options, const halops_tensor* y) {
  return halops_pad(context, x, nullptr, options, y);
}

nb::tuple query_window(nb::handle x, const nb::kwargs& keywords) {
  const Shape shape = parse_shape("x", x);
  const auto [pads, extents] = window(shape, parse_options_for<halops_window_options>(shape, keywords));
  return nb::make_tuple(pads, extents);
}

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    PyObject* exception = PyExc_ValueError;
    if (error.status() == HALOPS_OUT_OF_MEMORY) exception = PyExc_MemoryError;
    if (error.status() == HALOPS_INTERNAL_ERROR || error.status() == HALOPS_DEVICE_ERROR)
      exception = PyExc_RuntimeError;
    PyErr_SetString(exception, error.what());
  }
}

void define_operators(nb::module_& module) {
  define_operator<halops_resize_options, halops_resize_shape, halops_resize>(
      module, "resize", "Resample to other extents, with the arithmetic of a chosen framework.");
  define_operator<halops_grid_sample_options, halops_grid_sample_shape, halops_grid_sample>(
      module, "grid_sample", kGrid, "Sample at the positions in a grid of shape N,H,W,2 or N,D,H,W,3.");
  define_operator<halops_affine_grid_options, halops_affine_grid_shape, halops_affine_grid>(
      module, "affine_grid", "Make the sampling grid of the affine maps in theta, of shape N,2,3 or N,3,4.");
  define_operator<halops_affine_sample_options, halops_affine_sample_shape, halops_affine_sample>(
      module, "affine_sample", kTheta, "Warp by the affine maps in theta, with no grid in memory.");
  define_operator<halops_morphology_options, halops_dilation2d_shape, halops_dilation2d>(
      module, "dilation2d", kFilter,
      "Take the maximum over a mask of rank 2, or over a window after adding weights of rank 3.");
  define_operator<halops_morphology_options, halops_erosion2d_shape, halops_erosion2d>(
      module, "erosion2d", kFilter,
      "The dual of dilation2d: -dilation2d(-x, the filter reversed in both axes).");
  define_operator<halops_pad_options, halops_pad_shape, pad_with_attribute>(module, "pad",
                                                                            "Pad or crop any axes.");
  define_operator<halops_block_options, halops_depth_to_space_shape, halops_depth_to_space>(
      module, "depth_to_space", "Move channels into blocks of pixels.");
  define_operator<halops_block_options, halops_space_to_depth_shape, halops_space_to_depth>(
      module, "space_to_depth", "Move blocks of pixels into channels.");
  define<halops_window_options>(
      module, "window",
      "A convolution's or a pooling's padding, as the list for pad, and its output extents.",
      std::string("x") + kShape, ") -> tuple[list[int], list[int]]", query_window, nb::arg("x").none());
}

}  // namespace
}  // namespace halops::python

NB_MODULE(_halops, module) {  // NOLINT: the macro's own code.
  module.attr("_version") = halops_version();
  module.attr("_Array") = nanobind::type_var("_Array");
  nanobind::register_exception_translator(halops::python::translate_error);
  halops::python::define_operators(module);
  halops::python::define_preprocess(module);
  halops::python::define_settings(module);
}
