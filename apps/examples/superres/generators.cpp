// The tail as one pipeline, and the pass that the separate calls need after halops_depth_to_space.
#include <Halide.h>
#include <halops/algorithms/blocks.h>
#include <halops/algorithms/convert.h>

#include "network.h"
#include "schedule.h"

namespace superres {
namespace {

using namespace Halide;
using namespace halops::algorithms;

// NCHW in, NHWC out.
template <typename Derived>
struct Tail : Generator<Derived> {
  GeneratorInput<Buffer<float, 4>> planes{"planes"};
  GeneratorOutput<Buffer<uint8_t, 4>> picture{"picture"};

  Func image() { return lambda(c, x, y, n, planes(x, y, c, n)); }

  void store(const Func& colours, int factor) {
    Func levels("levels");
    levels(c, x, y, n) = small_to_uint8(clamp(colours(c, x, y, n), 0.0F, 1.0F) * 255.0F);
    picture(c, x, y, n) = levels(c, x, y, n);

    picture.dim(0).set_bounds(0, kColours);
    picture.dim(1).set_bounds(0, planes.dim(0).extent() * factor).set_stride(kColours);
    schedule(levels, picture, factor, this->get_target());
  }
};

struct FusedTail : Tail<FusedTail> {
  void generate() { store(depth_to_space(image(), {kFactor, kColours, kOrder}), kFactor); }
};

struct ToPicture : Tail<ToPicture> {
  void generate() { store(image(), 1); }
};

}  // namespace
}  // namespace superres

HALIDE_REGISTER_GENERATOR(superres::FusedTail, fused_tail)
HALIDE_REGISTER_GENERATOR(superres::ToPicture, to_picture)
