// The sizes past which the command line refuses, before it allocates. docs/command-line.md states them.
#ifndef HALOPS_CLI_SIZE_LIMITS_H
#define HALOPS_CLI_SIZE_LIMITS_H

#include <cstdint>
#include <string_view>

#include "halops/tensor.hpp"

namespace halops::cli {

constexpr int64_t kMaxTensorBytes = int64_t{8} << 30;
constexpr int64_t kMaxPicturePixels = int64_t{1} << 28;
constexpr int64_t kMaxPictureSide = 65500;  // JPEG's own limit.
constexpr int64_t kMaxPictureFileBytes = int64_t{2} << 30;
constexpr int64_t kMaxMaskElements = int64_t{1} << 24;
constexpr int64_t kMaxMappings = int64_t{1} << 20;
constexpr int64_t kMaxNpyHeaderBytes = 10000;  // As in NumPy.

// Refuses a tensor with an unknown extent, or one past a limit.
size_t checked_byte_count(std::string_view what, halops_dtype dtype, const Shape& shape);
Tensor checked_tensor(std::string_view what, halops_dtype dtype, const Shape& shape);

}  // namespace halops::cli

#endif
