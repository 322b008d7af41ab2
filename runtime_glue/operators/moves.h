// Steps that only move elements, shared by pad, the rearrangements and resize.
#ifndef HALOPS_OPERATORS_MOVES_H
#define HALOPS_OPERATORS_MOVES_H

#include <cstdint>
#include <optional>
#include <vector>

#include "execution/step.h"

namespace halops::glue {

// For a kernel whose schedule adapts to short rows by itself.
constexpr int64_t kAnyRow = INT64_MAX;

// The widest word of up to 8 bytes that a dense run and all other strides are whole numbers of.
int64_t widest_word(const Axis& run, int64_t element_bytes, const Axes& others);

// A dense run as words of this size.
Axis in_words(const Axis& run, int64_t element_bytes, int64_t word_bytes);

// A GPU's thread moves few elements, so they should be wide. `make` takes the run and the size of its
// elements.
template <typename Make>
Step in_widest_words(const Axis& run, int64_t element_bytes, const Axes& others, Make make) {
  const int64_t word_bytes = widest_word(run, element_bytes, others);
  if (word_bytes == element_bytes) return make(run, element_bytes);
  return make(in_words(run, element_bytes, word_bytes), word_bytes).if_misaligned(make(run, element_bytes));
}

Step copy_step(Axes axes, int64_t element_bytes, halops_target target);

// Fills part of the output with these bits, or with the second input's one element if there are none.
Step fill_step(Axes axes, int64_t element_bytes, std::optional<uint64_t> bits, halops_target target);

// Output index i reads input index sources[i].
struct GatherAxis {
  Dim input, output;
  std::vector<int32_t> sources;
};

// For many short rows whose sources lie near each other. Axes go innermost first.
std::optional<Step> shuffle_step(std::vector<GatherAxis> axes, const Axes& outer, int64_t element_bytes,
                                 halops_target target);

// Output index i of each spatial axis reads input index sources[axis][i].
Step gather_step(const Image& input, const Image& output, const Spatial<std::vector<int32_t>>& sources,
                 int64_t element_bytes, halops_target target);

}  // namespace halops::glue

#endif
