#include "c99_caller.h"

halops_status double_in_c(uint8_t* pixels, int64_t height, int64_t width, uint8_t* doubled) {
  halops_context context = {.struct_size = sizeof context};
  const halops_resize_options options = {
      .struct_size = sizeof options, .scales = HALOPS_REALS(2, 2), .mode = HALOPS_RESIZE_NEAREST};
  const halops_tensor x = halops_dense_tensor(pixels, HALOPS_UINT8, (halops_shape){2, {height, width}});

  halops_shape shape;
  const halops_status status = halops_resize_shape(&context, &x.shape, &options, &shape);
  if (status != HALOPS_OK) return status;

  const halops_tensor y = halops_dense_tensor(doubled, HALOPS_UINT8, shape);
  return halops_resize(&context, &x, &options, &y);
}

/* GCC takes a bool in an initializer, where `true` has to mean on. */
#pragma GCC diagnostic ignored "-Wmissing-braces"
halops_resize_options options_in_c(void) {
  halops_resize_options options = {.struct_size = sizeof options,
                                   .sizes = HALOPS_INTS(224, 2),
                                   .exclude_outside = HALOPS_OFF,
#ifdef __clang__
                                   .antialias = HALOPS_ON
#else
                                   .antialias = true
#endif
  };
  options.alpha = HALOPS_ON;
  return options;
}

halops_status letterbox_in_c(halops_tensor image, halops_box box, int64_t side, uint8_t* square,
                             halops_mapping* back) {
  const halops_preprocess_options options = {.struct_size = sizeof options,
                                             .boxes = {.count = 1, .values = &box},
                                             .sizes = {2, {side, side}},
                                             .fit = HALOPS_FIT_LETTERBOX,
                                             .out_format = HALOPS_GRAY,
                                             .out_dtype = HALOPS_UINT8};
  halops_shape shape;
  halops_status status = halops_preprocess_shape(NULL, &image.shape, 1, &options, &shape);
  if (status == HALOPS_OK) status = halops_preprocess_mappings(NULL, &image.shape, 1, &options, back, 1);
  if (status != HALOPS_OK) return status;

  const halops_tensor y = halops_dense_tensor(square, HALOPS_UINT8, shape);
  return halops_preprocess(NULL, &image, 1, &options, &y);
}
