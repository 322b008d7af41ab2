#include "schedules/arm/instructions.h"

#include <string>

namespace halops::schedules::arm {

using namespace Halide;
using namespace Halide::Internal;

namespace {

// The algorithms drop a NaN with a strict minimum or maximum. Halide makes those fmin and fmax, which pass it
// on, so they become fminnm and fmaxnm. These turn a signalling NaN into a quiet one, which only the next
// maximum drops: hence plain ones change too.
class NumbersBeforeNan : public IRMutator {
  using IRMutator::visit;

  // Halide calls it lane by lane, and LLVM makes a vector of that again.
  Expr llvm_intrinsic(const std::string& name, const Expr& a, const Expr& b) {
    return Call::make(a.type(), "llvm." + name + ".f" + std::to_string(a.type().bits()),
                      {mutate(a), mutate(b)}, Call::PureExtern);
  }

  Expr visit(const Max* op) override {
    return op->type.is_float() ? llvm_intrinsic("maxnum", op->a, op->b) : IRMutator::visit(op);
  }

  Expr visit(const Call* op) override {
    if (op->is_intrinsic(Call::strict_max)) return llvm_intrinsic("maxnum", op->args[0], op->args[1]);
    if (op->is_intrinsic(Call::strict_min)) return llvm_intrinsic("minnum", op->args[0], op->args[1]);
    return IRMutator::visit(op);
  }
};

// The rounded upper half of an int16 product is one sqrdmulh, and not two smull and two rshrn. It saturates
// only -32768 squared, and no fixed-point pixel is that low.
class DoublingMultiplies : public IRMutator {
  using IRMutator::visit;

  Expr visit(const Cast* op) override {
    constexpr int kFractionBits = 15;
    const Call* shift = Call::as_intrinsic(op->value, {Call::rounding_shift_right});
    const Call* product =
        shift == nullptr ? nullptr : Call::as_intrinsic(shift->args[0], {Call::widening_mul});
    const auto is_like_result = [&](const Expr& factor) { return factor.type() == op->type; };
    if (product == nullptr || op->type.element_of() != Int(16) || !is_const(shift->args[1], kFractionBits) ||
        !is_like_result(product->args[0]) || !is_like_result(product->args[1])) {
      return IRMutator::visit(op);
    }
    return rounding_mul_shift_right(mutate(product->args[0]), mutate(product->args[1]), kFractionBits);
  }
};

// LLVM compares lane by lane where a select on floats may assume that there is no NaN. Against a positive
// constant, the bits compare the same way as integers.
class ComparisonsByBits : public IRMutator {
  using IRMutator::visit;

  Expr visit(const LT* op) override {
    const Type type = op->a.type();
    if (!type.is_float() || type.is_scalar() || !(is_positive_const(op->a) || is_positive_const(op->b)))
      return IRMutator::visit(op);
    const Type bits = type.with_code(Type::Int);
    return reinterpret(bits, mutate(op->a)) < reinterpret(bits, mutate(op->b));
  }
};

}  // namespace

void select_instructions(Pipeline pipeline) {
  pipeline.add_custom_lowering_pass(new NumbersBeforeNan);
  pipeline.add_custom_lowering_pass(new DoublingMultiplies);
  pipeline.add_custom_lowering_pass(new ComparisonsByBits);
}

}  // namespace halops::schedules::arm
