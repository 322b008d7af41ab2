#include "size_limits.h"

#include <limits>

#include "refusal.h"
#include "text.h"

namespace halops::cli {

size_t checked_byte_count(std::string_view what, halops_dtype dtype, const Shape& shape) {
  auto bytes = static_cast<double>(halops_dtype_size(dtype));  // Exact up to the limit, and cannot overflow.
  for (const int64_t extent : shape) {
    if (extent < 0 || extent > std::numeric_limits<int32_t>::max()) {
      throw Refusal(what, " is ", format_type(dtype, shape), ", expected known extents from 0 to 2^31 - 1");
    }
    bytes *= static_cast<double>(extent);
  }
  if (bytes > kMaxTensorBytes) {
    throw Refusal(what, " is ", format_type(dtype, shape), ", past the limit of ", kMaxTensorBytes >> 30,
                  " GiB");
  }
  return static_cast<size_t>(bytes);
}

Tensor checked_tensor(std::string_view what, halops_dtype dtype, const Shape& shape) {
  checked_byte_count(what, dtype, shape);
  return {dtype, shape};
}

}  // namespace halops::cli
