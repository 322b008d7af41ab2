#include "schedules/cuda/unsigned_division.h"

#include <set>
#include <string>

namespace halops::schedules::cuda {

using namespace Halide;
using namespace Halide::Internal;

namespace {

class UnsignedDivision : public IRMutator {
  using IRMutator::visit;

  bool is_natural(const Expr& e) const {
    if (const auto* variable = e.as<Variable>()) return naturals_.count(variable->name) > 0;
    if (const auto* sum = e.as<Add>()) return is_natural(sum->a) && is_natural(sum->b);
    if (const auto* product = e.as<Mul>()) return is_natural(product->a) && is_natural(product->b);
    if (const auto* quotient = e.as<Div>()) return is_natural(quotient->a);
    return e.as<Mod>() != nullptr || is_positive_const(e);
  }

  template <typename Operation>
  Expr divide(const Operation* op) {
    if (op->type != Int(32) || is_const(op->b) || !is_natural(op->a)) return IRMutator::visit(op);
    // With the maximum, LLVM drops the test for zero.
    return cast<int32_t>(
        Operation::make(cast<uint32_t>(mutate(op->a)), max(cast<uint32_t>(mutate(op->b)), 1)));
  }

  template <typename AnyLet>
  auto bind(const AnyLet* op) {
    const bool is_new = is_natural(op->value) && naturals_.insert(op->name).second;
    auto result = IRMutator::visit(op);
    if (is_new) naturals_.erase(op->name);
    return result;
  }

  Expr visit(const Div* op) override { return divide(op); }
  Expr visit(const Mod* op) override { return divide(op); }
  Expr visit(const Let* op) override { return bind(op); }
  Stmt visit(const LetStmt* op) override { return bind(op); }

  Stmt visit(const For* op) override {
    if (is_gpu(op->for_type) && is_const_zero(op->min)) naturals_.insert(op->name);
    return IRMutator::visit(op);
  }

  std::set<std::string> naturals_;
};

}  // namespace

void divide_thread_numbers_unsigned(Pipeline pipeline) {
  pipeline.add_custom_lowering_pass(new UnsignedDivision);
}

}  // namespace halops::schedules::cuda
