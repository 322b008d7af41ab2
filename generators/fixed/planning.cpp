// Runs the library's own planners and driver, on kernels that only note their arguments.
#include <algorithm>
#include <utility>

#include "api/package.h"
#include "apps/cli/operators.h"
#include "apps/cli/refusal.h"
#include "apps/cli/text.h"
#include "fixed/fixed.h"
#include "halops/halops.hpp"

namespace halops::fixed {
namespace {

using cli::Refusal;

// A kernel is a plain function, so it finds this here.
struct Recording {
  const std::vector<Recipe>& recipes;
  Specializer& specializer;
  Pipeline& pipeline;
  std::vector<glue::Kernel> kernels = {};
  halops_target target = HALOPS_TARGET_AUTO;
  const Recipe* running = nullptr;
  size_t first_stage_of_step = 0;
}* recording = nullptr;

int64_t offset_in(const Operand& operand, const halide_buffer_t& buffer) {
  return static_cast<int64_t>(reinterpret_cast<uintptr_t>(buffer.host) -
                              reinterpret_cast<uintptr_t>(operand.tensor.data));
}

Buffer describe(const halide_buffer_t& given) {
  Buffer buffer{given.type, {given.dim, given.dim + given.dimensions}};
  for (const Operand& operand : recording->pipeline.operands) {
    const int64_t offset = offset_in(operand, given);
    if (offset >= 0 && offset <= static_cast<int64_t>(operand.tensor.byte_count())) buffer.operand = &operand;
  }
  if (buffer.operand == nullptr && given.number_of_elements() > 0)
    buffer.table = {given.begin(), given.end()};
  return buffer;
}

// The driver's calls of a step differ in their addresses, and the last may take less of the batch.
int record(void** arguments) {
  const Recipe& recipe = *recording->running;
  std::vector<Stage>& stages = recording->pipeline.stages;
  const auto given = recording->specializer.buffers_among(recipe, arguments);
  const auto fits = [&](const Stage& stage) {
    return std::equal(given.begin(), given.end(), stage.buffers.begin(),
                      [](const halide_buffer_t* a, const Buffer& b) {
                        return std::equal(b.dims.begin(), b.dims.end(), a->dim);
                      });
  };
  auto stage = std::find_if(stages.begin() + recording->first_stage_of_step, stages.end(), fits);
  if (stage == stages.end()) {
    stage =
        stages.insert(stage, {cli::concat(recording->pipeline.name, "_stage", stages.size()), &recipe, {}});
    for (const halide_buffer_t* buffer : given) stage->buffers.push_back(describe(*buffer));
    recording->specializer.add(stage->function, recipe, arguments);
  }
  ++stage->calls;
  for (size_t i = 0; i < given.size(); ++i) {
    Buffer& buffer = stage->buffers[i];
    if (buffer.operand != nullptr) buffer.offsets.push_back(offset_in(*buffer.operand, *given[i]));
  }
  return 0;
}

// Plans for the package's target, which this machine need not run.
template <auto Plan>
void plan_and_record(glue::Parts& parts, const decltype(glue::options_of(Plan))& options,
                     halops_target /*here*/) {
  glue::plan_parts<Plan>(parts, options, recording->target);
  glue::Workspace workspace;
  for (auto& [call, steps] : parts) {
    for (const glue::Step& step : std::exchange(steps, {})) {
      recording->running = &recording->recipes[&step.kernel() - recording->kernels.data()];
      recording->first_stage_of_step = recording->pipeline.stages.size();
      step.run({call[glue::kInput].data, call[glue::kSecond].data, call[glue::kOutput].data}, Context(),
               workspace);
    }
  }
}

const cli::Operator& operator_named(std::string name) {
  std::replace(name.begin(), name.end(), '_', '-');
  for (const cli::Operator& op : cli::operators()) {
    if (name == op.name) return op;
  }
  throw Refusal("'", name, "' is no operator");
}

bool is_mask(cli::Role role, const Tensor& input) {
  return role == cli::Role::kFilter && input.dtype == HALOPS_BOOL;
}

// TYPE:SHAPE. A mask may go on with a colon and its elements, row by row, and is otherwise full.
Tensor parse_input(const std::string& word, cli::Role role) {
  const size_t shape_start = word.find(':') + 1;
  const size_t shape_end = std::min(word.find(':', shape_start), word.size());
  Tensor tensor(cli::parse_dtype("an input's type", word.substr(0, shape_start - 1)),
                cli::parse_shape(word.substr(shape_start, shape_end - shape_start)));
  if (shape_end == word.size() && !is_mask(role, tensor)) return tensor;
  const std::string bits =
      shape_end < word.size() ? word.substr(shape_end + 1) : std::string(tensor.element_count(), '1');
  if (!is_mask(role, tensor) || bits.size() != tensor.element_count() ||
      bits.find_first_not_of("01") != std::string::npos)
    throw Refusal("an input is '", word, "', expected TYPE:SHAPE, or a mask such as bool:2,3:010111");
  std::transform(bits.begin(), bits.end(), tensor.elements<bool>(), [](char bit) { return bit == '1'; });
  return tensor;
}

// Frames are numbered if there are several. The Y plane of nv12_planes is an x, as y is the output.
std::string operand_name(const cli::Operator& op, const cli::Flags& flags, size_t input, size_t input_count) {
  constexpr std::array<const char*, 5> kNames = {"x", "grid", "theta", "filter", "value"};
  if (!op.takes_frames()) return kNames[static_cast<size_t>(op.role_of(input))];
  const size_t planes =
      cli::parse_options<halops_preprocess_options>(flags).format == HALOPS_NV12_PLANES ? 2 : 1;
  return (input % planes == 0 ? "x" : "uv") + (input_count > planes ? std::to_string(input / planes) : "");
}

}  // namespace

Pipeline plan(const std::string& name, const std::vector<std::string>& words,
              const std::vector<Recipe>& recipes, Specializer& specializer) {
  const cli::Operator& op = operator_named(words.front());
  Pipeline pipeline{name, words.front(), {}, {}};
  cli::Flags flags;
  std::vector<Tensor> inputs;
  for (auto word = words.begin() + 1; word != words.end(); ++word) {
    pipeline.description += " " + *word;
    if (const size_t equals = word->find('='); equals != std::string::npos) {
      const std::string key = word->substr(0, equals);
      if (std::none_of(op.binding.attributes.begin(), op.binding.attributes.end(),
                       [&](const Attribute& attribute) { return key == attribute.name; }))
        throw Refusal(words.front(), " has no attribute '", key, "'");
      flags[key] = word->substr(equals + 1);
      continue;
    }
    if (inputs.size() == op.inputs.size() && !op.takes_frames())
      throw Refusal("'", *word, "' is one input too many");
    inputs.push_back(parse_input(*word, op.role_of(inputs.size())));
  }
  if (inputs.empty()) throw Refusal("there is no input, expected one such as uint8:1080,1920,3");
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (!is_mask(op.role_of(i), inputs[i]))
      pipeline.operands.push_back({operand_name(op, flags, i, inputs.size()), inputs[i]});
  }

