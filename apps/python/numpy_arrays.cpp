#include "numpy_arrays.h"

#include <numpy/ndarrayobject.h>

#include <algorithm>
#include <array>
#include <memory>

namespace halops::python {
namespace {

// By halops_dtype.
constexpr std::array kNumpyTypes = {NPY_NOTYPE,  NPY_BOOL,   NPY_INT8,    NPY_UINT8,  NPY_INT16,
                                    NPY_UINT16,  NPY_INT32,  NPY_UINT32,  NPY_INT64,  NPY_UINT64,
                                    NPY_FLOAT16, NPY_NOTYPE, NPY_FLOAT32, NPY_FLOAT64};
static_assert(kNumpyTypes.size() == HALOPS_FLOAT64 + 1);

PyArrayObject* as_array(nb::handle object) { return reinterpret_cast<PyArrayObject*>(object.ptr()); }

nb::object checked(PyObject* made) {
  if (made == nullptr) throw nb::python_error();
  return nb::steal(made);
}

}  // namespace

void import_numpy() {
  if (PyArray_ImportNumPyAPI() < 0) throw nb::python_error();
}

std::optional<halops_tensor> tensor_of_numpy(nb::handle object, bool must_be_writable) {
  if (!PyArray_CheckExact(object.ptr())) return {};
  PyArrayObject* array = as_array(object);
  const auto* type = std::find(kNumpyTypes.begin(), kNumpyTypes.end(), PyArray_TYPE(array));
  if (type == kNumpyTypes.end() || !PyArray_ISNOTSWAPPED(array) || PyArray_NDIM(array) > HALOPS_MAX_RANK ||
      (must_be_writable && !PyArray_ISWRITEABLE(array)))
    return {};
  halops_tensor tensor{};
  tensor.data = PyArray_DATA(array);
  tensor.dtype = static_cast<halops_dtype>(type - kNumpyTypes.begin());
  tensor.shape.rank = PyArray_NDIM(array);
  const npy_intp bytes = PyArray_ITEMSIZE(array);
  for (int axis = 0; axis < tensor.shape.rank; ++axis) {
    if (PyArray_STRIDE(array, axis) % bytes != 0) return {};
    tensor.shape.extents[axis] = PyArray_DIM(array, axis);
    tensor.strides[axis] = PyArray_STRIDE(array, axis) / bytes;
  }
  return tensor;
}

nb::object new_numpy_array(View& layout) {
  // NumPy aligns to 16 bytes, and kernels store faster to whole cache lines.
  constexpr size_t kCacheLine = 64;
  const size_t bytes = layout.byte_count();
  size_t space = bytes + kCacheLine;
  const auto block_bytes = static_cast<npy_intp>(space);
  nb::object block = checked(PyArray_SimpleNew(1, &block_bytes, NPY_UINT8));
  layout.data = PyArray_DATA(as_array(block));
  std::align(kCacheLine, bytes, layout.data, space);

  std::array<npy_intp, HALOPS_MAX_RANK> extents{};
  std::array<npy_intp, HALOPS_MAX_RANK> strides{};
  const auto element_bytes = static_cast<npy_intp>(halops_dtype_size(layout.dtype));
  for (int axis = 0; axis < layout.shape.rank; ++axis) {
    extents[axis] = layout.shape.extents[axis];
    strides[axis] = layout.strides[axis] * element_bytes;
  }
  nb::object array =
      checked(PyArray_New(&PyArray_Type, layout.shape.rank, extents.data(), kNumpyTypes[layout.dtype],
                          strides.data(), layout.data, 0, NPY_ARRAY_WRITEABLE, nullptr));
  if (PyArray_SetBaseObject(as_array(array), block.release().ptr()) < 0) throw nb::python_error();
  return array;
}

}  // namespace halops::python
