// A CPU's cheap shuffles stay within groups of 16 bytes. Plain C++.
#ifndef HALOPS_TABLES_VECTOR_GROUPS_H
#define HALOPS_TABLES_VECTOR_GROUPS_H

namespace halops::tables {

constexpr int kGroupBytes = 16;

// Of the groups of two vectors, the one that comes nth if the vectors take turns, as where x86 narrows them.
constexpr int in_turns(int nth, int groups) { return nth % 2 * (groups / 2) + nth / 2; }

}  // namespace halops::tables

#endif
