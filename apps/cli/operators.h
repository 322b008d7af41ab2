// The operators as subcommands, and one way to call any of them.
#ifndef HALOPS_CLI_OPERATORS_H
#define HALOPS_CLI_OPERATORS_H

#include <string>
#include <vector>

#include "flags.h"
#include "halops/halops.hpp"
#include "operators/common/descriptor.h"

namespace halops::cli {

using glue::InputKind;

struct Example {
  const char* files;   // What follows `halops OP`,
  const char* shapes;  // or `halops shape OP` and `halops bench OP`,
  const char* flags;   // before these.
};

struct Operator {
  const glue::Descriptor& descriptor;
  std::string name;  // With dashes.
  Example example;

  InputKind kind_of(size_t input) const { return descriptor.input(input).kind; }
  const glue::Input& last_input() const { return descriptor.inputs[descriptor.input_count - 1]; }
};

const std::vector<Operator>& operators();

// The name may have dashes or underscores.
const Operator& operator_named(const std::string& name);

// An operator with its attributes set. It refers to the flags, which must outlive it.
class Call {
 public:
  Call(const Operator& op, const Flags& flags);

  const void* options() const { return &options_; }

  Shape output_shape(const std::vector<Shape>& inputs) const;
  halops_dtype output_dtype(halops_dtype input) const { return descriptor_.output_dtype(input, &options_); }
  // Whether elements are copied and never computed with.
  bool only_moves() const;
  Plan plan(Context context, const std::vector<halops_tensor>& inputs, const View& output) const;
  // Plans and runs, as the public one-shot function does.
  void run(Context context, const std::vector<halops_tensor>& inputs, const View& output) const;

 private:
  const glue::Descriptor& descriptor_;
  const Flags& flags_;
  glue::AnyOptions options_;
  BoxList box_list_;
};

std::vector<Shape> shapes_of(const std::vector<Tensor>& tensors);

}  // namespace halops::cli

#endif
