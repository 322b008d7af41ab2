// Runs the library's own planners and steps, on kernels that only note their arguments.
#include <algorithm>
#include <utility>

#include "api/calls.h"
#include "api/package.h"
#include "fixed.h"
#include "halops/halops.hpp"
#include "operators.h"
#include "refusal.h"
#include "text.h"

namespace halops::fixed {
namespace {

using cli::Refusal;

// A kernel is a plain function, so it finds this here.
struct Recording {
  const std::vector<Recipe>& recipes;
  Specializer& specializer;
  Pipeline& pipeline;
  std::vector<glue::Kernel> kernels = {};                                // One for each recipe.
  std::map<const glue::Step*, std::vector<size_t>> stages_of_step = {};  // As indices into their task's.
  const glue::Step* running = nullptr;
  int stage_count = 0;
}* recording = nullptr;

int64_t offset_in(const Operand& operand, const halide_buffer_t& buffer) {
  return static_cast<int64_t>(reinterpret_cast<uintptr_t>(buffer.host) -
                              reinterpret_cast<uintptr_t>(operand.tensor.data));
}

Buffer describe(const halide_buffer_t& given) {
  Buffer buffer{given.type, {given.dim, given.dim + given.dimensions}};
  const auto consider = [&](const Operand& operand) {
    const int64_t offset = offset_in(operand, given);
    if (offset >= 0 && offset <= static_cast<int64_t>(operand.tensor.byte_count())) buffer.operand = &operand;
  };
  for (const Operand& operand : recording->pipeline.operands) consider(operand);
  if (recording->pipeline.scratch) consider(*recording->pipeline.scratch);
  if (buffer.operand == nullptr && given.number_of_elements() > 0)
    buffer.table = {given.begin(), given.end()};
  return buffer;
}

// A step's calls differ in their addresses, and the last may take less of the batch.
int record(void** arguments) {
  const Recipe& recipe = recording->recipes[&recording->running->kernel() - recording->kernels.data()];
  std::vector<Stage>& stages = recording->pipeline.tasks.back().stages;
  std::vector<size_t>& own = recording->stages_of_step[recording->running];
  const auto given = recording->specializer.buffers_among(recipe, arguments);
  auto index = std::find_if(own.begin(), own.end(), [&](size_t each) {
    return std::equal(given.begin(), given.end(), stages[each].buffers.begin(),
                      [](const halide_buffer_t* a, const Buffer& b) {
                        return std::equal(b.dims.begin(), b.dims.end(), a->dim);
                      });
  });
  if (index == own.end()) {
    index = own.insert(index, stages.size());
    stages.push_back(
        {cli::concat(recording->pipeline.name, "_stage", recording->stage_count++), &recipe, {}});
    for (const halide_buffer_t* buffer : given) stages.back().buffers.push_back(describe(*buffer));
    recording->specializer.add(stages.back().function, recipe, arguments);
  }
  Stage& stage = stages[*index];
  ++stage.calls;
  for (size_t i = 0; i < given.size(); ++i) {
    Buffer& buffer = stage.buffers[i];
    if (buffer.operand != nullptr) buffer.offsets.push_back(offset_in(*buffer.operand, *given[i]));
  }
  return 0;
}

void record_task(const glue::Task& task, glue::TensorData data) {
  if (task.deferred_parts > 0) throw std::logic_error("a plan for a single tile has deferred parts");
  Pipeline& pipeline = recording->pipeline;
  void* scratch = pipeline.scratch ? pipeline.scratch->tensor.data : nullptr;
  const int64_t repeats = glue::index_count(task.outer);
  pipeline.tasks.push_back({repeats, {}});
  data = glue::advanced(data, glue::Axis{1, task.offsets}, 1);
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    for (const glue::Chain& chain : task.tiles) {
      for (const glue::Link& link : chain) {
        recording->running = &link.step;
        link.step.run(link.bound(glue::advanced(data, task.outer, repeat), scratch), nullptr);
      }
    }
  }
}

void record_plan(const halops_plan& plan) {
  int64_t scratch_bytes = 0;
  for (const glue::Part& part : plan.parts) {
    for (const glue::Task& task : part.work) scratch_bytes = std::max(scratch_bytes, task.scratch_bytes);
  }
  if (scratch_bytes > 0) recording->pipeline.scratch = {"scratch", Tensor(HALOPS_UINT8, {scratch_bytes})};
  for (const glue::Part& part : plan.parts) {
    const glue::Operands& call = part.operands;
    for (const glue::Task& task : part.work)
      record_task(task, {call[glue::kInput].data, call[glue::kSecond].data, call[glue::kOutput].data});
  }
}

std::vector<glue::Kernel> kernels_of(const std::vector<Recipe>& recipes) {
  std::vector<glue::Kernel> kernels;
  for (const Recipe& recipe : recipes) {
    const auto number = [&](const char* name) {
      return recipe.parameters.count(name) == 0 ? 0 : std::stoi(recipe.parameters.at(name));
    };
    const auto type = [&](const char* name) -> halops_dtype {
      if (recipe.parameters.count(name) == 0) return HALOPS_DTYPE_UNSET;
      return cli::parse_dtype(name, recipe.parameters.at(name));
    };
    // Machine::search tells forms apart by the address of their name.
    const bool has_same_form = !kernels.empty() && recipe.form == kernels.back().form;
    kernels.push_back(
        {{recipe.name.c_str(), recipe.target, recipe.tuned},
         has_same_form ? kernels.back().form : recipe.form.c_str(),
         {type("from"), type("to"), type("weights_type"), number("variant_mode"), number("rank")},
         number("vector_bytes"),
         recipe.has_wide_indices,
         record});
  }
  return kernels;
}

// The package's target, which this machine need not run.
halops_target best_target(const std::vector<Recipe>& recipes) {
  halops_target best = HALOPS_TARGET_AUTO;
  for (const Recipe& recipe : recipes) {
    if (glue::includes(glue::features_of(recipe.target), glue::features_of(best))) best = recipe.target;
  }
  return best;
}

bool is_mask(cli::InputKind kind, const Tensor& input) {
  return kind == cli::InputKind::kFilter && input.dtype == HALOPS_BOOL;
}

// TYPE:SHAPE. A mask may go on with a colon and its elements, row by row, and is otherwise full.
Tensor parse_input(const std::string& word, cli::InputKind kind) {
  const size_t shape_start = word.find(':') + 1;
  const size_t shape_end = std::min(word.find(':', shape_start), word.size());
  Tensor tensor(cli::parse_dtype("an input's type", word.substr(0, shape_start - 1)),
                cli::parse_shape(word.substr(shape_start, shape_end - shape_start)));
  if (shape_end == word.size() && !is_mask(kind, tensor)) return tensor;
  const std::string bits =
      shape_end < word.size() ? word.substr(shape_end + 1) : std::string(tensor.element_count(), '1');
  if (!is_mask(kind, tensor) || bits.size() != tensor.element_count() ||
      bits.find_first_not_of("01") != std::string::npos)
    throw Refusal("an input is '", word, "', expected TYPE:SHAPE, or a mask such as bool:2,3:010111");
  std::transform(bits.begin(), bits.end(), tensor.elements<bool>(), [](char bit) { return bit == '1'; });
  return tensor;
}

// Frames are numbered if there are several. The Y plane of nv12_planes is an x, as y is the output.
std::string operand_name(const cli::Operator& op, const cli::Flags& flags, size_t input, size_t input_count) {
  if (!op.descriptor.takes_frames()) return op.descriptor.input(input).name;
  const size_t planes =
      cli::parse_options<halops_preprocess_options>(flags).format == HALOPS_NV12_PLANES ? 2 : 1;
  return (input % planes == 0 ? "x" : "uv") + (input_count > planes ? std::to_string(input / planes) : "");
}

}  // namespace

