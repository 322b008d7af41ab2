// A CPU's cheap shuffles stay within groups of 16 bytes. Plain C++.
#ifndef HALOPS_TABLES_VECTOR_GROUPS_H
#define HALOPS_TABLES_VECTOR_GROUPS_H

#include <cstdint>

namespace halops::tables {

constexpr int kGroupBytes = 16;

// The neighbouring inputs that one shuffle can pick from.
constexpr int kWindowBytes = kGroupBytes;

// A pick is a word. Its low bytes name the bytes of one element of a window, and any other byte is this,
// which stands for zero.
constexpr uint8_t kNoByte = 0x80;

// Of the groups of two vectors, the one that comes nth if the vectors take turns, as where x86 narrows them.
constexpr int in_turns(int nth, int groups) { return nth % 2 * (groups / 2) + nth / 2; }

}  // namespace halops::tables

#endif
