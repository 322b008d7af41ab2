// An extern step: a byte shuffle by a table that is known only at run time, which Halide cannot express.
#include <HalideRuntime.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "execution/byte_vector.h"
#include "tables/byte_shuffle.h"

namespace {

using halops::externs::ByteVector, halops::externs::load, halops::externs::look_up, halops::externs::store;

constexpr int kChunk = halops::tables::ByteShuffle::kChunkBytes;

// This many rows share each load from the tables.
constexpr int kRows = 4;

struct Rows {
  std::array<const uint8_t*, kRows> from;
  std::array<uint8_t*, kRows> to;
};

HALOPS_USES_BYTE_VECTORS void shuffle(const Rows& given, int row_bytes, const halide_buffer_t& offsets,
                                      const uint8_t* mask) {
  // Pointer by pointer, since a wide load of what was just stored would stall.
  const Rows rows = {{given.from[0], given.from[1], given.from[2], given.from[3]},
                     {given.to[0], given.to[1], given.to[2], given.to[3]}};
  const int windows = offsets.dim[0].extent;
  const auto* offset = reinterpret_cast<const int32_t*>(offsets.host);
  for (int x = 0; x < row_bytes; x += kChunk) {
    ByteVector chunks[kRows] = {};
    for (int window = 0; window < windows; ++window, ++offset, mask += kChunk) {
#pragma GCC unroll 4
      for (int row = 0; row < kRows; ++row)
        chunks[row] = look_up(load(rows.from[row] + *offset), load(mask), chunks[row]);
    }
    const int place = std::min(x, row_bytes - kChunk);
#pragma GCC unroll 4
    for (int row = 0; row < kRows; ++row) store(rows.to[row] + place, chunks[row]);
  }
}

}  // namespace

// Both images are over (x, y, z, n), and `output` has whole rows. The other buffers are passed whole.
extern "C" int halops_shuffle_bytes_step(halide_buffer_t* input, halide_buffer_t* offsets,
                                         halide_buffer_t* masks, halide_buffer_t* source_rows,
                                         halide_buffer_t* source_planes, halide_buffer_t* output) {
  if (output->is_bounds_query()) return 0;
  const auto source = [](const halide_buffer_t* table, int i) {
    return reinterpret_cast<const int32_t*>(table->host)[i];
  };
  const halide_dimension_t* dim = output->dim;
  // Halide does not cut an extern step's last task short.
  const auto end = [&](int axis, const halide_dimension_t& whole) {
    return dim[axis].min + std::min(dim[axis].extent, whole.extent - dim[axis].min);
  };
  const int height = end(1, source_rows->dim[0]) - dim[1].min;
  Rows rows{};
  int count = 0;
  for (int n = dim[3].min; n < end(3, input->dim[3]); ++n) {
    for (int z = dim[2].min; z < end(2, source_planes->dim[0]); ++z) {
      const int from[] = {0, 0, source(source_planes, z), n};
      const int to[] = {0, dim[1].min, z, n};
      const uint8_t* plane = input->address_of(from);
      uint8_t* first = output->address_of(to);
      for (int y = 0; y < height; ++y) {
        rows.from[count] = plane + int64_t{source(source_rows, dim[1].min + y)} * input->dim[1].stride;
        rows.to[count] = first + int64_t{y} * dim[1].stride;
        count = (count + 1) % kRows;
        if (count == 0) shuffle(rows, dim[0].extent, *offsets, masks->host);
      }
    }
  }
  if (count == 0) return 0;
  // The places that are left repeat a row.
  std::fill(rows.from.begin() + count, rows.from.end(), rows.from[0]);
  std::fill(rows.to.begin() + count, rows.to.end(), rows.to[0]);
  shuffle(rows, dim[0].extent, *offsets, masks->host);
  return 0;
}
