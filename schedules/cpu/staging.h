// The loaders and finishers. Each runs on one tile, so none has a parallel loop.
#ifndef HALOPS_SCHEDULES_CPU_STAGING_H
#define HALOPS_SCHEDULES_CPU_STAGING_H

#include <Halide.h>

#include "schedules/cpu/tuning.h"

namespace halops::schedules::cpu {

// Vectors of `lanes` along x, where its extent holds one.
void along_rows(Halide::Func output, int lanes);

// The same for the branch of a stage over (c, x, ...) in which pixels have this many channels. With those
// unrolled, Halide turns their strided accesses into dense ones and shuffles.
void along_pixels(Halide::Stage branch, int channels, int lanes);

// Whether a buffer over (c, x, ...) has dense rows of such pixels.
Halide::Expr is_packed(const Halide::OutputImageParam& buffer, int channels);

// Over (k, c, x, y), where k is a byte of word c.
void rearrange(Halide::Func output);
void pack_pixels(const Halide::OutputImageParam& input, Halide::Func output);

// Over dense pixels.
void alpha(const Halide::OutputImageParam& input, Halide::Func output, const Tuning& tuning);

}  // namespace halops::schedules::cpu

#endif
