#include "operators/operators.h"

#include "shapes/numbers.h"
#include "shapes/refusal.h"

namespace halops::glue {

halops_dtype output_dtype(const halops_tensor& x, halops_dtype out_dtype, bool only_moves,
                          bool may_be_int32) {
  const halops_dtype dtype = out_dtype == HALOPS_DTYPE_UNSET ? x.dtype : out_dtype;
  const bool is_arithmetic =
      is_floating(x.dtype) || (x.dtype != HALOPS_BOOL && halops_dtype_size(x.dtype) <= 2);
  if (!is_arithmetic && !(only_moves && dtype == x.dtype)) {
    refuse("x has dtype ", halops_dtype_name(x.dtype),
           ", expected a floating type or an integer of 8 or 16 bits");
  }
  if (dtype != x.dtype && dtype != HALOPS_FLOAT32 && !(may_be_int32 && dtype == HALOPS_INT32)) {
    refuse("out_dtype is ", halops_dtype_name(dtype), ", expected x's ", halops_dtype_name(x.dtype),
           may_be_int32 ? ", int32" : "", x.dtype == HALOPS_FLOAT32 ? "" : " or float32");
  }
  return dtype;
}

}  // namespace halops::glue