Pipeline plan(const std::string& name, const std::vector<std::string>& words,
              const std::vector<Recipe>& recipes, Specializer& specializer) {
  const cli::Operator& op = cli::operator_named(words.front());
  Pipeline pipeline{name, words.front(), {}, {}, {}};
  cli::Flags flags;
  std::vector<Tensor> inputs;
  for (auto word = words.begin() + 1; word != words.end(); ++word) {
    pipeline.description += " " + *word;
    if (const size_t equals = word->find('='); equals != std::string::npos) {
      const std::string key = word->substr(0, equals);
      if (op.descriptor.attribute(key.c_str()) == nullptr)
        throw Refusal(words.front(), " has no attribute '", key, "'");
      flags[key] = word->substr(equals + 1);
      continue;
    }
    if (inputs.size() == static_cast<size_t>(op.descriptor.input_count) && !op.descriptor.takes_frames())
      throw Refusal("'", *word, "' is one input too many");
    inputs.push_back(parse_input(*word, op.kind_of(inputs.size())));
  }
  if (inputs.empty()) throw Refusal("there is no input, expected one such as uint8:1080,1920,3");
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!is_mask(op.kind_of(i), inputs[i]))
      pipeline.operands.push_back({operand_name(op, flags, i, inputs.size()), inputs[i]});
  }

  const cli::Call call(op, flags);
  const Tensor output(call.output_dtype(inputs.front().dtype), call.output_shape(cli::shapes_of(inputs)));
  if (output.element_count() == 0) throw Refusal("the output is empty, expected something to compute");
  pipeline.operands.push_back({"y", output});

  Recording state{recipes, specializer, pipeline, kernels_of(recipes)};
  recording = &state;
  const std::vector<halops_tensor> tensors(inputs.begin(), inputs.end());
  record_plan(glue::plan_for(glue::Machine(best_target(recipes), /*cuts_tiles=*/false), op.descriptor,
                             tensors.data(), static_cast<int32_t>(tensors.size()), call.options(), &output));
  recording = nullptr;
  return pipeline;
}

}  // namespace halops::fixed

// What api/package.cpp gives a library.
namespace halops::glue {

KernelList built_kernels() { return {fixed::recording->kernels.data(), fixed::recording->kernels.size()}; }

const BuiltOperator& built_operator(OperatorId id) {
#define HALOPS_BUILT(name) BuiltOperator{#name, &descriptors::name, plan_##name},
  static constexpr std::array kOperators = {HALOPS_OPERATORS(HALOPS_BUILT)};
  return kOperators[static_cast<size_t>(id)];
}

const char* built_operator_names() { return "every operator"; }

bool is_built_type(halops_dtype /*dtype*/) { return true; }

}  // namespace halops::glue
