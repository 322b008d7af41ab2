// The tiles of the GPU kernels that use shared memory, whose planners must know what fits in it.
#ifndef HALOPS_CONTRACTS_GPU_TILES_H
#define HALOPS_CONTRACTS_GPU_TILES_H

namespace halops::contracts {

// What every GPU gives a block without being asked for more.
constexpr int kSharedBytes = 48 * 1024;

// Of the output, in elements.
struct GpuTile {
  int width, height;
};

constexpr GpuTile kStripTile{32, 16};
constexpr GpuTile kWindowTile{64, 32};

}  // namespace halops::contracts

#endif
