#include "placement.h"

namespace halops::cli {

Placement::Placement(const Operator& op, halops_target target, const std::vector<Tensor>& inputs,
                     const Tensor& output)
    : inputs_(inputs.begin(), inputs.end()), output_(output) {
  if (target != HALOPS_TARGET_CUDA) return;
  for (size_t i = 0; i < inputs_.size(); ++i) {
    // A mask stays where the plan can break it up.
    const bool is_mask = op.kind_of(i) == InputKind::kFilter && inputs_[i].shape.rank == 2;
    if (!is_mask) inputs_[i] = mirrors_.emplace_back(inputs_[i]).tensor();
  }
  output_ = mirrors_.emplace_back(output).tensor();
}

void Placement::fetch() const {
  if (is_on_gpu()) mirrors_.back().copy_back();
}

}  // namespace halops::cli
