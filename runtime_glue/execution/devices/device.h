// Where the GPU kernels run. A build has one kind of device: cuda.cpp, opencl.cpp or none.cpp.
#ifndef HALOPS_EXECUTION_DEVICES_DEVICE_H
#define HALOPS_EXECUTION_DEVICES_DEVICE_H

#include <HalideRuntime.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "halops/types.h"

namespace halops::glue {

class Device {
 public:
  virtual ~Device() = default;

  // A copy in the device's memory, which is complete for every stream.
  virtual std::shared_ptr<void> upload(const std::vector<uint8_t>& bytes) = 0;

  // Calls a kernel so that it launches on the stream. Each buffer comes with its device address as `host`.
  virtual void launch(halide_buffer_t* buffers, size_t count, void* stream,
                      const std::function<void()>& kernel) = 0;

  // Whether launches on the stream go into a graph, which may run them at any later time.
  virtual bool is_recording(void* stream) = 0;
};

// The target of this build's GPU kernels, and whether this machine runs them.
halops_target device_target();
bool device_is_available();

// The one that a call from this thread uses, for tensors on the device with this index.
Device& device_for(int32_t index, void* stream);

// Waits for that one, and frees the code that the library has loaded there.
void release_device(int32_t index, void* stream);

}  // namespace halops::glue

#endif
