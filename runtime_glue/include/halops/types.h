/* The plain data that every halops call is made of: statuses, tensors and the context. C99. */
#ifndef HALOPS_TYPES_H
#define HALOPS_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Of these headers. halops_version gives the library's. */
#define HALOPS_VERSION "0.2.0"

enum {
  HALOPS_MAX_RANK = 8,
  HALOPS_MAX_LIST = 2 * HALOPS_MAX_RANK,
  HALOPS_MAX_MESSAGE = 256,
  HALOPS_UNKNOWN = -1 /* An extent that is not known yet. Shape queries only. */
};

typedef int32_t halops_status;
enum {
  HALOPS_OK,
  HALOPS_INVALID_ARGUMENT, /* The call has no meaning, or is past a limit. */
  HALOPS_UNSUPPORTED,      /* This build or this machine cannot run the call. */
  HALOPS_OUT_OF_MEMORY,
  HALOPS_INTERNAL_ERROR,
  HALOPS_DEVICE_ERROR /* The driver failed, perhaps over earlier work of the caller's. */
};

typedef int32_t halops_dtype;
enum {
  HALOPS_DTYPE_UNSET, /* As `out_dtype`: the input's type. */
  HALOPS_BOOL,        /* One byte, zero for false. */
  HALOPS_INT8,
  HALOPS_UINT8,
  HALOPS_INT16,
  HALOPS_UINT16,
  HALOPS_INT32,
  HALOPS_UINT32,
  HALOPS_INT64,
  HALOPS_UINT64,
  HALOPS_FLOAT16,
  HALOPS_BFLOAT16,
  HALOPS_FLOAT32,
  HALOPS_FLOAT64
};

/* An instruction set. Within a family, a later one includes the earlier ones. */
typedef int32_t halops_target;
enum {
  HALOPS_TARGET_AUTO, /* The best one that the build, the CPU and the OS all support. */
  HALOPS_TARGET_X86_64,
  HALOPS_TARGET_AVX2,
  HALOPS_TARGET_AVX512,
  HALOPS_TARGET_NEON,
  HALOPS_TARGET_CUDA,   /* Taken for tensors on a CUDA device, and for no others. */
  HALOPS_TARGET_OPENCL, /* Only in the build that tests the GPU schedules. */
  HALOPS_TARGET_COUNT
};

typedef int32_t halops_device_type;
enum { HALOPS_DEVICE_CPU, HALOPS_DEVICE_CUDA };

typedef struct halops_device {
  halops_device_type type;
  int32_t index;
} halops_device;

/* Outermost axis first. Each extent is below 2^31. */
typedef struct halops_shape {
  int32_t rank;
  int64_t extents[HALOPS_MAX_RANK];
} halops_shape;

/* A view of memory that the caller owns. No slack is needed, and no byte outside the elements is touched.
 * Inputs are never written. On a device, `data` is aligned to an element; on the CPU it need not be. */
typedef struct halops_tensor {
  void* data; /* The element at index 0 of every axis. May be null if the tensor is empty. */
  halops_dtype dtype;
  halops_device device;
  halops_shape shape;
  int64_t strides[HALOPS_MAX_RANK]; /* In elements. May be negative, and zero in an input. */
} halops_tensor;

/* Where kernels get their scratch memory, possibly on several threads at once. `allocate` returns a block
 * aligned to 128 bytes, or null. Every block is released before the call returns. Set both functions, or
 * neither for the C library's heap. */
typedef struct halops_allocator {
  void* (*allocate)(void* user, size_t bytes);
  void (*release)(void* user, void* block);
  void* user;
} halops_allocator;

/* The host's threads, in place of the library's. `run` calls task(closure, i) once for each i below `count`,
 * in any order and on any threads, and returns when all have returned. No task waits for another, so running
 * them in turn is correct. `count` is at most the context's `threads`. */
typedef struct halops_thread_pool {
  void (*run)(void* user, void (*task)(void* closure, int32_t index), void* closure, int32_t count);
  void* user;
} halops_thread_pool;

/* How a call runs, and where its error message goes. One context serves one call at a time.
 * A null context means the defaults, with no message. */
typedef struct halops_context {
  size_t struct_size;
  char message[HALOPS_MAX_MESSAGE]; /* Set by every call: why it failed, or empty. */
  halops_target target;             /* Read when a plan is made. */
  int32_t threads;                  /* At most this many, the caller's included; 0 for the default. */
  halops_allocator scratch;
  void* stream; /* A CUstream or cudaStream_t, for tensors on a device. Null is the default stream. */
  halops_thread_pool pool;
} halops_context;

#endif
