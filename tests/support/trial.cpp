#include "support/trial.h"

#include <algorithm>
#include <set>
#include <stdexcept>

#include "api/plan.h"
#include "execution/devices/mirror.h"
#include "halops/halops.hpp"
#include "support/compare.h"
#include "support/separate_steps.h"
#include "support/text.h"

namespace halops::test {
namespace {

// A NaN in every float type, so that reading a gap shows even at no weight.
constexpr uint8_t kInputPoison = 0xFF;
// The two runs differ, so that an element left unwritten cannot pass by luck.
constexpr uint8_t kLowOutputPoison = 0xA5;
constexpr uint8_t kHighOutputPoison = 0x5A;

std::string describe_tensor(halops_dtype dtype, const Extents& shape, const Placement& placement) {
  std::string text = std::string(halops_dtype_name(dtype)) + " [" + comma_list(shape) + "]";
  if (placement.strides != dense_strides(shape)) text += " strides " + comma_list(placement.strides);
  if (placement.misalignment != 0) text += " misaligned by " + std::to_string(placement.misalignment);
  return text;
}

}  // namespace

// The tensors, scratch memory and context of one run.
class Trial::Memory {
 public:
  Memory(const Trial& trial, Guard guard, int32_t threads)
      : output_(trial.call_.output_dtype(), trial.output_shape_, trial.placements_.back(), guard),
        output_poison_(guard == Guard::kLow ? kLowOutputPoison : kHighOutputPoison),
        scratch_(guard) {
    for (const Input& input : trial.call_.inputs) {
      inputs_.emplace_back(input.dtype, input.shape, trial.placements_[inputs_.size()], guard);
      tensors.inputs.push_back(inputs_.back().tensor());
    }
    tensors.output = output_.tensor();
    if (trial.target_ >= HALOPS_TARGET_CUDA) {
      for (halops_tensor& input : tensors.inputs) input.device.type = HALOPS_DEVICE_CUDA;
      tensors.output.device.type = HALOPS_DEVICE_CUDA;
      if (trial.leaves_mask_on_cpu()) tensors.inputs.back().device.type = HALOPS_DEVICE_CPU;
    }
    context.target = trial.target_;
    context.threads = threads;
    context.scratch = scratch_.allocator();
  }

  void set_input(size_t k, const Array& array) {
    inputs_[k].poison(kInputPoison);
    inputs_[k].store(array);
    inputs_[k].make_read_only();
  }
  Array input(size_t k) const { return inputs_[k].load(); }
  void poison_output() { output_.poison(output_poison_); }
  Array output() const { return output_.load(); }

  // OpenCL's kernels run on the host's memory, and CUDA's on copies.
  template <typename Run>
  halops_status run(Run call) {
    if (context.target != HALOPS_TARGET_CUDA) return call(&context, tensors);
    Tensors copies = tensors;
    std::vector<glue::cuda::Mirror> inputs;
    for (halops_tensor& input : copies.inputs) {
      if (input.device.type == HALOPS_DEVICE_CUDA) input = inputs.emplace_back(input).tensor();
    }
    const glue::cuda::Mirror output(tensors.output);
    copies.output = output.tensor();
    const halops_status status = call(&context, copies);
    output.copy_back();
    return status;
  }

  // What the run did besides computing the output, which this destroys.
  std::string misconduct(halops_status status) {
    if (status != HALOPS_OK) return "status " + std::to_string(status) + ": " + context.message;
    if (!output_.gaps_hold(output_poison_)) return "a byte beside the output's elements was written";
    return scratch_.is_intact() ? "" : "scratch memory was overrun, kept or released twice";
  }

  Tensors tensors;
  Context context;

