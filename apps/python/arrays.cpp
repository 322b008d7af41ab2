#include "arrays.h"

#include <nanobind/stl/vector.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <vector>

#include "base/huge_pages.h"
#include "errors.h"
#include "numpy_arrays.h"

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
  nb::handle forward_ad;
  nb::handle is_grad_enabled;
  nb::handle is_tracing;  // These two are private, so they may be None.
  nb::handle count_dispatch_modes;
  nb::handle module;
};

// Null until someone else has imported torch.
const Torch* loaded_torch() {
  static Torch torch;  // Guarded by the GIL. Its references are kept for good.
  if (!torch.tensor_type) {
    static const nb::handle kName = nb::str("torch.utils.dlpack").release();
    const nb::handle dlpack = PyDict_GetItem(PyImport_GetModuleDict(), kName.ptr());
    if (!dlpack || !nb::hasattr(dlpack, "from_dlpack")) return nullptr;
    const auto find = [](const char* module, const char* name) {
      return nb::getattr(nb::module_::import_(module), name, nb::none()).release();
    };
    torch = {find("torch", "Tensor"),
             find("torch.utils.dlpack", "to_dlpack"),
             find("torch.utils.dlpack", "from_dlpack"),
             find("torch.autograd.graph", "increment_version"),
             nb::module_::import_("torch.autograd.forward_ad").release(),
             find("torch", "is_grad_enabled"),
             find("torch._C", "_is_tracing"),
             find("torch._C", "_len_torch_dispatch_stack"),
             nb::module_::import_("torch").release()};
  }
  return &torch;
}

bool is_tensor(const Torch* torch, nb::handle object) {
  return torch != nullptr &&
         PyObject_TypeCheck(object.ptr(), reinterpret_cast<PyTypeObject*>(torch->tensor_type.ptr()));
}

// Null for an object that is no torch tensor.
const Torch* torch_of(nb::handle object) {
  const Torch* torch = loaded_torch();
  return is_tensor(torch, object) ? torch : nullptr;
}

bool is_tracing(const Torch& torch) {
  const auto says_so = [](nb::handle function) { return !function.is_none() && nb::bool_(function()); };
  if (says_so(torch.is_tracing)) return true;
  // make_fx traces in a dispatch mode.
  return says_so(torch.count_dispatch_modes) &&
         !nb::module_::import_("torch.fx.experimental.proxy_tensor").attr("get_proxy_mode")().is_none();
}

void refuse_trace(const Torch& torch, const char* name) {
  if (!is_tracing(torch)) return;
  throw_python(PyExc_ValueError,
               "%s is given under torch.jit.trace, the tracing ONNX export or the like, which would record "
               "halops's result as a constant; call halops outside the traced model",
               name);
}

bool has_tangent(const Torch& torch, nb::handle tensor) {
  // Outside a dual level there is none, and unpack_dual would take a tenth of a small call to say so.
  int level = 0;
  if (nb::try_cast(nb::getattr(torch.forward_ad, "_current_level", nb::none()), level) && level < 0)
    return false;
  return !torch.forward_ad.attr("unpack_dual")(tensor)[1].is_none();
}

void refuse_gradient(const Torch& torch, const char* name, nb::handle tensor) {
  // no_grad does not stop forward mode.
  if ((nb::bool_(tensor.attr("requires_grad")) && nb::bool_(torch.is_grad_enabled())) ||
      has_tangent(torch, tensor)) {
    throw_python(PyExc_ValueError, "%s requires a gradient, which halops cannot pass on; use %s.detach()",
                 name, name);
  }
}

void refuse_mask(const char* name, nb::handle object) {
  // A plain array's type is static, which spares it the look-up.
  if (PyType_HasFeature(Py_TYPE(object.ptr()), Py_TPFLAGS_HEAPTYPE) == 0) return;
  const nb::handle masked = PyDict_GetItemString(PyImport_GetModuleDict(), "numpy.ma");
  if (masked && nb::hasattr(masked, "MaskedArray") && nb::isinstance(object, masked.attr("MaskedArray"))) {
    throw_python(PyExc_ValueError,
                 "%s is a masked array, whose mask halops would ignore; pass %s.filled(value), or %s.data",
                 name, name, name);
  }
}

// The depth is bounded, since a list can hold itself.
void refuse_unless_plain(const char* name, nb::handle object, int levels_left) {
  if (PyFloat_CheckExact(object.ptr()) || PyLong_CheckExact(object.ptr())) return;
  if (PyList_Check(object.ptr()) || PyTuple_Check(object.ptr())) {
    if (levels_left == 0) {
      throw_python(PyExc_ValueError, "%s has lists more than %d deep", name, HALOPS_MAX_RANK);
    }
    for (const nb::handle entry : object) refuse_unless_plain(name, entry, levels_left - 1);
  } else if (const Torch* torch = torch_of(object)) {
    refuse_trace(*torch, name);
    refuse_gradient(*torch, name, object);
  } else {
    refuse_mask(name, object);
  }
}

void refuse_unless_in_reach(const char* name, nb::handle tensor) {
  const bool is_in_reach = nb::bool_(tensor.attr("is_cpu")) || nb::bool_(tensor.attr("is_cuda"));
  if (!is_in_reach || nb::bool_(tensor.attr("is_neg")())) {
    throw_python(PyExc_ValueError, "%s is not plain CPU or CUDA memory; pass %s.cpu().resolve_neg()", name,
                 name);
  }
}

