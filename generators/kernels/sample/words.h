// A row of a patch of small pixels, loaded as a few words. Loading a lane costs the same for any size of
// word.
#ifndef HALOPS_KERNELS_SAMPLE_WORDS_H
#define HALOPS_KERNELS_SAMPLE_WORDS_H

#include <functional>

#include "schedules/cpu/sample_words.h"

namespace halops::generators {

class PatchWords {
 public:
  // The element at a place in the row, over (py, pz, c, x, y, z, n), where c is the plane.
  using Load = std::function<Halide::Expr(const Halide::Expr& place)>;

  // The last word ends with the row's `elements`, so it may overlap the one before.
  PatchWords(const Load& load, int elements, const std::string& name);

  // If a row of so many elements is followed by enough others, loading these too takes fewer or cheaper
  // words.
  static int rounded_up(int elements, Halide::Type type);

  // Bytes are given as int32, since they stay in 32-bit lanes.
  Halide::Expr element(const Halide::Expr& place, const Halide::Expr& plane) const;

  schedules::cpu::WordStages stages;

 private:
  Halide::Expr first_of(const Halide::Expr& word) const;

  Halide::Type type_;
  int elements_, to_word_;
};

}  // namespace halops::generators

#endif
