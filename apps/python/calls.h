// Any operator's call, by its descriptor: the library runs without the GIL, into `out` or a new array.
#ifndef HALOPS_PYTHON_CALLS_H
#define HALOPS_PYTHON_CALLS_H

#include "arrays.h"
#include "keywords.h"

namespace halops::python {

Shape output_shape(const glue::Descriptor& descriptor, const halops_shape* inputs, size_t count,
                   const Options& options);

// An operator's inputs, and the array whose kind a new result takes.
struct Inputs {
  const halops_tensor* tensors;
  const halops_shape* shapes;
  size_t count;
  nb::handle model;
};

nb::object call_operator(const glue::Descriptor& descriptor, const Inputs& inputs, const Options& options,
                         nb::handle out);

}  // namespace halops::python

#endif
