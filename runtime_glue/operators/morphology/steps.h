// Binds the arguments of morphology's kernels.
#ifndef HALOPS_OPERATORS_MORPHOLOGY_STEPS_H
#define HALOPS_OPERATORS_MORPHOLOGY_STEPS_H

#include "contracts/morphology.h"
#include "operators/morphology/dilation.h"

namespace halops::glue {

// How a kernel that takes one tap at a time sees the image.
enum class Rows {
  kAsGiven,
  kFlat,       // Channels are part of the row.
  kFlatInput,  // The same, for the input alone.
  kDealt,      // Each row is dealt out to as many as the stride.
};

Step by_taps(const Dilation& job, KernelOf<contracts::DilateArguments> kernel, Rows rows = Rows::kAsGiven);

// Integers of either sign are compared as unsigned ones.
contracts::Variant chain_variant(const Dilation& job);

Step by_chain(const Dilation& job, KernelOf<contracts::DilateFlatArguments> kernel,
              const tables::MaskChain& chain);

// Whether both images have flat rows, and offsets along them fit a kernel's indices.
bool has_flat_rows(const Dilation& job);

// The tuned kernels stage a tile's padded input, which must not dwarf both the image and the filter.
bool window_is_worth_staging(const Dilation& job);

inline std::optional<Link> linked(std::optional<Step> step, const Dilation& job) {
  return linked(std::move(step), job.input, job.output, job.filter.at);
}

// Whether every window has a tap in the image, so that its others can repeat that one.
bool windows_meet_image(const Dilation& job);
Step as_pool(const Dilation& job, KernelOf<contracts::DilatePoolArguments> kernel);

}  // namespace halops::glue

#endif
