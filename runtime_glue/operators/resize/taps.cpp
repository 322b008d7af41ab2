#include "operators/resize/taps.h"

#include <algorithm>
#include <utility>

#include "base/elements.h"
#include "tables/fixed_point.h"

namespace halops::glue {
namespace {

using contracts::table_of;
using tables::TapTable;

// Calls `use` with the weights in the type of the arithmetic.
template <typename Use>
auto with_weights(TapTable& table, Arithmetic arithmetic, bool is_first, Use use) {
  switch (arithmetic) {
    case Arithmetic::kRounding:
    case Arithmetic::kDouble: return use(std::move(table.weights));
    case Arithmetic::kFixed:
      return use(int16_weights(table, is_first ? tables::kFirstWeightBits : tables::kSecondWeightBits));
    case Arithmetic::kOpenCv: return use(int16_weights(table, tables::kOpenCvFractionBits));
    case Arithmetic::kPillow: return use(pillow_weights(table));
    default: return use(std::vector<float>(table.weights.begin(), table.weights.end()));
  }
}

contracts::TableData weights_of(TapTable& table, Arithmetic arithmetic, bool is_first) {
  return with_weights(table, arithmetic, is_first, [](auto weights) { return table_of(std::move(weights)); });
}

template <typename Word>
contracts::Table picks_of(const tables::TermTable& terms, int64_t row_length) {
  const contracts::TableData picks = contracts::aligned_table<Word>(terms.pick_count());
  terms.write_picks(static_cast<Word*>(picks.values.get()));
  return {picks, row_length};
}

template <typename Weight>
contracts::Table weights_of(const tables::TermTable& terms, std::vector<Weight> of_taps, int64_t row_length) {
  of_taps.push_back(0);
  const contracts::TableData table = contracts::aligned_table<Weight>(terms.pick_count());
  std::transform(terms.entries().begin(), terms.entries().end(), static_cast<Weight*>(table.values.get()),
                 [&](int32_t entry) { return of_taps[entry]; });
  return {table, row_length};
}

contracts::Table weights_of(const tables::TermTable& terms, std::vector<int32_t> of_taps,
                            int64_t row_length) {
  of_taps.push_back(0);
  const contracts::TableData table = contracts::aligned_table<int16_t>(2 * terms.pick_count());
  auto* half = static_cast<int16_t*>(table.values.get());
  for (auto entry = terms.entries().begin(); entry != terms.entries().end(); half += row_length) {
    for (const auto end = entry + row_length; entry != end; ++entry, ++half) {
      *half = static_cast<int16_t>(of_taps[*entry]);
      half[row_length] = static_cast<int16_t>((of_taps[*entry] - *half) >> 16);
    }
  }
  return {table, 2 * row_length};
}

}  // namespace

contracts::Variant variant_of(Arithmetic arithmetic, halops_dtype input, halops_dtype output) {
  switch (arithmetic) {
    case Arithmetic::kDouble: return {input, output, HALOPS_FLOAT64};
    case Arithmetic::kFixed: return {input, output, HALOPS_INT16};
    case Arithmetic::kOpenCv: return {input, output, HALOPS_INT16, contracts::kAsOpenCv};
    case Arithmetic::kPillow: return {input, output, HALOPS_INT32};
    case Arithmetic::kRounding: return {input, output, HALOPS_FLOAT64, contracts::kRoundsToUint16};
    default: return {input, output, HALOPS_FLOAT32};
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

contracts::TermArguments term_arguments(TapTable columns, Arithmetic arithmetic, tables::FlatRow input,
                                        tables::TermShape shape, bool shares_windows) {
  const tables::TermTable terms(columns, input, shape, shares_windows);
  const auto picks = shape.pick_bytes == 2   ? picks_of<uint16_t>
                     : shape.pick_bytes == 4 ? picks_of<uint32_t>
                                             : picks_of<uint64_t>;
  // Terms keep whole products, so their fixed-point weights have the fraction bits of a second pass's.
  const contracts::Table weights = with_weights(columns, arithmetic, false, [&](auto of_taps) {
    return weights_of(terms, std::move(of_taps), shape.picks());
  });
  return {{table_of(terms.starts()), shape.groups()},
          picks(terms, shape.picks()),
          weights,
          static_cast<int32_t>(terms.terms()),
          shares_windows};
}

void set_element_tables(contracts::ResizeYFirstArguments& arguments, const TapTable& columns,
                        int64_t channels, int64_t row_elements, int64_t block) {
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
