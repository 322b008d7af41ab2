#include "settings.h"

#include "errors.h"
#include "keywords.h"

namespace halops::python {
namespace {

int32_t threads = 0;
halops_target target = HALOPS_TARGET_AUTO;

Choices available_targets() {
  Choices targets;
  for (halops_target each = HALOPS_TARGET_AUTO + 1; each < HALOPS_TARGET_COUNT; ++each) {
    // CUDA goes by where the tensors are, and asking would start its driver.
    if (each != HALOPS_TARGET_CUDA && halops_target_is_available(each))
      targets.push_back({halops_target_name(each), each});
  }
  return targets;
}

void set_num_threads(int32_t count) {
  if (count < 0) throw_python(PyExc_ValueError, "count is %d, expected 0 or more threads", count);
  threads = count;
}

void set_target(const nb::str& name) {
  Choices targets = available_targets();
  targets.push_back({halops_target_name(HALOPS_TARGET_AUTO), HALOPS_TARGET_AUTO});
  target = parse_choice("target", name, targets);
}

nb::typed<nb::list, nb::str> target_names() {
  nb::list names;
  for (const Choice& choice : available_targets()) names.append(choice.name);
  return names;
}

}  // namespace

Context current_context() {
  Context context;
  context.threads = threads;
  context.target = target;
  return context;
}

void define_settings(nb::module_& module) {
  module.def("set_num_threads", set_num_threads, nb::arg("count"),
             "Use at most this many threads in a call. 0 stands for HL_NUM_THREADS, or one for each CPU.");
  module.def(
      "get_num_threads", [] { return threads == 0 ? halops_default_threads() : threads; },
      "The most threads that a call uses.");
  module.def("set_target", set_target, nb::arg("name"),
             "Force one of the instruction sets in targets(), or take the best with 'auto'.");
  module.def(
      "get_target",
      [] { return halops_target_name(target == HALOPS_TARGET_AUTO ? halops_default_target() : target); },
      "The instruction set that calls use.");
  module.def("targets", target_names,
             "The instruction sets that this build and this machine have, best last.");
}

}  // namespace halops::python
