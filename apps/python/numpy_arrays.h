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

// An array of memory that `owner` keeps alive. NumPy has every type but bfloat16.
nb::object numpy_array_of(const halops_tensor& tensor, nb::object owner);

}  // namespace halops::python

#endif
