// Adds functions to the module whose keywords, signature and help come from an attribute table.
#ifndef HALOPS_PYTHON_DEFINITIONS_H
#define HALOPS_PYTHON_DEFINITIONS_H

#include <nanobind/nanobind.h>
#include <nanobind/stl/vector.h>

#include <string>
#include <vector>

#include "halops/tensor.hpp"
#include "help.h"
#include "operators/common/descriptor.h"

namespace halops::python {

namespace nb = nanobind;

inline nb::tuple to_tuple(const Shape& shape) {
  return nb::tuple(nb::cast(std::vector(shape.begin(), shape.end())));
}

// Defines a function whose parameters after `inputs` are these attributes.
template <typename Function, typename... Parameters>
void define(nb::module_& module, const Attributes& attributes, const std::string& name,
            const std::string& summary, const std::string& inputs, const std::string& ending,
            Function function, Parameters... parameters) {
  const std::string signature =
      "def " + name + "(" + inputs + ", *, " + keyword_parameters(attributes) + ending;
  module.def(name.c_str(), function, parameters..., nb::arg("attributes"), nb::sig(signature.c_str()),
             docstring(summary, attributes).c_str());
}

// `remarks` follow the descriptor's summary. `result` annotates both what it returns and `out`.
template <typename Function, typename... Inputs>
void define_run(nb::module_& module, const glue::Descriptor& descriptor, const std::string& remarks,
                const std::string& inputs, const std::string& result, Function function, Inputs... names) {
  define(module, descriptor.attributes(), descriptor.name,
         descriptor.summary + ("." + remarks) +
             "\n\nThe result is `out` if that is given, and else a new array.",
         inputs, ", out: " + result + " | None = None) -> " + result, function, nb::arg(names).none()...,
         nb::kw_only(), nb::arg("out") = nb::none());
}

template <typename Function, typename... Inputs>
void define_query(nb::module_& module, const glue::Descriptor& descriptor, const std::string& inputs,
                  Function function, Inputs... names) {
  const std::string name = descriptor.name;
  define(module, descriptor.attributes(), name + "_shape",
         "The shape of " + name + "'s result, from its inputs' shapes. -1 is an unknown extent.", inputs,
         ") -> tuple[int, ...]", function, nb::arg(names).none()...);
}

}  // namespace halops::python

#endif
