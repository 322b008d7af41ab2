#include "schedules/cpu/sample_words.h"

#include <string>
#include <vector>

#include "algorithms/sample.h"
#include "schedules/cpu/transpose.h"
#include "tables/vector_groups.h"

namespace halops::schedules::cpu {

using namespace Halide;
using namespace Halide::Internal;
using namespace algorithms;

namespace {

// Words of 64 bits fill two vectors. If those take turns, 16 bytes at a time, one shuffle parts the low
// halves or the high ones, and none moves between groups.
class WordsInTurns : public IRMutator {
 public:
  WordsInTurns(const WordStages& stages, int lanes)
      : words_(stages.words.name()), halves_(stages.halves.name()), lanes_(lanes) {}

 private:
  using IRMutator::visit;

  int place_of(int lane) const {
    constexpr int kWordsToGroup = tables::kGroupBytes / 8;
    return tables::in_turns(lane / kWordsToGroup, lanes_ / kWordsToGroup) * kWordsToGroup +
           lane % kWordsToGroup;
  }

  static int constant(const Expr& index) {
    const auto* ramp = index.as<Ramp>();
    const auto value = as_const_int(ramp == nullptr ? index : ramp->base);
    _halide_user_assert(value) << "words are not kept in registers";
    return static_cast<int>(*value);
  }

  Stmt visit(const Store* op) override {
    if (op->name == words_) {
      const int index = constant(op->index);
      return Store::make(words_, op->value, index / lanes_ * lanes_ + place_of(index % lanes_), op->param,
                         op->predicate, {});
    }
    if (op->name != halves_) return IRMutator::visit(op);
    const int vector = constant(op->index) / lanes_;
    const Expr words = Load::make(UInt(64, lanes_), words_, Ramp::make(vector / 2 * lanes_, 1, lanes_), {},
                                  {}, const_true(lanes_), {});
    std::vector<int> picks(lanes_);
    for (int lane = 0; lane < lanes_; ++lane) picks[lane] = 2 * place_of(lane) + vector % 2;
    return Store::make(halves_, Shuffle::make({reinterpret(UInt(32, 2 * lanes_), words)}, picks), op->index,
                       op->param, op->predicate, op->alignment);
  }

  std::string words_, halves_;
  int lanes_;
};

// One shuffle of the words' bytes. Halide would take the channels apart and interleave them again.
class PixelsByShuffle : public IRMutator {
 public:
  PixelsByShuffle(const Func& pixels, const Func& output, int lanes)
      : pixels_(pixels.name()), output_(output.name()), lanes_(lanes) {}

 private:
  using IRMutator::visit;

  Stmt visit(const Store* op) override {
    constexpr int kWordBytes = 4;
    if (op->name != output_) return op;
    const int channels = op->value.type().lanes() / lanes_;
    _halide_user_assert(channels > 1) << output_ << " is not stored in whole pixels";
    std::vector<int> picks(op->value.type().lanes());
    for (int i = 0; i < channels * lanes_; ++i) picks[i] = i / channels * kWordBytes + i % channels;
    const Expr words =
        Load::make(UInt(32, lanes_), pixels_, Ramp::make(0, 1, lanes_), {}, {}, const_true(lanes_), {});
    return Store::make(output_, Shuffle::make({reinterpret(UInt(8, kWordBytes * lanes_), words)}, picks),
                       op->index, op->param, op->predicate, op->alignment);
  }

  std::string pixels_, output_;
  int lanes_;
};

}  // namespace

void gather_words(Pipeline pipeline, WordStages stages, const LoopLevel& loop, int lanes) {
  const auto in_registers = [&](Func stage) {
    stage.compute_at(loop).bound_extent(x, lanes).reorder_storage(x, px, py, pz, c);
    return stage.unroll(px).unroll(py).unroll(pz);
  };
  if (stages.come_in_groups) {
    stages.words.compute_at(loop).bound_extent(x, lanes).vectorize(px, tables::kGroupBytes / 4);
    stages.words.unroll(px).unroll(py).unroll(pz).unroll(x);
    return read_transposed(pipeline, stages.words, px, lanes);
  }
  // So that each word is loaded straight into its lane.
  in_registers(stages.words).unroll(x);
  if (!stages.halves.defined()) return;
  in_registers(stages.halves).align_bounds(px, 2).vectorize(x);
  pipeline.add_custom_lowering_pass(new WordsInTurns(stages, lanes));
}

void store_pixels(Pipeline pipeline, Func pixels, const Func& output, const LoopLevel& loop, int lanes) {
  pixels.compute_at(loop).bound_extent(x, lanes).vectorize(x);
  pipeline.add_custom_lowering_pass(new PixelsByShuffle(pixels, output, lanes));
}

}  // namespace halops::schedules::cpu
