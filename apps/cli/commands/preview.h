// preprocess's result as a picture, which is HWC and RGB whatever the model takes.
#ifndef HALOPS_CLI_COMMANDS_PREVIEW_H
#define HALOPS_CLI_COMMANDS_PREVIEW_H

#include "flags.h"
#include "halops/tensor.hpp"

namespace halops::cli {

// Refuses a result that is not one image of uint8.
Shape preview_shape(halops_dtype dtype, const Shape& result, const Flags& flags);
Tensor preview_of(const View& result, const Flags& flags);

}  // namespace halops::cli

#endif
