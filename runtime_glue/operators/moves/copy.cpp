#include "operators/moves/copy.h"

#include <algorithm>
#include <cstdlib>

#include "operators/common/candidates.h"
#include "operators/moves/columns.h"
#include "operators/moves/words.h"

namespace halops::glue {
namespace {

using CopyKernel = KernelOf<contracts::CopyArguments>;

// The kernels take four axes and a batch.
struct CopyAxes {
  explicit CopyAxes(Axes axes) : outer(std::move(axes)) {
    for (Axis& axis : own) axis = take_innermost(outer);
  }

  contracts::View<4> view(Role role, int64_t element_bytes) const {
    return {role,
            bits_dtype(element_bytes),
            {own[0].of(role), own[1].of(role), own[2].of(role), own[3].of(role)}};
  }

  Step copy(CopyKernel kernel, int64_t element_bytes) const {
    return {kernel, contracts::CopyArguments{view(kInput, element_bytes), view(kOutput, element_bytes)},
            outer};
  }

  std::array<Axis, 4> own;
  Axes outer;
};

// Threads share the axes from the third on, so a long run is better alone in the first two.
void leave_axes_to_threads(Axes& axes, int64_t run_bytes) {
  constexpr int64_t kLongRunBytes = 1024;
  if (run_bytes >= kLongRunBytes) axes.insert(axes.begin() + 1, Axis{});
}

// Finds an axis from `position` on that is dense in one tensor, and moves it there.
bool move_dense_axis(Axes& axes, size_t position, Role dense_in, int64_t element_bytes) {
  if (position >= axes.size()) return false;
  const auto first = axes.begin() + static_cast<std::ptrdiff_t>(position);
  const auto found = std::find_if(first, axes.end(),
                                  [&](const Axis& axis) { return axis.stride[dense_in] == element_bytes; });
  if (found != axes.end()) std::rotate(first, found, found + 1);
  return found != axes.end();
}

// An axis too far apart for a kernel's strides goes to the driver.
Axes take_distant(Axes& axes, int64_t element_bytes) {
  const auto is_near = [&](const Axis& axis) {
    return std::max(std::abs(axis.stride[kInput]), std::abs(axis.stride[kOutput])) / element_bytes <=
           kMaxExtent;
  };
  const auto distant = std::stable_partition(axes.begin(), axes.end(), is_near);
  Axes taken(distant, axes.end());
  axes.erase(distant, axes.end());
  return taken;
}

// The driver also loops over an axis that would make too many elements for one launch on a GPU.
CopyAxes general_axes(Axes axes, int64_t element_bytes) {
  const Axes distant = take_distant(axes, element_bytes);
  CopyAxes split(axes);
  split.outer.insert(split.outer.end(), distant.begin(), distant.end());
  int64_t count = split.own[0].extent;
  for (size_t i = 1; i < split.own.size(); ++i) {
    if (count * split.own[i].extent > kMostGpuOutputs) split.outer.push_back(std::exchange(split.own[i], {}));
    count *= split.own[i].extent;
  }
  return split;
}

Step general_copy(const Axes& axes, int64_t element_bytes, const Machine& machine) {
  return fitted(general_axes(axes, element_bytes)
                    .copy(machine.require(contracts::copy_general, of_width(element_bytes)), element_bytes));
}

Step copy_on_gpu(Axes axes, int64_t element_bytes, const Machine& machine) {
  // A warp writes neighbours. Beyond that, threads follow the input, so that they share the lines that they
  // read.
  constexpr int64_t kLeastWritten = 64;
  auto beyond = axes.begin();
  for (int64_t count = 1; beyond != axes.end() && count < kLeastWritten; ++beyond) count *= beyond->extent;
  std::stable_sort(beyond, axes.end(), [](const Axis& a, const Axis& b) {
    return std::abs(a.stride[kInput]) < std::abs(b.stride[kInput]);
  });
  const Axis innermost = take_innermost(axes);
  return in_widest_words(innermost, element_bytes, axes, [&](const Axis& run, int64_t bytes) {
    Axes all = axes;
    if (run.extent > 1) all.insert(all.begin(), run);
    return general_copy(all, bytes, machine);
  });
}

class CopyPlanner {
 public:
  CopyPlanner(Axes axes, int64_t element_bytes, const Machine& machine)
      : axes_(std::move(axes)), machine_(machine) {
    Axis run = take_innermost(axes_);
    bytes_ = widened(run, element_bytes, axes_, contracts::copy_general, machine);
    if (run.extent > 1 || axes_.empty()) axes_.insert(axes_.begin(), run);
  }

  Step step() const {
    auto step = first_of<Step>(
        *this, {&CopyPlanner::by_runs, &CopyPlanner::by_lanes<kOutput>, &CopyPlanner::by_lanes<kInput>,
                &CopyPlanner::by_tiles<4>, &CopyPlanner::by_columns});
    return step ? *std::move(step) : general_copy(axes_, bytes_, machine_);
  }

 private:
  static Offer<Step> offer(CopyKernel kernel, Axes axes, int64_t element_bytes) {
    if (!kernel) return {};
    return {kernel->form, [kernel, split = CopyAxes(std::move(axes)), element_bytes] {
              return if_it_fits(split.copy(kernel, element_bytes));
            }};
  }

  Offer<Step> by_runs() const {
    // Shorter runs are moved faster as lanes or through a table of columns.
    if (!axes_[0].is_dense(bytes_) || axes_[0].extent * bytes_ < contracts::kLeastRunBytes) return {};
    Axes axes = axes_;
    axes[0] = in_words(axes[0], bytes_, 1);
    if (const int64_t bytes = axes[0].extent; bytes <= 2 * contracts::kWidestPairedMove) {
      int64_t move = 4;
      while (2 * move < bytes) move *= 2;
      axes[0].extent = move;
      axes.insert(axes.begin() + 1, {2, {bytes - move, 0, bytes - move}});
      return offer(machine_.find(contracts::copy_pairs), std::move(axes), 1);
    }
    leave_axes_to_threads(axes, axes[0].extent);
    return offer(machine_.find(contracts::copy_runs), std::move(axes), 1);
  }

