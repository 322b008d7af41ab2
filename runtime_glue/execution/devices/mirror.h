// A copy of a CPU tensor on the first CUDA device, for the command line and the tests.
#ifndef HALOPS_EXECUTION_DEVICES_MIRROR_H
#define HALOPS_EXECUTION_DEVICES_MIRROR_H

#include <cstddef>
#include <memory>

#include "halops/types.h"

namespace halops::glue::cuda {

// Keeps the strides, and so copies the gaps between elements too.
class Mirror {
 public:
  explicit Mirror(const halops_tensor& host);

  const halops_tensor& tensor() const { return tensor_; }

  // Waits for all work on the device.
  void copy_back() const;

 private:
  halops_tensor tensor_;
  char* host_ = nullptr;  // The lowest byte.
  size_t bytes_ = 0;
  std::shared_ptr<void> memory_;
};

void wait_for_mirrors();

}  // namespace halops::glue::cuda

#endif
