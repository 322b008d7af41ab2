// Tables of taps as the kernels' arguments.
#ifndef HALOPS_OPERATORS_RESIZE_TAPS_H
#define HALOPS_OPERATORS_RESIZE_TAPS_H

#include "contracts/resize.h"
#include "tables/tap_table.h"

namespace halops::glue {

enum class Arithmetic {
  kFloat,
  kDouble,
  kFixed,     // uint8 in int16.
  kOpenCv,    // uint8 in int16, as its linear resize truncates.
  kPillow,    // uint8 in int32, rounded after each pass.
  kRounding,  // uint16 in float64, rounded after each pass.
};

contracts::Variant variant_of(Arithmetic arithmetic, halops_dtype input, halops_dtype output);

// Readies a table for a pass with this arithmetic, over elements of this type. Taps may be added.
void adapt(tables::TapTable& table, Arithmetic arithmetic, bool is_first, halops_dtype input);

// These take an adapted table.
contracts::TapArguments tap_arguments(tables::TapTable table, Arithmetic arithmetic, bool is_first);
// The sources and the weights, with a row for each tap and not for each output.
std::array<contracts::Table, 2> transposed_tables(const tables::TapTable& table, Arithmetic arithmetic);
// Sets `pixels` and `places`, for a pass along x that cuts an input row of this many elements into blocks.
void set_element_tables(contracts::ResizeYFirstArguments& arguments, const tables::TapTable& columns,
                        int64_t channels, int64_t row_elements, int64_t block);

// This takes a table as it is.
contracts::TermArguments term_arguments(tables::TapTable columns, Arithmetic arithmetic,
                                        tables::FlatRow input, tables::TermShape shape, bool shares_windows);

inline contracts::TapArguments adapted_taps(tables::TapTable table, Arithmetic arithmetic, bool is_first,
                                            halops_dtype input) {
  adapt(table, arithmetic, is_first, input);
  return tap_arguments(std::move(table), arithmetic, is_first);
}

}  // namespace halops::glue

#endif
