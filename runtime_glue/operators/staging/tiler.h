// Builds the chains of a task, tile by tile. A loader brings any type and view into the dense rows that an
// operator's kernel takes, and a finisher takes that kernel's result to the output.
#ifndef HALOPS_OPERATORS_STAGING_TILER_H
#define HALOPS_OPERATORS_STAGING_TILER_H

#include <vector>

#include "operators/staging/pixels.h"

namespace halops::glue {

// A tile's scratch memory, and what its kernels allocate, should fit in the smallest L2 cache together.
constexpr int64_t kTileBytes = 192 * 1024;

constexpr double kConvertCycles = 0.2;  // For each element.

// The estimate for loading these pixels as this type, or for finishing them from it.
double staging_cycles(const Pixels& pixels, halops_dtype dtype);
double rearranging_cycles(const Pixels& pixels);

// Cuts an axis into ranges of at most this size, which differ by one at most.
std::vector<IndexRange> even_ranges(int64_t extent, int64_t most);

// For a kernel that takes only whole blocks: as many as an axis holds, and then one that ends with it if some
// is left.
std::vector<IndexRange> whole_blocks(int64_t extent, int64_t block);

// Small images go into a tile several at a time.
struct PlaneGroup {
  Axis planes;
  Axes outer;
  int64_t first = 0;

  Pixels of(Pixels pixels, Role role) const;
};

// One group, and a second if some planes are left over.
std::vector<PlaneGroup> plane_groups(Axes outer, int64_t most_planes);

class Tiler {
 public:
  Tiler(const Machine& machine, Axes outer);

  const Machine& machine() const { return machine_; }

  void start_tile();

  // Scratch memory with the shape of `like`, or wider. It has flat rows, or else planar ones.
  Pixels allocate(const Pixels& like, halops_dtype dtype, int64_t least_width = 0, bool is_planar = false);

  // `source` as flat rows of this type: itself, if it has them. With a list, row y is the source's rows[y].
  // Columns that the source lacks hold anything.
  Pixels load(const Pixels& source, const contracts::List& rows, halops_dtype dtype, int64_t least_width = 0);

  // Where a kernel can write such rows for `destination`: itself, if it has them.
  Pixels result_for(const Pixels& destination, halops_dtype dtype, int64_t least_width = 0);
  void finish(const Pixels& result, const Pixels& destination);

  // Converts and rearranges.
  void move(const Pixels& from, const contracts::List& rows, const Pixels& to);
  void fill(const Pixels& pixels, uint64_t bits);

  // A link that is missing fails the task.
  void add(std::optional<Link> link);
  void add_main(std::optional<Link> link);

  template <typename Arguments>
  void add(KernelOf<Arguments> kernel, const Arguments& arguments, const Pixels& input,
           const Pixels& output) {
    add(kernel ? linked(Step(kernel, arguments, batch_of(input, output)), input, output) : std::nullopt);
  }

  // Appends the task, unless it failed.
  bool append_to(Work& work) &&;

 private:
  void convert(const Pixels& from, const contracts::List& rows, const Pixels& to);
  void rearrange(const Pixels& from, const contracts::List& rows, const Pixels& to);
  bool pack(Pixels from, const contracts::List& rows, Pixels to);

  const Machine& machine_;
  Task task_;
  int64_t used_bytes_ = 0;
  bool failed_ = false;
};

}  // namespace halops::glue

#endif
