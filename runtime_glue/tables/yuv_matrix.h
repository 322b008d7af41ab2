// The coefficients that turn YUV into RGB. Plain C++.
#ifndef HALOPS_TABLES_YUV_MATRIX_H
#define HALOPS_TABLES_YUV_MATRIX_H

#include <array>
#include <cstdint>

#include "halops/options.h"

namespace halops::tables {

constexpr int kYuvFractionBits = 20;

// Y's black level, and then the weights of Y, of V in red, of U and V in green, and of U in blue.
constexpr int kYuvEntries = 6;
std::array<int32_t, kYuvEntries> yuv_matrix(halops_color_matrix matrix, bool full_range);

}  // namespace halops::tables

#endif
