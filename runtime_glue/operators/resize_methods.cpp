#include "operators/resize_methods.h"

#include <algorithm>
#include <utility>

#include "plan/fixed_point.h"
#include "shapes/numbers.h"

namespace halops::glue {
namespace {

using tables::TapTable;

// With more taps in the two passes, the rounding error of float32 sums could exceed the promised accuracy.
constexpr int64_t kMostTapsForFloat32 = 256;
constexpr int64_t kMostTapsForUint8 = 4096;

// Beyond these gains, sums leave int32, or the range in which float32 ones round to uint8 cheaply.
constexpr double kMostPillowGain = 2;
constexpr double kMostGain = 8;

// In elements. A strip of many rows holds a whole window, however few rows the image has.
constexpr int64_t kWidestStripWindow = 1 << 16;

void add_tables(Step& step, TapTable table, int64_t row_length, Arithmetic arithmetic, bool is_first) {
  step.table(std::move(table.sources), row_length);
  switch (arithmetic) {
    case kFloat:
      step.table(std::vector<float>(table.weights.begin(), table.weights.end()), row_length);
      break;
    case kDouble: step.table(std::move(table.weights), row_length); break;
    case kFixed:
      step.table(int16_weights(table, is_first ? tables::kFirstWeightBits : tables::kSecondWeightBits),
                 row_length);
      break;
    case kPillow: step.table(pillow_weights(table), row_length); break;
  }
}

}  // namespace

std::string name_of(Arithmetic arithmetic) {
  constexpr std::array<const char*, 4> kNames = {"float", "double", "fixed", "pillow"};
  return kNames[arithmetic];
}

bool Methods::has_small_gains() const {
  return std::max(columns_.gain, rows_.gain) <= (passes_.rounds ? kMostPillowGain : kMostGain);
}

bool Methods::has_many_taps() const {
  return !passes_.rounds &&
         columns_.taps + rows_.taps > (output_ == HALOPS_UINT8 ? kMostTapsForUint8 : kMostTapsForFloat32);
}

// Clipping changes nothing where the first pass cannot overshoot.
bool Methods::may_take_any_order() const {
  return !passes_.rounds && !passes_.alpha && !(passes_.clips && overshoots(columns_));
}

std::vector<RowMethod> Methods::for_rows(bool adds_rows) const {
  if (passes_.rounds) return {{kPillow, !passes_.y_first}};
  if (has_many_taps()) return {{kDouble, false}};
  // Dividing by a small alpha would magnify the error of fixed point.
  if (passes_.alpha) return {{kFloat, true}};
  std::vector<RowMethod> methods;
  methods.reserve(4);
  // Transposing costs the most, so it is done where there are fewer rows.
  for (const bool x_first : {adds_rows, !adds_rows}) {
    if (!x_first && !may_take_any_order()) continue;
    if (output_ == HALOPS_UINT8 && (x_first ? fits_int16(columns_, rows_) : fits_int16(rows_, columns_)))
      methods.push_back({kFixed, x_first});
    methods.push_back({kFloat, x_first});
  }
  return methods;
}

int64_t Methods::widest_vectors(RowMethod method, int64_t channels, int64_t input_width,
                                int64_t output_width) const {
  constexpr std::array<int64_t, 4> kSumBytes = {4, 8, 2, 4};
  const int64_t sum_bytes = kSumBytes[method.arithmetic];
  const int64_t input_row = input_width * channels;
  const int64_t output_row = output_width * channels;
  if (columns_.taps * channels > kWidestStripWindow) return 0;
  if (!method.x_first) return input_row * sum_bytes / 4;
  return std::min({passes_.alpha ? input_row : kMaxExtent, output_row * sum_bytes / 2,
                   output_row * element_bytes(output_)});
}

int64_t Methods::cost(int64_t input_width, int64_t output_width) const {
  return 2 * (columns_.taps + rows_.taps * (input_width / output_width + 1));
}

void add_taps(Step& step, TapTable table, Arithmetic arithmetic, bool is_first, halops_dtype input) {
  if (is_floating(input)) table.share_with_spare_taps();
  if (arithmetic == kFixed && is_first) split_large_weights(table);
  const tables::Envelope envelope = table.envelope();
  const int64_t taps = table.taps;
  add_tables(step, std::move(table), taps, arithmetic, is_first);
  step.scalar(envelope.slope).scalar(envelope.low).scalar(envelope.high);
}

void add_transposed_taps(Step& step, TapTable table, Arithmetic arithmetic, halops_dtype input) {
  if (is_floating(input)) table.share_with_spare_taps();
  const int64_t outputs = table.outputs();
  TapTable transposed = table;
  for (int64_t i = 0; i < outputs; ++i) {
    for (int64_t k = 0; k < table.taps; ++k) {
      transposed.sources[k * outputs + i] = table.sources[i * table.taps + k];
      transposed.weights[k * outputs + i] = table.weights[i * table.taps + k];
    }
  }
  add_tables(step, std::move(transposed), outputs, arithmetic, true);
}

}  // namespace halops::glue
