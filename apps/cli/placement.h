// A call's tensors where its target needs them: as they are, or copied to the GPU.
#ifndef HALOPS_CLI_PLACEMENT_H
#define HALOPS_CLI_PLACEMENT_H

#include <vector>

#include "execution/devices/mirror.h"
#include "operators.h"

namespace halops::cli {

class Placement {
 public:
  Placement(const Operator& op, halops_target target, const std::vector<Tensor>& inputs,
            const Tensor& output);

  const std::vector<halops_tensor>& inputs() const { return inputs_; }
  const halops_tensor& output() const { return output_; }
  bool is_on_gpu() const { return !mirrors_.empty(); }

  // Waits for the result, and brings it into the tensor that this was made with.
  void fetch() const;

 private:
  std::vector<halops_tensor> inputs_;
  halops_tensor output_;
  std::vector<glue::cuda::Mirror> mirrors_;  // The output's is the last.
};

}  // namespace halops::cli

#endif
