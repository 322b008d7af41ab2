#include "schedules/cpu/branches.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace halops::schedules::cpu {

using namespace Halide;
using namespace Halide::Internal;

namespace {

class Assuming : public IRMutator {
 public:
  Assuming(std::string name, bool value) : name_(std::move(name)), value_(value) {}

 private:
  using IRMutator::visit;

  Expr visit(const Load* op) override {
    return op->name == name_ ? make_const(op->type, static_cast<int>(value_)) : IRMutator::visit(op);
  }

  std::string name_;
  bool value_;
};

// The code generator forgets a buffer where it is freed, so one that both branches read is freed after them.
class WithoutOuterFrees : public IRMutator {
 public:
  std::vector<Stmt> frees;

 private:
  using IRMutator::visit;

  Stmt visit(const Allocate* op) override {
    own_.insert(op->name);
    return IRMutator::visit(op);
  }

  Stmt visit(const Free* op) override {
    if (own_.count(op->name) > 0) return op;
    frees.emplace_back(op);
    return Evaluate::make(0);
  }

  std::set<std::string> own_;
};

// Of booleans that are stored as bytes. As the bits of one number they take a single instruction on x86,
// where Halide would reduce them in pairs.
Expr all_of(const Expr& stored) {
  constexpr int kLeastBits = 8;
  if (stored.type().is_scalar()) return stored;
  if (const auto* let = stored.as<Let>()) return Let::make(let->name, let->value, all_of(let->body));
  const auto* widening = stored.as<Cast>();
  const Expr lanes = widening != nullptr && widening->value.type().is_bool() ? widening->value : stored != 0;
  const Expr bits =
      Shuffle::make_concat(std::vector<Expr>(std::max(kLeastBits / lanes.type().lanes(), 1), lanes));
  const Type number = UInt(bits.type().lanes());
  return cast<uint8_t>(Reinterpret::make(number, bits) == number.max());
}

class BranchOnAllLanes : public IRMutator {
 public:
  explicit BranchOnAllLanes(std::string name) : name_(std::move(name)) {}

 private:
  using IRMutator::visit;

  // The first place holds the answer for all lanes.
  Stmt visit(const Store* op) override {
    if (op->name != name_) return IRMutator::visit(op);
    return Store::make(name_, all_of(op->value), 0, op->param, const_true(), {});
  }

  Stmt visit(const Block* op) override {
    const auto* producer = op->first.as<ProducerConsumer>();
    if (producer == nullptr || producer->name != name_ || !producer->is_producer) return IRMutator::visit(op);
    WithoutOuterFrees without;
    const Stmt rest = without.mutate(op->rest);
    const auto assuming = [&](bool value) { return simplify(Assuming(name_, value).mutate(rest)); };
    // An outer branch may have made the condition idle.
    if (Assuming(name_, true).mutate(rest).same_as(rest)) return op->rest;
    const Expr holds = Load::make(UInt(8), name_, 0, {}, {}, const_true(), {}) != 0;
    std::vector<Stmt> steps = {mutate(op->first), IfThenElse::make(holds, assuming(true), assuming(false))};
    steps.insert(steps.end(), without.frees.begin(), without.frees.end());
    return Block::make(steps);
  }

  Expr visit(const Load* op) override {
    _halide_user_assert(op->name != name_) << name_ << " is read outside its branch";
    return IRMutator::visit(op);
  }

  std::string name_;
};

}  // namespace

void branch_on_all_lanes(Pipeline pipeline, const Func& condition) {
  pipeline.add_custom_lowering_pass(new BranchOnAllLanes(condition.name()));
}

}  // namespace halops::schedules::cpu