// What nanobind can import: the array itself, or a torch tensor's capsule.
nb::object exporter_of(const char* name, nb::handle array) {
  if (const Torch* torch = torch_of(array)) {
    refuse_gradient(*torch, name, array);
    refuse_unless_in_reach(name, array);
    try {
      return torch->to_capsule(array);
    } catch (const nb::python_error& error) {  // A sparse or quantized tensor, for one.
      throw_python(PyExc_ValueError, "%s is not a plain dense tensor: %S", name, error.value().ptr());
    }
  }
  refuse_mask(name, array);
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
  tensor.shape.rank = static_cast<int32_t>(memory.ndim());
  std::copy_n(memory.shape_ptr(), memory.ndim(), tensor.shape.extents);
  std::copy_n(memory.stride_ptr(), memory.ndim(), tensor.strides);
  return {tensor, memory, {}};
}

// Nothing unless the array exports its memory as a `Memory`. The dtype is unset if the library lacks the
// type.
template <typename Memory>
std::optional<Borrowed> borrow_as(const char* name, nb::handle array) {
  // For a NumPy array too, which may be a traced tensor's memory.
  if (const Torch* torch = loaded_torch()) refuse_trace(*torch, name);
  if (const auto tensor = tensor_of_numpy(array, !Memory::ReadOnly))
    return Borrowed{*tensor, {}, nb::borrow(array)};
  Memory memory;
  if (!nb::try_cast(exporter_of(name, array), memory, /*convert=*/false)) return {};
  return view_of(name, array, nb::ndarray<nb::ro>(memory));
}

nb::object new_on_device(const Torch& torch, View& layout, nb::handle model) {
  const int rank = layout.shape.rank;
  nb::object result =
      model.attr("new_empty_strided")(std::vector(layout.shape.extents, layout.shape.extents + rank),
                                      std::vector(layout.strides, layout.strides + rank),
                                      nb::arg("dtype") = torch.module.attr(halops_dtype_name(layout.dtype)));
  layout.data = PyLong_AsVoidPtr(result.attr("data_ptr")().ptr());
  return result;
}

nb::object new_on_cpu(const Torch& torch, View& layout) {
  auto* memory = new Tensor(layout.dtype, layout.shape);
  const nb::capsule owner(memory, [](void* kept) noexcept { delete static_cast<Tensor*>(kept); });
  layout.data = memory->data;
  glue::ask_for_huge_pages(layout.data, layout.byte_count());
  std::array<size_t, HALOPS_MAX_RANK> extents{};
  std::copy_n(layout.shape.extents, layout.shape.rank, extents.begin());
  nb::ndarray<> exported(layout.data, layout.shape.rank, extents.data(), owner, layout.strides,
                         dlpack_dtype(layout.dtype));
  return torch.from_capsule(exported.cast());
}

}  // namespace

bool is_array(nb::handle object) {
  static const nb::handle kMethod = PyUnicode_InternFromString("__dlpack__");
  return nb::hasattr(object.type(), kMethod);
}

bool is_cuda_tensor(nb::handle object) {
  return torch_of(object) != nullptr && nb::bool_(object.attr("is_cuda"));
}

void refuse_unless_plain(const char* name, nb::handle object) {
  refuse_unless_plain(name, object, HALOPS_MAX_RANK);
}

void refuse_unless_plain_memory(const char* name, nb::handle array) {
  refuse_unless_plain(name, array);
  if (torch_of(array) == nullptr) return;
  refuse_unless_in_reach(name, array);
  if (nb::bool_(array.attr("is_conj")())) {
    throw_python(PyExc_ValueError, "%s is lazily conjugated; pass %s.resolve_conj()", name, name);
  }
}

void refuse_dtype(const char* name, nb::handle array) {
  throw_python(
      PyExc_ValueError,
      "%s has elements of type %S, expected bools, integers or floats in native byte order (or, only "
      "to move them, any plain type of 1, 2, 4 or 8 bytes), a whole number of elements apart",
      name, nb::getattr(array, "dtype", nb::none()).ptr());
}

nb::object converter(const char* name) { return nb::module_::import_("halops._convert").attr(name); }

std::optional<Borrowed> try_borrow_input(const char* name, nb::handle array) {
  std::optional<Borrowed> borrowed = borrow_as<nb::ndarray<nb::ro>>(name, array);
  if (borrowed && borrowed->dtype == HALOPS_DTYPE_UNSET) borrowed.reset();
  return borrowed;
}

Borrowed borrow_input(const char* name, nb::handle array) {
  std::optional<Borrowed> borrowed = try_borrow_input(name, array);
  if (!borrowed) refuse_dtype(name, array);
  return std::move(*borrowed);
}

Borrowed borrow_output(const char* name, nb::handle array) {
  std::optional<Borrowed> borrowed = borrow_as<nb::ndarray<>>(name, array);
  if (!borrowed) {
    borrow_input(name, array);  // Throws if that fails too.
    throw_python(PyExc_ValueError, "%s is read-only, expected a writable array", name);
  }
  if (borrowed->dtype == HALOPS_DTYPE_UNSET) refuse_dtype(name, array);
  return std::move(*borrowed);
}

void* stream_for(const View& tensor, nb::handle array) {
  if (tensor.device.type == HALOPS_DEVICE_CPU) return nullptr;
  const nb::object stream = torch_of(array)->module.attr("cuda").attr("current_stream")(tensor.device.index);
  return PyLong_AsVoidPtr(nb::object(stream.attr("cuda_stream")).ptr());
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

nb::object new_like(View& layout, nb::handle model) {
  if (const Torch* torch = torch_of(model))
    return layout.device.type == HALOPS_DEVICE_CUDA ? new_on_device(*torch, layout, model)
                                                    : new_on_cpu(*torch, layout);
  if (layout.dtype == HALOPS_BFLOAT16) {
    throw_python(PyExc_ValueError, "the result is bfloat16, which NumPy lacks; pass a torch tensor, or out=");
  }
  return new_numpy_array(layout);
}

}  // namespace halops::python
