#include "preprocess.h"

#include <string>
#include <utility>
#include <vector>

#include "calls.h"
#include "definitions.h"
#include "errors.h"
#include "keywords.h"

namespace halops::python {
namespace {

using Options = halops_preprocess_options;

struct Frames {
  Frames(nb::handle given, nb::object given_format) : format(std::move(given_format)) {
    if (!PyList_Check(given.ptr()) && !PyTuple_Check(given.ptr())) {
      add("frames", given);
      return;
    }
    for (const nb::handle frame : given) add("frames[" + std::to_string(tensors.size()) + "]", frame);
    if (tensors.empty()) throw_python(PyExc_ValueError, "frames is empty, expected at least one frame");
  }

  void add(const std::string& name, nb::handle frame) {
    const nb::object array =
        is_array(frame) ? nb::borrow(frame) : converter("pixels")(name.c_str(), frame, format);
    if (owners.empty()) first = array;
    tensors.push_back(owners.emplace_back(borrow_input(name.c_str(), array)));
    shapes.emplace_back(tensors.back().shape);
  }

  nb::object format, first;
  std::vector<Borrowed> owners;
  std::vector<halops_tensor> tensors;
  std::vector<Shape> shapes;
};

nb::object run(nb::handle given, nb::handle out, const nb::kwargs& keywords) {
  const auto options = parse_options<Options>(keywords);
  const Frames frames(given, keywords.get("format", nb::none()));
  if (has_unknown(options.sizes)) refuse_unknown_sizes(preprocess_shape(frames.shapes, options));
  const auto fill = [&](const View& result) {
    call_without_gil(stream_for(frames.tensors[0], frames.first), halops_preprocess, frames.tensors.data(),
                     static_cast<int32_t>(frames.tensors.size()), &options, &result);
  };
  if (!out.is_none()) return fill_given(out, fill);
  const halops_dtype dtype = options.out_dtype == HALOPS_DTYPE_UNSET ? HALOPS_FLOAT32 : options.out_dtype;
  const View layout(nullptr, dtype, preprocess_shape(frames.shapes, options));
  return fill_new(layout, frames.first, frames.tensors[0].device, fill);
}

nb::tuple query_shape(nb::handle shapes, const nb::kwargs& keywords) {
  return to_tuple(preprocess_shape(parse_shapes("shapes", shapes), parse_options<Options>(keywords)));
}

nb::list query_mappings(nb::handle shapes, const nb::kwargs& keywords) {
  const nb::object mapping = nb::module_::import_("halops._mapping").attr("Mapping");
  nb::list mappings;
  for (const auto& [scale_x, scale_y, offset_x, offset_y] :
       preprocess_mappings(parse_shapes("shapes", shapes), parse_options<Options>(keywords))) {
    mappings.append(mapping(scale_x, scale_y, offset_x, offset_y));
  }
  return mappings;
}

}  // namespace

void define_preprocess(nb::module_& module) {
  const std::string shapes =
      "shapes: collections.abc.Sequence[int] | collections.abc.Sequence[collections.abc.Sequence[int]]";
  define_run<Options>(module, "preprocess",
                      "Crop, resize, pad and normalize uint8 frames into a model's input, in one pass.\n\n"
                      "`frames` is an array or a Pillow image, or a list of them, which may differ in size.",
                      "frames: object", "typing.Any", run, "frames");
  define_query<Options>(module, "preprocess", shapes, query_shape, "shapes");
  define<Options>(module, "preprocess_mappings",
                  "For each image of preprocess's result, what takes its points back to the frame.", shapes,
                  ") -> list[halops._mapping.Mapping]", query_mappings, nb::arg("shapes").none());
}

}  // namespace halops::python