  const auto call = op.binding.make_call(flags);
  const Tensor output(call->output_dtype(inputs.front().dtype), call->output_shape(cli::shapes_of(inputs)));
  if (output.element_count() == 0) throw Refusal("the output is empty, expected something to compute");
  pipeline.operands.push_back({"y", output});

  Recording state{recipes, specializer, pipeline};
  for (const Recipe& recipe : recipes) {
    state.kernels.push_back(
        {{recipe.name.c_str(), recipe.target, recipe.tuned}, recipe.vector_bytes, record});
    state.target = std::max(state.target, recipe.target);
  }
  recording = &state;
  call->plan({}, {inputs.begin(), inputs.end()}, output);
  recording = nullptr;
  return pipeline;
}

}  // namespace halops::fixed

// What built_kernels.cpp gives a library.
namespace halops::glue {

KernelList built_kernels() { return {fixed::recording->kernels.data(), fixed::recording->kernels.size()}; }

const Planners& built_planners() {
  using fixed::plan_and_record;
  static constexpr Planners kPlanners = {planner<plan_and_record<plan_resize>>(),
                                         planner<plan_and_record<plan_grid_sample>>(),
                                         planner<plan_and_record<plan_affine_grid>>(),
                                         planner<plan_and_record<plan_affine_sample>>(),
                                         planner<plan_and_record<plan_dilation2d>>(),
                                         planner<plan_and_record<plan_erosion2d>>(),
                                         planner<plan_and_record<plan_pad>>(),
                                         planner<plan_and_record<plan_depth_to_space>>(),
                                         planner<plan_and_record<plan_space_to_depth>>(),
                                         planner<plan_and_record<plan_preprocess>>()};
  return kPlanners;
}

const char* built_operator_names() { return "every operator"; }

bool is_built_type(halops_dtype /*dtype*/) { return true; }

}  // namespace halops::glue
