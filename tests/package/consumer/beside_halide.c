/* An app with a Halide runtime, a pipeline and handlers of its own. Each side must use only its own. */
#include <halops/adapters/halide.h>
#include <halops/halops.h>
#include <halops/pipelines/halops_affine_grid_general_x86_64.h>
#include <stdio.h>

/* Copies five dimensions of uint8, in parallel. */
int app_copy(halide_buffer_t* input, halide_buffer_t* output);

static int errors, loops, allocations;

static void on_error(void* user, const char* message) {
  (void)user, (void)message;
  ++errors;
}

static int on_loop(void* user, halide_task_t task, int first, int count, uint8_t* closure) {
  ++loops;
  for (int i = first; i < first + count; ++i) task(user, i, closure);
  return 0;
}

static void* on_malloc(void* user, size_t bytes) {
  ++allocations;
  return halide_default_malloc(user, bytes);
}

static int expect(bool holds, const char* what) {
  if (!holds) (void)fprintf(stderr, "Expected that %s\n", what);
  return !holds;
}

typedef struct Buffer {
  halide_buffer_t raw;
  halide_dimension_t dims[HALOPS_MAX_RANK];
} Buffer;

static halide_buffer_t* wrap(Buffer* buffer, void* data, halops_dtype dtype, halops_shape shape) {
  const halops_tensor tensor = halops_dense_tensor(data, dtype, shape);
  return halops_to_halide(&tensor, buffer->dims, &buffer->raw) == HALOPS_OK ? &buffer->raw : NULL;
}

static int call_halops(void) {
  static uint8_t image[300][400];
  static uint8_t larger[600][800];
  const halops_resize_options options = {.struct_size = sizeof options, .scales = {2, {2, 2}}};
  const halops_tensor x = halops_dense_tensor(image, HALOPS_UINT8, (halops_shape){2, {300, 400}});
  const halops_tensor y = halops_dense_tensor(larger, HALOPS_UINT8, (halops_shape){2, {600, 800}});
  int failures = expect(halops_resize(NULL, &x, &options, &y) == HALOPS_OK, "resize runs");

  /* One of the library's own pipelines, called directly. */
  float linear[] = {1, 0, 0, 1};
  float shift[] = {10, 20};
  float grid[2][2] = {{0}};
  Buffer buffers[3];
  wrap(&buffers[0], linear, HALOPS_FLOAT32, (halops_shape){3, {1, 2, 2}});
  wrap(&buffers[1], shift, HALOPS_FLOAT32, (halops_shape){2, {1, 2}});
  wrap(&buffers[2], grid, HALOPS_FLOAT32, (halops_shape){5, {1, 1, 1, 2, 2}});
  int status =
      halops_affine_grid_general_x86_64(&buffers[0].raw, &buffers[1].raw, false, 2, 1, 1, &buffers[2].raw);
  failures += expect(status == 0 && grid[0][0] == 9.5F && grid[1][0] == 10.5F && grid[1][1] == 20,
                     "the grid is right");
  status = halops_affine_grid_general_x86_64(&buffers[0].raw, NULL, false, 2, 1, 1, &buffers[2].raw);
  return failures +
         expect(status == halide_error_code_buffer_argument_is_null, "a pipeline returns its error");
}

int main(void) {
  halide_set_error_handler(on_error);
  halide_set_custom_do_par_for(on_loop);
  halide_set_custom_malloc(on_malloc);
  int failures = call_halops();
  failures += expect(errors + loops + allocations == 0, "halops uses none of the app's handlers");

  uint8_t from[2 * 64] = {[127] = 5};
  uint8_t to[2 * 64] = {0};
  const halops_shape shape = {5, {2, 1, 64, 1, 1}};
  Buffer buffers[2];
  halide_buffer_t* input = wrap(&buffers[0], from, HALOPS_UINT8, shape);
  failures +=
      expect(app_copy(input, wrap(&buffers[1], to, HALOPS_UINT8, shape)) == 0 && to[127] == 5 && loops > 0,
             "the app's pipeline runs on the app's threads");
  /* app_copy comes from a generator of halops, and so fails silently. Other pipelines report like this. */
  failures += expect(halide_error_buffer_argument_is_null(NULL, "output") != 0 && errors == 1,
                     "the app's error goes to the app's handler");
  failures +=
      expect(halide_set_error_handler(NULL) == on_error && halide_set_custom_do_par_for(NULL) == on_loop &&
                 halide_set_custom_malloc(NULL) == on_malloc,
             "the app's handlers are still in place");
  return failures;
}
