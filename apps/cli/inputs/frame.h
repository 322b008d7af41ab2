// A picture as a frame of preprocess.
#ifndef HALOPS_CLI_INPUTS_FRAME_H
#define HALOPS_CLI_INPUTS_FRAME_H

#include <string>

#include "files/picture.h"
#include "flags.h"

namespace halops::cli {

// A view of the pixels as uint8 gray, RGB or RGBA. Refuses a --format that would misread them.
Tensor as_frame(const Picture& picture, const std::string& path, const Flags& flags);

}  // namespace halops::cli

#endif
