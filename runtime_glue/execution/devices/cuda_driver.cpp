#include "execution/devices/cuda_driver.h"

#include <dlfcn.h>

#include <map>
#include <mutex>

#include "base/refusal.h"

namespace halops::glue::cuda {
namespace {

constexpr int kOutOfMemory = 2;
constexpr unsigned kNonBlocking = 1;

// The null stream, CU_STREAM_LEGACY and CU_STREAM_PER_THREAD belong to whichever context is current.
bool is_default(Stream stream) { return reinterpret_cast<uintptr_t>(stream) <= 2; }

const char* name_of(const Driver& loaded, int result) {
  const char* name = nullptr;
  return loaded.error_name.unchecked(result, &name) == 0 ? name : "an unknown error";
}

Driver load() {
  void* library = dlopen("libcuda.so.1", RTLD_NOW);
  if (library == nullptr)
    fail(HALOPS_UNSUPPORTED, "CUDA needs NVIDIA's driver, and libcuda.so.1 was not found");
  const auto find = [&](auto&... functions) {
    const auto find_one = [&](auto& function) {
      function.unchecked = reinterpret_cast<decltype(function.unchecked)>(dlsym(library, function.name));
      if (function.unchecked == nullptr)
        fail(HALOPS_UNSUPPORTED, "the driver lacks ", function.name, ", expected one for CUDA 12 or later");
    };
    (find_one(functions), ...);
  };
  Driver d;
  find(d.init, d.device_count, d.retain_primary_context, d.current_context, d.current_device, d.context_id,
       d.push_context, d.pop_context, d.synchronize_context, d.create_stream, d.destroy_stream,
       d.synchronize_stream, d.stream_context, d.stream_is_capturing, d.exchange_capture_mode, d.load_module,
       d.unload_module, d.find_entry, d.launch, d.error_name, d.allocate, d.release, d.copy_to_device,
       d.copy_to_host);
  if (const int result = d.init.unchecked(0))
    fail(HALOPS_UNSUPPORTED, "CUDA's driver cannot run here: ", name_of(d, result));
  return d;
}

// Retained once, and for good.
Context primary_context(int32_t device) {
  static std::mutex mutex;
  static std::map<int32_t, Context> retained;
  const std::lock_guard lock(mutex);
  if (const auto found = retained.find(device); found != retained.end()) return found->second;
  int count = 0;
  driver().device_count(&count);
  if (device < 0 || device >= count)
    refuse("x is on CUDA device ", device, ", expected one of this machine's ", count);
  Context context = nullptr;
  driver().retain_primary_context(&context, device);
  return retained[device] = context;
}

int current_device() {
  int device = 0;
  driver().current_device(&device);
  return device;
}

}  // namespace

const Driver& driver() {
  static const Driver loaded = load();
  return loaded;
}

void fail_with(const char* function, int result) {
  fail(result == kOutOfMemory ? HALOPS_OUT_OF_MEMORY : HALOPS_DEVICE_ERROR, function, " failed with ",
       name_of(driver(), result));
}

Context context_for(int32_t device, Stream stream) {
  Context context = nullptr;
  if (is_default(stream)) {
    driver().current_context(&context);
    return context != nullptr && current_device() == device ? context : primary_context(device);
  }
  driver().stream_context(stream, &context);
  const ScopedContext scope(context);
  if (current_device() != device)
    refuse("context.stream is on CUDA device ", current_device(), ", expected the tensors' device ", device);
  return context;
}

uint64_t id_of(Context context) {
  uint64_t id = 0;
  driver().context_id(context, &id);
  return id;
}

ScopedContext::~ScopedContext() {
  Context popped = nullptr;
  driver().pop_context.unchecked(&popped);
}

std::shared_ptr<void> upload(Context context, const void* bytes, size_t count) {
  const ScopedContext scope(context);
  const ScopedBesideGraphs beside_graphs;
  const uint64_t id = id_of(context);
  Address address = 0;
  driver().allocate(&address, count);
  // NOLINTNEXTLINE(performance-no-int-to-ptr): tensors hold device addresses as pointers too.
  std::shared_ptr<void> memory(reinterpret_cast<void*>(address), [context, id, address](void* /*memory*/) {
    // A reset has freed it already.
    uint64_t current_id = 0;
    if (driver().context_id.unchecked(context, &current_id) != 0 || current_id != id) return;
    if (driver().push_context.unchecked(context) != 0) return;
    // Kernels that were launched earlier may still read it.
    driver().synchronize_context.unchecked();
    driver().release.unchecked(address);
    Context popped = nullptr;
    driver().pop_context.unchecked(&popped);
  });

  // A plain copy would wait for the default stream, and may return before other streams can see the bytes.
  Stream stream = nullptr;
  driver().create_stream(&stream, kNonBlocking);
  const std::unique_ptr<void, int (*)(Stream)> owner(stream, driver().destroy_stream.unchecked);
  driver().copy_to_device(address, bytes, count, stream);
  driver().synchronize_stream(stream);
  return memory;
}

}  // namespace halops::glue::cuda