 private:
  std::vector<GuardedTensor> inputs_;
  GuardedTensor output_;
  uint8_t output_poison_;
  GuardedScratch scratch_;
};

Trial::Trial(Call call, halops_target target, Arrangement arrangement, uint64_t seed)
    : call_(std::move(call)),
      target_(target),
      seed_(seed),
      compares_separate_steps_(arrangement != Arrangement::kFarApart),
      output_shape_(call_.output_shape()) {
  Random random(seed);
  // Tensors take the arrangement separately, as a dense input may have an odd output.
  const auto place = [&](const Extents& shape, bool is_input) {
    placements_.push_back(
        draw_placement(random, shape, random.chance(0.7) ? arrangement : Arrangement::kDense, is_input));
  };
  for (const Input& input : call_.inputs) place(input.shape, true);
  place(output_shape_, false);
  // A GPU needs whole elements aligned, though not the wider words that it likes to move.
  for (size_t k = 0; k < placements_.size() && target >= HALOPS_TARGET_CUDA; ++k)
    placements_[k].misalignment *=
        byte_width(k < call_.inputs.size() ? call_.inputs[k].dtype : call_.output_dtype());
}

bool Trial::has_mask() const {
  return call_.inputs.size() > 1 && call_.inputs[1].dtype == HALOPS_BOOL &&
         call_.operation.op != Operator::kPad;
}

bool Trial::leaves_mask_on_cpu() const { return has_mask() && seed_ % 3 != 0; }

Array Trial::input_array(size_t k) const {
  const Input& input = call_.inputs[k];
  Array array(input.dtype, input.shape);
  Random random(seed_ + k + 1);
  input.fill(random, array);
  return array;
}

bool Trial::broadcasts() const {
  return std::any_of(placements_.begin(), placements_.end(), [](const Placement& placement) {
    return std::count(placement.strides.begin(), placement.strides.end(), 0) > 0;
  });
}

Planned Trial::plan() const {
  Memory memory(*this, Guard::kLow, 1);
  // A mask is the only data that a plan reads.
  if (has_mask()) memory.set_input(1, input_array(1));
  return make_plan(&memory.context, call_.operation, memory.tensors);
}

halops_kernel Trial::kernel() const {
  const Planned planned = plan();
  return planned.status == HALOPS_OK ? halops_plan_kernel(planned.plan.get()) : halops_kernel{};
}

std::vector<halops_kernel> Trial::kernels() const {
  const Planned planned = plan();
  if (planned.status != HALOPS_OK) return {};
  std::vector<halops_kernel> kernels;
  std::set<const glue::Kernel*> seen;
  for (const glue::Part& part : planned.plan->parts) {
    glue::for_each_step(part.work, [&](const glue::Step& step) {
      if (seen.insert(&step.kernel()).second) kernels.push_back(step.kernel().identity);
    });
  }
  return kernels;
}

std::string Trial::kernel_names() const {
  std::string names;
  for (const halops_kernel& each : kernels()) names.append(names.empty() ? "" : " ").append(each.name);
  return names;
}

bool Trial::defers_parts() const {
  const Planned planned = plan();
  if (planned.status != HALOPS_OK) return false;
  const glue::Work& work = planned.plan->parts.front().work;
  return std::any_of(work.begin(), work.end(),
                     [](const glue::Task& task) { return task.deferred_parts > 0; });
}

Array Trial::dense_result(const Operation& operation, const std::vector<Array>& arrays) const {
  Call call{operation, {}};
  for (const Array& array : arrays) call.inputs.push_back({array.dtype, array.shape});
  Memory memory(Trial(call, target_, Arrangement::kDense, seed_), Guard::kHigh, 1);
  for (size_t k = 0; k < arrays.size(); ++k) memory.set_input(k, arrays[k]);
  const halops_status status = memory.run(
      [&](halops_context* context, const Tensors& tensors) { return run_once(context, operation, tensors); });
  if (status != HALOPS_OK) throw std::runtime_error(operation.text() + ": " + memory.context.message);
  return memory.output();
}

std::string Trial::separate_steps_failure(const std::vector<Array>& arrays, const Array& result) const {
  if (call_.operation.op != Operator::kPreprocess || !compares_separate_steps_) return "";
  const auto& options = *call_.operation.get<halops_preprocess_options>();
  if (!has_dense_rows(options, output_shape_, placements_.back().strides)) return "";
  const auto run = [&](const Operation& step, const std::vector<Array>& inputs) {
    return dense_result(step, inputs);
  };
  const std::string wrong = describe_mismatch(result, Moved{by_separate_steps(arrays, options, run)});
  return wrong.empty() ? "" : "the separate steps differ: " + wrong;
}

std::string Trial::query_failure() const {
  Context context;
  halops_shape shape{};
  if (call_.operation.query(&context, call_.input_shapes(), &shape) != HALOPS_OK) {
    return std::string("the shape query refuses: ") + context.message;
  }
  return extents_of(shape) == output_shape_ ? "" : "the shape query says " + comma_list(extents_of(shape));
}

std::string Trial::failure() const {
  if (std::string wrong = query_failure(); !wrong.empty()) return wrong;

  Random random(~seed_);
  const bool low_first = random.chance(0.5);
  Memory threaded(*this, low_first ? Guard::kLow : Guard::kHigh, random.pick({2, 3, 4, 7}));
  Memory serial(*this, low_first ? Guard::kHigh : Guard::kLow, 1);
  std::vector<Array> arrays;
  for (size_t k = 0; k < call_.inputs.size(); ++k) {
    threaded.set_input(k, input_array(k));
    serial.set_input(k, arrays.emplace_back(threaded.input(k)));
  }
  threaded.poison_output();
  serial.poison_output();

  const Planned planned = make_plan(&threaded.context, call_.operation, threaded.tensors);
  if (planned.status != HALOPS_OK) return threaded.misconduct(planned.status);
  if (halops_plan_kernel(planned.plan.get()).target > target_) return "the kernel is for a later target";
  const halops_status threaded_status = threaded.run(
      [&](halops_context* context, const Tensors& tensors) { return planned.run(context, tensors); });
  Array result = threaded.output();
  if (std::string wrong = threaded.misconduct(threaded_status); !wrong.empty()) return wrong;

  const Expected expected = call_.expected(arrays);
  if (std::string wrong = describe_mismatch(result, expected); !wrong.empty()) return wrong;
  if (std::string wrong = separate_steps_failure(arrays, result); !wrong.empty()) return wrong;
  if (call_.shows_bias && !broadcasts()) {
    if (std::string wrong = describe_bias(result, expected); !wrong.empty()) return wrong;
  }

  const halops_status serial_status = serial.run([&](halops_context* context, const Tensors& tensors) {
    return run_once(context, call_.operation, tensors);
  });
  const Array serial_result = serial.output();
  if (std::string wrong = serial.misconduct(serial_status); !wrong.empty()) return "on one thread, " + wrong;
  const std::string wrong = describe_mismatch(serial_result, Moved{std::move(result)});
  return wrong.empty() ? "" : "one thread differs from several: " + wrong;
}

std::string Trial::description() const {
  std::string text = call_.operation.text();
  for (size_t k = 0; k < call_.inputs.size(); ++k) {
    text += "\n  input " + describe_tensor(call_.inputs[k].dtype, call_.inputs[k].shape, placements_[k]);
  }
  text += "\n  output " + describe_tensor(call_.output_dtype(), output_shape_, placements_.back());
  return text + "\n  on " + halops_target_name(target_) + ": " + kernel_names();
}

}  // namespace halops::test
