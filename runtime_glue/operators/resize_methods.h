// The ways in which tuned kernels can run two passes, and the tables that they take. resize and preprocess
// both choose here, and so give the same bytes.
#ifndef HALOPS_OPERATORS_RESIZE_METHODS_H
#define HALOPS_OPERATORS_RESIZE_METHODS_H

#include <string>
#include <vector>

#include "execution/step.h"
#include "operators/resize_passes.h"

namespace halops::glue {

enum Arithmetic { kFloat, kDouble, kFixed, kPillow };

// As in the names of kernels.
std::string name_of(Arithmetic arithmetic);

// For flat rows on a CPU.
struct RowMethod {
  Arithmetic arithmetic;
  bool x_first;

  const char* order() const { return x_first ? "_x_first" : "_y_first"; }
};

class Methods {
 public:
  // `rows` stands in for the passes' own table along y.
  Methods(const Passes& passes, const tables::TapTable& rows, halops_dtype output)
      : passes_(passes), columns_(passes.taps[2]), rows_(rows), output_(output) {}

  // If not, only the general kernel will do.
  bool has_small_gains() const;
  // Too many for sums in float32.
  bool has_many_taps() const;
  bool may_take_any_order() const;

  // The best is first.
  std::vector<RowMethod> for_rows(bool adds_rows) const;

  // The widest vectors that schedules/cpu/resize_tuned.h allows for rows of so many pixels, in bytes.
  int64_t widest_vectors(RowMethod method, int64_t channels, int64_t input_width, int64_t output_width) const;

  // Roughly, in copies of the output.
  int64_t cost(int64_t input_width, int64_t output_width) const;

 private:
  const Passes& passes_;
  const tables::TapTable &columns_, &rows_;
  halops_dtype output_;
};

inline bool overshoots(const tables::TapTable& table) { return table.gain > 1 + 1e-9; }

// Adds the arguments of generators/tap_inputs.h.
void add_taps(Step& step, tables::TapTable table, Arithmetic arithmetic, bool is_first, halops_dtype input);

// Adds sources and weights with a row for each tap, and not for each output.
void add_transposed_taps(Step& step, tables::TapTable table, Arithmetic arithmetic, halops_dtype input);

}  // namespace halops::glue

#endif
