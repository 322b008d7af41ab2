#include "kernels/common/unscheduled.h"

#include <algorithm>
#include <cstring>
#include <vector>

namespace halops::generators {

using namespace Halide;
using namespace Halide::Internal;

namespace {

Region region_of(const std::string& extents) {
  Region region;
  for (const std::string& extent : split_string(extents, ","))
    region.emplace_back(0, std::max(std::stoi(extent), 1));
  return region;
}

Expr scalar_of(Type type, const std::string& text) {
  const uint64_t bits = std::stoull(text);
  if (type == Float(64)) return Expr(reinterpret_bits<double>(bits));
  return make_const(type, bits);
}

class WithoutHints : public IRMutator {
  using IRMutator::visit;

  Expr visit(const Call* op) override {
    if (op->is_intrinsic(Call::prefetch)) return make_zero(op->type);
    if (!op->is_intrinsic(Call::unsafe_promise_clamped)) return IRMutator::visit(op);
    return clamp(mutate(op->args[0]), mutate(op->args[1]), mutate(op->args[2]));
  }

  // A prefetch's address may be left in one.
  Expr visit(const Let* op) override {
    const Expr body = mutate(op->body);
    return expr_uses_var(body, op->name) ? Let::make(op->name, mutate(op->value), body) : body;
  }
};

bool only_indexes(const Function& function) {
  if (!function.can_be_inlined() || function.outputs() != 1) return false;
  Expr value = function.values()[0];
  while (const auto* let = value.as<Let>()) value = let->body;
  const auto* call = value.as<Call>();
  return (call != nullptr && !call->is_intrinsic()) ||
         (function.output_types()[0] == Int(32) && function.dimensions() <= 2);
}

std::vector<Function> outputs_of(const Pipeline& pipeline) {
  std::vector<Function> outputs;
  for (const Func& output : pipeline.outputs()) outputs.push_back(output.function());
  return outputs;
}

}  // namespace

void set_estimates(AbstractGenerator& generator, const std::string& estimates) {
  const std::vector<std::string> entries = split_string(estimates, "/");
  size_t next = 0;
  const auto take = [&] {
    _halide_user_assert(next < entries.size()) << "estimates has too few entries for " << generator.name();
    return entries[next++];
  };
  for (const auto& argument : generator.arginfos()) {
    if (argument.dir == ArgInfoDirection::Output) {
      generator.output_func(argument.name).front().set_estimates(region_of(take()));
      continue;
    }
    for (Parameter input : generator.input_parameter(argument.name)) {
      if (!input.is_buffer()) {
        input.set_estimate(scalar_of(input.type(), take()));
        continue;
      }
      const Region region = region_of(take());
      for (int i = 0; i < input.dimensions(); ++i) {
        input.set_min_constraint_estimate(i, region.at(i).min);
        input.set_extent_constraint_estimate(i, region.at(i).extent);
      }
    }
  }
}

void drop_hints(const Pipeline& pipeline) {
  WithoutHints mutator;
  for (auto& [name, function] : build_environment(outputs_of(pipeline))) function.mutate(&mutator);
}

void inline_indexing(const Pipeline& pipeline) {
  const std::vector<Function> outputs = outputs_of(pipeline);
  const auto functions = build_environment(outputs);
  for (const std::string& name : topological_order(outputs, functions)) {
    Function callee = functions.at(name);
    const auto is_callee = [&](const Function& output) { return output.same_as(callee); };
    if (!only_indexes(callee) || std::any_of(outputs.begin(), outputs.end(), is_callee)) continue;
    callee.lock_loop_levels();
    for (const auto& [other, caller] : functions) {
      if (find_direct_calls(caller).count(name) > 0) inline_function(caller, callee);
    }
  }
}

}  // namespace halops::generators
