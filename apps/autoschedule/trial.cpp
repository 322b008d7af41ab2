// halops_trial TARGET THREADS 'OPERATOR ATTRIBUTE=VALUE...' INPUT.npy... [-- SECONDS CANDIDATE.so...]
// Prints the kernel that does a call's main work, its target, and its arguments as estimates. With candidates
// for that kernel, it then prints a line for each: its outcome, and its time beside that of the library's
// own.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <iostream>

#include "commands/race.h"
#include "files/tensor_file.h"

#include "halops/halops.hpp"
#include "operators/operators.h"
#include "support/call.h"
#include "support/compare.h"
#include "support/guarded_tensor.h"
#include "text.h"

namespace halops::lab {
namespace {

using test::Operator;

constexpr cli::Seconds kRaceTime{0.3};

halops_target target_named(const std::string& name) {
  Choices targets;
  for (halops_target target = HALOPS_TARGET_AUTO + 1; target < HALOPS_TARGET_COUNT; ++target)
    targets.push_back({halops_target_name(target), target});
  return cli::parse_choice("the target", name, targets);
}

// The planners themselves, since they also serve a target that this machine cannot run.
glue::Steps plan_steps(const test::Operation& operation, const glue::Operands& call, halops_target target) {
  const auto plan = [&](auto planner) {
    return std::visit(
        [&](const auto& options) -> glue::Steps {
          if constexpr (std::is_invocable_v<decltype(planner), glue::Operands, decltype(options),
                                            halops_target>)
            return planner(call, options, target);
          return {};
        },
        operation.options);
  };
  switch (operation.op) {
    case Operator::kResize: return plan(glue::plan_resize);
    case Operator::kGridSample: return plan(glue::plan_grid_sample);
    case Operator::kAffineGrid: return plan(glue::plan_affine_grid);
    case Operator::kAffineSample: return plan(glue::plan_affine_sample);
    case Operator::kDilation2d: return plan(glue::plan_dilation2d);
    case Operator::kErosion2d: return plan(glue::plan_erosion2d);
    case Operator::kPad: return plan(glue::plan_pad);
    case Operator::kDepthToSpace: return plan(glue::plan_depth_to_space);
    case Operator::kSpaceToDepth: return plan(glue::plan_space_to_depth);
    case Operator::kPreprocess: {
      glue::Parts frame{{call}};
      glue::plan_preprocess(frame, *operation.get<halops_preprocess_options>(), target);
      return std::move(frame.front().steps);
    }
  }
  return {};
}

class Trial {
 public:
  Trial(const std::string& operation, const std::vector<std::string>& files)
      : call_{test::Operation::parse(operation), {}} {
    for (const std::string& file : files) {
      const Tensor tensor = cli::load_npy(file);
      test::Array& array = arrays_.emplace_back(tensor.dtype, test::extents_of(tensor.shape));
      const size_t width = halops_dtype_size(tensor.dtype);
      for (size_t i = 0; i < array.bits.size(); ++i)
        std::memcpy(&array.bits[i], tensor.elements<char>() + i * width, width);
      call_.inputs.push_back({array.dtype, array.shape});
      add_tensor(array.dtype, array.shape).store(array);
    }
    // The library words a refusal better than the reference.
    Context context;
    halops_shape shape{};
    if (call_.operation.query(&context, call_.input_shapes(), &shape) != HALOPS_OK)
      throw std::invalid_argument(context.message);
    add_tensor(call_.output_dtype(), call_.output_shape());
  }

  halops_plan plan(halops_target target) const {
    glue::Operands operands("x", &memory_.front().tensor(), &memory_.back().tensor());
    if (arrays_.size() > 1) operands = operands.with("the second input", &memory_[1].tensor());
    glue::Steps steps = plan_steps(call_.operation, operands, target);
    if (steps.empty()) throw std::invalid_argument("the output is empty, expected something to compute");
    return {"trial", {{operands, std::move(steps)}}};
  }

  static void run(const halops_plan& plan, const Context& context) {
    const glue::Operands& operands = plan.parts.front().operands;
    plan.run(operands.tensors.data(), operands[glue::kOutput], context);
  }

