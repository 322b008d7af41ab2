#include "execution/targets.h"

#include <algorithm>
#include <array>

#include "base/refusal.h"
#include "execution/cpu_features.h"
#include "execution/devices/device.h"
#include "execution/kernels.h"

namespace halops::glue {
namespace {

bool is_target(halops_target target) { return target >= 0 && target < HALOPS_TARGET_COUNT; }

}  // namespace

halops_target available_target(halops_target requested, halops_device device) {
  if (!is_target(requested)) refuse("target is ", requested, ", expected a HALOPS_TARGET_*");
  if (device.type == HALOPS_DEVICE_CUDA) {
    if (kPlansForGpus) return device_target();
    fail(HALOPS_UNSUPPORTED, "x is on a CUDA device, expected the CPU: this package has no CUDA kernels");
  }
  if (requested == HALOPS_TARGET_AUTO) return halops_default_target();
  if (!halops_target_is_available(requested)) {
    fail(HALOPS_UNSUPPORTED, "target is ", halops_target_name(requested), ", which this ",
         halops_target_is_built(requested) ? "machine" : "build", " lacks; expected one up to ",
         halops_target_name(halops_default_target()));
  }
  if (requested == HALOPS_TARGET_CUDA) refuse("target is cuda, expected tensors on a CUDA device for that");
  return requested;
}

}  // namespace halops::glue

using namespace halops::glue;

const char* halops_target_name(halops_target target) {
  constexpr std::array<const char*, HALOPS_TARGET_COUNT> kNames = {"auto", "x86-64", "avx2",  "avx512",
                                                                   "neon", "cuda",   "opencl"};
  return is_target(target) ? kNames[target] : "unknown";
}

bool halops_target_is_built(halops_target target) {
  const auto is_for_target = [&](const Kernel& kernel) { return kernel.identity.target == target; };
  return std::any_of(built_kernels().begin(), built_kernels().end(), is_for_target);
}

bool halops_target_is_available(halops_target target) {
  return halops_target_is_built(target) &&
         (is_gpu(target) ? device_is_available() : includes(cpu_features(), features_of(target)));
}

halops_target halops_default_target(void) {
  static const halops_target best = [] {
    halops_target found = HALOPS_TARGET_AUTO;
    for (halops_target target = 0; target < HALOPS_TARGET_COUNT; ++target) {
      // CUDA is for tensors on a device alone.
      if (target != HALOPS_TARGET_CUDA && includes(features_of(target), features_of(found)) &&
          halops_target_is_available(target))
        found = target;
    }
    return found;
  }();
  return best;
}
