// Turns a kernel's run-time arguments into constants before Halide lowers it, so that its specializations,
// tails and index arithmetic fold away.
#include <Halide.h>

#include "fixed.h"

namespace halops::fixed {
namespace {

using Halide::Expr, Halide::Parameter, Halide::Target;
namespace internal = Halide::Internal;

// A generator's pipeline, and its arguments in the order of their `_argv` form.
struct Instance {
  Instance(const Recipe& recipe, const Target& target)
      : generator(internal::GeneratorRegistry::create(recipe.form, Halide::GeneratorContext(target))) {
    for (const auto& [name, value] : recipe.parameters) generator->set_generatorparam_value(name, value);
    pipeline = generator->build_pipeline();
    for (const auto& argument : generator->arginfos()) {
      if (argument.dir != internal::ArgInfoDirection::Input) continue;
      for (const Parameter& input : generator->input_parameter(argument.name)) parameters.push_back(input);
    }
    input_count = parameters.size();
    for (const Halide::Func& output : pipeline.outputs())
      parameters.push_back(output.output_buffer().parameter());
  }

  internal::AbstractGeneratorPtr generator;
  Halide::Pipeline pipeline;
  std::vector<Parameter> parameters;
  size_t input_count;
};

class Constants : public internal::IRMutator {
 public:
  void bind_scalar(Parameter scalar, const void* value) {
    scalar.set_scalar(scalar.type(), *static_cast<const halide_scalar_value_t*>(value));
    values_[scalar.name()] = scalar.scalar_expr();
  }

  void bind_shape(Parameter parameter, const halide_buffer_t& buffer) {
    for (int i = 0; i < buffer.dimensions; ++i) {
      const int stride = buffer.dim[i].stride;
      parameter.set_min_constraint(i, 0);
      parameter.set_extent_constraint(i, buffer.dim[i].extent);
      parameter.set_stride_constraint(i, stride);
      values_[parameter.name() + ".min." + std::to_string(i)] = 0;
      values_[parameter.name() + ".extent." + std::to_string(i)] = buffer.dim[i].extent;
      values_[parameter.name() + ".stride." + std::to_string(i)] = stride;
    }
  }

 protected:
  using IRMutator::visit;

  Expr visit(const internal::Variable* variable) override {
    const auto found = values_.find(variable->name);
    return variable->param.defined() && found != values_.end() ? found->second : variable;
  }

 private:
  std::map<std::string, Expr> values_;
};

class HalideSpecializer final : public Specializer {
 public:
  explicit HalideSpecializer(const std::string& target) : target_(target + "-no_runtime-no_bounds_query") {}

  std::vector<const halide_buffer_t*> buffers_among(const Recipe& recipe, void** arguments) override {
    const Instance& instance = signatures_.try_emplace(&recipe, recipe, target_).first->second;
    std::vector<const halide_buffer_t*> buffers;
    for (size_t i = 0; i < instance.parameters.size(); ++i) {
      if (instance.parameters[i].is_buffer()) buffers.push_back(static_cast<halide_buffer_t*>(arguments[i]));
    }
    return buffers;
  }

  void add(const std::string& function, const Recipe& recipe, void** arguments) override {
    if (recipe.has_wide_indices) target_.set_feature(Target::LargeBuffers);
    Instance instance(recipe, target_);
    Constants constants;
    std::vector<Halide::Argument> inputs;
    for (size_t i = 0; i < instance.parameters.size(); ++i) {
      const Parameter& parameter = instance.parameters[i];
      if (!parameter.is_buffer()) {
        constants.bind_scalar(parameter, arguments[i]);
        continue;
      }
      constants.bind_shape(parameter, *static_cast<halide_buffer_t*>(arguments[i]));
      if (i < instance.input_count) {
        inputs.emplace_back(parameter.name(), Halide::Argument::InputBuffer, parameter.type(),
                            parameter.dimensions(), Halide::ArgumentEstimates());
      }
    }
    std::vector<internal::Function> outputs;
    for (const Halide::Func& output : instance.pipeline.outputs()) outputs.push_back(output.function());
    for (auto& [name, stage] : internal::build_environment(outputs)) stage.mutate(&constants);
    stages_.push_back({function, std::move(instance), inputs});
  }

  // Only now is the target settled, which all of an object's functions share.
  void write_object(const std::string& path) override {
    std::vector<Halide::Module> modules;
    modules.reserve(stages_.size());
    for (auto& [function, instance, inputs] : stages_)
      modules.push_back(
          instance.pipeline.compile_to_module(inputs, function, target_, Halide::LinkageType::External));
    link_modules(stages_.front().function, modules).compile({{Halide::OutputFileType::object, path}});
  }

 private:
  struct BoundStage {
    std::string function;
    Instance instance;
    std::vector<Halide::Argument> inputs;
  };

  Target target_;
  std::map<const Recipe*, Instance> signatures_;
  std::vector<BoundStage> stages_;
};

}  // namespace

std::unique_ptr<Specializer> Specializer::for_target(const std::string& halide_target) {
  return std::make_unique<HalideSpecializer>(halide_target);
}

}  // namespace halops::fixed
