// Whether the kernels that rows.cmake gives a small package serve all of its calls. To build each package
// would take minutes, so the planners here see only that package's part of the whole library.
#include <gtest/gtest.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <string>
#include <vector>

#include "draw/draw.h"
#include "execution/kernels.h"
#include "support/crash_note.h"
#include "support/text.h"
#include "support/trial.h"

namespace halops::test {

// The linker sends calls of glue::built_kernels to visible_kernels.
glue::KernelList all_kernels() asm("__real__ZN6halops4glue13built_kernelsEv");
glue::KernelList visible_kernels() asm("__wrap__ZN6halops4glue13built_kernelsEv");

namespace {

struct Package {
  std::string operation;
  halops_dtype dtype;
  std::string kernels;  // Their names, with spaces between.
};

std::vector<glue::Kernel> visible;

void show_only(const Package& package) {
  visible.clear();
  const glue::KernelList all = all_kernels();
  std::copy_if(all.begin(), all.end(), std::back_inserter(visible),
               [&](const glue::Kernel& kernel) { return mentions(package.kernels, kernel.identity.name); });
}

// Random calls, by their operator and the one type that a package needs for them.
std::map<std::pair<std::string, halops_dtype>, std::vector<Call>> draw_calls(Random& random) {
  constexpr int kDraws = 1500;
  std::map<std::pair<std::string, halops_dtype>, std::vector<Call>> calls;
  for (const Draw draw : kFamilies) {
    for (int k = 0; k < kDraws; ++k) {
      const Call call = draw(random, Size::kSmall);
      const std::string text = call.operation.text();
      // Frames are uint8 whatever the package's types.
      if (call.inputs.front().dtype == call.output_dtype() || draw == draw_preprocess)
        calls[{text.substr(0, text.find(' ')), call.output_dtype()}].push_back(call);
    }
  }
  return calls;
}

TEST(SmallPackage, RunsEveryCallOfItsOperatorAndType) {
  constexpr int kRunsToPackage = 10;
  const std::vector<Package> packages = {
#include "small_packages.inc"
  };
  Random random(GTEST_FLAG_GET(random_seed));
  auto calls = draw_calls(random);
  for (const Package& package : packages) {
    SCOPED_TRACE(package.operation + " for " + halops_dtype_name(package.dtype));
    show_only(package);
    const std::vector<Call>& own = calls[{package.operation, package.dtype}];
    // These two give only a few types.
    EXPECT_TRUE(!own.empty() || package.operation == "affine_grid" || package.operation == "preprocess");
    int count = 0;
    for (const Call& call : own) {
      Trial trial(call, halops_default_target(), random.pick({Arrangement::kDense, Arrangement::kAny}),
                  random.bits());
      trial.skip_separate_steps();
      // A missing kernel shows in the plan, so most calls need not run.
      if (++count > kRunsToPackage && trial.kernel().name != nullptr) continue;
      const CrashNote note(trial.description());
      const std::string failure = trial.failure();
      EXPECT_EQ(failure, "") << trial.description();
      if (!failure.empty()) break;
    }
  }
}

}  // namespace

glue::KernelList visible_kernels() { return {visible.data(), visible.size()}; }

}  // namespace halops::test
