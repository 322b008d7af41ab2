#include "operators/morphology/staged.h"

#include <algorithm>
#include <cmath>

#include "operators/staging/tiler.h"

namespace halops::glue {
namespace {

Pixels dense_like(const Pixels& pixels, halops_dtype dtype, int64_t width) {
  const int64_t bytes = contracts::bytes_of(dtype);
  const int64_t pixel_bytes = pixels.channels.extent * bytes;
  return {{},
          dtype,
          {pixels.channels.extent, bytes},
          {width, pixel_bytes},
          {pixels.y.extent, width * pixel_bytes}};
}

// Some outputs of one axis, the inputs that they read, and their window's place among those.
struct Piece {
  IndexRange outputs, inputs;
  Slide slide;
};

// An axis is cut only if every window meets the image, so that each piece has an input.
std::vector<Piece> cut(const Slide& slide, int64_t inputs, int64_t outputs, int64_t most) {
  if (!slide.overlaps_image(inputs, outputs)) return {{{0, outputs}, {0, inputs}, slide}};
  std::vector<Piece> pieces;
  for (const IndexRange range : even_ranges(outputs, most)) {
    const int64_t first = range.begin * slide.stride - slide.before;
    const int64_t end = (range.end - 1) * slide.stride - slide.before + slide.reach() + 1;
    Piece& piece =
        pieces.emplace_back(Piece{range, {std::max<int64_t>(first, 0), std::min(end, inputs)}, slide});
    piece.slide.before = piece.inputs.begin - first;
  }
  return pieces;
}

class StagedDilation {
 public:
  // With `for_chain`, a tile is made to suit a mask's own kernels, which take no stride along x and no short
  // row: it gets every column and is widened, and the finisher keeps what it needs.
  StagedDilation(Dilation job, halops_dtype dtype, bool for_chain, const Machine& machine)
      : job_(std::move(job)), dtype_(dtype), for_chain_(for_chain), machine_(machine) {
    Dilation dense = job_;
    dense.input.dtype = dtype;
    if (for_chain) least_width_ = least_chain_width(dense, machine);
  }

  // For one image. None if no kernel would take its tiles.
  std::optional<double> cycles() const {
    if (for_chain_ && least_width_ == 0) return {};
    Dilation dense = job_;
    dense.input = dense_like(job_.input, dtype_, std::max(job_.input.x.extent, least_width_));
    dense.output =
        dense_like(job_.output, dtype_, std::max(computed_width(job_.output.x.extent), least_width_));
    if (for_chain_) dense.x.stride = 1;
    const Offer<Link> offer = dense_offer(dense, machine_);
    if (!offer) return {};
    const bool is_narrow = std::min(job_.input.x.extent, job_.output.x.extent) < least_width_;
    const double to_widen = is_narrow ? rearranging_cycles(dense.input) / 4 : 0;
    const double to_pick = dense.x.stride != job_.x.stride ? rearranging_cycles(job_.output) : 0;
    return offer.cost + staging_cycles(job_.input, dtype_) + staging_cycles(job_.output, dtype_) + to_widen +
           to_pick;
  }

  std::optional<Work> work() const {
    // Neighbouring tiles both load what lies between them, so a tile is several windows wide and high.
    constexpr int64_t kWindowsToTile = 6;
    constexpr int64_t kLeastRows = 16;
    const int64_t width = job_.output.x.extent;
    const int64_t height = job_.output.y.extent;
    const int64_t pixel_bytes =
        job_.channels() * contracts::bytes_of(dtype_) * job_.x.stride * (job_.y.stride + 1);
    const int64_t least_rows =
        std::max(divided_up(kLeastRows, job_.y.stride), kWindowsToTile * job_.y.reach() / job_.y.stride);
    const int64_t fitting_rows = kTileBytes / pixel_bytes / std::max(width, least_width_);
    // Rows are cut only if they are very long, since short runs stream badly from memory.
    constexpr int64_t kLeastRunBytes = 16 * 1024;
    const int64_t columns =
        std::max({2 * kTileBytes / pixel_bytes / std::min(least_rows, height), kLeastRunBytes / pixel_bytes,
                  kWindowsToTile * job_.x.reach() / job_.x.stride, kWindowsToTile * contracts::kSideBySide});
    const bool cuts = machine_.cuts_tiles();
    const std::vector<Piece> panels = cut(job_.x, job_.input.x.extent, width, cuts ? columns : width);
    const std::vector<Piece> strips =
        cut(job_.y, job_.input.y.extent, height, cuts ? std::max(fitting_rows, least_rows) : height);

    Work work;
    for (const PlaneGroup& group : plane_groups(job_.outer, cuts ? fitting_rows / height : kMaxExtent)) {
      Tiler tiler(machine_, group.outer);
      for (const Piece& strip : strips) {
        for (const Piece& panel : panels) add_tile(tiler, group, panel, strip);
      }
      if (!std::move(tiler).append_to(work)) return {};
    }
    return work;
  }

