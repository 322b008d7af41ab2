#include "c99_caller.h"

halops_status double_in_c(uint8_t* pixels, int64_t height, int64_t width, uint8_t* doubled) {
  halops_context context = {.struct_size = sizeof context};
  const halops_resize_options options = {
      .struct_size = sizeof options, .scales = {2, {2, 2}}, .mode = HALOPS_RESIZE_NEAREST};
  const halops_tensor x = halops_dense_tensor(pixels, HALOPS_UINT8, (halops_shape){2, {height, width}});

  halops_shape shape;
  const halops_status status = halops_resize_shape(&context, &x.shape, &options, &shape);
  if (status != HALOPS_OK) return status;

  const halops_tensor y = halops_dense_tensor(doubled, HALOPS_UINT8, shape);
  return halops_resize(&context, &x, &options, &y);
}
