// Thetas and grids as the kernels' arguments.
#ifndef HALOPS_OPERATORS_SAMPLE_THETA_H
#define HALOPS_OPERATORS_SAMPLE_THETA_H

#include "base/elements.h"
#include "base/refusal.h"
#include "contracts/sample.h"
#include "operators/common/operands.h"

namespace halops::glue {

inline void require_float32(const Operands& call, Role role) {
  if (call[role].dtype == HALOPS_FLOAT32) return;
  refuse(call.names[role], " has dtype ", halops_dtype_name(call[role].dtype), ", expected float32");
}

// Turns an axis of coordinates around, so that x comes first. Returns the offset of its new start.
inline int64_t put_x_first(Dim& coordinates, halops_grid_order order) {
  if (order == HALOPS_GRID_XYZ) return 0;
  coordinates.stride = -coordinates.stride;
  return (1 - coordinates.extent) * coordinates.stride;
}

struct Theta {
  explicit Theta(const halops_tensor& theta, int rank)
      : batch(theta.shape.rank == 3 ? dim_of(theta, 0) : Dim{}),
        rows(dim_of(theta, theta.shape.rank - 2)),
        columns{rank, dim_of(theta, theta.shape.rank - 1).stride} {}

  contracts::ThetaArguments arguments(Role role, halops_grid_order order) const {
    Dim ordered_rows = rows;
    Dim ordered_columns = columns;
    const int64_t first_row = put_x_first(ordered_rows, order);
    const int64_t first_column = put_x_first(ordered_columns, order);
    contracts::ThetaArguments theta;
    theta.linear = {role, HALOPS_FLOAT32, {ordered_columns, ordered_rows}, first_row + first_column};
    theta.translation = {role, HALOPS_FLOAT32, {ordered_rows}, first_row + columns.extent * columns.stride};
    return theta;
  }

  Dim batch, rows, columns;  // The columns lack the last, which is the translation.
};

// x first.
inline std::array<int32_t, 3> extents_of(const Image& image) {
  return {static_cast<int32_t>(image.x().extent), static_cast<int32_t>(image.y().extent),
          static_cast<int32_t>(image.z().extent)};
}

}  // namespace halops::glue

#endif
