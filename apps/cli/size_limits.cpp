#include "size_limits.h"

#include <sys/resource.h>

#include <algorithm>
#include <limits>

#include "execution/cgroup.h"
#include "refusal.h"
#include "text.h"

namespace halops::cli {
namespace {

// Past a cgroup's limit an allocation succeeds, and the kernel kills the process once it is filled.
double memory_cap() {
  static const double cap = [] {
    double least = glue::cgroup_memory_bytes();
    for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
      if (rlimit limit{}; getrlimit(resource, &limit) == 0)
        least = std::min(least, static_cast<double>(limit.rlim_cur));
    }
    return least;
  }();
  return cap;
}

}  // namespace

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
  if (bytes > memory_cap()) {
    throw Refusal(what, " is ", format_type(dtype, shape), ", past this process's memory limit of ",
                  static_cast<int64_t>(memory_cap()) >> 20, " MiB");
  }
  return static_cast<size_t>(bytes);
}

Tensor checked_tensor(std::string_view what, halops_dtype dtype, const Shape& shape) {
  checked_byte_count(what, dtype, shape);
  return {dtype, shape};
}

}  // namespace halops::cli
