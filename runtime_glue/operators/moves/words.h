// Moving several elements as one word.
#ifndef HALOPS_OPERATORS_MOVES_WORDS_H
#define HALOPS_OPERATORS_MOVES_WORDS_H

#include "base/elements.h"
#include "contracts/moves.h"
#include "execution/step.h"

namespace halops::glue {

// Of a kernel that moves elements of this size.
inline contracts::Variant of_width(int64_t bytes) { return {bits_dtype(bytes), bits_dtype(bytes)}; }

// The widest word of up to 8 bytes that a dense run and all other strides are whole numbers of.
inline int64_t widest_word(const Axis& run, int64_t element_bytes, const Axes& others) {
  if (!run.is_dense(element_bytes)) return element_bytes;
  int64_t bits = 8 | run.extent * element_bytes;
  for (const Axis& axis : others) bits |= axis.stride[kInput] | axis.stride[kOutput];
  return bits & -bits;
}

// A dense run as words of this size.
inline Axis in_words(const Axis& run, int64_t element_bytes, int64_t word_bytes) {
  return {run.extent * element_bytes / word_bytes, {word_bytes, 0, word_bytes}};
}

// A dense run of 2, 4 or 8 bytes moves as one element, where every stride is a whole number of them and the
// package has the `general` kernel for that width. Returns the size of an element.
template <typename Form>
int64_t widened(Axis& run, int64_t element_bytes, const Axes& others, const Form& general,
                const Machine& machine) {
  const int64_t run_bytes = run.extent * element_bytes;
  if (run.extent == 1 || run_bytes != widest_word(run, element_bytes, others) ||
      !machine.find(general, of_width(run_bytes)))
    return element_bytes;
  return std::exchange(run, {}).extent * element_bytes;
}

// A GPU's thread moves few elements, so they should be wide. `make` takes the run and the size of its
// elements.
template <typename Make>
Step in_widest_words(const Axis& run, int64_t element_bytes, const Axes& others, Make make) {
  const int64_t word_bytes = widest_word(run, element_bytes, others);
  if (word_bytes == element_bytes) return make(run, element_bytes);
  return make(in_words(run, element_bytes, word_bytes), word_bytes).if_misaligned(make(run, element_bytes));
}

}  // namespace halops::glue

#endif
