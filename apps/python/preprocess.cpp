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

constexpr const char* kShapes =
    "shapes: collections.abc.Sequence[int] | collections.abc.Sequence[collections.abc.Sequence[int]]";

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

nb::list query_mappings(nb::handle shapes, const nb::kwargs& keywords) {
  const nb::object mapping = nb::module_::import_("halops._mapping").attr("Mapping");
  const Options options(Signature(glue::descriptors::preprocess), keywords);
  nb::list mappings;
  for (const auto& [scale_x, scale_y, offset_x, offset_y] :
       preprocess_mappings(parse_shapes("shapes", shapes), options.as<halops_preprocess_options>())) {
    mappings.append(mapping(scale_x, scale_y, offset_x, offset_y));
  }
  return mappings;
}

}  // namespace

void define_frames_operator(nb::module_& module, const glue::Descriptor& descriptor) {
  const Signature signature(descriptor);
  const auto call = [&descriptor, signature](nb::handle given, nb::handle out, const nb::kwargs& keywords) {
    const Options options(signature, keywords);
    const Frames frames(given, keywords.get("format", nb::none()));
    return call_operator(descriptor,
                         {frames.tensors.data(), frames.shapes.data(), frames.tensors.size(), frames.first},
                         options, out);
  };
  const auto shape = [&descriptor, signature](nb::handle given, const nb::kwargs& keywords) {
    const Options options(signature, keywords);
    const std::vector<Shape> shapes = parse_shapes("shapes", given);
    return to_tuple(output_shape(descriptor, shapes.data(), shapes.size(), options));
  };
  define_run(module, descriptor,
             "\n\n`frames` is a uint8 array or a Pillow image, or a list of them, which may differ in size.",
             "frames: object", "typing.Any", call, "frames");
  define_query(module, descriptor, kShapes, shape, "shapes");
}

void define_mappings(nb::module_& module) {
  define(module, glue::descriptors::preprocess.attributes(), "preprocess_mappings",
         "For each image of preprocess's result, what takes its points back to the frame.", kShapes,
         ") -> list[halops._mapping.Mapping]", query_mappings, nb::arg("shapes").none());
}

}  // namespace halops::python
