// The table of operators, which gives every command one way to describe and call any of them.
#ifndef HALOPS_CLI_OPERATORS_H
#define HALOPS_CLI_OPERATORS_H

#include <functional>
#include <memory>
#include <vector>

#include "flags.h"
#include "halops/halops.hpp"

namespace halops::cli {

// What an input is to its operator. It decides how the input is converted, and what can stand in for it.
enum class Role { kImage, kGrid, kTheta, kFilter, kPadValue, kFrame };

// An operator with its attributes set.
class Call {
 public:
  virtual ~Call() = default;

  virtual Shape output_shape(const std::vector<Shape>& inputs) const = 0;
  virtual halops_dtype output_dtype(halops_dtype input) const = 0;
  // Whether elements are copied and never computed with.
  virtual bool only_moves() const = 0;
  virtual Plan plan(Context context, const std::vector<halops_tensor>& inputs, const View& output) const = 0;
  // The public one-shot function.
  virtual void run(Context context, const std::vector<halops_tensor>& inputs, const View& output) const = 0;
};

struct Example {
  const char* files;   // What follows `halops OP`,
  const char* shapes;  // or `halops shape OP` and `halops bench OP`,
  const char* flags;   // before these.
};

struct Binding {
  const Attributes& attributes;
  // The call refers to the flags, which must outlive it.
  std::function<std::unique_ptr<Call>(const Flags&)> make_call;
};

struct Operator {
  // Frames come in any number.
  bool takes_frames() const { return inputs.front() == Role::kFrame; }
  Role role_of(size_t input) const { return takes_frames() ? Role::kFrame : inputs.at(input); }

  const char* name;
  const char* summary;
  std::vector<Role> inputs;
  Binding binding;
  Example example;
};

const std::vector<Operator>& operators();

std::vector<Shape> shapes_of(const std::vector<Tensor>& tensors);

}  // namespace halops::cli

#endif
