// A call that is known at build time: what it is, and the kernels that it comes to.
#ifndef HALOPS_FIXER_FIXED_H
#define HALOPS_FIXER_FIXED_H

#include <HalideRuntime.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "halops/tensor.hpp"

namespace halops::fixed {

// How to generate a kernel: a row of generators/kernels/*/rows.cmake, for one ISA.
struct Recipe {
  std::string name;
  halops_target target;
  bool tuned;
  bool has_wide_indices;
  std::string form;
  std::map<std::string, std::string> parameters;
};

// An argument of the fixed pipeline, or its scratch memory.
struct Operand {
  std::string name;
  Tensor tensor;
};

// A buffer that a kernel gets: a view of an operand, or else a table.
struct Buffer {
  halide_type_t type;
  std::vector<halide_dimension_t> dims;
  const Operand* operand = nullptr;
  std::vector<int64_t> offsets = {};  // Into the operand, in bytes, for each call of the kernel.
  std::vector<uint8_t> table = {};
};

struct Stage {
  std::string function;
  const Recipe* recipe;
  std::vector<Buffer> buffers;
  int calls = 0;  // In all the repeats of its task.
};

// Stages that run in order, once for each repeat. One may read what another has left in scratch memory.
struct Task {
  int64_t repeats;
  std::vector<Stage> stages;
};

// Gathers kernels into one object file, each with all of its scalars, extents and strides as constants.
class Specializer {
 public:
  static std::unique_ptr<Specializer> for_target(const std::string& halide_target);
  virtual ~Specializer() = default;

  // These take a kernel's arguments in their `_argv` form. `function` will take only the buffers among them.
  virtual std::vector<const halide_buffer_t*> buffers_among(const Recipe& recipe, void** arguments) = 0;
  virtual void add(const std::string& function, const Recipe& recipe, void** arguments) = 0;

  virtual void write_object(const std::string& path) = 0;
};

struct Pipeline {
  std::string name;
  std::string description;
  std::vector<Operand> operands;  // The output is last.
  std::optional<Operand> scratch;
  std::vector<Task> tasks;
};

// `words` are an operator, its inputs as TYPE:SHAPE, and attributes as NAME=VALUE.
Pipeline plan(const std::string& name, const std::vector<std::string>& words,
              const std::vector<Recipe>& recipes, Specializer& specializer);

std::string header_of(const Pipeline& pipeline);
std::string source_of(const Pipeline& pipeline);

}  // namespace halops::fixed

#endif
