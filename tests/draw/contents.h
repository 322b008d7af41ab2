// Random elements for inputs, and random values for attributes.
#ifndef HALOPS_TESTS_DRAW_CONTENTS_H
#define HALOPS_TESTS_DRAW_CONTENTS_H

#include "support/call.h"

namespace halops::test {

// Every bit pattern, signalling NaNs and denormals included.
void fill_bits(Random& random, Array& array);
// Uniform over an integer type's range, or around zero.
void fill_noise(Random& random, Array& array);
// Only the two ends of that range, which makes filters overshoot.
void fill_extremes(Random& random, Array& array);
void fill_constant(Random& random, Array& array);

// Mostly mid-range, with outliers so rare that the maximum or minimum of `window` elements still varies.
Fill peaks(int64_t window);
// `fill`, with some elements of a float array replaced by NaN and infinities.
Fill with_non_finite(Fill fill);
Fill uniform(double low, double high);

// Gives a call's image one of the contents that a filter has to get right.
void draw_filter_content(Random& random, Call& call);

// Unset, or a value that the type holds exactly. That of a float may be NaN or infinite.
halops_number draw_number(Random& random, halops_dtype dtype);

}  // namespace halops::test

#endif
