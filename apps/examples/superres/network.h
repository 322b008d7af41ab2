// What the network leaves for its tail: planes of float32 from 0 to 1, in PyTorch's PixelShuffle order.
#ifndef SUPERRES_NETWORK_H
#define SUPERRES_NETWORK_H

#include <halops/options.h>

namespace superres {

constexpr int kFactor = 4;
constexpr int kColours = 3;
constexpr int kPlanes = kColours * kFactor * kFactor;
constexpr halops_block_mode kOrder = HALOPS_CRD;

}  // namespace superres

#endif
