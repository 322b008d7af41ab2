// Python's exceptions for what the module refuses before the library sees a call.
#ifndef HALOPS_PYTHON_ERRORS_H
#define HALOPS_PYTHON_ERRORS_H

#include <nanobind/nanobind.h>

namespace halops::python {

namespace nb = nanobind;

// `format` is PyErr_Format's, where %R and %S stand for an object's repr() and str().
template <typename... Arguments>
[[noreturn]] void throw_python(PyObject* exception, const char* format, Arguments... arguments) {
  PyErr_Format(exception, format, arguments...);
  throw nb::python_error();
}

}  // namespace halops::python

#endif
