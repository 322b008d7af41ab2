// NumPy's .npy format, versions 1 to 3.
#ifndef HALOPS_CLI_FILES_NPY_H
#define HALOPS_CLI_FILES_NPY_H

#include <string>

#include "files/input_file.h"
#include "halops/tensor.hpp"

namespace halops::cli {

// An array in Fortran order keeps that order in memory, and has the strides to match.
// Elements that halops has no type for, such as complex64, are refused without `opaque_type`. With it, they
// are read as unsigned integers of their width, and it gets their descr.
Tensor read_npy(InputFile& file, std::string* opaque_type = nullptr);

// Everything that precedes the elements of a dense, row-major tensor.
std::string npy_header(const View& tensor, const std::string& opaque_type = "");

}  // namespace halops::cli

#endif
