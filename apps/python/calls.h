// What every operator's call shares: the library's function without the GIL, and where its result goes.
#ifndef HALOPS_PYTHON_CALLS_H
#define HALOPS_PYTHON_CALLS_H

#include <unistd.h>

#include <algorithm>

#include "arrays.h"
#include "settings.h"

namespace halops::python {

// At exit, Python before 3.14 ends a daemon thread here by unwinding its stack, which nanobind would answer
// with an abort. The thread waits for the process to end instead.
inline void take_gil_back(PyThreadState* state) {
  try {
    PyEval_RestoreThread(state);
  } catch (...) {
    for (;;) pause();
  }
}

template <typename Function, typename... Arguments>
void call_without_gil(void* stream, Function function, Arguments... arguments) {
  Context context = current_context();
  context.stream = stream;
  PyThreadState* state = PyEval_SaveThread();
  const halops_status status = function(&context, arguments...);
  take_gil_back(state);
  if (status != HALOPS_OK) throw Error(status, context.message);
}

template <typename Fill>
nb::object fill_given(nb::handle out, const Fill& fill) {
  fill(borrow_output("out", out));
  mark_written(out);
  return nb::borrow(out);
}

// The new array has the type, shape and strides of `layout`, and is of the same kind as `model`.
template <typename Fill>
nb::object fill_new(View layout, nb::handle model, halops_device device, const Fill& fill) {
  if (device.type == HALOPS_DEVICE_CUDA) {
    nb::object result = new_like_on_device(layout, model);
    layout.data = PyLong_AsVoidPtr(result.attr("data_ptr")().ptr());
    layout.device = device;
    fill(layout);
    return result;
  }
  Tensor result(layout.dtype, layout.shape);
  std::copy_n(layout.strides, HALOPS_MAX_RANK, result.strides);
  fill(result);
  return to_array(result, model);
}

}  // namespace halops::python

#endif
