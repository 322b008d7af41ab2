// gather_columns, for bytes that come from a few places at a time: contracts::ShuffleArguments.
#include "kernels/common/kernel_generator.h"
#include "schedules/cpu/instructions.h"
#include "schedules/cpu/moves.h"
#include "tables/vector_groups.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

using tables::kGroupBytes;

struct ShuffleBytes : KernelGenerator<ShuffleBytes> {
  Input<Buffer<uint8_t, 4>> input{"input"};
  Input<Buffer<int32_t, 2>> starts{"starts"};
  Input<Buffer<uint8_t, 2>> picks{"picks"};
  Input<int32_t> windows{"windows", 1, 1, INT32_MAX};
  Input<Buffer<int32_t, 1>> rows{"rows"}, planes{"planes"};
  Input<int32_t> width{"width", kGroupBytes, kGroupBytes, INT32_MAX}, height{"height", 1, 1, INT32_MAX};
  Output<Buffer<uint8_t, 4>> output{"output"};

  schedules::cpu::ShuffleStages stages;

  // Over (x within a vector, the vector c, y, z, n).
  Func vectors() {
    has_dense_rows(input);
    has_dense_rows(rows);
    has_dense_rows(planes);
    has_rows_of(starts, vector_bytes / kGroupBytes);
    has_rows_of(picks, vector_bytes);
    // The last few rows may pass the end.
    const Expr wanted = min(y, height - 1);
    const Expr listed = min(wanted, rows.dim(0).extent() - 1);
    const Expr row = index_into(rows(listed) + wanted - listed, input.dim(1).extent());
    const Expr start = starts(x / kGroupBytes, index_into(k, starts.dim(1).extent()));
    Func loaded("loaded");
    loaded(x, k, y, z, n) = input(index_into(start + x % kGroupBytes, input.dim(0).extent()), row,
                                  index_into(planes(z), input.dim(2).extent()), n);
    stages.look_up = look_up(loaded, lambda(x, k, picks(x, index_into(k, picks.dim(1).extent()))));

    const RDom window(0, windows, "window");
    stages.window = window.x;
    stages.joined = Func("joined");
    stages.joined(x, c, y, z, n) = cast<uint8_t>(0);
    stages.joined(x, c, y, z, n) =
        stages.joined(x, c, y, z, n) | stages.look_up.picked(x, c * windows + window, y, z, n);
    return stages.joined;
  }

  // The last vector overlaps the one before, so each is stored to its place.
  void define() {
    const int bytes = vector_bytes;
    const RDom at(0, kGroupBytes, 0, bytes / kGroupBytes, 0, (width - 1) / bytes + 1, "at");
    stages.at = at;
    stages.is_wide = width >= bytes;
    const Expr place = select(stages.is_wide, min(at.z * bytes, width - bytes) + at.y * kGroupBytes,
                              at.y * (width - kGroupBytes));
    output(x, y, z, n) = undef<uint8_t>();
    output(index_into(place + at.x, width), y, z, n) = vectors()(at.y * kGroupBytes + at.x, at.z, y, z, n);
    has_dense_rows(output);
  }

  void define_plainly() {
    const int bytes = vector_bytes;
    const Expr vector = x / bytes;
    const Expr lane =
        select(width >= bytes, x - min(vector * bytes, width - bytes), x < kGroupBytes, x, x + bytes - width);
    output(x, y, z, n) = vectors()(clamp(lane, 0, bytes - 1), vector, y, z, n);
    has_dense_rows(output);
  }

  void schedule_cpu() {
    schedules::cpu::shuffle_bytes(stages, windows, output, tuning());
    schedules::cpu::shuffle_by_table(get_pipeline(), stages.look_up, get_target());
  }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::ShuffleBytes, shuffle_bytes)
