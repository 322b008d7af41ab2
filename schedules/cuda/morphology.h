// Morphology on a GPU.
#ifndef HALOPS_SCHEDULES_CUDA_MORPHOLOGY_H
#define HALOPS_SCHEDULES_CUDA_MORPHOLOGY_H

#include "algorithms/morphology.h"

namespace halops::schedules::cuda {

// The largest offsets of the taps into a stage, along x and y.
using Reach = std::array<Halide::Expr, 2>;

// Each thread reads its own windows from the image.
void dilate_windows(const algorithms::RunningMaximum& maximum, const Halide::Func& output);

// Over flat rows. A block stages its tile's padded input in shared memory.
void dilate_tiles(Halide::Func padded, algorithms::RunningMaximum maximum, Halide::Func output,
                  const Reach& reach);

// The same with every level of a mask's chain.
void dilate_flat(const Halide::Func& first_level, const algorithms::FlatDilation& stages,
                 const Halide::Func& output, const std::vector<Reach>& reaches);

}  // namespace halops::schedules::cuda

#endif
