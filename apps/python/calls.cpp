#include "calls.h"

#include <unistd.h>

#include <algorithm>
#include <string>
#include <utility>

#include "api/calls.h"
#include "settings.h"

namespace halops::python {
namespace {

// At exit, Python before 3.14 ends a daemon thread here by unwinding its stack, which nanobind would answer
// with an abort. The thread waits for the process to end instead.
void take_gil_back(PyThreadState* state) {
  try {
    PyEval_RestoreThread(state);
  } catch (...) {
    for (;;) pause();
  }
}

void run_without_gil(const glue::Descriptor& descriptor, const Inputs& inputs, const Options& options,
                     const View& result) {
  Context context = current_context();
  context.stream = stream_for(inputs.tensors[0], inputs.model);
  PyThreadState* state = PyEval_SaveThread();
  const halops_status status = glue::run_operator(&context, descriptor, inputs.tensors,
                                                  static_cast<int32_t>(inputs.count), options.get(), &result);
  take_gil_back(state);
  if (status != HALOPS_OK) throw Error(status, context.message);
}

View result_layout(const glue::Descriptor& descriptor, const Inputs& inputs, const Options& options) {
  const halops_tensor& first = inputs.tensors[0];
  View layout(nullptr, descriptor.output_dtype(first.dtype, options.get()),
              output_shape(descriptor, inputs.shapes, inputs.count, options));
  if (descriptor.inputs[0].kind == glue::InputKind::kImage) match_memory_order(layout, first);
  return layout;
}

// All that a result's layout depends on, for a call of one or two inputs and no boxes.
struct PastCall {
  const glue::Descriptor* descriptor = nullptr;
  halops_tensor first{};
  Shape last;
  std::string options;
  nb::object text;
  halops_tensor result{};
};

// A loop repeats its call, and asking for the layout again would take a sixth of a small one.
View remembered_layout(const glue::Descriptor& descriptor, const Inputs& inputs, const Options& options) {
  if (inputs.count > 2 || options.has_boxes()) return result_layout(descriptor, inputs, options);
  static PastCall& past = *new PastCall;  // Guarded by the GIL, and kept for good.
  const halops_tensor& first = inputs.tensors[0];
  const Shape last = inputs.count > 1 ? Shape(inputs.shapes[1]) : Shape();
  if (&descriptor == past.descriptor && options.bytes() == past.options && last == past.last &&
      first.dtype == past.first.dtype && Shape(first.shape) == past.first.shape &&
      std::equal(first.strides, first.strides + first.shape.rank, past.first.strides))
    return past.result;
  const View layout = result_layout(descriptor, inputs, options);
  // The old string is dropped last, since that may run Python code.
  const PastCall old = std::exchange(
      past, {&descriptor, first, last, std::string(options.bytes()), nb::borrow(options.text()), layout});
  return layout;
}

}  // namespace

Shape output_shape(const glue::Descriptor& descriptor, const halops_shape* inputs, size_t count,
                   const Options& options) {
  Shape shape;
  Context().call([&](halops_context* context) {
    return glue::query_shape(context, descriptor, inputs, static_cast<int32_t>(count), options.get(), &shape);
  });
  return shape;
}

nb::object call_operator(const glue::Descriptor& descriptor, const Inputs& inputs, const Options& options,
                         nb::handle out) {
  if (options.has_unknown_sizes())
    refuse_unknown_sizes(output_shape(descriptor, inputs.shapes, inputs.count, options));
  if (!out.is_none()) {
    run_without_gil(descriptor, inputs, options, borrow_output("out", out));
    mark_written(out);
    return nb::borrow(out);
  }

  View layout = remembered_layout(descriptor, inputs, options);
  layout.device = inputs.tensors[0].device;
  nb::object result = new_like(layout, inputs.model);
  run_without_gil(descriptor, inputs, options, layout);
  return result;
}

}  // namespace halops::python
