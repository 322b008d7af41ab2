// The part of a frame that preprocess reads, and its loader.
#ifndef HALOPS_OPERATORS_PREPROCESS_SOURCE_H
#define HALOPS_OPERATORS_PREPROCESS_SOURCE_H

#include <array>

#include "contracts/preprocess.h"
#include "operators/common/operands.h"
#include "operators/preprocess/query.h"
#include "operators/resize/planes.h"

namespace halops::glue {

class Source {
 public:
  Source(const Operands& call, const Frame& frame, const Placement& placement,
         const halops_preprocess_options& options);

  // With its extent and the output's stride to be filled in.
  Axis batch() const { return batch_; }
  // How far the crop starts from the view's first row or column. NV12 is viewed from an even one.
  int32_t lead(int axis) const { return leads_[axis]; }
  bool is_nv12() const { return is_nv12_; }
  bool is_bgr() const { return is_bgr_; }

  // What the resize reads. For NV12 it has the shape of what `load` makes.
  const Pixels& pixels() const { return pixels_; }
  Pixels load(Tiler& tiler, const InputWindow& window, int64_t least_width) const;
  // The same for NV12, into flat rows of RGB, or of BGR if it `swaps`.
  void convert(Tiler& tiler, const InputWindow& window, bool swaps, const Pixels& output) const;

  // Swaps x and y.
  void transpose();

  contracts::FrameArguments arguments() const;

 private:
  // It writes straight into `output`, if there is one and the window is whole pairs that fill a block.
  Pixels load(Tiler& tiler, const InputWindow& window, int64_t least_width, bool swaps,
              const Pixels* output) const;

  Axis batch_;
  Pixels pixels_{}, chroma_{};
  std::array<int32_t, 2> leads_{};
  bool is_nv12_, is_bgr_;
  contracts::YuvMatrix matrix_;
};

}  // namespace halops::glue

#endif
