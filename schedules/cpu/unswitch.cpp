#include "schedules/cpu/unswitch.h"

#include <string>
#include <utility>

namespace halops::schedules::cpu {

using namespace Halide;
using namespace Halide::Internal;

namespace {

// The condition of the first branch that goes the same way in every iteration.
class FixedCondition : public IRVisitor {
 public:
  Expr found;

 private:
  using IRVisitor::visit;

  void visit(const For* op) override {
    const ScopedBinding<> binding(varying_, op->name);
    op->body.accept(this);
  }

  void visit(const LetStmt* op) override {
    const ScopedBinding<> binding(varying_, op->name);
    op->body.accept(this);
  }

  void visit(const IfThenElse* op) override {
    if (found.defined()) return;
    if (!is_pure(op->condition) || expr_uses_vars(op->condition, varying_)) return IRVisitor::visit(op);
    found = op->condition;
  }

  Scope<> varying_;
};

class Deciding : public IRMutator {
 public:
  Deciding(Expr condition, bool holds) : condition_(std::move(condition)), holds_(holds) {}

 private:
  using IRMutator::visit;

  Stmt visit(const IfThenElse* op) override {
    if (!equal(op->condition, condition_)) return IRMutator::visit(op);
    const Stmt& taken = holds_ ? op->then_case : op->else_case;
    return taken.defined() ? mutate(taken) : Evaluate::make(0);
  }

  Expr condition_;
  bool holds_;
};

class Unswitching : public IRMutator {
 public:
  Unswitching(const std::string& func, const std::string& loop) : prefix_(func + ".s"), suffix_("." + loop) {}

 private:
  using IRMutator::visit;

  Stmt visit(const For* op) override {
    if (!starts_with(op->name, prefix_) || !ends_with(replace_all(op->name, ".rebased", ""), suffix_))
      return IRMutator::visit(op);
    FixedCondition condition;
    op->accept(&condition);
    if (!condition.found.defined()) return op;
    const auto where = [&](bool holds) { return mutate(Deciding(condition.found, holds).mutate(op)); };
    return IfThenElse::make(condition.found, where(true), where(false));
  }

  std::string prefix_, suffix_;
};

}  // namespace

void unswitch(Pipeline pipeline, const Func& func, const VarOrRVar& loop) {
  pipeline.add_custom_lowering_pass(new Unswitching(func.name(), loop.name()));
}

}  // namespace halops::schedules::cpu
