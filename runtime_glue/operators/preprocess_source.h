// The part of a frame that preprocess's kernels read, as their arguments.
#ifndef HALOPS_OPERATORS_PREPROCESS_SOURCE_H
#define HALOPS_OPERATORS_PREPROCESS_SOURCE_H

#include <array>

#include "execution/plan.h"
#include "plan/yuv_matrix.h"
#include "shapes/preprocess_query.h"

namespace halops::glue {

class Source {
 public:
  Source(const Operands& call, const Frame& frame, const Placement& placement,
         const halops_preprocess_options& options);

  // With its extent and the output's stride to be filled in.
  Axis batch() const { return batch_; }
  // How far the crop starts from the view's first row or column. NV12 is viewed from an even one.
  int32_t lead(int axis) const { return leads_[axis]; }
  // Of the frame, without alpha.
  int64_t colours() const { return channels_ == 1 ? 1 : 3; }
  bool is_bgr() const { return is_bgr_; }

  // Swaps x and y.
  void transpose();

  // Adds the arguments of FrameInputs in generators/preprocess_inputs.h.
  void add_to(Step& step) const;
  // Adds those of FlatFrameInputs.
  void add_flat_to(Step& step) const;

 private:
  struct Plane {
    Role role = kInput;
    int64_t offset = 0;
    Dim channels;
    std::array<Dim, 2> space;  // H, W.
  };

  int64_t width() const { return pixels_.space[1].extent; }
  bool has_flat_rows() const;

  Axis batch_;
  Plane pixels_, chroma_;
  std::array<int32_t, 2> leads_{};
  int64_t channels_ = 3;
  bool is_nv12_, is_bgr_;
  std::array<int32_t, tables::kYuvEntries> matrix_;
};

}  // namespace halops::glue

#endif
