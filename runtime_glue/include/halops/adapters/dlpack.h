/* DLPack tensors as halops tensors and back, with no copy. C99. Takes DLPack 0.6 or later, from the include
 * path unless it is included already. */
#ifndef HALOPS_ADAPTERS_DLPACK_H
#define HALOPS_ADAPTERS_DLPACK_H

#ifndef DLPACK_DLPACK_H_
#include <dlpack/dlpack.h>
#endif

#include "halops/shapes.h"

/* kDLBool, which DLPack has from 0.8. */
enum { HALOPS_DLPACK_BOOL = 6 };

/* No bits for a value that is no type. */
static inline DLDataType halops_dtype_to_dlpack(halops_dtype dtype) {
  DLDataType type = {kDLUInt, (uint8_t)(8 * halops_dtype_size(dtype)), 1};
  if (dtype == HALOPS_BOOL) type.code = HALOPS_DLPACK_BOOL;
  if (dtype == HALOPS_INT8 || dtype == HALOPS_INT16 || dtype == HALOPS_INT32 || dtype == HALOPS_INT64)
    type.code = kDLInt;
  if (dtype == HALOPS_FLOAT16 || dtype == HALOPS_FLOAT32 || dtype == HALOPS_FLOAT64) type.code = kDLFloat;
  if (dtype == HALOPS_BFLOAT16) type.code = kDLBfloat;
  return type;
}

/* HALOPS_UNSUPPORTED for a type, a device or a rank that halops lacks. */
static inline halops_status halops_from_dlpack(const DLTensor* from, halops_tensor* to) {
  const DLDeviceType device = from->device.device_type;
  const bool is_on_cuda = device == kDLCUDA || device == kDLCUDAManaged;
  if (!is_on_cuda && device != kDLCPU && device != kDLCUDAHost) return HALOPS_UNSUPPORTED;
  if (from->ndim < 0 || from->ndim > HALOPS_MAX_RANK || from->dtype.lanes != 1) return HALOPS_UNSUPPORTED;

  for (halops_dtype dtype = HALOPS_BOOL; dtype <= HALOPS_FLOAT64; ++dtype) {
    const DLDataType type = halops_dtype_to_dlpack(dtype);
    if (type.code != from->dtype.code || type.bits != from->dtype.bits) continue;
    halops_shape shape = {from->ndim, {0}};
    for (int32_t axis = 0; axis < shape.rank; ++axis) shape.extents[axis] = from->shape[axis];
    *to = halops_dense_tensor(from->data, dtype, shape);
    if (from->byte_offset != 0) to->data = (char*)from->data + from->byte_offset;
    /* NOLINTNEXTLINE(readability-implicit-bool-conversion): C has no nullptr. */
    for (int32_t axis = 0; from->strides && axis < shape.rank; ++axis)
      to->strides[axis] = from->strides[axis];
    if (is_on_cuda) {
      to->device.type = HALOPS_DEVICE_CUDA;
      to->device.index = from->device.device_id;
    }
    return HALOPS_OK;
  }
  return HALOPS_UNSUPPORTED;
}

/* The result points at the shape and strides in `from`, which must outlive it. */
static inline DLTensor halops_to_dlpack(halops_tensor* from) {
  const DLTensor to = {from->data,
                       {from->device.type == HALOPS_DEVICE_CUDA ? kDLCUDA : kDLCPU, from->device.index},
                       from->shape.rank,
                       halops_dtype_to_dlpack(from->dtype),
                       from->shape.extents,
                       from->strides,
                       0};
  return to;
}

#endif
