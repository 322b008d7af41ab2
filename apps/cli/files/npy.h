// NumPy's .npy format, versions 1 to 3, for bool, integer and floating-point arrays.
#ifndef HALOPS_CLI_FILES_NPY_H
#define HALOPS_CLI_FILES_NPY_H

#include <string>

#include "files/input_file.h"
#include "halops/tensor.hpp"

namespace halops::cli {

// An array in Fortran order keeps that order in memory, and has the strides to match.
Tensor read_npy(InputFile& file);

// Everything that precedes the elements of a dense, row-major tensor.
std::string npy_header(const View& tensor);

}  // namespace halops::cli

#endif
