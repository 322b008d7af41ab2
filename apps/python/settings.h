// The thread count and the instruction set, which hold for the whole process.
#ifndef HALOPS_PYTHON_SETTINGS_H
#define HALOPS_PYTHON_SETTINGS_H

#include <nanobind/nanobind.h>

#include "halops/halops.hpp"

namespace halops::python {

// A context with the current settings. The caller holds the GIL, which guards them.
Context current_context();

void define_settings(nanobind::module_& module);

}  // namespace halops::python

#endif
