// The part of CUDA's driver API that halops calls. It is loaded when first needed, so that neither building
// nor running on a CPU takes any of CUDA.
#ifndef HALOPS_EXECUTION_DEVICES_CUDA_DRIVER_H
#define HALOPS_EXECUTION_DEVICES_CUDA_DRIVER_H

#include <cstddef>
#include <cstdint>
#include <memory>

namespace halops::glue::cuda {

using Context = void*;
using Stream = void*;
using Module = void*;
using Entry = void*;  // A kernel in a module.
using Address = uint64_t;

// Each throws if it fails.
template <typename... Arguments>
struct Function {
  const char* name;
  int (*unchecked)(Arguments...) = nullptr;

  void operator()(Arguments... arguments) const;
};

struct Driver {
  Function<unsigned> init{"cuInit"};
  Function<int*> device_count{"cuDeviceGetCount"};
  Function<Context*, int> retain_primary_context{"cuDevicePrimaryCtxRetain"};
  Function<Context*> current_context{"cuCtxGetCurrent"};
  Function<int*> current_device{"cuCtxGetDevice"};
  Function<Context, uint64_t*> context_id{"cuCtxGetId"};
  Function<Context> push_context{"cuCtxPushCurrent_v2"};
  Function<Context*> pop_context{"cuCtxPopCurrent_v2"};
  Function<> synchronize_context{"cuCtxSynchronize"};
  Function<Stream*, unsigned> create_stream{"cuStreamCreate"};
  Function<Stream> destroy_stream{"cuStreamDestroy_v2"};
  Function<Stream> synchronize_stream{"cuStreamSynchronize"};
  Function<Stream, Context*> stream_context{"cuStreamGetCtx"};
  Function<Stream, int*> stream_is_capturing{"cuStreamIsCapturing"};
  Function<int*> exchange_capture_mode{"cuThreadExchangeStreamCaptureMode"};
  Function<Module*, const void*, unsigned, int*, void**> load_module{"cuModuleLoadDataEx"};
  Function<Module> unload_module{"cuModuleUnload"};
  Function<Entry*, Module, const char*> find_entry{"cuModuleGetFunction"};
  Function<Entry, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, Stream, void**,
           void**>
      launch{"cuLaunchKernel"};
  Function<int, const char**> error_name{"cuGetErrorName"};
  Function<Address*, size_t> allocate{"cuMemAlloc_v2"};
  Function<Address> release{"cuMemFree_v2"};
  Function<Address, const void*, size_t, Stream> copy_to_device{"cuMemcpyHtoDAsync_v2"};
  Function<void*, Address, size_t> copy_to_host{"cuMemcpyDtoH_v2"};
};

// Throws HALOPS_UNSUPPORTED on a machine without a driver or a GPU.
const Driver& driver();

[[noreturn]] void fail_with(const char* function, int result);

template <typename... Arguments>
void Function<Arguments...>::operator()(Arguments... arguments) const {
  if (const int result = unchecked(arguments...)) fail_with(name, result);
}

// The stream's own context; for a default stream the thread's, if that is on this device, or else the
// device's primary one, which CUDA's runtime uses.
Context context_for(int32_t device, Stream stream);

// Unique for the life of the process, where a new context may get the address of a dead one.
uint64_t id_of(Context context);

class ScopedContext {
 public:
  explicit ScopedContext(Context context) { driver().push_context(context); }
  ScopedContext(const ScopedContext&) = delete;
  ScopedContext& operator=(const ScopedContext&) = delete;
  ~ScopedContext();
};

// Lets this thread allocate and load while some stream is being recorded in a graph.
class ScopedBesideGraphs {
 public:
  ScopedBesideGraphs() { driver().exchange_capture_mode(&mode_); }
  ScopedBesideGraphs(const ScopedBesideGraphs&) = delete;
  ScopedBesideGraphs& operator=(const ScopedBesideGraphs&) = delete;
  ~ScopedBesideGraphs() { driver().exchange_capture_mode.unchecked(&mode_); }

 private:
  int mode_ = 2;  // CU_STREAM_CAPTURE_MODE_RELAXED
};

// Device memory with a copy of these bytes, which waits for no other work. Freeing it waits for all.
std::shared_ptr<void> upload(Context context, const void* bytes, size_t count);

}  // namespace halops::glue::cuda

#endif
