// The interpolation kernels k(t) that resize and sampling share.
#ifndef HALOPS_TESTS_REFERENCE_FILTERS_H
#define HALOPS_TESTS_REFERENCE_FILTERS_H

#include <algorithm>
#include <cmath>

namespace halops::test::reference {

inline double triangle(double t) { return std::max(0.0, 1 - std::abs(t)); }

inline double keys_cubic(double t, double a) {
  const double x = std::abs(t);
  if (x < 1) return (a + 2) * x * x * x - (a + 3) * x * x + 1;
  return x < 2 ? a * (x - 1) * (x - 2) * (x - 2) : 0;
}

}  // namespace halops::test::reference

#endif
