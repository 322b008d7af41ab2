#include "schedules/cpu/transpose.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

namespace halops::schedules::cpu {

using namespace Halide;
using namespace Halide::Internal;

namespace {

// One element of each of `lanes` rows.
struct Column {
  const Load* load;
  int first_row, row_stride, row_width, place;

  int lanes() const { return load->type.lanes(); }

  Expr value() const {
    Expr columns = zipped_rows(0, std::min(lanes(), row_width));
    if (lanes() >= row_width) return columns;
    return Shuffle::make_slice(columns, place % (row_width / lanes()) * lanes(), 1, lanes());
  }

  // Each group of the vector has its own rows.
  Expr stacked(int row) const {
    std::vector<Expr> groups;
    for (; row < lanes(); row += row_width) {
      groups.push_back(Load::make(load->type.with_lanes(row_width), load->name,
                                  Ramp::make(first_row + row * row_stride, 1, row_width), {}, {},
                                  const_true(row_width), {}));
    }
    return Shuffle::make_concat(groups);
  }

  // The part of these rows that has the place, column by column.
  Expr zipped_rows(int first, int count) const {
    if (count == 1) return stacked(first);
    const int run = count / 2;
    return zipped(zipped_rows(first, run), zipped_rows(first + run, run), row_width, run,
                  place / (row_width / count) % 2);
  }
};

class ColumnsByShuffles : public IRMutator {
 public:
  explicit ColumnsByShuffles(std::string name) : name_(std::move(name)) {}

 private:
  using IRMutator::visit;

  Stmt visit(const Store* op) override {
    if (op->name == name_) row_width_ = op->value.type().lanes();
    return IRMutator::visit(op);
  }

  Expr visit(const Load* op) override {
    if (op->name != name_) return IRMutator::visit(op);
    const auto* ramp = op->index.as<Ramp>();
    _halide_user_assert(ramp != nullptr && is_const(ramp->base) && is_const(ramp->stride))
        << name_ << " is not read in vectors, from registers: " << op->index;
    const auto first = static_cast<int>(*as_const_int(ramp->base));
    const int place = first % row_width_;
    return Column{op, first - place, static_cast<int>(*as_const_int(ramp->stride)), row_width_, place}
        .value();
  }

  std::string name_;
  int row_width_ = 1;
};

}  // namespace

Expr zipped(const Expr& a, const Expr& b, int group, int run, int half) {
  const int lanes = a.type().lanes();
  std::vector<int> picks(lanes);
  for (int i = 0; i < lanes; ++i) {
    const int within_group = half * group / 2 + i % group / (2 * run) * run + i % run;
    picks[i] = i / run % 2 * lanes + i / group * group + within_group;
  }
  return Shuffle::make({a, b}, picks);
}

void read_transposed(Pipeline pipeline, Func tile, const Var& row, int lanes) {
  // Halide would rewrite a load whose stride is less than its lanes.
  tile.align_storage(row, lanes);
  pipeline.add_custom_lowering_pass(new ColumnsByShuffles(tile.name()));
}

}  // namespace halops::schedules::cpu
