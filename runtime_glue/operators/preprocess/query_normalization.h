// How preprocess turns gray levels into a model's numbers, with every default settled.
#ifndef HALOPS_OPERATORS_PREPROCESS_QUERY_NORMALIZATION_H
#define HALOPS_OPERATORS_PREPROCESS_QUERY_NORMALIZATION_H

#include <array>
#include <cstdint>

#include "halops/options.h"

namespace halops::glue {

// Lists have an entry for each channel of the output.
struct Normalization {
  explicit Normalization(const halops_preprocess_options& options);

  // Whether the numbers are the levels themselves.
  bool keeps_levels() const;

  int64_t channels;
  // A value is (level - centre) * gain. That has less error than a multiply-add, and the same on every
  // target.
  std::array<float, 3> centres{}, gains{};
  std::array<uint8_t, 3> padding{};
  halops_dtype dtype;
  float quant_scale = 1;
  int32_t zero_point = 0;
};

}  // namespace halops::glue

#endif
