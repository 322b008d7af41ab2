#include "arrays.h"

#include <nanobind/stl/vector.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include "errors.h"

namespace halops::python {
namespace {

using nb::dlpack::dtype_code;

nb::dlpack::dtype dlpack_dtype(halops_dtype dtype) {
  const auto code = [dtype] {
    switch (dtype) {
      case HALOPS_BOOL: return dtype_code::Bool;
      case HALOPS_INT8:
      case HALOPS_INT16:
      case HALOPS_INT32:
      case HALOPS_INT64: return dtype_code::Int;
      case HALOPS_FLOAT16:
      case HALOPS_FLOAT32:
      case HALOPS_FLOAT64: return dtype_code::Float;
      case HALOPS_BFLOAT16: return dtype_code::Bfloat;
      default: return dtype_code::UInt;
    }
  }();
  return {static_cast<uint8_t>(code), static_cast<uint8_t>(8 * halops_dtype_size(dtype)), 1};
}

halops_dtype library_dtype(nb::dlpack::dtype given) {
  halops_dtype dtype = HALOPS_FLOAT64;
  while (dtype != HALOPS_DTYPE_UNSET && dlpack_dtype(dtype) != given) --dtype;
  return dtype;
}

// Its functions on capsules cost a fraction of Tensor.__dlpack__, which is written in Python.
struct Torch {
  nb::handle tensor_type;
  nb::handle to_capsule;
  nb::handle from_capsule;
  nb::handle increment_version;
  nb::handle unpack_dual;
  nb::handle module;
};

// Null for an object that is no torch tensor. It never imports torch.
const Torch* torch_of(nb::handle object) {
  static Torch torch;  // Guarded by the GIL. Its references are kept for good.
  if (!torch.tensor_type) {
    const nb::handle dlpack = PyDict_GetItemString(PyImport_GetModuleDict(), "torch.utils.dlpack");
    if (!dlpack || !nb::hasattr(dlpack, "from_dlpack")) return nullptr;
    const auto find = [](const char* module, const char* name) {
      return nb::getattr(nb::module_::import_(module), name).release();
    };
    torch = {find("torch", "Tensor"),
             find("torch.utils.dlpack", "to_dlpack"),
             find("torch.utils.dlpack", "from_dlpack"),
             find("torch.autograd.graph", "increment_version"),
             find("torch.autograd.forward_ad", "unpack_dual"),
             nb::module_::import_("torch").release()};
  }
  return nb::isinstance(object, torch.tensor_type) ? &torch : nullptr;
}

[[noreturn]] void refuse_dtype(const char* name, nb::handle array) {
  throw_python(PyExc_ValueError,
               "%s has elements of type %S, expected bools, integers or floats that DLPack can describe, "
               "in native byte order and a whole number of elements apart",
               name, nb::getattr(array, "dtype", nb::none()).ptr());
}

// What nanobind can import: the array itself, or a torch tensor's capsule.
nb::object exporter_of(const char* name, nb::handle array) {
  if (const Torch* torch = torch_of(array)) {
    refuse_gradient(name, array);
    const bool is_in_reach = nb::bool_(array.attr("is_cpu")) || nb::bool_(array.attr("is_cuda"));
    if (!is_in_reach || nb::bool_(array.attr("is_neg")())) {
      throw_python(PyExc_ValueError, "%s is not plain CPU or CUDA memory; pass %s.cpu().resolve_neg()", name,
                   name);
    }
    try {
      return torch->to_capsule(array);
    } catch (const nb::python_error& error) {  // A sparse or quantized tensor, for one.
      throw_python(PyExc_ValueError, "%s is not a plain dense tensor: %S", name, error.value().ptr());
    }
  }
  if (is_array(array)) return nb::borrow(array);
  throw_python(PyExc_TypeError, "%s is a %s, expected an array with DLPack, such as numpy.asarray(%s)", name,
               Py_TYPE(array.ptr())->tp_name, name);
}

Borrowed view_of(const char* name, nb::handle array, const nb::ndarray<nb::ro>& memory) {
  // Only torch says which stream to work on.
  const bool is_on_gpu = memory.device_type() == nb::device::cuda::value && torch_of(array) != nullptr;
  if (!is_on_gpu && memory.device_type() != nb::device::cpu::value &&
      memory.device_type() != nb::device::cuda_host::value) {
    throw_python(PyExc_ValueError,
                 "%s is on DLPack device type %d, expected the CPU or a CUDA tensor of torch's", name,
                 memory.device_type());
  }
  if (memory.ndim() > HALOPS_MAX_RANK) {
    throw_python(PyExc_ValueError, "%s has rank %zu, expected at most %d", name, memory.ndim(),
                 HALOPS_MAX_RANK);
  }
  halops_tensor tensor{};
  tensor.data = const_cast<void*>(memory.data());
  if (is_on_gpu) tensor.device = {HALOPS_DEVICE_CUDA, memory.device_id()};
  tensor.dtype = library_dtype(memory.dtype());
  if (tensor.dtype == HALOPS_DTYPE_UNSET) refuse_dtype(name, array);
  tensor.shape.rank = static_cast<int32_t>(memory.ndim());
  std::copy_n(memory.shape_ptr(), memory.ndim(), tensor.shape.extents);
  std::copy_n(memory.stride_ptr(), memory.ndim(), tensor.strides);
  return {tensor, memory};
}

}  // namespace

bool is_array(nb::handle object) { return nb::hasattr(object.type(), "__dlpack__"); }

bool is_cuda_tensor(nb::handle object) {
  return torch_of(object) != nullptr && nb::bool_(object.attr("is_cuda"));
}

void refuse_gradient(const char* name, nb::handle object) {
  const Torch* torch = torch_of(object);
  if (torch == nullptr) return;
  if (nb::bool_(object.attr("requires_grad")) || !torch->unpack_dual(object)[1].is_none()) {
    throw_python(PyExc_ValueError, "%s requires a gradient, which halops cannot pass on; use %s.detach()",
                 name, name);
  }
}

nb::object converter(const char* name) { return nb::module_::import_("halops._convert").attr(name); }

Borrowed borrow_input(const char* name, nb::handle array) {
  nb::ndarray<nb::ro> memory;
  if (!nb::try_cast(exporter_of(name, array), memory, /*convert=*/false)) refuse_dtype(name, array);
  return view_of(name, array, memory);
}

Borrowed borrow_output(const char* name, nb::handle array) {
  nb::ndarray<> memory;
  if (!nb::try_cast(exporter_of(name, array), memory, /*convert=*/false)) {
    borrow_input(name, array);  // Throws if that fails too.
    throw_python(PyExc_ValueError, "%s is read-only, expected a writable array", name);
  }
  return view_of(name, array, nb::ndarray<nb::ro>(memory));
}

void* stream_for(const View& tensor, nb::handle array) {
  if (tensor.device.type == HALOPS_DEVICE_CPU) return nullptr;
  const nb::object stream = torch_of(array)->module.attr("cuda").attr("current_stream")(tensor.device.index);
  return PyLong_AsVoidPtr(nb::object(stream.attr("cuda_stream")).ptr());
}

nb::object new_like_on_device(const View& layout, nb::handle model) {
  const int rank = layout.shape.rank;
  return model.attr("new_empty_strided")(
      std::vector(layout.shape.extents, layout.shape.extents + rank),
      std::vector(layout.strides, layout.strides + rank),
      nb::arg("dtype") = torch_of(model)->module.attr(halops_dtype_name(layout.dtype)));
}

void mark_written(nb::handle array) {
  if (const Torch* torch = torch_of(array)) torch->increment_version(array);
}

void match_memory_order(View& tensor, const View& model) {
  const int rank = model.shape.rank;
  // An axis of one element, or a broadcast one, shows no order, and goes outside all later ones.
  std::array<int64_t, HALOPS_MAX_RANK> steps{};
  int64_t longest = 0;
  for (int axis = rank - 1; axis >= 0; --axis) {
    const bool shows_order = model.shape.extents[axis] > 1 && model.strides[axis] != 0;
    steps[axis] = shows_order ? std::abs(model.strides[axis]) : longest;
    longest = std::max(longest, steps[axis]);
  }
  for (int axis = 0; axis < rank; ++axis) {
    tensor.strides[axis] = 1;
    for (int other = 0; other < rank; ++other) {
      const bool is_inside = steps[other] < steps[axis] || (steps[other] == steps[axis] && other > axis);
      if (is_inside) tensor.strides[axis] *= std::max<int64_t>(tensor.shape.extents[other], 1);
    }
  }
}

nb::object to_array(const Tensor& tensor, nb::handle model) {
  const nb::capsule owner(new Tensor(tensor), [](void* kept) noexcept { delete static_cast<Tensor*>(kept); });
  std::array<size_t, HALOPS_MAX_RANK> extents{};
  std::copy_n(tensor.shape.extents, tensor.shape.rank, extents.begin());
  nb::ndarray<> memory(tensor.data, tensor.shape.rank, extents.data(), owner, tensor.strides,
                       dlpack_dtype(tensor.dtype));
  if (const Torch* torch = torch_of(model)) return torch->from_capsule(memory.cast());
  if (tensor.dtype == HALOPS_BFLOAT16) {
    throw_python(PyExc_ValueError, "the result is bfloat16, which NumPy lacks; pass a torch tensor, or out=");
  }
  return nb::ndarray<nb::numpy>(memory).cast();
}

}  // namespace halops::python
