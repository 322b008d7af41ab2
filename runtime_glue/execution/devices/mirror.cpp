#include "execution/devices/mirror.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "execution/devices/cuda_driver.h"
#include "halops/tensor.hpp"

namespace halops::glue::cuda {

Mirror::Mirror(const halops_tensor& host) : tensor_(host) {
  tensor_.device = {HALOPS_DEVICE_CUDA, 0};
  if (View(host).element_count() == 0) return;
  const auto element_bytes = static_cast<int64_t>(halops_dtype_size(host.dtype));
  int64_t below = 0;
  bytes_ = element_bytes;
  for (int axis = 0; axis < host.shape.rank; ++axis) {
    const int64_t reach = (host.shape.extents[axis] - 1) * host.strides[axis] * element_bytes;
    below -= std::min<int64_t>(reach, 0);
    bytes_ += std::abs(reach);
  }
  host_ = static_cast<char*>(host.data) - below;
  // As far from a boundary as on the host, which decides how wide a kernel's words can be.
  constexpr uintptr_t kBoundary = 16;
  const uintptr_t skipped = reinterpret_cast<uintptr_t>(host_) % kBoundary;
  std::vector<char> shifted(skipped + bytes_);
  std::copy_n(host_, bytes_, &shifted[skipped]);
  const std::shared_ptr<void> block = upload(context_for(0, nullptr), shifted.data(), shifted.size());
  memory_ = {block, static_cast<char*>(block.get()) + skipped};
  tensor_.data = static_cast<char*>(memory_.get()) + below;
}

void Mirror::copy_back() const {
  if (!memory_) return;
  wait_for_mirrors();
  const ScopedContext scope(context_for(0, nullptr));
  driver().copy_to_host(host_, reinterpret_cast<Address>(memory_.get()), bytes_);
}

void wait_for_mirrors() {
  const ScopedContext scope(context_for(0, nullptr));
  driver().synchronize_context();
}

}  // namespace halops::glue::cuda
