// For a build without GPU kernels.
#include "base/refusal.h"
#include "execution/devices/device.h"

namespace halops::glue {

halops_target device_target() { return HALOPS_TARGET_CUDA; }

bool device_is_available() { return false; }

Device& device_for(int32_t /*index*/, void* /*stream*/) {
  fail(HALOPS_UNSUPPORTED, "x is on a CUDA device, expected the CPU: this build has no CUDA kernels");
}

void release_device(int32_t /*index*/, void* /*stream*/) {}

}  // namespace halops::glue
