// The functions of the module: each operator, its shape query, and window.
#include <nanobind/stl/vector.h>
#include <nanobind/typing.h>

#include <array>
#include <optional>
#include <string>

#include "arrays.h"
#include "base/layout.h"
#include "calls.h"
#include "definitions.h"
#include "keywords.h"
#include "numpy_arrays.h"
#include "preprocess.h"
#include "settings.h"

namespace halops::python {
namespace {

using glue::Descriptor, glue::InputKind;

// A grid, a theta or a filter, converted if it comes in another type than the library wants.
Borrowed borrow_converted(const glue::Input& input, nb::handle given, nb::handle image,
                          halops_dtype image_dtype) {
  const bool is_filter = input.kind == InputKind::kFilter;
  if (is_array(given)) {
    Borrowed borrowed = borrow_input(input.name, given);
    const halops_dtype filter_dtype = borrowed.shape.rank == 2 ? HALOPS_BOOL : image_dtype;
    if (borrowed.dtype == (is_filter ? filter_dtype : HALOPS_FLOAT32)) return borrowed;
  } else {
    refuse_unless_plain(input.name, given);
  }
  const nb::object convert = converter(is_filter ? "mask_or_weights" : "positions");
  return borrow_input(input.name, convert(input.name, given, halops_dtype_name(image_dtype), image));
}

// Nothing for an image whose type the library lacks.
std::optional<Borrowed> borrow_first(const glue::Input& input, nb::handle given) {
  if (input.kind == InputKind::kImage) return try_borrow_input(input.name, given);
  return borrow_converted(input, given, given, HALOPS_FLOAT32);
}

void expect_likely_layout(const Options& options, const halops_shape& x) {
  if (options.lacks_layout()) glue::refuse_likely_channels_last(x);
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

template <typename... Views>
nb::object run(const Descriptor& descriptor, const Signature& signature, nb::handle model, nb::handle out,
               const nb::kwargs& keywords, const Views&... inputs) {
  const std::array<halops_tensor, sizeof...(inputs)> tensors = {inputs...};
  const std::array<halops_shape, sizeof...(inputs)> shapes = {inputs.shape...};
  const Options options(signature, keywords);
  expect_likely_layout(options, shapes[0]);
  return call_operator(descriptor, {tensors.data(), shapes.data(), tensors.size(), model}, options, out);
}

nb::tuple query(const Descriptor& descriptor, const Signature& signature,
                std::initializer_list<nb::handle> inputs, const nb::kwargs& keywords) {
  size_t count = 0;
  std::array<halops_shape, std::tuple_size_v<decltype(descriptor.inputs)>> shapes{};
  for (const nb::handle input : inputs) {
    shapes[count] = parse_shape(descriptor.inputs[count].name, input);
    ++count;
  }
  const Options options(signature, keywords);
  expect_likely_layout(options, shapes[0]);
  return to_tuple(output_shape(descriptor, shapes.data(), count, options));
}

constexpr const char* kShape = ": collections.abc.Sequence[int]";

// An operator of one input, and its query. An optional second input is the attribute of the same name.
void define_unary(nb::module_& module, const Descriptor& descriptor) {
  const Signature signature(descriptor);
  const auto call = [&descriptor, signature](nb::handle x, nb::handle out, const nb::kwargs& keywords) {
    const std::optional<Borrowed> input = borrow_first(descriptor.inputs[0], x);
    if (!input) return move_bits(descriptor.name, x, nb::tuple(), out, keywords);
    // On the CPU, the attribute takes a one-element array. Reading a device's as a number would wait for it.
    const char* second = descriptor.inputs[1].name;
    if (second != nullptr && keywords.contains(second) && is_cuda_tensor(keywords[second])) {
      const nb::object value = keywords.attr("pop")(second);
      return run(descriptor, signature, x, out, keywords, *input, borrow_input(second, value));
    }
    return run(descriptor, signature, x, out, keywords, *input);
  };
  const auto shape = [&descriptor, signature](nb::handle x, const nb::kwargs& keywords) {
    return query(descriptor, signature, {x}, keywords);
  };
  const char* name = descriptor.inputs[0].name;
  define_run(module, descriptor, "", name + std::string(": _Array"), "_Array", call, name);
  define_query(module, descriptor, name + std::string(kShape), shape, name);
}

// An operator of an image and a second input, and its query.
void define_binary(nb::module_& module, const Descriptor& descriptor) {
  const Signature signature(descriptor);
  const auto call = [&descriptor, signature](nb::handle x, nb::handle other, nb::handle out,
                                             const nb::kwargs& keywords) {
    const std::optional<Borrowed> image = borrow_first(descriptor.inputs[0], x);
    if (!image) return move_bits(descriptor.name, x, nb::make_tuple(other), out, keywords);
    return run(descriptor, signature, x, out, keywords, *image,
               borrow_converted(descriptor.inputs[1], other, x, image->dtype));
  };
  const auto shape = [&descriptor, signature](nb::handle x, nb::handle other, const nb::kwargs& keywords) {
    return query(descriptor, signature, {x, other}, keywords);
  };
  const char* first = descriptor.inputs[0].name;
  const char* second = descriptor.inputs[1].name;
  const std::string other = std::string(", ") + second;
  const char* remarks =
      descriptor.inputs[1].kind == InputKind::kFilter ? " A mask has rank 2, and weights have rank 3." : "";
  define_run(module, descriptor, remarks, first + (": _Array" + other) + ": object", "_Array", call, first,
             second);
  define_query(module, descriptor, first + (kShape + other) + kShape, shape, first, second);
}

nb::tuple query_window(nb::handle x, const nb::kwargs& keywords) {
  const Shape shape = parse_shape("x", x);
  const Options options({attributes_of<halops_window_options>(), sizeof(halops_window_options)}, keywords);
  expect_likely_layout(options, shape);
  const auto [pads, extents] = window(shape, options.as<halops_window_options>());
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
  for (const Descriptor* descriptor : glue::kDescriptors) {
    if (descriptor->takes_frames()) {
      define_frames_operator(module, *descriptor);
    } else if (descriptor->least_inputs() == 1) {
      define_unary(module, *descriptor);
    } else {
      define_binary(module, *descriptor);
    }
  }
  define(module, attributes_of<halops_window_options>(), "window",
         "A convolution's or a pooling's padding, as the list for pad, and its output extents.",
         std::string("x") + kShape, ") -> tuple[list[int], list[int]]", query_window, nb::arg("x").none());
}

}  // namespace
}  // namespace halops::python

NB_MODULE(_halops, module) {  // NOLINT: the macro's own code.
  halops::python::import_numpy();
  module.attr("_version") = halops_version();
  module.attr("_Array") = nanobind::type_var("_Array");
  nanobind::register_exception_translator(halops::python::translate_error);
  halops::python::define_operators(module);
  halops::python::define_mappings(module);
  halops::python::define_settings(module);
}
