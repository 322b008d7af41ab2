// halops_trial TARGET THREADS 'OPERATOR ATTRIBUTE=VALUE...' INPUT.npy... [-- SECONDS CANDIDATE.so...]
// Prints the kernel that does a call's main work, its ISA, its arguments as estimates, and then each of the
// call's kernels as NAME:ISA. With candidates for the main kernel, it then prints a line for each: its
// outcome, and its time beside that of the library's own.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <iostream>
#include <set>

#include "api/calls.h"
#include "commands/race.h"
#include "files/tensor_file.h"
#include "halops/halops.hpp"
#include "operators.h"
#include "support/call.h"
#include "support/compare.h"
#include "support/guarded_tensor.h"
#include "text.h"

namespace halops::lab {
namespace {

constexpr cli::Seconds kRaceTime{0.3};

halops_target planning_target(const std::string& name) {
  const halops_target target = cli::parse_choice("the target", name, cli::target_choices());
  // NEON is only compiled for here. It has the kernels of the best CPU, whose plan stands in for its own.
  if (target == HALOPS_TARGET_AUTO || (target == HALOPS_TARGET_NEON && !halops_target_is_built(target)))
    return halops_default_target();
  return target;
}

const glue::Kernel& main_kernel(const halops_plan& plan) {
  return plan.parts.front().work.back().main_step().kernel();
}

// The main kernel has a step in each tile.
std::vector<glue::Step*> main_steps(halops_plan& plan) {
  std::vector<glue::Step*> steps;
  glue::for_each_step(plan.parts.front().work, [&](glue::Step& step) {
    if (&step.kernel() == &main_kernel(plan)) steps.push_back(&step);
  });
  return steps;
}

std::set<std::string> kernel_names(const halops_plan& plan) {
  std::set<std::string> names;
  glue::for_each_step(plan.parts.front().work, [&](const glue::Step& step) {
    const halops_kernel& kernel = step.kernel().identity;
    names.insert(std::string(kernel.name) + ':' + halops_target_name(kernel.target));
  });
  return names;
}

class Trial {
 public:
  Trial(const std::string& operation, const std::vector<std::string>& files)
      : descriptor_(cli::operator_named(operation.substr(0, operation.find(' '))).descriptor),
        call_{test::Operation::parse(operation), {}} {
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

  // This machine need not run the target.
  halops_plan plan(halops_target target) {
    std::vector<halops_tensor> tensors;
    tensors.reserve(memory_.size());
    for (const test::GuardedTensor& each : memory_) tensors.push_back(each.tensor());
    halops_plan plan = glue::plan_for(glue::Machine(target), descriptor_, tensors.data(),
                                      static_cast<int32_t>(arrays_.size()), call_.operation.options_address(),
                                      &tensors.back());
    if (plan.parts.empty() || plan.parts.front().work.empty())
      throw std::invalid_argument("the output is empty, expected something to compute");
    return plan;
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

  const glue::Descriptor& descriptor_;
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
  const halops_target target = planning_target(words[0]);
  const halops_plan hand = trial.plan(target);
  halops_plan candidate = trial.plan(target);
  glue::Kernel kernel = main_kernel(candidate);
  const std::vector<glue::Step*> steps = main_steps(candidate);
  // A candidate may reject a tile that is smaller than its estimates.
  const glue::Step* least = *std::min_element(steps.begin(), steps.end(), [](const auto* a, const auto* b) {
    return a->work_of_call() < b->work_of_call();
  });
  std::cout << kernel.identity.name << ' ' << halops_target_name(main_kernel(hand).identity.target) << ' '
            << least->estimates();
  for (const std::string& name : kernel_names(hand)) std::cout << ' ' << name;
  std::cout << std::endl;
  if (words.end() - dashes < 3) return;

  const test::Expected expected = trial.expected();
  for (auto path = dashes + 2; path != words.end(); ++path) {
    print_isolated(std::stoi(dashes[1]), [&]() -> std::string {
      void* library = dlopen(path->c_str(), RTLD_NOW);
      if (library == nullptr)
        return std::string("crash ") + dlerror();  // NOLINT(concurrency-mt-unsafe): one thread.
      kernel.function = reinterpret_cast<int (*)(void**)>(dlsym(library, "candidate_argv"));
      for (glue::Step* step : steps) step->use(kernel);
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
