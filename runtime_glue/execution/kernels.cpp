#include "execution/kernels.h"

#include <algorithm>
#include <cstring>

#include "base/refusal.h"

namespace halops::glue {

const Kernel* Machine::search(const char* form, contracts::LeastExtent least_extent,
                              const contracts::Variant& variant, int64_t extent) const {
  const KernelList kernels = built_kernels();
  const Kernel* first = std::partition_point(
      kernels.begin(), kernels.end(), [&](const Kernel& other) { return std::strcmp(other.form, form) < 0; });
  if (first == kernels.end() || std::strcmp(first->form, form) != 0) return nullptr;

  const auto padding = [&](const Kernel& kernel) {
    return std::max<int64_t>(least_extent(kernel.vector_bytes, variant) - extent, 0);
  };
  const Kernel* best = nullptr;
  // The rows of a form share one copy of its name.
  for (const Kernel* kernel = first; kernel != kernels.end() && kernel->form == first->form; ++kernel) {
    const Features needs = features_of(kernel->identity.target);
    if (!(kernel->variant == variant) || !includes(features_of(target_), needs)) continue;
    if (kernel->identity.tuned && skips_tuned_kernels) continue;
    if (best == nullptr || padding(*kernel) < padding(*best) ||
        (padding(*kernel) == padding(*best) && includes(needs, features_of(best->identity.target))))
      best = kernel;
  }
  return best;
}

void Machine::refuse_missing(const char* form, const contracts::Variant& variant) {
  fail(HALOPS_UNSUPPORTED, "this build has no kernel ", form, " from ", halops_dtype_name(variant.input),
       " to ", halops_dtype_name(variant.output));
}

}  // namespace halops::glue

using namespace halops::glue;

int32_t halops_kernel_count(void) { return static_cast<int32_t>(built_kernels().count); }

halops_kernel halops_kernel_at(int32_t index) {
  return index >= 0 && index < halops_kernel_count() ? built_kernels().first[index].identity
                                                     : halops_kernel{};
}
