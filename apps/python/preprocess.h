// preprocess and its two queries, which take any number of frames.
#ifndef HALOPS_PYTHON_PREPROCESS_H
#define HALOPS_PYTHON_PREPROCESS_H

#include <nanobind/nanobind.h>

namespace halops::python {

void define_preprocess(nanobind::module_& module);

}  // namespace halops::python

#endif
