#include "calls.h"

#include <unistd.h>

#include <algorithm>

#include "api/calls.h"
#include "base/huge_pages.h"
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
  const auto shape = [&] { return output_shape(descriptor, inputs.shapes, inputs.count, options); };
  if (options.has_unknown_sizes()) refuse_unknown_sizes(shape());
  if (!out.is_none()) {
    run_without_gil(descriptor, inputs, options, borrow_output("out", out));
    mark_written(out);
    return nb::borrow(out);
  }

  const halops_tensor& first = inputs.tensors[0];
  View layout(nullptr, descriptor.output_dtype(first.dtype, options.get()), shape());
  if (descriptor.inputs[0].kind == glue::InputKind::kImage) match_memory_order(layout, first);
  if (first.device.type == HALOPS_DEVICE_CUDA) {
    nb::object result = new_like_on_device(layout, inputs.model);
    layout.data = PyLong_AsVoidPtr(result.attr("data_ptr")().ptr());
    layout.device = first.device;
    run_without_gil(descriptor, inputs, options, layout);
    return result;
  }
  Tensor result(layout.dtype, layout.shape);
  glue::ask_for_huge_pages(result.data, result.byte_count());
  std::copy_n(layout.strides, HALOPS_MAX_RANK, result.strides);
  run_without_gil(descriptor, inputs, options, result);
  return to_array(result, inputs.model);
}

}  // namespace halops::python
