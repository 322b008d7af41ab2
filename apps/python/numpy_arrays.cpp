#include "numpy_arrays.h"

#include <numpy/ndarrayobject.h>

#include <array>

namespace halops::python {
namespace {

// By halops_dtype.
constexpr std::array<int, HALOPS_FLOAT64 + 1> kNumpyTypes = {
    NPY_NOTYPE, NPY_BOOL,  NPY_INT8,   NPY_UINT8,   NPY_INT16,  NPY_UINT16,  NPY_INT32,
    NPY_UINT32, NPY_INT64, NPY_UINT64, NPY_FLOAT16, NPY_NOTYPE, NPY_FLOAT32, NPY_FLOAT64};

}  // namespace

void import_numpy() {
  if (PyArray_ImportNumPyAPI() < 0) throw nb::python_error();
}

std::optional<halops_tensor> tensor_of_numpy(nb::handle object, bool must_be_writable) {
  if (!PyArray_CheckExact(object.ptr())) return {};
  auto* array = reinterpret_cast<PyArrayObject*>(object.ptr());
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

nb::object numpy_array_of(const halops_tensor& tensor, nb::object owner) {
  const auto bytes = static_cast<npy_intp>(halops_dtype_size(tensor.dtype));
  std::array<npy_intp, HALOPS_MAX_RANK> extents{};
  std::array<npy_intp, HALOPS_MAX_RANK> strides{};
  for (int axis = 0; axis < tensor.shape.rank; ++axis) {
    extents[axis] = tensor.shape.extents[axis];
    strides[axis] = tensor.strides[axis] * bytes;
  }
  nb::object array =
      nb::steal(PyArray_New(&PyArray_Type, tensor.shape.rank, extents.data(), kNumpyTypes[tensor.dtype],
                            strides.data(), tensor.data, 0, NPY_ARRAY_WRITEABLE, nullptr));
  if (!array ||
      PyArray_SetBaseObject(reinterpret_cast<PyArrayObject*>(array.ptr()), owner.release().ptr()) < 0)
    throw nb::python_error();
  return array;
}

}  // namespace halops::python
