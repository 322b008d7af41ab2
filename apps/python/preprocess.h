// preprocess and its two queries, which take any number of frames.
#ifndef HALOPS_PYTHON_PREPROCESS_H
#define HALOPS_PYTHON_PREPROCESS_H

#include <nanobind/nanobind.h>

#include "operators/common/descriptor.h"

namespace halops::python {

// The operator and its shape query.
void define_frames_operator(nanobind::module_& module, const glue::Descriptor& descriptor);

void define_mappings(nanobind::module_& module);

}  // namespace halops::python

#endif
