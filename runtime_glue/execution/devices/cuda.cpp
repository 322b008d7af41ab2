// CUDA as the device. It also loads and launches the kernels, in place of Halide's runtime, which knows a
// context only by its address and would launch a dead one's code.
#include <HalideRuntimeCuda.h>

#include <array>
#include <exception>
#include <map>
#include <mutex>
#include <utility>

#include "execution/devices/cuda_driver.h"
#include "execution/devices/device.h"

namespace halops::glue {
namespace {

using cuda::driver;

class CudaDevice;

// What a kernel's host code needs to launch, and why it failed: no exception can pass through that code.
struct Launching {
  CudaDevice* device;
  cuda::Stream stream;
  std::exception_ptr failure = nullptr;
};

thread_local Launching* launching = nullptr;

// One context.
class CudaDevice final : public Device {
 public:
  explicit CudaDevice(cuda::Context context) : context_(context) {}

  std::shared_ptr<void> upload(const std::vector<uint8_t>& bytes) override {
    return cuda::upload(context_, bytes.data(), bytes.size());
  }

  void launch(halide_buffer_t* buffers, size_t count, void* stream,
              const std::function<void()>& kernel) override {
    for (halide_buffer_t* buffer = buffers; buffer != buffers + count; ++buffer) {
      buffer->device = reinterpret_cast<uintptr_t>(std::exchange(buffer->host, nullptr));
      buffer->device_interface = halide_cuda_device_interface();
    }
    const cuda::ScopedContext scope(context_);
    Launching call{this, stream};
    launching = &call;
    try {
      kernel();
    } catch (...) {
      if (!call.failure) call.failure = std::current_exception();
    }
    launching = nullptr;
    if (call.failure) std::rethrow_exception(call.failure);
  }

  bool is_recording(void* stream) override {
    const cuda::ScopedContext scope(context_);
    int status = 0;
    driver().stream_is_capturing(stream, &status);
    return status != 0;
  }

  // Both strings are constants of the kernel, so their addresses tell them apart.
  cuda::Entry entry(const char* ptx, const char* name) {
    const std::lock_guard lock(mutex_);
    Code& code = code_[ptx];
    cuda::Entry& found = code.entries[name];
    if (found != nullptr) return found;
    const cuda::ScopedBesideGraphs beside_graphs;
    if (code.module == nullptr) code.module = load(ptx);
    cuda::Entry loaded = nullptr;
    driver().find_entry(&loaded, code.module, name);
    return found = loaded;
  }

  void release() {
    const cuda::ScopedContext scope(context_);
    driver().synchronize_context();
    const std::lock_guard lock(mutex_);
    for (const auto& [ptx, code] : std::exchange(code_, {})) {
      if (code.module != nullptr) driver().unload_module(code.module);
    }
  }

 private:
  struct Code {
    cuda::Module module = nullptr;
    std::map<const char*, cuda::Entry> entries;
  };

  // With 64 registers at most, as in Halide's own runtime, so that 1024 threads fit on a multiprocessor.
  static cuda::Module load(const char* ptx) {
    int most_registers = 0;                     // CU_JIT_MAX_REGISTERS
    void* value = reinterpret_cast<void*>(64);  // NOLINT(performance-no-int-to-ptr): as the driver takes it.
    cuda::Module module = nullptr;
    driver().load_module(&module, ptx, 1, &most_registers, &value);
    return module;
  }

  cuda::Context context_;
  std::mutex mutex_;
  std::map<const char*, Code> code_;
};

CudaDevice& device_of(cuda::Context context) {
  static std::mutex mutex;
  // Never destroyed: at exit, the driver may be gone already.
  static auto* const by_id = new std::map<uint64_t, CudaDevice>;
  const uint64_t id = cuda::id_of(context);
  const std::lock_guard lock(mutex);
  return by_id->try_emplace(id, context).first->second;
}

}  // namespace

halops_target device_target() { return HALOPS_TARGET_CUDA; }

bool device_is_available() {
  try {
    int count = 0;
    driver().device_count(&count);
    return count > 0;
  } catch (const std::exception&) {
    return false;
  }
}

Device& device_for(int32_t index, void* stream) { return device_of(cuda::context_for(index, stream)); }

void release_device(int32_t index, void* stream) { device_of(cuda::context_for(index, stream)).release(); }

// These replace weak definitions in Halide's runtime. A kernel's state is just its PTX.
extern "C" {

int halide_cuda_initialize_kernels(void* /*user_context*/, void** state_ptr, const char* src, int /*size*/) {
  __atomic_store_n(state_ptr, const_cast<char*>(src), __ATOMIC_RELAXED);
  return 0;
}

void halide_cuda_finalize_kernels(void* /*user_context*/, void* /*state_ptr*/) {}

// NOLINTBEGIN(readability-non-const-parameter): Halide's signature.
int halide_cuda_run(void* /*user_context*/, void* state_ptr, const char* entry_name, int blocksX, int blocksY,
                    int blocksZ, int threadsX, int threadsY, int threadsZ, int shared_mem_bytes,
                    size_t arg_sizes[], void* args[], int8_t arg_is_buffer[]) {
  if (launching == nullptr) return halide_error_code_no_device_interface;
  try {
    std::array<void*, 256> arguments;
    for (size_t i = 0; arg_sizes[i] != 0; ++i)
      arguments.at(i) = arg_is_buffer[i] != 0 ? &static_cast<halide_buffer_t*>(args[i])->device : args[i];
    driver().launch(launching->device->entry(static_cast<const char*>(state_ptr), entry_name), blocksX,
                    blocksY, blocksZ, threadsX, threadsY, threadsZ, shared_mem_bytes, launching->stream,
                    arguments.data(), nullptr);
    return 0;
  } catch (...) {
    launching->failure = std::current_exception();
    return halide_error_code_gpu_device_error;
  }
}
// NOLINTEND(readability-non-const-parameter)

}  // extern "C"

}  // namespace halops::glue