 private:
  int64_t computed_width(int64_t outputs) const {
    return for_chain_ ? (outputs - 1) * job_.x.stride + 1 : outputs;
  }

  void add_tile(Tiler& tiler, const PlaneGroup& group, const Piece& panel, const Piece& strip) const {
    tiler.start_tile();
    const Pixels source = group.of(job_.input, kInput).columns(panel.inputs).rows(strip.inputs);
    const Pixels destination = group.of(job_.output, kOutput).columns(panel.outputs).rows(strip.outputs);
    Dilation tile = job_;
    tile.x = panel.slide;
    tile.y = strip.slide;
    tile.input = tiler.load(source, {}, dtype_, least_width_);
    tiler.fill(tile.input.columns({source.x.extent, tile.input.x.extent}),
               for_chain_ ? tile.outside_bits() : 0);
    tile.filter = group.of(job_.filter, kSecond);
    if (!job_.is_mask() && tile.filter.dtype != dtype_) tile.filter = tiler.load(tile.filter, {}, dtype_);
    tile.output =
        tiler.result_for(destination, dtype_, std::max(computed_width(destination.x.extent), least_width_));
    tile.outer = folded(batch_of(tile.input, tile.output, tile.filter.planes));

    Pixels kept = tile.output;
    if (for_chain_) kept.x.stride *= std::exchange(tile.x.stride, 1);
    const Offer<Link> offer = dense_offer(tile, machine_);
    tiler.add_main(offer ? offer.bind() : std::nullopt);
    tiler.finish(kept, destination);
  }

  Dilation job_;
  halops_dtype dtype_;
  bool for_chain_;
  const Machine& machine_;
  int64_t least_width_ = 0;
};

// The types in which a tile gives exactly the call's result.
std::vector<halops_dtype> working_dtypes(const Dilation& job) {
  constexpr double kLargestExactPad = 1 << 23;
  std::vector<halops_dtype> dtypes;
  if (job.input.dtype == job.output.dtype) dtypes.push_back(job.input.dtype);
  const bool pad_is_exact =
      job.output.dtype != HALOPS_INT32 || std::fabs(job.pad_value.value_or(0)) <= kLargestExactPad;
  if (job.input.bytes() < 4 && pad_is_exact) dtypes.push_back(HALOPS_FLOAT32);
  return dtypes;
}

}  // namespace

std::vector<Offer<Work>> staged_offers(const Dilation& job, const Machine& machine) {
  constexpr std::array<std::array<const char*, 2>, 2> kNames = {
      {{"dilate_staged", "dilate_staged_for_chain"}, {"dilate_crosswise", "dilate_crosswise_for_chain"}}};
  const double fixed = kLeastStagedCycles / static_cast<double>(index_count(job.outer));
  std::vector<Offer<Work>> offers;
  for (const int crosswise : {0, 1}) {
    for (const halops_dtype dtype : working_dtypes(job)) {
      for (int for_chain = 0; for_chain <= (job.mask ? 1 : 0); ++for_chain) {
        const StagedDilation staged(crosswise == 1 ? job.transposed() : job, dtype, for_chain == 1, machine);
        if (const std::optional<double> cycles = staged.cycles())
          offers.push_back(
              {kNames[crosswise][for_chain], [staged] { return staged.work(); }, *cycles + fixed});
      }
    }
  }
  return offers;
}

}  // namespace halops::glue
