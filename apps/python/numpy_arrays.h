// NumPy's own arrays, through its C interface. DLPack would cost a small call a third of its time.
#ifndef HALOPS_PYTHON_NUMPY_ARRAYS_H
#define HALOPS_PYTHON_NUMPY_ARRAYS_H

#include <nanobind/nanobind.h>

#include <optional>

#include "halops/tensor.hpp"

namespace halops::python {

namespace nb = nanobind;

// Before any of the others.
void import_numpy();

// Nothing for any other object, for a subclass, or for an array that no tensor can describe.
std::optional<halops_tensor> tensor_of_numpy(nb::handle object, bool must_be_writable);

// A new array with this dense layout, whose `data` it sets. NumPy has every type but bfloat16.
nb::object new_numpy_array(View& layout);

}  // namespace halops::python

#endif
