#include "kernels/sample/inputs.h"

#include "algorithms/convert.h"

namespace halops::generators {

using namespace Halide;
using namespace algorithms;

AffineGrid ThetaInputs::grid(const PerAxis& output_extents, const SampleRule& rule) {
  has_any_strides(linear);
  has_any_strides(translation);
  return affine_grid(linear, translation, linear.dim(0).extent(), output_extents, rule);
}

Func PositionInputs::positions(const PerAxis& extents) {
  has_any_strides(grid);
  const int rank = static_cast<int>(extents.size());
  affine = theta.grid({whole_extents.begin(), whole_extents.begin() + rank}, rule({}));
  const Expr coordinates = grid.dim(0).extent();
  const std::vector<Expr> indices = {x, y + first_row, z + first_plane};
  std::vector<Expr> values;
  for (int axis = 0; axis < rank; ++axis) {
    const Expr row = axis < 2 ? axis : min(axis, coordinates - 1);
    const Expr coordinate =
        select(is_affine, affine.grid(row, x, indices[1], indices[2], n), grid(row, x, y, z, n));
    const Expr position = pixel_position(coordinate, indices[axis], extents[axis], rule({}));
    values.push_back(axis < 2 ? position : select(axis < coordinates, position, 0));
  }
  Func result("positions");
  result(x, y, z, n) = Tuple(values);
  return result;
}

void PatchInputs::locate(int mode, int rank, const Expr& pixel_stride, Type real,
                         const Prefetching& prefetching) {
  where.grid.dim(0).set_extent(rank);
  where.theta.linear.dim(0).set_extent(rank);
  const int slots = mode == HALOPS_SAMPLE_NEAREST ? 1 : mode == HALOPS_SAMPLE_LINEAR ? 2 : 4;
  const auto prefetched = [&](const Expr& offset) {
    const Expr last_row = offset + (slots - 1) * (rank == 3 ? strides[1] + strides[2] : strides[1]);
    Expr result = offset;
    for (const ImageParam& image : prefetching.buffers) {
      for (int plane = 0; plane < prefetching.planes; ++plane)
        result = after_prefetch(image, {last_row, min(plane, image.dim(1).extent() - 1), n}, result);
    }
    return result;
  };
  prefetch_step = prefetching.step;
  const PerAxis image_extents(extents.begin(), extents.begin() + rank);
  positions = where.positions(image_extents);
  footprint.emplace(positions, image_extents, where.rule(mode), real, [&](const PerAxis& starts) {
    Expr offset = origin + starts[0] * pixel_stride;
    for (int axis = 1; axis < rank; ++axis) offset += starts[axis] * strides[axis];
    return prefetch_step > 0 ? offset : prefetched(offset);
  });
  offsets(x, y, z, n) =
      as_stored_index(prefetch_step > 0 ? prefetched(footprint->place(0)) : footprint->place(0));
}

Expr PatchInputs::load(const ImageParam& image, const Expr& offset, const Expr& plane) const {
  const Expr row = reinterpret<int32_t>(offsets(x, y, z, n)) + py * strides[1] + pz * strides[2];
  return image(index_into(row + offset, image.dim(0).extent()), plane, n);
}

Func patch_of(const Expr& element, const std::string& name) {
  Func patch(name);
  patch(px, py, pz, c, x, y, z, n) = element;
  return patch;
}

}  // namespace halops::generators
