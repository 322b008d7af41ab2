#include "kernels/sample/inputs.h"

#include "algorithms/convert.h"

namespace halops::generators {

using namespace Halide;
using namespace algorithms;

AffineGrid ThetaInputs::grid(const PerAxis& output_extents, const SampleRule& rule,
                             const PerAxis& image_extents) {
  has_any_strides(linear);
  has_any_strides(translation);
  const Expr rank = linear.dim(0).extent();
  if (image_extents.empty()) return affine_grid(linear, translation, rank, output_extents, rule);
  // Converting theta spares converting each position.
  const Expr extent = mux(c, image_extents);
  const Expr scaled = strict_float(linear(k, c, n) * pixels_to_unit(extent, rule));
  // An entry that would overflow is far enough as it is, and infinity times 0 would be NaN.
  return affine_grid(lambda(k, c, n, select(magnitude_bits(scaled) < kInfinityBits, scaled, linear(k, c, n))),
                     lambda(c, n, pixel_position(translation(c, n), 0, extent, rule)), rank, output_extents,
                     rule);
}

Func PositionInputs::positions(const PerAxis& extents) {
  has_any_strides(grid);
  const int rank = static_cast<int>(extents.size());
  affine = theta.grid({whole_extents.begin(), whole_extents.begin() + rank}, rule({}), extents);
  columns(x) = cast<float>(x);
  const Expr coordinates = grid.dim(0).extent();
  const std::vector<Expr> indices = {columns(x), y + first_row, z + first_plane};
  std::vector<Expr> values;
  for (int axis = 0; axis < rank; ++axis) {
    const Expr row = axis < 2 ? axis : min(axis, coordinates - 1);
    const Expr position =
        select(is_affine, affine.grid(row, x, indices[1], indices[2], n),
               pixel_position(grid(row, x, y, z, n), indices[axis], extents[axis], rule({})));
    values.push_back(axis < 2 ? position : select(axis < coordinates, position, 0));
  }
  Func result("positions");
  result(x, y, z, n) = Tuple(values);
  return result;
}

void PatchInputs::locate(int mode, int rank, const Expr& pixel_stride, Type real,
                         const std::optional<Shortcuts>& shortcuts) {
  where.grid.dim(0).set_extent(rank);
  where.theta.linear.dim(0).set_extent(rank);
  const PerAxis image_extents(extents.begin(), extents.begin() + rank);
  positions = where.positions(image_extents);
  const auto offset_of = [&](const PerAxis& starts) {
    Expr offset = origin + starts[0] * pixel_stride;
    for (int axis = 1; axis < rank; ++axis) offset += starts[axis] * strides[axis];
    return offset;
  };
  footprint.emplace(positions, image_extents, where.rule(mode), real, offset_of, shortcuts);
}

Expr PatchInputs::load(const ImageParam& image, const Expr& offset, const Expr& plane) const {
  const Expr row = footprint->place(0) + py * strides[1] + pz * strides[2];
  return image(index_into(row + offset, image.dim(0).extent()), plane, n);
}

Expr PatchInputs::after_prefetch_below(const ImageParam& image, const Expr& offset, const Expr& plane,
                                       const Expr& value) const {
  constexpr int kRowsAhead = 2;
  Expr below = footprint->place(0) + (footprint->slots + kRowsAhead) * strides[1];
  if (footprint->sizes.size() == 3) below += strides[2];
  return after_prefetch(image, {below + offset, plane, n}, value);
}

Expr PatchInputs::is_ordinary() const { return footprint->when_blended->is_ordinary(x, y, z, n); }

Expr PatchInputs::load_if_ordinary(const ImageParam& image, const Expr& offset, const Expr& plane) const {
  const Expr to_first = origin - footprint->place(0);
  return load(image, offset + select(is_ordinary(), 0, to_first), plane);
}

Func patch_of(const Expr& element, const std::string& name) {
  Func patch(name);
  patch(px, py, pz, c, x, y, z, n) = element;
  return patch;
}

}  // namespace halops::generators
