/* Halide buffers on the host as halops tensors and back, with no copy. C99. For a Halide::Runtime::Buffer,
 * pass its raw_buffer().
 *
 * Halide lists the innermost dimension first, so the axes reverse: (c, x, y) is HWC, and (x, y, c) is CHW. */
#ifndef HALOPS_ADAPTERS_HALIDE_H
#define HALOPS_ADAPTERS_HALIDE_H

#include <string.h>

#ifndef HALIDE_HALIDERUNTIME_H
#include "halops/pipelines/HalideRuntime.h"
#endif

#include "halops/shapes.h"

static inline void halops_set_halide_type(halops_dtype dtype, struct halide_type_t* type) {
  type->code = halide_type_uint;
  if (dtype == HALOPS_INT8 || dtype == HALOPS_INT16 || dtype == HALOPS_INT32 || dtype == HALOPS_INT64)
    type->code = halide_type_int;
  if (dtype == HALOPS_FLOAT16 || dtype == HALOPS_FLOAT32 || dtype == HALOPS_FLOAT64)
    type->code = halide_type_float;
  if (dtype == HALOPS_BFLOAT16) type->code = halide_type_bfloat;
  type->bits = (uint8_t)(dtype == HALOPS_BOOL ? 1 : 8 * halops_dtype_size(dtype));
  type->lanes = 1;
}

/* Index 0 of the tensor is the buffer's minimum. HALOPS_UNSUPPORTED for a type or a rank that halops lacks,
 * and for a buffer whose newest data is on a device. */
static inline halops_status halops_from_halide(const struct halide_buffer_t* from, halops_tensor* to) {
  const int32_t rank = from->dimensions;
  if (rank < 0 || rank > HALOPS_MAX_RANK || (from->flags & halide_buffer_flag_device_dirty) != 0)
    return HALOPS_UNSUPPORTED;
  for (halops_dtype dtype = HALOPS_BOOL; dtype <= HALOPS_FLOAT64; ++dtype) {
    struct halide_type_t type;
    halops_set_halide_type(dtype, &type);
    if (type.code != from->type.code || type.bits != from->type.bits || from->type.lanes != 1) continue;
    halops_shape shape = {rank, {0}};
    for (int32_t axis = 0; axis < rank; ++axis) shape.extents[axis] = from->dim[rank - 1 - axis].extent;
    *to = halops_dense_tensor(from->host, dtype, shape);
    for (int32_t axis = 0; axis < rank; ++axis) to->strides[axis] = from->dim[rank - 1 - axis].stride;
    return HALOPS_OK;
  }
  return HALOPS_UNSUPPORTED;
}

/* `dims` has room for the tensor's rank, and outlives the buffer. HALOPS_UNSUPPORTED for a tensor on a
 * device, or with a stride past 32 bits. */
static inline halops_status halops_to_halide(const halops_tensor* from, struct halide_dimension_t* dims,
                                             struct halide_buffer_t* to) {
  const int32_t rank = from->shape.rank;
  if (rank < 0 || rank > HALOPS_MAX_RANK || halops_dtype_size(from->dtype) == 0)
    return HALOPS_INVALID_ARGUMENT;
  if (from->device.type != HALOPS_DEVICE_CPU) return HALOPS_UNSUPPORTED;
  for (int32_t axis = 0; axis < rank; ++axis) {
    struct halide_dimension_t* dim = &dims[rank - 1 - axis];
    dim->min = 0;
    dim->extent = (int32_t)from->shape.extents[axis];
    dim->stride = (int32_t)from->strides[axis];
    dim->flags = 0;
    if (dim->extent != from->shape.extents[axis] || dim->stride != from->strides[axis])
      return HALOPS_UNSUPPORTED;
  }
  memset((void*)to, 0, sizeof *to);
  to->host = (uint8_t*)from->data;
  halops_set_halide_type(from->dtype, &to->type);
  to->dimensions = rank;
  to->dim = dims;
  return HALOPS_OK;
}

#endif
