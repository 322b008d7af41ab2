// Tuned sampling. Footprints are computed for a tile, in vectors and once for all channels.
// Output rows hold at least a vector of float32 positions.
#ifndef HALOPS_SCHEDULES_CPU_SAMPLE_TUNED_H
#define HALOPS_SCHEDULES_CPU_SAMPLE_TUNED_H

#include "algorithms/sample.h"
#include "schedules/cpu/sample_words.h"
#include "schedules/cpu/tuning.h"

namespace halops::schedules::cpu {

// The run-time choices that are worth a loop of their own.
struct SampleSource {
  Halide::Pipeline pipeline;
  Halide::Expr is_affine;
  algorithms::AffineGrid affine;
  Halide::Func columns;  // What a flow adds to each x.
  Halide::OutputImageParam grid;
  Halide::Expr padding_mode;
  bool picks;
};

// The blend runs across x, on planes or on a few interleaved channels. Patches are loaded as words.
// `pixels` may be undefined: see store_pixels.
void sample_words(algorithms::SampleStages stages, const std::vector<WordStages>& words,
                  const Halide::Func& pixels, const SampleSource& source, int channels, const Tuning& tuning);

// c is dense and at least 4 wide, and the blend runs across it.
void sample_channels(algorithms::SampleStages stages, const SampleSource& source, const Tuning& tuning);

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
