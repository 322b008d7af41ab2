#ifndef HALOPS_CLI_INPUTS_CONVERT_H
#define HALOPS_CLI_INPUTS_CONVERT_H

#include "halops/tensor.hpp"
#include "operators.h"

namespace halops::cli {

// Gives an input the type that the library wants for its kind, or refuses if that would change its meaning.
// The input is dense, with its axes in any order.
Tensor convert_for_kind(InputKind kind, const Tensor& input, halops_dtype image_dtype);

}  // namespace halops::cli

#endif
