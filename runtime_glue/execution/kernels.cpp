#include "execution/kernels.h"

#include <algorithm>
#include <array>

#include "devices/device.h"
#include "execution/cpu_features.h"
#include "shapes/refusal.h"

namespace halops::glue {
namespace {

using Variants = std::array<const Kernel*, HALOPS_TARGET_COUNT>;

Variants variants_of(std::string_view name) {
  const KernelList kernels = built_kernels();
  const Kernel* kernel = std::partition_point(
      kernels.begin(), kernels.end(), [&](const Kernel& other) { return other.identity.name < name; });
  Variants variants{};
  for (; kernel != kernels.end() && kernel->identity.name == name; ++kernel)
    variants[kernel->identity.target] = kernel;
  return variants;
}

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

const Kernel* tuned_kernel(std::string_view name, halops_target target, int64_t row_bytes) {
  const Variants variants = variants_of(name);
  if (is_gpu(target)) return variants[target];
  for (; target != HALOPS_TARGET_AUTO; --target) {
    if (variants[target] != nullptr && variants[target]->vector_bytes <= row_bytes) return variants[target];
  }
  return nullptr;
}

const Kernel& general_kernel(std::string_view name, halops_target target) {
  if (const Kernel* kernel = tuned_kernel(name, target, INT64_MAX)) return *kernel;
  fail(HALOPS_UNSUPPORTED, "this build has no kernel ", name);
}

std::string type_suffix(halide_type_t type) {
  const char* kind = "u";
  if (type.code == halide_type_int) kind = "i";
  if (type.code == halide_type_float) kind = "f";
  if (type.code == halide_type_bfloat) kind = "bf";
  return kind + std::to_string(type.bits);
}

}  // namespace halops::glue

using namespace halops::glue;

int32_t halops_kernel_count(void) { return static_cast<int32_t>(built_kernels().count); }

halops_kernel halops_kernel_at(int32_t index) {
  return index >= 0 && index < halops_kernel_count() ? built_kernels().first[index].identity
                                                     : halops_kernel{};
}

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
  return halops_target_is_built(target) && (is_gpu(target) ? device_is_available() : cpu_runs(target));
}

halops_target halops_default_target(void) {
  static const halops_target best = [] {
    halops_target target = HALOPS_TARGET_COUNT - 1;
    while (target != HALOPS_TARGET_AUTO &&
           (target == HALOPS_TARGET_CUDA || !halops_target_is_available(target)))
      --target;
    return target;
  }();
  return best;
}
