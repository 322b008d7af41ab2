#include "kernels/common/short_checks.h"

#include <map>
#include <string>

namespace halops::generators {

using namespace Halide;
using namespace Halide::Internal;

namespace {

halide_error_code_t code_of(const std::string& function) {
  static const std::map<std::string, halide_error_code_t> kCodes = {
      {"halide_error_access_out_of_bounds", halide_error_code_access_out_of_bounds},
      {"halide_error_bad_dimensions", halide_error_code_bad_dimensions},
      {"halide_error_bad_type", halide_error_code_bad_type},
      {"halide_error_buffer_allocation_too_large", halide_error_code_buffer_allocation_too_large},
      {"halide_error_buffer_argument_is_null", halide_error_code_buffer_argument_is_null},
      {"halide_error_host_is_null", halide_error_code_host_is_null}};
  const auto found = kCodes.find(function);
  return found == kCodes.end() ? halide_error_code_constraint_violated : found->second;
}

class ShortChecks : public IRMutator {
  using IRMutator::visit;

  Stmt visit(const AssertStmt* op) override {
    const Call* report = op->message.as<Call>();
    if (report == nullptr || !starts_with(report->name, "halide_error_")) return op;
    return AssertStmt::make(op->condition, static_cast<int>(code_of(report->name)));
  }
};

}  // namespace

void shorten_checks(Pipeline pipeline) { pipeline.add_custom_lowering_pass(new ShortChecks); }

}  // namespace halops::generators
