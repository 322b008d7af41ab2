// Finds what libvips would lose without a word: damaged data, and every frame but the first.
#ifndef HALOPS_CLI_FILES_PICTURE_CHECKS_H
#define HALOPS_CLI_FILES_PICTURE_CHECKS_H

#include <string_view>

namespace halops::cli {

// Takes a PNG or JPEG file whose extents are within the limits.
void check_nothing_is_lost(std::string_view file);

}  // namespace halops::cli

#endif
