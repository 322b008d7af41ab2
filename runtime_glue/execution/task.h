// The driver. It runs chains of small kernels tile by tile, so that what one writes is still in cache for the
// next. It computes no pixel.
#ifndef HALOPS_EXECUTION_TASK_H
#define HALOPS_EXECUTION_TASK_H

#include <functional>
#include <optional>
#include <vector>

#include "execution/scratch.h"
#include "execution/step.h"

namespace halops::glue {

// A place in one of the call's tensors, or in the tile's scratch memory.
struct Address {
  std::optional<Role> tensor;
  int64_t offset = 0;

  bool is_scratch() const { return !tensor; }
  bool operator!=(const Address& other) const { return tensor != other.tensor || offset != other.offset; }
  Address operator+(int64_t bytes) const { return {tensor, offset + bytes}; }
};

// A step, and what stands for each of its tensors.
struct Link {
  Step step;
  std::array<Address, kRoles> at = {{{kInput}, {kSecond}, {kOutput}}};

  TensorData bound(const TensorData& tensors, void* scratch) const;
};

using Chain = std::vector<Link>;

struct Task;
// Tasks run in order. The last does the main work.
using Work = std::vector<Task>;

struct Task {
  // Threads share these. With a single tile, they share each of its kernels instead.
  std::vector<Chain> tiles;
  Axes outer;  // Every tile runs for each of their indices.
  int64_t scratch_bytes = 0;
  size_t main_link = 0;  // The operator's own, within the first tile.

  // For a kernel that may read anywhere in its image. These load one whole, as their output, and the tiles
  // then have that as their input.
  std::vector<Chain> loaders;
  int64_t loaded_bytes = 0;

  // In place of tiles, for a call whose tables would dwarf its tensors: parts that are planned as they run.
  int64_t deferred_parts = 0;
  std::function<Work(int64_t part)> plan_part;

  // Moves all that it reads or writes of a tensor by this many bytes.
  std::array<int64_t, kRoles> offsets = {};

  const Step& main_step() const { return tiles.front()[main_link].step; }

  TensorData moved(const TensorData& data) const { return advanced(data, Axis{1, offsets}, 1); }
  void run(TensorData data, const halops_context& context, Workspace& workspace) const;
};

// For tasks that all have tiles, and of which none needs another's result.
void run_in_any_order(const Work& work, const TensorData& data, const halops_context& context,
                      Workspace& workspace);

Work only(Task task);
Work only(Link link);
inline Work only(Step step) { return only(Link{std::move(step)}); }

// For a candidate whose kernel may not fit.
template <typename Part>
std::optional<Work> only(std::optional<Part> part) {
  if (!part) return {};
  return only(*std::move(part));
}

// Appends more work, on a part of the output that starts this many bytes in.
void append(Work& work, Work more, int64_t output_offset = 0);

template <typename AnyWork, typename Visit>
void for_each_step(AnyWork& work, Visit visit) {
  for (auto& task : work) {
    for (auto* chains : {&task.loaders, &task.tiles}) {
      for (auto& chain : *chains) {
        for (auto& link : chain) visit(link.step);
      }
    }
  }
}

}  // namespace halops::glue

#endif
