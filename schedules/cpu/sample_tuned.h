// Tuned sampling. Footprints are computed for a tile, in vectors and once for all channels.
// Output rows hold at least a vector of float32 positions.
#ifndef HALOPS_SCHEDULES_CPU_SAMPLE_TUNED_H
#define HALOPS_SCHEDULES_CPU_SAMPLE_TUNED_H

#include "algorithms/sample.h"
#include "schedules/cpu/tuning.h"

namespace halops::schedules::cpu {

// The run-time choices that are worth a loop of their own.
struct SampleSource {
  Halide::Expr is_affine;
  Halide::Func along_x;  // Of the AffineGrid.
  Halide::OutputImageParam grid;
  Halide::Expr padding_mode;
  Halide::Func offsets;  // Of the patches.
  int prefetch_step;     // If above 0, each vector of this many offsets prefetches for its first.
};

// The blend runs across x, on planes or on a few interleaved channels. Patches are loaded as words.
void sample_words(algorithms::SampleStages stages, const SampleSource& source, int channels,
                  const Tuning& tuning);

// c is dense, and the blend runs across it: `channels` wide, or at least 4 if that is 0.
void sample_channels(algorithms::SampleStages stages, const SampleSource& source, int channels,
                     const Tuning& tuning);

// For an image whose type is that of the first of `is_type` to hold. A row's patches are `gathered` as bits
// and then converted, and only those two small loops have a branch for each type.
void sample_gathered(algorithms::SampleStages stages, Halide::Func gathered,
                     const std::vector<Halide::Expr>& is_type, const SampleSource& source,
                     const Tuning& tuning);
// The same where the blend runs across c.
void sample_typed_channels(algorithms::SampleStages stages, const std::vector<Halide::Expr>& is_type,
                           const SampleSource& source, const Tuning& tuning);

// Coordinates are interleaved or in planes.
void affine_grid(algorithms::AffineGrid stages, const Tuning& tuning);

}  // namespace halops::schedules::cpu

#endif
