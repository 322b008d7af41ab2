// The kernels in this build, and how a planner finds one.
#ifndef HALOPS_EXECUTION_KERNELS_H
#define HALOPS_EXECUTION_KERNELS_H

#include <cstdint>

#include "contracts/arguments.h"
#include "execution/targets.h"

namespace halops::glue {

// A row of generators/kernels/*/rows.cmake, compiled for one target.
struct Kernel {
  halops_kernel identity;
  const char* form;
  contracts::Variant variant;
  int vector_bytes;       // Of its schedule; 0 on a GPU.
  bool has_wide_indices;  // 64 bits, and not 32.
  int (*function)(void** arguments);
};

struct KernelList {
  const Kernel* first;
  size_t count;

  const Kernel* begin() const { return first; }
  const Kernel* end() const { return first + count; }
};

// In the order of their forms' names. Constant, so that asking cannot fail.
KernelList built_kernels();

// A kernel that takes these arguments, or none.
template <typename Arguments>
struct KernelOf {
  const Kernel* kernel = nullptr;
  int least_extent = 0;

  explicit operator bool() const { return kernel != nullptr; }
  const Kernel* operator->() const { return kernel; }
};

// For tests: on this thread, plans are made as if the build had only general kernels.
inline thread_local bool skips_tuned_kernels = false;

// What a call is planned for.
class Machine {
 public:
  static constexpr int64_t kAnyExtent = INT64_MAX;

  // A fixed pipeline compiles a kernel for each shape of tile, so it asks for a single tile.
  explicit Machine(halops_target target, bool cuts_tiles = true) : target_(target), cuts_tiles_(cuts_tiles) {}

  bool is_gpu() const { return glue::is_gpu(target_); }
  bool cuts_tiles() const { return cuts_tiles_ && !is_gpu(); }

  // The best kernel whose vectors fit an axis of this extent.
  template <typename Arguments>
  KernelOf<Arguments> find(const contracts::Form<Arguments>& form, const contracts::Variant& variant = {},
                           int64_t extent = kAnyExtent) const {
    const KernelOf<Arguments> kernel = nearest(form, variant, extent);
    return kernel.least_extent <= extent ? kernel : KernelOf<Arguments>{};
  }

  // The same, or else the kernel for which that axis needs the least padding.
  template <typename Arguments>
  KernelOf<Arguments> nearest(const contracts::Form<Arguments>& form, const contracts::Variant& variant,
                              int64_t extent) const {
    const Kernel* kernel = search(form.name, form.least_extent, variant, extent);
    return {kernel, kernel == nullptr ? 0 : form.least_extent(kernel->vector_bytes, variant)};
  }

  // For a last resort. Refuses the call if the build has left the kernel out.
  template <typename Arguments>
  KernelOf<Arguments> require(const contracts::Form<Arguments>& form,
                              const contracts::Variant& variant = {}) const {
    const KernelOf<Arguments> kernel = find(form, variant);
    if (!kernel) refuse_missing(form.name, variant);
    return kernel;
  }

 private:
  const Kernel* search(const char* form, contracts::LeastExtent least_extent,
                       const contracts::Variant& variant, int64_t extent) const;
  [[noreturn]] static void refuse_missing(const char* form, const contracts::Variant& variant);

  halops_target target_;
  bool cuts_tiles_;
};

}  // namespace halops::glue

#endif
