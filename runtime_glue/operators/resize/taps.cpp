#include "operators/resize/taps.h"

#include <algorithm>
#include <utility>

#include "base/elements.h"
#include "tables/fixed_point.h"

namespace halops::glue {
namespace {

using contracts::table_of;
using tables::TapTable;

contracts::TableData weights_of(TapTable& table, Arithmetic arithmetic, bool is_first) {
  switch (arithmetic) {
    case Arithmetic::kDouble: return table_of(std::move(table.weights));
    case Arithmetic::kFixed:
      return table_of(int16_weights(table, is_first ? tables::kFirstWeightBits : tables::kSecondWeightBits));
    case Arithmetic::kPillow: return table_of(pillow_weights(table));
    default: return table_of(std::vector<float>(table.weights.begin(), table.weights.end()));
  }
}

}  // namespace

halops_dtype weights_dtype(Arithmetic arithmetic) {
  switch (arithmetic) {
    case Arithmetic::kDouble: return HALOPS_FLOAT64;
    case Arithmetic::kFixed: return HALOPS_INT16;
    case Arithmetic::kPillow: return HALOPS_INT32;
    default: return HALOPS_FLOAT32;
  }
}

void adapt(TapTable& table, Arithmetic arithmetic, bool is_first, halops_dtype input) {
  if (is_floating(input)) table.share_with_spare_taps();
  if (arithmetic == Arithmetic::kFixed && is_first) split_large_weights(table);
}

contracts::TapArguments tap_arguments(TapTable table, Arithmetic arithmetic, bool is_first) {
  const tables::Envelope envelope = table.envelope();
  contracts::TapArguments arguments;
  arguments.weights = {weights_of(table, arithmetic, is_first), table.taps};
  arguments.sources = {table_of(std::move(table.sources)), table.taps};
  arguments.slope = envelope.slope;
  arguments.low = envelope.low;
  arguments.high = envelope.high;
  return arguments;
}

std::array<contracts::Table, 2> transposed_tables(const TapTable& table, Arithmetic arithmetic) {
  const int64_t outputs = table.outputs();
  TapTable transposed = table;
  for (int64_t i = 0; i < outputs; ++i) {
    for (int64_t k = 0; k < table.taps; ++k) {
      transposed.sources[k * outputs + i] = table.sources[i * table.taps + k];
      transposed.weights[k * outputs + i] = table.weights[i * table.taps + k];
    }
  }
  const contracts::Table weights = {weights_of(transposed, arithmetic, true), outputs};
  return {{{table_of(std::move(transposed.sources)), outputs}, weights}};
}

void set_element_tables(contracts::ResizeRowsArguments& arguments, const TapTable& columns, int64_t channels,
                        int64_t row_elements, int64_t block) {
  // The last block ends with the row, so it starts with columns that the one before it has too.
  const auto in_whole_blocks =
      static_cast<int32_t>(row_elements < block ? row_elements : row_elements / block * block);
  const auto repeated = static_cast<int32_t>(block - row_elements % block);
  const int64_t taps = columns.taps;
  const int64_t outputs = columns.outputs();
  std::vector<int32_t> pixels(outputs * channels + contracts::kSpareElements,
                              static_cast<int32_t>(outputs - 1));
  std::vector<int32_t> places(pixels.size() * taps);
  int32_t* pixel = pixels.data();
  int32_t* place = places.data();
  for (int32_t output = 0; output < outputs; ++output) {
    const int32_t* sources = &columns.sources[output * taps];
    for (int32_t channel = 0; channel < channels; ++channel) {
      *pixel++ = output;
      for (int64_t tap = 0; tap < taps; ++tap) {
        const auto column = static_cast<int32_t>(sources[tap] * channels + channel);
        *place++ = column < in_whole_blocks ? column : column + repeated;
      }
    }
  }
  for (; place != places.data() + places.size(); ++place) *place = place[-taps];
  arguments.pixels = {table_of(std::move(pixels))};
  arguments.places = {table_of(std::move(places)), taps};
  arguments.channels = channels;
}

}  // namespace halops::glue
