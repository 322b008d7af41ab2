// The text of a fixed pipeline's header, and of the function that hands its kernels their views and tables.
#include <array>
#include <sstream>

#include "base/elements.h"
#include "fixed.h"
#include "text.h"

namespace halops::fixed {
namespace {

template <typename List, typename Text>
std::string joined(const List& list, Text text_of) {
  std::string text;
  for (const auto& entry : list) text += (text.empty() ? "" : ", ") + text_of(entry);
  return text;
}

template <typename List>
std::string numbers(const List& list) {
  return "{" + joined(list, [](int64_t number) { return std::to_string(number); }) + "}";
}

std::string type_of(halide_type_t type) {
  return "halide_type_t(halide_type_code_t(" + std::to_string(type.code) + "), " + std::to_string(type.bits) +
         ")";
}

std::string signature(const Pipeline& pipeline) {
  const auto parameter = [](const Operand& operand) { return "struct halide_buffer_t* " + operand.name; };
  return "int " + pipeline.name + "(" + joined(pipeline.operands, parameter) + ")";
}

void write_stage(std::ostream& out, const Pipeline& pipeline, const Stage& stage, int64_t repeats) {
  const int64_t calls = stage.calls / repeats;
  out << "  // " << stage.recipe->name << "\n  for (int call = repeat * " << calls
      << "; call < (repeat + 1) * " << calls << "; ++call) {\n";
  std::string arguments;
  for (size_t i = 0; i < stage.buffers.size(); ++i) {
    const Buffer& buffer = stage.buffers[i];
    const std::string name = "buffer" + std::to_string(i);
    std::string address = name + "_table";
    if (buffer.operand != nullptr) {
      out << "    static const int64_t " << name << "_offsets[] = " << numbers(buffer.offsets) << ";\n";
      const bool is_scratch = pipeline.scratch && buffer.operand == &*pipeline.scratch;
      address = buffer.operand->name + (is_scratch ? ".get() + " : "->host + ") + name + "_offsets[call]";
    } else {
      out << "    alignas(64) static const uint8_t " << address << "["
          << std::max<size_t>(buffer.table.size(), 1) << "] = " << numbers(buffer.table) << ";\n";
    }
    const auto dim_of = [](const halide_dimension_t& dim) {
      return numbers(std::array{0, dim.extent, dim.stride});
    };
    out << "    static const halide_dimension_t " << name << "_dims[] = {" << joined(buffer.dims, dim_of)
        << "};\n"
        << "    halide_buffer_t " << name << " = halops::glue::buffer_over(" << address << ", "
        << type_of(buffer.type) << ", " << name << "_dims);\n";
    arguments += (i == 0 ? "&" : ", &") + name;
  }
  out << "    if (const int error = " << stage.function << "(" << arguments << ")) return error;\n  }\n";
}

}  // namespace

std::string header_of(const Pipeline& pipeline) {
  std::ostringstream out;
  out << "/* Generated for: " << pipeline.description << "\n *\n";
  for (const Operand& operand : pipeline.operands)
    out << " * " << operand.name << " is " << cli::format_type(operand.tensor.dtype, operand.tensor.shape)
        << ".\n";
  out << " * Buffers are dense and do not overlap. Their dimension 0 is the last axis above.\n"
      << " * Returns 0 or a halide_error_code_t. */\n"
      << "#ifndef HALOPS_PIPELINE_" << pipeline.name << "\n#define HALOPS_PIPELINE_" << pipeline.name
      << "\n\n"
      << "struct halide_buffer_t;\n\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n"
      << signature(pipeline) << ";\nint " << pipeline.name << "_argv(void** arguments);\n\n"
      << "#ifdef __cplusplus\n}\n#endif\n\n#endif\n";
  return out.str();
}

std::string source_of(const Pipeline& pipeline) {
  std::ostringstream out;
  out << "#include \"" << pipeline.name << ".h\"\n\n#include \"api/fixed_buffers.h\"\n\n";
  for (const Task& task : pipeline.tasks) {
    for (const Stage& stage : task.stages) {
      out << "extern \"C\" int " << stage.function << "("
          << joined(stage.buffers, [](const Buffer& /*buffer*/) { return std::string("halide_buffer_t*"); })
          << ");\n";
    }
  }
  out << "\n" << signature(pipeline) << " {\n";
  for (const auto& [name, tensor] : pipeline.operands) {
    const halide_type_t type =
        tensor.dtype == HALOPS_BOOL ? halide_type_of<bool>() : glue::element_type(tensor.dtype);
    out << "  if (const int error = halops::glue::expect_dense(\"" << name << "\", " << name << ", "
        << type_of(type) << ", " << numbers(Shape(tensor.shape)) << ")) return error;\n";
  }
  if (pipeline.scratch) {
    out << "  const halops::glue::FixedScratch scratch(" << pipeline.scratch->tensor.byte_count() << "U);\n"
        << "  if (scratch.get() == nullptr) return halide_error_code_out_of_memory;\n";
  }
  for (const auto& [repeats, stages] : pipeline.tasks) {
    out << "  for (int repeat = 0; repeat < " << repeats << "; ++repeat) {\n";
    for (const Stage& stage : stages) write_stage(out, pipeline, stage, repeats);
    out << "  }\n";
  }
  const auto argument = [&](const Operand& operand) {
    return "static_cast<halide_buffer_t*>(arguments[" + std::to_string(&operand - pipeline.operands.data()) +
           "])";
  };
  out << "  return 0;\n}\n\nint " << pipeline.name << "_argv(void** arguments) {\n  return " << pipeline.name
      << "(" << joined(pipeline.operands, argument) << ");\n}\n";
  return out.str();
}

}  // namespace halops::fixed
