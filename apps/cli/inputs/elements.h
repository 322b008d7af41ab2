// Single elements of any type, for converting and making small inputs. The index counts through memory.
#ifndef HALOPS_CLI_INPUTS_ELEMENTS_H
#define HALOPS_CLI_INPUTS_ELEMENTS_H

#include <cstddef>
#include <limits>

#include "halops/tensor.hpp"

namespace halops::cli {

using Scalar = long double;
static_assert(std::numeric_limits<Scalar>::digits >= 64, "a scalar holds every element exactly");

bool is_float(halops_dtype dtype);

Scalar get_element(const View& tensor, size_t index);
// Floats round to nearest. Integers truncate and saturate, and take NaN as 0.
void set_element(const View& tensor, size_t index, Scalar value);

}  // namespace halops::cli

#endif
