#ifndef HALOPS_CLI_INPUTS_STAND_INS_H
#define HALOPS_CLI_INPUTS_STAND_INS_H

#include <optional>

#include "halops/tensor.hpp"
#include "request.h"

namespace halops::cli {

// The tensor that --box, --disk or --theta describes, if one of them was given.
std::optional<Tensor> make_stand_in(const Request& request);

}  // namespace halops::cli

#endif