  test::Expected expected() const { return call_.expected(arrays_); }
  test::GuardedTensor& output() { return memory_.back(); }

 private:
  test::GuardedTensor& add_tensor(halops_dtype dtype, const test::Extents& shape) {
    return memory_.emplace_back(dtype, shape, test::Placement{test::dense_strides(shape)}, test::Guard::kLow);
  }

  test::Call call_;
  std::vector<test::Array> arrays_;
  std::vector<test::GuardedTensor> memory_;  // The inputs', then the output's.
};

// In a process of its own, which a candidate may crash or keep for too long.
template <typename Body>
void print_isolated(unsigned seconds, Body body) {
  const pid_t child = fork();
  if (child < 0) throw std::runtime_error("cannot start a process");
  if (child == 0) {
    alarm(seconds);
    try {
      std::cout << body() << std::endl;
    } catch (const Error& error) {
      std::cout << (error.status() == HALOPS_OUT_OF_MEMORY ? "memory " : "refused ") << error.what()
                << std::endl;
    } catch (const std::bad_alloc&) {
      std::cout << "memory at run time" << std::endl;
    }
    _exit(0);
  }
  int status = 0;
  waitpid(child, &status, 0);
  if (!WIFSIGNALED(status)) return;
  if (WTERMSIG(status) == SIGALRM) {
    std::cout << "time-out at run time" << std::endl;
  } else {
    std::cout << "crash at run time, with signal " << WTERMSIG(status) << std::endl;
  }
}

void run(const std::vector<std::string>& words) {
  const auto dashes = std::find(words.begin(), words.end(), "--");
  if (dashes - words.begin() < 4)
    throw std::invalid_argument("expected TARGET THREADS OPERATION INPUT.npy...");
  Trial trial(words[2], {words.begin() + 3, dashes});
  Context context;
  context.threads = std::stoi(words[1]);
  // NEON's vectors are as wide as the baseline's, so the planners choose alike for both.
  const halops_target target = words[0] == "neon" ? HALOPS_TARGET_X86_64 : target_named(words[0]);
  const halops_plan hand = trial.plan(target);
  // No scheduler can see into an extern step, and the baseline has none.
  const bool is_extern =
      hand.parts.front().steps.back().kernel().identity.name == std::string("shuffle_bytes");
  halops_plan candidate = trial.plan(is_extern ? HALOPS_TARGET_X86_64 : target);
  glue::Kernel kernel = candidate.parts.front().steps.back().kernel();
  std::cout << kernel.identity.name << ' ' << (kernel.identity.tuned ? "tuned " : "general ")
            << halops_target_name(hand.parts.front().steps.back().kernel().identity.target) << ' '
            << candidate.parts.front().steps.back().estimates() << std::endl;
  if (words.end() - dashes < 3) return;

  const test::Expected expected = trial.expected();
  for (auto path = dashes + 2; path != words.end(); ++path) {
    print_isolated(std::stoi(dashes[1]), [&]() -> std::string {
      void* library = dlopen(path->c_str(), RTLD_NOW);
      if (library == nullptr)
        return std::string("crash ") + dlerror();  // NOLINT(concurrency-mt-unsafe): one thread.
      kernel.function = reinterpret_cast<int (*)(void**)>(dlsym(library, "candidate_argv"));
      candidate.parts.front().steps.back().use(kernel);
      trial.output().poison(0xA5);
      Trial::run(candidate, context);
      if (std::string wrong = test::describe_mismatch(trial.output().load(), expected); !wrong.empty())
        return "wrong " + wrong;
      const auto [theirs, ours] =
          cli::race([&] { Trial::run(candidate, context); }, [&] { Trial::run(hand, context); }, kRaceTime);
      return "ok " + std::to_string(theirs.count() * 1e3) + " " + std::to_string(ours.count() * 1e3);
    });
  }
}

}  // namespace
}  // namespace halops::lab

int main(int argc, char** argv) try {
  halops::lab::run({argv + 1, argv + argc});
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
