// CUDA as the device: points Halide's runtime at the caller's context and stream.
#include <HalideRuntimeCuda.h>

#include <map>
#include <mutex>
#include <utility>

#include "devices/cuda_driver.h"
#include "devices/device.h"
#include "shapes/refusal.h"

namespace halops::glue {
namespace {

using cuda::driver;

struct Destination {
  cuda::Context context;
  cuda::Stream stream;
};

// Null outside our calls, as when Halide's runtime cleans up at exit.
thread_local const Destination* destination = nullptr;

class ScopedDestination {
 public:
  explicit ScopedDestination(Destination where) : where_(where) { destination = &where_; }
  ScopedDestination(const ScopedDestination&) = delete;
  ScopedDestination& operator=(const ScopedDestination&) = delete;
  ~ScopedDestination() { destination = nullptr; }

 private:
  Destination where_;
};

bool install_hooks() {
  static const auto acquire_elsewhere = halide_set_cuda_acquire_context(nullptr);
  static const auto release_elsewhere = halide_set_cuda_release_context(nullptr);
  static const auto stream_elsewhere = halide_set_cuda_get_stream(nullptr);
  halide_set_cuda_acquire_context([](void* user, void** context, bool create) {
    if (destination == nullptr) return acquire_elsewhere(user, context, create);
    *context = destination->context;
    return 0;
  });
  halide_set_cuda_release_context(
      [](void* user) { return destination == nullptr ? release_elsewhere(user) : 0; });
  halide_set_cuda_get_stream([](void* user, void* context, void** stream) {
    if (destination == nullptr) return stream_elsewhere(user, context, stream);
    *stream = destination->stream;
    return 0;
  });
  return true;
}

// One context.
class CudaDevice final : public Device {
 public:
  CudaDevice(cuda::Context context, uint64_t id) : context_(context), id_(id) {
    [[maybe_unused]] static const bool installed = install_hooks();
  }

  uint64_t id() const { return id_; }

  std::shared_ptr<void> upload(const std::vector<uint8_t>& bytes) override {
    return cuda::upload(context_, bytes.data(), bytes.size());
  }

  void launch(halide_buffer_t* buffers, size_t count, void* stream,
              const std::function<void()>& kernel) override {
    for (halide_buffer_t* buffer = buffers; buffer != buffers + count; ++buffer) {
      buffer->device = reinterpret_cast<uintptr_t>(std::exchange(buffer->host, nullptr));
      buffer->device_interface = halide_cuda_device_interface();
    }
    const ScopedDestination scope({context_, stream});
    kernel();
  }

  bool is_recording(void* stream) override {
    const cuda::ScopedContext scope(context_);
    int status = 0;
    driver().stream_is_capturing(stream, &status);
    return status != 0;
  }

  void release() {
    plans.clear();
    const cuda::ScopedContext context(context_);
    driver().synchronize_context();
    const ScopedDestination scope({context_, nullptr});
    halide_device_release(nullptr, halide_cuda_device_interface());
  }

 private:
  cuda::Context context_;
  uint64_t id_;
};

// Never destroyed: at exit, the driver may be gone already.
struct Devices {
  std::mutex mutex;
  std::map<cuda::Context, CudaDevice> by_context;
};

Devices& devices() {
  static auto* const all = new Devices;
  return *all;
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

Device& device_for(int32_t index, void* stream) {
  cuda::Context context = cuda::context_for(index, stream);
  uint64_t id = 0;
  driver().context_id(context, &id);
  const std::lock_guard lock(devices().mutex);
  CudaDevice& device = devices().by_context.try_emplace(context, context, id).first->second;
  // Halide's runtime knows a context by its address, and would launch the dead one's code.
  if (device.id() != id) {
    fail(HALOPS_DEVICE_ERROR,
         "this CUDA context replaces one that was destroyed or reset, expected "
         "halops_release_device before that");
  }
  return device;
}

void release_device(int32_t index, void* stream) {
  static_cast<CudaDevice&>(device_for(index, stream)).release();
  cuda::Context context = cuda::context_for(index, stream);
  const std::lock_guard lock(devices().mutex);
  devices().by_context.erase(context);
}

}  // namespace halops::glue
