/* Usage: thumbnail fixed|planned CALLS
 * Times one resize on one thread, as a fixed pipeline or as a kept plan, and prints a checksum of its result.
 * Compiled with ONLY_FIXED, it has no use for the planner. */
#include <halops/adapters/halide.h>
#include <halops/halops.h>
#include <halops/pipelines/halops_thumbnail.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static uint8_t frame[1080 * 1920 * 3];
static uint8_t small[224 * 224 * 3];

static halops_status run_fixed(halops_context* context, const halops_tensor* x, const halops_tensor* y,
                               long calls) {
  halide_dimension_t dims[2][3];
  halide_buffer_t buffers[2];
  void* arguments[] = {&buffers[0], &buffers[1]};
  halops_status status =
      halops_to_halide(x, dims[0], &buffers[0]) | halops_to_halide(y, dims[1], &buffers[1]);
  while (status == HALOPS_OK && calls-- > 0)
    status = halops_pipeline_run(context, halops_thumbnail_argv, arguments);
  return status;
}

#ifndef ONLY_FIXED
static halops_status run_planned(halops_context* context, const halops_tensor* x, const halops_tensor* y,
                                 long calls) {
  const halops_resize_options options = {
      .struct_size = sizeof options, .layout = "HWC", .sizes = {2, {224, 224}}, .like = HALOPS_LIKE_PILLOW};
  halops_plan* plan = NULL;
  halops_status status = halops_resize_plan(context, x, &options, y, &plan);
  while (status == HALOPS_OK && calls-- > 0) status = halops_plan_run(context, plan, x, 1, y);
  halops_plan_destroy(plan);
  return status;
}
#endif

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  for (uint32_t i = 0; i < sizeof frame; ++i) frame[i] = (uint8_t)(i * i >> 9);
  const halops_tensor x = halops_dense_tensor(frame, HALOPS_UINT8, (halops_shape){3, {1080, 1920, 3}});
  const halops_tensor y = halops_dense_tensor(small, HALOPS_UINT8, (halops_shape){3, {224, 224, 3}});
  halops_context context = {.struct_size = sizeof context, .threads = 1};
  const long calls = strtol(argv[2], NULL, 10);

  const clock_t start = clock();
#ifdef ONLY_FIXED
  const halops_status status = run_fixed(&context, &x, &y, calls);
#else
  const halops_status status =
      (strcmp(argv[1], "fixed") == 0 ? run_fixed : run_planned)(&context, &x, &y, calls);
#endif
  const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
  (void)fprintf(stderr, "%s: %.0f microseconds a call %s\n", argv[1], 1e6 * seconds / (double)calls,
                context.message);

  uint32_t checksum = 0;
  for (size_t i = 0; i < sizeof small; ++i) checksum = checksum * 31 + small[i];
  printf("%u\n", (unsigned)checksum);
  return status;
}
