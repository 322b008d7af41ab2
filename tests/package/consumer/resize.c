/* Calls uint8 resize. With the argument "only", it also expects that the package has nothing else. */
#include <halops/halops.h>
#include <stdio.h>
#include <string.h>

static int failure(const char* what, const halops_context* context) {
  (void)fprintf(stderr, "%s: %s\n", what, context->message);
  return 1;
}

int main(int argc, char** argv) {
  static uint8_t frame[128][256][3];
  static uint8_t half[64][128][3];
  static float floats[64][128][3];
  for (int column = 0; column < 256; ++column) {
    for (int row = 0; row < 128; ++row) memset(frame[row][column], row % 2 * 20 + column / 2, 3);
  }

  halops_context context = {.struct_size = sizeof context};
  halops_resize_options options = {.struct_size = sizeof options, .layout = "HWC", .scales = {2, {0.5, 0.5}}};
  const halops_tensor x = halops_dense_tensor(frame, HALOPS_UINT8, (halops_shape){3, {128, 256, 3}});
  halops_shape shape;
  if (halops_resize_shape(&context, &x.shape, &options, &shape) != HALOPS_OK)
    return failure("query", &context);
  const halops_tensor y = halops_dense_tensor(half, HALOPS_UINT8, shape);
  if (halops_resize(&context, &x, &options, &y) != HALOPS_OK) return failure("resize", &context);
  for (int i = 0; i < 64 * 128; ++i) {
    if (half[i / 128][i % 128][i % 3] != i % 128 + 10) return failure("a pixel is wrong", &context);
  }
  if (argc < 2 || strcmp(argv[1], "only") != 0) return 0;

  if (halops_pad(&context, &x, NULL, NULL, &y) != HALOPS_UNSUPPORTED ||
      strcmp(context.message, "pad: this package leaves the operator out; it has resize") != 0)
    return failure("an operator that was left out", &context);
  halops_tensor on_gpu[] = {x, y};
  on_gpu[0].device.type = on_gpu[1].device.type = HALOPS_DEVICE_CUDA;
  if (halops_resize(&context, &on_gpu[0], &options, &on_gpu[1]) != HALOPS_UNSUPPORTED)
    return failure("a device that was left out", &context);
  const halops_tensor z = halops_dense_tensor(floats, HALOPS_FLOAT32, shape);
  options.out_dtype = HALOPS_FLOAT32;
  if (halops_resize(&context, &x, &options, &z) != HALOPS_UNSUPPORTED || !strstr(context.message, "float32"))
    return failure("a type that was left out", &context);
  return 0;
}
