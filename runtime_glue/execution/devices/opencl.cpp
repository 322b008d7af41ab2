// OpenCL as the device, to test the GPU schedules on a CPU. PoCL runs kernels on the host's own memory, so
// every tensor is taken to be in it, whichever device it names.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <HalideRuntimeOpenCL.h>

#include <utility>

#include "base/refusal.h"
#include "execution/devices/device.h"

extern "C" int halide_acquire_cl_context(void* user, cl_context* context, cl_command_queue* queue,
                                         bool create);
extern "C" int halide_release_cl_context(void* user);

namespace halops::glue {
namespace {

class OpenClDevice final : public Device {
 public:
  OpenClDevice() {
    if (!device_is_available())
      fail(HALOPS_UNSUPPORTED, "this machine has no OpenCL platform, expected PoCL");
    int major = 0;
    int minor = 0;
    halide_opencl_device_interface()->compute_capability(nullptr, &major,
                                                         &minor);  // Makes Halide load OpenCL.
    halide_acquire_cl_context(nullptr, &context_, &queue_, /*create=*/true);
    halide_release_cl_context(nullptr);
  }

  std::shared_ptr<void> upload(const std::vector<uint8_t>& bytes) override {
    const auto copy = std::make_shared<std::vector<uint8_t>>(bytes);
    return {copy, copy->data()};
  }

  void launch(halide_buffer_t* buffers, size_t count, void* /*stream*/,
              const std::function<void()>& kernel) override {
    const auto unwrap = [&](halide_buffer_t* first) {
      clFinish(queue_);
      for (halide_buffer_t* buffer = first; buffer != first + count; ++buffer) {
        if (buffer->device == 0) continue;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): Halide holds the handle as an integer.
        clReleaseMemObject(reinterpret_cast<cl_mem>(halide_opencl_get_cl_mem(nullptr, buffer)));
        halide_opencl_detach_cl_mem(nullptr, buffer);
      }
    };
    const std::unique_ptr<halide_buffer_t, decltype(unwrap)> wrapped(buffers, unwrap);
    for (halide_buffer_t* buffer = buffers; buffer != buffers + count; ++buffer) {
      // Only its address counts: as in CUDA, a kernel reaches all around that.
      cl_int error = CL_SUCCESS;
      cl_mem memory =
          clCreateBuffer(context_, CL_MEM_USE_HOST_PTR, 1, std::exchange(buffer->host, nullptr), &error);
      if (error != CL_SUCCESS) fail(HALOPS_DEVICE_ERROR, "clCreateBuffer failed with ", error);
      halide_opencl_wrap_cl_mem(nullptr, buffer, reinterpret_cast<uintptr_t>(memory));
    }
    kernel();
  }

  bool is_recording(void* /*stream*/) override { return false; }

 private:
  cl_context context_ = nullptr;
  cl_command_queue queue_ = nullptr;
};

}  // namespace

halops_target device_target() { return HALOPS_TARGET_OPENCL; }

bool device_is_available() {
  cl_uint platforms = 0;
  return clGetPlatformIDs(0, nullptr, &platforms) == CL_SUCCESS && platforms > 0;
}

Device& device_for(int32_t /*index*/, void* /*stream*/) {
  static OpenClDevice device;
  return device;
}

void release_device(int32_t /*index*/, void* /*stream*/) {}

}  // namespace halops::glue