  // A few lanes that lie side by side in the `kPacked` tensor, and in rows of their own in the other.
  template <Role kPacked>
  Offer<Step> by_lanes() const {
    Axes axes = axes_;
    if (!move_dense_axis(axes, 0, kPacked, bytes_) ||
        !move_dense_axis(axes, 1, kPacked == kOutput ? kInput : kOutput, bytes_) ||
        axes[0].extent > contracts::kMostLanes || axes[1].stride[kPacked] != axes[0].extent * bytes_)
      return {};
    const CopyKernel kernel =
        machine_.find(kPacked == kOutput ? contracts::interleave : contracts::deinterleave, of_width(bytes_),
                      axes[1].extent);
    return offer(kernel, std::move(axes), bytes_);
  }

  // One axis is dense in the output and another in the input, and both are at least `kLeast` long.
  template <int64_t kLeast>
  Offer<Step> by_tiles() const {
    Axes axes = axes_;
    if (!move_dense_axis(axes, 0, kOutput, bytes_) || !move_dense_axis(axes, 1, kInput, bytes_) ||
        std::min(axes[0].extent, axes[1].extent) < kLeast)
      return {};
    // The kernel's innermost loop is along the third axis.
    constexpr int64_t kLongAxis = 8;
    const auto third = std::find_if(axes.begin() + 2, axes.end(),
                                    [&](const Axis& axis) { return axis.extent >= kLongAxis; });
    if (third != axes.end()) std::rotate(axes.begin() + 2, third, third + 1);
    return offer(machine_.find(contracts::transpose, of_width(bytes_)), std::move(axes), bytes_);
  }

  // Any order of the innermost axes, as a table of columns.
  Offer<Step> by_columns() const {
    return {
        "copy_columns", [this]() -> std::optional<Step> {
          // A table of columns should stay in cache beside the rows.
          constexpr int64_t kMostColumns = 1 << 14;
          constexpr int64_t kEnoughColumns = 256;
          Axes axes = axes_;
          GatherAxis row = copied({});
          while (!axes.empty() && row.output.extent < kEnoughColumns &&
                 row.output.extent * axes[0].extent <= kMostColumns &&
                 extend_row(row, copied(axes[0]), bytes_)) {
            take_innermost(axes);
          }
          // The next two axes need tables too. A long one waits for the batch, which needs none.
          const auto next = [&] {
            return copied(!axes.empty() && axes[0].extent <= kMostColumns ? take_innermost(axes) : Axis{});
          };
          GatherAxes own = {std::move(row), next(), next()};
          if (auto step = try_shuffle(own, axes, dense_bytes(axes_, bytes_), bytes_, machine_)) return step;
          // Even the smallest tiles move two elements at a time.
          if (auto step = first_of<Step>(*this, {&CopyPlanner::by_tiles<2>})) return step;
          return try_columns(std::move(own), axes, bytes_, machine_);
        }};
  }

  Axes axes_;
  int64_t bytes_;
  const Machine& machine_;
};

// Order does not matter to a move, so an axis that runs backwards in the output is taken from its other end.
// Returns where each tensor then starts.
std::array<int64_t, kRoles> make_output_ascend(Axes& axes) {
  std::array<int64_t, kRoles> offsets{};
  for (Axis& axis : axes) {
    if (axis.stride[kOutput] >= 0) continue;
    for (int role = 0; role < kRoles; ++role) {
      offsets[role] += (axis.extent - 1) * axis.stride[role];
      axis.stride[role] = -axis.stride[role];
    }
  }
  return offsets;
}

}  // namespace

Step copy_step(Axes axes, int64_t element_bytes, const Machine& machine) {
  const auto offsets = make_output_ascend(axes);
  axes = folded(std::move(axes));
  Step step = machine.is_gpu() ? copy_on_gpu(std::move(axes), element_bytes, machine)
                               : CopyPlanner(std::move(axes), element_bytes, machine).step();
  step.shift(kInput, offsets[kInput]).shift(kOutput, offsets[kOutput]);
  return step;
}

Step fill_step(Axes axes, int64_t element_bytes, std::optional<uint64_t> bits, const Machine& machine) {
  for (Axis& axis : axes) axis.stride[kInput] = 0;
  const int64_t offset = make_output_ascend(axes)[kOutput];
  axes = folded(std::move(axes));
  const auto fill = [&](CopyKernel kernel, const CopyAxes& split) {
    contracts::CopyArguments arguments{split.view(kSecond, element_bytes),
                                       split.view(kOutput, element_bytes)};
    arguments.input.constant = bits;
    arguments.output.offset = offset;
    return Step(kernel, arguments, split.outer);
  };

  const int64_t run_bytes =
      axes.empty() || axes[0].stride[kOutput] != element_bytes ? 0 : axes[0].extent * element_bytes;
  const CopyKernel kernel = machine.find(contracts::fill, of_width(element_bytes));
  if (kernel && run_bytes >= contracts::kLeastRunBytes) {
    Axes threaded = axes;
    leave_axes_to_threads(threaded, run_bytes);
    if (Step step = fill(kernel, CopyAxes(threaded)); step.fits()) return step;
  }
  return fitted(fill(machine.require(contracts::copy_general, of_width(element_bytes)),
                     general_axes(axes, element_bytes)));
}

}  // namespace halops::glue
