/* The halops C API. C99. docs/operators.md gives each operator's formula and types.
 *
 * The caller owns all tensors. The output has the shape that the operator's query (halops/shapes.h) gives
 * and the input's type, or `out_dtype` if that is set. It must not overlap an input or itself.
 *
 * A refused call returns a status, explains it in the context's message, and leaves the output untouched.
 * Nothing aborts or prints. Every function may be called from many threads at once, and a call on the CPU
 * has finished when it returns. Null options mean the defaults.
 *
 * A call's tensors are all on one device, except that a mask may stay on the CPU. On a CUDA device, the call
 * queues its work on the context's stream and returns: see docs/cuda.md. */
#ifndef HALOPS_HALOPS_H
#define HALOPS_HALOPS_H

#include "halops/options.h"
#include "halops/shapes.h"
#include "halops/types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- One-shot calls: make a plan and run it ---- */

halops_status halops_resize(halops_context* context, const halops_tensor* x,
                            const halops_resize_options* options, const halops_tensor* y);
/* Grids and thetas are float32. */
halops_status halops_grid_sample(halops_context* context, const halops_tensor* x, const halops_tensor* grid,
                                 const halops_grid_sample_options* options, const halops_tensor* y);
halops_status halops_affine_grid(halops_context* context, const halops_tensor* theta,
                                 const halops_affine_grid_options* options, const halops_tensor* grid);
halops_status halops_affine_sample(halops_context* context, const halops_tensor* x,
                                   const halops_tensor* theta, const halops_affine_sample_options* options,
                                   const halops_tensor* y);
/* The filter is weights of x's type and rank 3, or a bool mask of rank 2. */
halops_status halops_dilation2d(halops_context* context, const halops_tensor* x, const halops_tensor* filter,
                                const halops_morphology_options* options, const halops_tensor* y);
halops_status halops_erosion2d(halops_context* context, const halops_tensor* x, const halops_tensor* filter,
                               const halops_morphology_options* options, const halops_tensor* y);
/* `value` is null, or one element of x's type in place of the `value` attribute. */
halops_status halops_pad(halops_context* context, const halops_tensor* x, const halops_tensor* value,
                         const halops_pad_options* options, const halops_tensor* y);
halops_status halops_depth_to_space(halops_context* context, const halops_tensor* x,
                                    const halops_block_options* options, const halops_tensor* y);
halops_status halops_space_to_depth(halops_context* context, const halops_tensor* x,
                                    const halops_block_options* options, const halops_tensor* y);
/* `frames` is an array of `frame_count` uint8 tensors, which may differ in size. */
halops_status halops_preprocess(halops_context* context, const halops_tensor* frames, int32_t frame_count,
                                const halops_preprocess_options* options, const halops_tensor* y);

/* ---- Plans ----
 *
 * A plan holds what a call works out before it touches a pixel: validation, tap tables and the choice of
 * kernel. It fits any tensors with the types, devices, shapes and strides that it was made for. Making one
 * reads no tensor's data, except that of a mask on the CPU, which becomes part of the plan. On a device it
 * belongs to the CUDA context that it was made in, and destroying it waits for that context's work. */
typedef struct halops_plan halops_plan;

halops_status halops_resize_plan(halops_context* context, const halops_tensor* x,
                                 const halops_resize_options* options, const halops_tensor* y,
                                 halops_plan** plan);
halops_status halops_grid_sample_plan(halops_context* context, const halops_tensor* x,
                                      const halops_tensor* grid, const halops_grid_sample_options* options,
                                      const halops_tensor* y, halops_plan** plan);
halops_status halops_affine_grid_plan(halops_context* context, const halops_tensor* theta,
                                      const halops_affine_grid_options* options, const halops_tensor* grid,
                                      halops_plan** plan);
halops_status halops_affine_sample_plan(halops_context* context, const halops_tensor* x,
                                        const halops_tensor* theta,
                                        const halops_affine_sample_options* options, const halops_tensor* y,
                                        halops_plan** plan);
halops_status halops_dilation2d_plan(halops_context* context, const halops_tensor* x,
                                     const halops_tensor* filter, const halops_morphology_options* options,
                                     const halops_tensor* y, halops_plan** plan);
halops_status halops_erosion2d_plan(halops_context* context, const halops_tensor* x,
                                    const halops_tensor* filter, const halops_morphology_options* options,
                                    const halops_tensor* y, halops_plan** plan);
halops_status halops_pad_plan(halops_context* context, const halops_tensor* x, const halops_tensor* value,
                              const halops_pad_options* options, const halops_tensor* y, halops_plan** plan);
halops_status halops_depth_to_space_plan(halops_context* context, const halops_tensor* x,
                                         const halops_block_options* options, const halops_tensor* y,
                                         halops_plan** plan);
halops_status halops_space_to_depth_plan(halops_context* context, const halops_tensor* x,
                                         const halops_block_options* options, const halops_tensor* y,
                                         halops_plan** plan);
halops_status halops_preprocess_plan(halops_context* context, const halops_tensor* frames,
                                     int32_t frame_count, const halops_preprocess_options* options,
                                     const halops_tensor* y, halops_plan** plan);

/* `inputs` are the operator's input tensors, in order. Many threads may run one plan at once. The plan keeps
 * its scratch memory, so a run allocates only if it has more threads, or more runs beside it, than any
 * before. */
halops_status halops_plan_run(halops_context* context, const halops_plan* plan, const halops_tensor* inputs,
                              int32_t input_count, const halops_tensor* output);
void halops_plan_destroy(halops_plan* plan);

/* Frees the code and tables that are kept in the CUDA context that a call on this device would use. No other
 * call may be using that context. It waits for the context's work, and graphs that recorded calls end with
 * it. */
halops_status halops_release_device(halops_context* context, halops_device device);

/* ---- Generated pipelines ---- */

/* Calls the `_argv` form of a CPU pipeline in halops/pipelines/ with the context's threads and allocator, and
 * turns its error into a status and a message. */
halops_status halops_pipeline_run(halops_context* context, int (*pipeline)(void**), void** arguments);

/* ---- Kernels and targets ---- */

typedef struct halops_kernel {
  const char* name; /* Lives as long as the program. */
  halops_target target;
  bool tuned; /* False for a general kernel, which takes any strides and is built once, for the baseline. */
} halops_kernel;

/* The kernel that does the plan's main work. Its target is below the one asked for if it is a general
 * kernel, or if the rows are too short for wider vectors. Named "none" if the output is empty. */
halops_kernel halops_plan_kernel(const halops_plan* plan);

/* Every kernel in this build. The name is null for an index out of range. */
int32_t halops_kernel_count(void);
halops_kernel halops_kernel_at(int32_t index);

/* "auto", "x86-64", "avx2", "avx512", "neon", "cuda" or "opencl"; "unknown" for a value that is no target. */
const char* halops_target_name(halops_target target);
bool halops_target_is_built(halops_target target);
/* Built, and supported by this CPU and OS. For CUDA, this starts the driver to find out. */
bool halops_target_is_available(halops_target target);
/* What HALOPS_TARGET_AUTO stands for here, for tensors on the CPU. */
halops_target halops_default_target(void);
/* What 0 threads stands for: the HL_NUM_THREADS variable, or else the CPUs that this thread may run on, up to
 * the process's cgroup quota. */
int32_t halops_default_threads(void);

#ifdef __cplusplus
}
#endif

#endif
