// Between Python's arrays and the library's tensors, without a copy.
#ifndef HALOPS_PYTHON_ARRAYS_H
#define HALOPS_PYTHON_ARRAYS_H

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <optional>

#include "halops/tensor.hpp"

namespace halops::python {

namespace nb = nanobind;

// An array's memory, which stays valid while this lives.
struct Borrowed : View {
  nb::ndarray<nb::ro> exported;  // One of these two.
  nb::object array;
};

bool is_array(nb::handle object);
bool is_cuda_tensor(nb::handle object);

// Refuses an object, or a nested list with one, that means more than its numbers: it has a mask, or it is a
// tensor that autograd or a trace follows.
void refuse_unless_plain(const char* name, nb::handle object);

// The same, and a torch tensor whose memory does not hold its values.
void refuse_unless_plain_memory(const char* name, nb::handle array);

[[noreturn]] void refuse_dtype(const char* name, nb::handle array);

// A function of _convert.py, for an argument that the library cannot take as it is.
nb::object converter(const char* name);

// Nothing if the library lacks the type of the array's elements.
std::optional<Borrowed> try_borrow_input(const char* name, nb::handle array);
Borrowed borrow_input(const char* name, nb::handle array);
Borrowed borrow_output(const char* name, nb::handle array);

// torch's current stream on the tensor's device, or null for one on the CPU.
void* stream_for(const View& tensor, nb::handle array);

// Tells autograd, which may have saved the old values for a backward pass.
void mark_written(nb::handle array);

// Lays a dense tensor's axes out in the order that the model has them in memory, as channels-last for one.
void match_memory_order(View& tensor, const View& model);

// A new array with this dense layout, whose `data` it sets: torch's if the model is, and otherwise NumPy's.
nb::object new_like(View& layout, nb::handle model);

}  // namespace halops::python

#endif
