// Pipelines made of the installed algorithms.
#include <Halide.h>
#include <halops/algorithms/blocks.h>
#include <halops/algorithms/resize.h>

#if __has_include(<algorithms/resize.h>) || __has_include(<plan/tap_table.h>)
#error "halops puts common names on the include path"
#endif

namespace {

using namespace Halide;
using namespace halops::algorithms;

// Pillow's resize of a picture over (c, x, y), with a step of our own after it.
struct InvertedThumbnail : Generator<InvertedThumbnail> {
  Input<Buffer<uint8_t, 3>> picture{"picture"};
  Input<Buffer<int32_t, 2>> x_sources{"x_sources"}, x_weights{"x_weights"};
  Input<Buffer<int32_t, 2>> y_sources{"y_sources"}, y_weights{"y_weights"};
  Output<Buffer<uint8_t, 3>> output{"output"};

  // The clamp tells Halide how much of the picture is read.
  Taps taps(Input<Buffer<int32_t, 2>>& sources, Func weights, int axis) {
    const Expr source = clamp(sources(k, x), 0, picture.dim(axis).max());
    return {lambda(k, x, source), weights, sources.dim(0).extent()};
  }

  void generate() {
    const auto [first, second] = two_passes(Int(32), UInt(8), Expr());
    const Func image = lambda(c, x, y, first.load(picture(c, x, y)));
    const Pass across = filter(image, x, taps(x_sources, x_weights, 1), first.start);
    Func between = converted(across.sum, first.finish);
    const Pass down = filter(converted(between, second.load), y, taps(y_sources, y_weights, 2), second.start);
    output(c, x, y) = 255 - second.finish(down.sum(c, x, y));
    between.compute_root();
  }
};

// Both rearrangements in both modes, with every size left to run time.
struct Rearranged : Generator<Rearranged> {
  Input<Buffer<int32_t, 4>> deep{"deep"}, wide{"wide"};
  Input<int32_t> size{"size", 1, 1, 64};
  Output<Buffer<int32_t, 4>> wide_dcr{"wide_dcr"}, wide_crd{"wide_crd"};
  Output<Buffer<int32_t, 4>> deep_dcr{"deep_dcr"}, deep_crd{"deep_crd"};

  void generate() {
    const Expr channels = wide.dim(0).extent();
    wide_dcr = depth_to_space(deep, {size, channels, HALOPS_DCR});
    wide_crd = depth_to_space(deep, {size, channels, HALOPS_CRD});
    deep_dcr = space_to_depth(wide, {size, channels, HALOPS_DCR});
    deep_crd = space_to_depth(wide, {size, channels, HALOPS_CRD});
  }
};

}  // namespace

HALIDE_REGISTER_GENERATOR(InvertedThumbnail, inverted_thumbnail)
HALIDE_REGISTER_GENERATOR(Rearranged, rearranged)
