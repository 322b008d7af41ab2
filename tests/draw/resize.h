// The parts of a random resize that preprocess shares.
#ifndef HALOPS_TESTS_DRAW_RESIZE_H
#define HALOPS_TESTS_DRAW_RESIZE_H

#include "draw/draw.h"

namespace halops::test {

// The spatial extents of an input and of its output.
struct Stretch {
  Extents from;
  Extents to;
};

Stretch draw_stretch(Random& random, Size size, size_t axes, int64_t planes);

// The mode, its attributes and the coordinates, to suit the options' `like`.
void draw_mode(Random& random, bool nearest, halops_resize_options& options);

}  // namespace halops::test

#endif
