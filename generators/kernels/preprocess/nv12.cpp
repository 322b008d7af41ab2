// The loader of NV12: contracts::Nv12Arguments.
#include <vector>

#include "kernels/preprocess/inputs.h"
#include "schedules/cpu/instructions.h"
#include "schedules/cpu/preprocess.h"

namespace halops::generators {
namespace {

using namespace Halide;
using namespace algorithms;

struct LoadNv12 : KernelGenerator<LoadNv12> {
  Input<Buffer<uint8_t, 3>> luma{"luma"}, chroma{"chroma"};
  Input<Buffer<int32_t, 1>> rows{"rows"};
  Input<int32_t> first_row{"first_row"};
  Input<int32_t[tables::kYuvEntries]> matrix{"matrix"};
  Input<bool> swaps{"swaps"};
  Output<Buffer<uint8_t, 3>> output{"output"};

  schedules::cpu::Nv12Stages stages;

  Expr row() { return index_into(first_row + listed_row(rows, y), luma.dim(1).extent()); }

  static Expr sample(const ImageParam& plane, const Expr& column, const Expr& row) {
    has_dense_rows(plane);
    return plane(index_into(column, plane.dim(0).extent()), index_into(row, plane.dim(1).extent()), n);
  }

  // A lane holds four pixels, so that none moves between lanes until their twelve bytes are stored. z counts
  // the blocks of a row.
  void define() {
    constexpr int kBits = tables::kYuvFractionBits;
    const int lanes = vector_bytes / 4;
    const auto words_of = [&](const ImageParam& plane, const Expr& row) {
      std::vector<Expr> bytes(4);
      for (int i = 0; i < 4; ++i) bytes[i] = sample(plane, 4 * (z * lanes + x) + i, row);
      return lambda(x, z, y, n, concat_bits(bytes));
    };
    const auto byte_of = [](const Expr& word, const Expr& place) {
      return word >> cast<uint32_t>(8 * place) & 0xFF;
    };

    const Expr pairs = words_of(chroma, row() / 2)(x, z, y, n);
    stages.tints(x, c, k, z, y, n) = tint_of_chroma(select(swaps, 2 - c, c), byte_of(pairs, 2 * k),
                                                    byte_of(pairs, 2 * k + 1), yuv_matrix_of(matrix)) +
                                     (1 << (kBits - 1));

    // The twelve bytes are three words c, of two halves k, of two vectors.
    const Expr byte = 4 * c + 2 * k + x / lanes;
    const Expr gray =
        gray_of_luma(byte_of(words_of(luma, row())(x % lanes, z, y, n), byte / 3), yuv_matrix_of(matrix));
    Func levels("levels");
    levels(x, k, c, z, y, n) = (gray + stages.tints(x % lanes, byte % 3, byte / 6, z, y, n)) >> kBits;
    stages.to_halves = narrowed_in_turns(levels, Int(16), vector_bytes);
    Func halves("halves");
    halves(x, c, z, y, n) = stages.to_halves.narrow(x % (2 * lanes), x / (2 * lanes), c, z, y, n);
    stages.to_bytes = narrowed_in_turns(halves, UInt(8), vector_bytes);

    // Narrowing has left the same byte of four lanes side by side.
    const int block = 3 * vector_bytes;
    std::vector<Expr> places(block);
    std::vector<Expr> words(block);
    for (int i = 0; i < block; ++i) {
      const int lane = i / 12;
      places[i] = lane / 4 * 16 + i % 4 * 4 + lane % 4;
      words[i] = i % 12 / 4;
    }
    stages.sorted(x, z, y, n) = stages.to_bytes.narrow(mux(x, places), mux(x, words), z, y, n);
    output(x, y, n) = stages.sorted(x % block, x / block, y, n);
    has_dense_rows(output);
  }

  void define_plainly() {
    const Func yuv =
        yuv_of_nv12(lambda(x, y, n, sample(luma, x, y)), lambda(c, x, y, n, sample(chroma, 2 * x + c, y)));
    output(x, y, n) = in_channel_order(rgb_of_yuv(yuv, yuv_matrix_of(matrix)), swaps)(x % 3, x / 3, row(), n);
    has_dense_rows(output);
  }

  void schedule_cpu() {
    schedules::cpu::load_nv12(stages, swaps, output, tuning());
    for (const Narrowing& narrowing : {stages.to_halves, stages.to_bytes})
      schedules::cpu::pack_in_turns(get_pipeline(), narrowing, get_target());
  }
};

}  // namespace
}  // namespace halops::generators

HALIDE_REGISTER_GENERATOR(halops::generators::LoadNv12, load_nv12)
