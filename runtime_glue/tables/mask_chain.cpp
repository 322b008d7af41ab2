#include "tables/mask_chain.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "tables/mask_cover.h"

namespace halops::tables {
namespace {

constexpr int64_t kStoreCost = 4;
// The first rows come from the image and not from a cache, and more than a few take a loop.
constexpr int32_t kFewRows = 5;

struct Run {
  int32_t x, y, length;
};

std::vector<Run> runs_of(const Mask& mask) {
  std::vector<Run> runs;
  for (int32_t y = 0; y < mask.rows; ++y) {
    const uint8_t* row = &mask.is_set[static_cast<size_t>(y) * mask.columns];
    for (int32_t x = 0; x < mask.columns; ++x) {
      if (row[x] == 0) continue;
      if (x == 0 || row[x - 1] == 0) runs.push_back({x, y, 0});
      ++runs.back().length;
    }
  }
  return runs;
}

int32_t pieces_to_cover(int32_t length, int32_t piece) { return (length - 1) / piece + 1; }

// Grows a length of 1 by equal factors, so that one more would reach `length`. Returns the lengths on the
// way.
std::vector<int32_t> lengths_towards(int32_t length, int links, bool one_more) {
  std::vector<int32_t> lengths = {1};
  for (int left = links + static_cast<int>(one_more); left > static_cast<int>(one_more); --left) {
    const double factor =
        std::ceil(std::pow(static_cast<double>(length) / lengths.back(), 1.0 / left) - 1e-9);
    lengths.push_back(static_cast<int32_t>(std::min<double>(factor * lengths.back(), length)));
  }
  return lengths;
}

void add_links(MaskChain& chain, const std::vector<int32_t>& lengths, bool vertical) {
  for (size_t i = 1; i < lengths.size(); ++i) {
    MaskTaps& link = chain.links.emplace_back();
    for (int32_t copy = 1; copy < pieces_to_cover(lengths[i], lengths[i - 1]); ++copy) {
      const int32_t shift = std::min(copy * lengths[i - 1], lengths[i] - lengths[i - 1]);
      link.push_back(vertical ? MaskTap{0, shift} : MaskTap{shift, 0});
    }
  }
  chain.taps.resize(chain.links.size() + 1);
}

void cover(MaskTaps& taps, const Run& run, int32_t piece) {
  for (int32_t i = 0; i < pieces_to_cover(run.length, piece); ++i) {
    taps.push_back({run.x + std::min(i * piece, run.length - piece), run.y});
  }
}

// Each run is covered by the longest level that fits in it.
MaskChain by_runs(const std::vector<Run>& runs, const std::vector<int32_t>& lengths) {
  MaskChain chain;
  add_links(chain, lengths, false);
  for (const Run& run : runs) {
    const auto level = std::upper_bound(lengths.begin(), lengths.end(), run.length) - lengths.begin() - 1;
    cover(chain.taps[level], run, lengths[level]);
  }
  return chain;
}

// Vertical links go first: they shed the rows above and below a strip, which the others then never see.
MaskChain as_box(const Mask& mask, int vertical_links, int horizontal_links) {
  MaskChain chain;
  const std::vector<int32_t> heights = lengths_towards(mask.rows, vertical_links + 1, false);
  chain.first_rows = heights[1];
  add_links(chain, {heights.begin() + 1, heights.end()}, true);
  const std::vector<int32_t> widths = lengths_towards(mask.columns, horizontal_links, true);
  add_links(chain, widths, false);
  cover(chain.taps.back(), {0, 0, mask.columns}, widths.back());
  return chain;
}

// A link of two taps and its store.
constexpr int64_t kLeastLinkCost = 2 + kStoreCost;

void keep_cheaper(MaskChain& best, MaskChain other) {
  if (other.cost() < best.cost()) best = std::move(other);
}

bool may_gain_from(const MaskChain& best, int links) {
  return links <= MaskChain::kMostLinks && links * kLeastLinkCost < best.cost();
}

MaskChain chain_for_runs(const std::vector<Run>& runs) {
  int32_t longest = 1;
  for (const Run& run : runs) longest = std::max(longest, run.length);
  MaskChain best = by_runs(runs, {1});
  for (int links = 1; may_gain_from(best, links); ++links) {
    // Most runs of a round mask are a little shorter than the longest, and two of half its length cover them.
    for (const int32_t length : {longest, (longest + 1) / 2})
      keep_cheaper(best, by_runs(runs, lengths_towards(length, links, false)));
    keep_cheaper(best, by_runs(runs, lengths_towards(longest, links, true)));
  }
  return best;
}

int32_t shortest_column_run(const Mask& mask) {
  int32_t shortest = mask.rows;
  for (int32_t x = 0; x < mask.columns; ++x) {
    for (int32_t y = 0, length = 0; y <= mask.rows; ++y, ++length) {
      if (y < mask.rows && mask.is_set[y * mask.columns + x] != 0) continue;
      if (length > 0) shortest = std::min(shortest, length);
      length = -1;
    }
  }
  return shortest;
}

// The levels grow to this size, first along x.
MaskChain by_rectangles(const Mask& mask, int32_t first_rows, MaskRectangle largest) {
  const auto links_for = [](int32_t factor) { return factor == 1 ? 0 : factor <= kFewRows ? 1 : 2; };
  const std::vector<int32_t> widths = lengths_towards(largest.columns, links_for(largest.columns), false);
  const int32_t growth = pieces_to_cover(largest.rows, first_rows);
  std::vector<int32_t> heights = lengths_towards(growth, links_for(growth), false);
  for (int32_t& height : heights) height = std::min(height * first_rows, largest.rows);

  MaskChain chain;
  chain.first_rows = first_rows;
  add_links(chain, widths, false);
  add_links(chain, heights, true);
  std::vector<MaskRectangle> sizes;
  sizes.reserve(chain.taps.size());
  for (const int32_t width : widths) sizes.push_back({width, first_rows});
  for (size_t i = 1; i < heights.size(); ++i) sizes.push_back({largest.columns, heights[i]});
  chain.taps = cover_by_rectangles(mask, sizes);
  return chain;
}

// A round mask has fewer corners than its rows have ends.
MaskChain chain_for_shape(const Mask& mask) {
  // The search grows with the rectangles' area, and a ragged mask would gain nothing from it.
  constexpr int32_t kLargestSide = 128;
  const std::vector<Run> runs = runs_of(mask);
  MaskChain best = chain_for_runs(runs);
  if (std::max(mask.columns, mask.rows) > kLargestSide || runs.size() > 2 * static_cast<size_t>(mask.rows))
    return best;
  const int32_t column = std::min<int32_t>(shortest_column_run(mask), kFewRows);
  keep_cheaper(best, by_rectangles(mask, column, {1, column}));
  for (const int32_t side : {3, 4, 5, 9, 15, 25}) {
    if (3 * side > 2 * std::min(mask.columns, mask.rows)) break;
    const int32_t first_rows = std::min(column, side);
    keep_cheaper(best, by_rectangles(mask, first_rows, {side, side}));
    if (first_rows > 1 && first_rows < side)
      keep_cheaper(best, by_rectangles(mask, first_rows, {side, first_rows}));
  }
  return best;
}

MaskChain chain_for_box(const Mask& mask, bool may_scan) {
  MaskChain best = as_box(mask, 0, 0);
  for (int links = 0; may_gain_from(best, links); ++links) {
    for (int vertical = 1; vertical <= links; ++vertical)
      keep_cheaper(best, as_box(mask, vertical, links - vertical));
    MaskChain along_x = as_box(mask, 0, links);
    keep_cheaper(best, along_x);
    along_x.scans = may_scan;
    keep_cheaper(best, std::move(along_x));
  }
  return best;
}

}  // namespace

int64_t MaskChain::cost() const {
  constexpr int64_t kScanCost = 10;
  int64_t total = scans ? kScanCost : first_rows + std::max<int64_t>(first_rows - kFewRows, 0);
  for (const MaskTaps& link : links) total += static_cast<int64_t>(link.size()) + 1 + kStoreCost;
  for (const MaskTaps& level : taps) total += static_cast<int64_t>(level.size());
  return total;
}

MaskChain decompose(const Mask& mask, bool may_scan) {
  const bool is_box = std::memchr(mask.is_set.data(), 0, mask.is_set.size()) == nullptr;
  return is_box ? chain_for_box(mask, may_scan) : chain_for_shape(mask);
}

}  // namespace halops::tables
