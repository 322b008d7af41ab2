// Gathers words into the lanes of a vector, and stores pixels from there.
#ifndef HALOPS_SCHEDULES_CPU_SAMPLE_WORDS_H
#define HALOPS_SCHEDULES_CPU_SAMPLE_WORDS_H

#include <Halide.h>

namespace halops::schedules::cpu {

// Both are over (px, py, pz, c, x, y, z, n).
struct WordStages {
  Halide::Func words;
  Halide::Func halves = {};     // Of words of 64 bits, where px counts halves.
  bool come_in_groups = false;  // Words have 32 bits, and each four lie side by side in the image.
};

// An iteration of `loop` reads `lanes` places along x.
void gather_words(Halide::Pipeline pipeline, WordStages stages, const Halide::LoopLevel& loop, int lanes);

// `output` is over (c, x, ...), with dense pixels, and takes byte c of the word pixels(x, ...).
void store_pixels(Halide::Pipeline pipeline, Halide::Func pixels, const Halide::Func& output,
                  const Halide::LoopLevel& loop, int lanes);

}  // namespace halops::schedules::cpu

#endif
