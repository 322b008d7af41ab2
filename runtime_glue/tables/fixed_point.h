// The weights of uint8 resize as integers. Plain C++.
#ifndef HALOPS_TABLES_FIXED_POINT_H
#define HALOPS_TABLES_FIXED_POINT_H

#include <cstdint>
#include <vector>

#include "tables/tap_table.h"

namespace halops::tables {

// ---- Pillow's: int32, exact ----

constexpr int kPillowFractionBits = 22;

// Rounds to kPillowFractionBits, halves away from zero.
void round_as_pillow(TapTable& table);
std::vector<int32_t> pillow_weights(const TapTable& rounded);

// ---- OpenCV's: int16, exact ----

constexpr int kOpenCvFractionBits = 11;

// ---- int16, in which each product drops 15 bits ----

// The fraction bits of each pass's weights and sums. Pixels enter with those of the first sums.
constexpr int kFirstWeightBits = 15;
constexpr int kFirstSumBits = 7;
constexpr int kSecondWeightBits = 14;
constexpr int kSecondSumBits = kFirstSumBits + kSecondWeightBits - 15;

// Whether no sum can overflow, every result is within 1 of the exact one rounded, and a constant stays
// constant.
bool fits_int16(const TapTable& first, const TapTable& second);

// Makes two taps of each weight that the first pass cannot hold. For a table that fits_int16.
void split_large_weights(TapTable& table);

// Each output's weights sum to exactly 1.
std::vector<int16_t> int16_weights(const TapTable& table, int fraction_bits);

}  // namespace halops::tables

#endif
