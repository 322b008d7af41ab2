// Compares every element of a result with what is expected of it. An empty string means that they agree.
#ifndef HALOPS_TESTS_SUPPORT_COMPARE_H
#define HALOPS_TESTS_SUPPORT_COMPARE_H

#include <string>

#include "reference/expected.h"

namespace halops::test {

std::string describe_mismatch(const Array& result, const Expected& expected);

// For the integer results of a noisy image, whose errors ought to cancel.
std::string describe_bias(const Array& result, const Expected& expected);

}  // namespace halops::test

#endif
