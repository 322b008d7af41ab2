#include "row_passes.h"

#include <utility>

#include "algorithms/rgba.h"

namespace halops::generators {

using namespace Halide;
using namespace algorithms;
using schedules::Blocks, schedules::Columns, schedules::Rows, schedules::StripShape;
using schedules::cpu::FilteredRows;

RowPasses::RowPasses(FlatRows rows, TapInputs& along_x, TapInputs& along_y, Type result, bool x_first,
                     const Expr& clips)
    : rows_(std::move(rows)),
      along_x_(along_x),
      along_y_(along_y),
      x_first_(x_first),
      passes_(two_passes(along_x.weights.type(), result, x_first ? clips : Expr())) {}

Func RowPasses::load(const Expr& element) const {
  return rows_.rgba ? premultiplied_rgba(lambda(x, y, n, element)) : lambda(x, y, n, element);
}

// The taps of each element of a row, with their sources as places among the blocks.
Taps RowPasses::element_taps(const Blocks& blocks) {
  const Expr& channels = rows_.channels;
  Func pixel("pixel");
  // The last vector may pass the last element, and then repeats it.
  const Expr element = min(x, along_x_.outputs() * channels - 1);
  pixel(x) = element / channels;
  Taps taps = interleaved(along_x_.taps(index_into(x, along_x_.outputs())), pixel, channels);
  Func places("places");
  places(k, x) = blocks.place_of(taps.source(k, element));
  schedules::cpu::tables({pixel, places});
  taps.source = places;
  const auto [first, last] = along_x_.envelope(element / channels, rows_.width / channels);
  return TapInputs::bounded(taps, {first * channels, blocks.place_of((last + 1) * channels - 1)});
}

FilteredRows RowPasses::filter_rows(const Func& rows, const PassArithmetic& arithmetic,
                                    const Conversion& finish, int vector_bytes) {
  const StripShape shape(along_x_.weights.type(), vector_bytes);
  const bool has_wide_blocks = !x_first_ || rows_.rgba;
  const int block = has_wide_blocks ? schedules::cpu::kVectorsToBlock * shape.lanes
                                    : schedules::kGroupBytes / rows.type().bytes();
  const Blocks blocks(rows, has_wide_blocks ? rows_.width : max(rows_.width, block), block);
  const Columns columns(blocks, arithmetic.load, shape);
  const Pass pass = filter(columns.func, x, element_taps(blocks), arithmetic.start);
  return {blocks, columns, Rows(pass, finish, shape), shape, along_x_.spacing(rows_.channels)};
}

RowStages RowPasses::x_first(int vector_bytes) {
  const auto& [first, second] = passes_;
  // The last strip may pass the last row.
  const Func image = load(rows_.element(x, clamp(y, 0, rows_.height - 1)));
  // While one tile of a strip is filtered, the next one's input arrives.
  const Conversion finish = [&](const Expr& sum) {
    const Expr source = cast<int32_t>((cast<int64_t>(x) * along_x_.slope) >> tables::Envelope::kFractionBits);
    return after_prefetch(rows_.buffer, {source + schedules::cpu::kColumnsAhead, y, n},
                          passes_[0].finish(sum));
  };
  const FilteredRows across = filter_rows(image, first, finish, vector_bytes);
  const Pass down =
      filter(converted(across.rows.func, second.load), y, along_y_.bounded_taps(rows_.height), second.start);
  return {image, down, across, converted(down.sum, second.finish)};
}

RowStages RowPasses::y_first(int vector_bytes) {
  const auto& [first, second] = passes_;
  const Expr element = rows_.element(x, y);
  const Expr ahead = x + kPrefetchBytes / element.type().bytes();
  const Func image = load(rows_.rgba ? element : after_prefetch(rows_.buffer, {ahead, y, n}, element));
  const Pass down = filter(converted(image, first.load), y, along_y_.strip_taps(rows_.height), first.start);
  const FilteredRows across = filter_rows(converted(down.sum, first.finish), second, unchanged, vector_bytes);
  return {image, down, across, converted(across.rows.func, second.finish)};
}

RowStages RowPasses::in_strips(int vector_bytes) {
  return x_first_ ? x_first(vector_bytes) : y_first(vector_bytes);
}

Func RowPasses::plainly() {
  const Expr& channels = rows_.channels;
  const auto [left, right] = along_x_.envelope(x / channels, rows_.width / channels);
  const Taps pixels = along_x_.taps(index_into(x, along_x_.outputs()));
  const Taps columns = TapInputs::bounded(interleaved(pixels, lambda(x, x / channels), channels),
                                          {left * channels, (right + 1) * channels - 1});
  const Taps rows = along_y_.bounded_taps(rows_.height);
  const auto pass = [&](const Func& image, bool is_along_x, const PassArithmetic& arithmetic) {
    const Pass sums = filter(converted(image, arithmetic.load), is_along_x ? x : y,
                             is_along_x ? columns : rows, arithmetic.start);
    return converted(sums.sum, arithmetic.finish);
  };
  return pass(pass(load(rows_.element(x, y)), x_first_, passes_[0]), !x_first_, passes_[1]);
}

}  // namespace halops::generators
