import numpy as np
import pytest
import torch
from compare import (
    allowance,
    assert_differs,
    assert_matches,
    clear_of_ties,
    onnx_order,
    redrawn,
    sliver_allowance,
)
from torch.nn import functional

import halops

LINEAR = {1: "linear", 2: "bilinear", 3: "trilinear"}


def image(draw, extents, *types):
    """Channels first, and in memory either first or last."""
    dtype = draw.pick(*types)
    return np.moveaxis(draw.packed(extents, dtype), -1, 1) if draw.flag() else draw.planar(extents, dtype)


def interpolate(x, sizes=None, scales=None, **options):
    return functional.interpolate(torch.from_numpy(x), sizes, scales, **options)


@pytest.mark.parametrize("mode, coordinates", [("nearest", None), ("nearest-exact", "half_pixel")])
@redrawn
def test_interpolate_nearest(draw, mode, coordinates):
    extents = draw.extents(draw.rank(1, 2, 2, 3))
    x, size = image(draw, extents, "float32", "uint8"), draw.sizes_or_scales(extents, shortcuts=[1, 2])
    theirs = interpolate(x, mode=mode, **size)
    where = clear_of_ties(extents, coordinates, "round_prefer_ceil", **size) if coordinates else True
    assert_matches(
        theirs, "resize", x, like="pytorch", mode="nearest", coordinates=coordinates, where=where, **size
    )


def nearest_exact(n, m, channels):
    """The indices that it picks. Four channels last have a kernel of their own."""
    x = np.tile(np.arange(n, dtype=np.float32)[:, None], (1, 2, 1, channels)).transpose(0, 3, 1, 2)
    return interpolate(x, [140, m], mode="nearest-exact")[0, 0, 0]


@pytest.mark.parametrize("n", [2, 4, 6, 14, 50, 1080])
def test_nearest_exact_at_ties(n):
    for m in range(1, 200):
        attrs = {"sizes": [m], "like": "pytorch", "mode": "nearest", "coordinates": "half_pixel"}
        assert_matches(nearest_exact(n, m, channels=4), "resize", np.arange(n, dtype=np.float32), **attrs)


@pytest.mark.parametrize("mode", ["linear", "bicubic"])
def test_interpolate_floats(draw, mode):
    extents = draw.extents(draw.rank(1, 2, 2, 3) if mode == "linear" else 2)
    x = image(draw, extents, "float32", "float32", "float64")
    size = draw.sizes_or_scales(extents, shortcuts=[])
    align_corners = draw.flag()
    mode = LINEAR[len(extents)] if mode == "linear" else mode
    theirs = interpolate(x, mode=mode, align_corners=align_corners, **size)
    attrs = size | {
        "like": "pytorch",
        "mode": mode,
        "coordinates": "align_corners" if align_corners else None,
    }
    # Positions in float64 have 29 more bits, and drift that much less.
    share = 2**-29 if x.dtype == "float64" and mode != "bicubic" else 1
    assert_matches(theirs, "resize", x, within=allowance(x, [share * n for n in extents]), **attrs)


@pytest.mark.parametrize("dtype", ["float32", "uint8"])
@pytest.mark.parametrize(
    "mode, name", [("bilinear", "linear"), ("bicubic", "cubic"), ("lanczos", "lanczos3")]
)
def test_interpolate_with_antialias(draw, mode, name, dtype):
    extents = draw.extents()
    x, size = image(draw, extents, dtype), draw.sizes_or_scales(extents, shortcuts=[])
    theirs = interpolate(x, mode=mode, antialias=True, **size)
    assert_matches(
        theirs, "resize", x, like="pytorch", mode=name, antialias=True, within=allowance(x, extents), **size
    )


@pytest.mark.parametrize("mode", ["bilinear", "bicubic"])
def test_interpolate_bytes(draw, mode):
    extents = draw.extents()
    x, size = image(draw, extents, "uint8"), draw.sizes_or_scales(extents, shortcuts=[])
    theirs = interpolate(x, mode=mode, **size)
    # Half of the results on an axis that shrinks by an even factor are ties, which it rounds up.
    tied_axes = sum(n % (2 * m) == 0 for n, m in zip(extents, size.get("sizes", [])))
    bias = -0.25 * tied_axes if mode == "bilinear" else 0
    assert_matches(
        theirs, "resize", x, like="pytorch", mode=mode, within=allowance(x, extents), bias=bias, **size
    )


@pytest.mark.parametrize("mode, like", [("area", "pytorch"), ("inter-area", "opencv")])
def test_interpolate_area(draw, mode, like):
    extents = draw.extents(draw.rank(1, 2, 3) if mode == "area" else 2)
    x, sizes = image(draw, extents, "float32"), draw.new_extents(extents)
    within = allowance(x) + (sliver_allowance(x) if like == "opencv" and max(sizes) > 1000 else 0)
    theirs = interpolate(x, sizes, mode=mode)
    assert_matches(theirs, "resize", x, like=like, mode="area", sizes=sizes, within=within)


@pytest.mark.parametrize("mode", ["nearest", "bilinear", "bicubic"])
def test_grid_sample(draw, mode):
    extents = draw.extents(2 if mode == "bicubic" else draw.rank(2, 2, 3))
    x, attrs = image(draw, extents, "float32"), draw.sampling() | {"mode": mode}
    grid = draw.grid(len(x), extents, attrs["align_corners"])
    theirs = functional.grid_sample(torch.from_numpy(x), torch.from_numpy(grid), **attrs)
    assert_matches(
        theirs, "grid_sample", x, grid, within=0 if mode == "nearest" else allowance(x, extents), **attrs
    )


def test_nearest_sampling_rounds_ties_to_even():
    x, grid = torch.arange(8.0).reshape(1, 1, 1, 8), torch.zeros(1, 1, 9, 2)
    grid[..., 0] = torch.linspace(-1, 1, 9)
    theirs = functional.grid_sample(x, grid, "nearest", align_corners=False)
    assert_matches(theirs, "grid_sample", x.numpy(), grid.numpy(), mode="nearest")


@pytest.mark.filterwarnings("ignore:Since version 1.3.0, affine_grid")
@pytest.mark.parametrize("mode", ["bilinear", "bicubic"])
def test_affine_grid_and_sample(draw, mode):
    extents = draw.extents(2 if mode == "bicubic" else draw.rank(2, 2, 3))
    x = image(draw, extents, "float32")
    sizes = draw.new_extents(extents)
    attrs = draw.sampling() | {"mode": mode}
    theta, align_corners = draw.theta(len(x), len(extents)), attrs["align_corners"]
    grid = functional.affine_grid(torch.from_numpy(theta), [*x.shape[:2], *sizes], align_corners)
    assert_matches(
        grid, "affine_grid", theta, sizes=sizes, align_corners=align_corners, within=allowance(theta)
    )
    # In float32, its grid and its sampler would each add their drift to ours.
    grid = functional.affine_grid(torch.from_numpy(theta).double(), [*x.shape[:2], *sizes], align_corners)
    theirs = functional.grid_sample(torch.from_numpy(x).double(), grid, **attrs).float()
    assert_matches(theirs, "affine_sample", x, theta, sizes=sizes, within=allowance(x, extents), **attrs)


def test_max_pool(draw):
    extents = draw.extents()
    x = image(draw, extents, "float32", "float16", "float64")
    taps, strides, dilations = draw.window(extents)
    pads = [draw.random.randint(0, k // 2) for k in taps]
    theirs = functional.max_pool2d(torch.from_numpy(x), taps, strides, pads, dilations)
    assert_matches(
        theirs, "dilation2d", x, np.ones(taps, bool), strides=strides, dilations=dilations, pads=pads * 2
    )


@pytest.mark.parametrize(
    "mode, name",
    [("constant", "constant"), ("replicate", "edge"), ("reflect", "reflect"), ("circular", "wrap")],
)
def test_pad(draw, mode, name):
    extents = draw.extents(draw.rank(1, 2, 3))
    x = image(draw, extents, "float32", "float16", "uint8", "int64")
    pads = draw.pads([n - 1 for n in extents])
    if mode == "constant":
        pads = [(before - draw.pick(0, n // 2), after) for (before, after), n in zip(pads, extents)]
    value = 3 if mode == "constant" else None
    theirs = functional.pad(torch.from_numpy(x), [pad for pair in pads[::-1] for pad in pair], mode, value)
    assert_matches(theirs, "pad", x, pads=onnx_order(pads), axes=range(2, x.ndim), mode=name, value=value)


def test_pixel_shuffle_and_unshuffle(draw):
    block = draw.pick(1, 2, 3, 4)
    wide = image(draw, draw.whole_blocks(block), "float32", "float16", "uint8", "int64")
    deep = torch.pixel_unshuffle(torch.from_numpy(wide), block)
    assert_matches(deep, "space_to_depth", wide, block_size=block, mode="CRD")
    assert_matches(
        torch.pixel_shuffle(deep, block), "depth_to_space", deep.numpy(), block_size=block, mode="CRD"
    )


@pytest.mark.parametrize("dtype, spacing", [(torch.float16, 2**-10), (torch.bfloat16, 2**-7)])
def test_half_types_are_float32_rounded(draw, dtype, spacing):
    extents = draw.extents()
    x, sizes = torch.from_numpy(draw.planar(extents)).to(dtype), draw.new_extents(extents)
    theirs = functional.interpolate(x.float(), sizes, mode="bilinear")
    ours = halops.resize(x, sizes=sizes, like="pytorch", layout="NCHW")
    assert ours.dtype == dtype
    torch.testing.assert_close(
        ours.float(), theirs, rtol=spacing / 2, atol=allowance(x.float().numpy(), extents)
    )


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
@pytest.mark.parametrize("op", ["resize", "grid_sample"])
def test_differs_by_working_partly_in_half_types(op, dtype):
    generator = torch.Generator().manual_seed(0)
    x = torch.rand(1, 3, 60, 300, generator=generator).to(dtype)
    if op == "resize":
        ours = halops.resize(x, sizes=[47, 411], mode="cubic", like="pytorch")
        theirs, right = (functional.interpolate(each, [47, 411], mode="bicubic") for each in (x, x.double()))
    else:
        grid = (2 * torch.rand(1, 40, 40, 2, generator=generator) - 1).to(dtype)
        ours = halops.grid_sample(x, grid)
        theirs, right = (
            functional.grid_sample(each, grid.to(each.dtype), align_corners=False) for each in (x, x.double())
        )
    assert ours.dtype == theirs.dtype == dtype
    torch.testing.assert_close(ours.double(), right, rtol=torch.finfo(dtype).eps / 2, atol=1e-5)
    assert (theirs - right).abs().max() > 1.2 * (ours - right).abs().max()


def test_differs_by_disregarding_a_nearest_scale_that_keeps_the_extent():
    x, attrs = np.arange(18, dtype=np.float32).reshape(1, 1, 6, 3), {"like": "pytorch", "mode": "nearest"}
    theirs = interpolate(x, scales=[2.5, 1.3], mode="nearest")
    right = x[:, :, np.arange(15) * 2 // 5][..., [0, 0, 1]]
    assert_differs(theirs, right, "resize", x, scales=[2.5, 1.3], **attrs)
    assert_matches(theirs, "resize", x, scales=[2.5, 1], **attrs)


def test_differs_by_flooring_a_float64_cubic_s_position_in_float32():
    x, sizes = np.arange(100_000.0).reshape(1, 1, 1, -1), [1, 80148]
    theirs = interpolate(x, sizes, mode="bicubic", align_corners=True)
    assert theirs[0, 0, 0, 67785] == 84575  # Its position is 84574.996.
    positions = np.linspace(0, 99_999, 80148)[:, None]
    taps = np.floor(positions) + [-1, 0, 1, 2]
    t = np.abs(taps - positions)
    weights = np.where(t <= 1, (1.25 * t - 2.25) * t**2 + 1, -0.75 * (t - 1) * (t - 2) ** 2)
    right = (weights * taps.clip(0, 99_999)).sum(axis=1).reshape(theirs.shape)
    attrs = {"sizes": sizes, "like": "pytorch", "mode": "cubic", "coordinates": "align_corners"}
    assert_differs(theirs, right, "resize", x, within=allowance(x), **attrs)


def test_differs_from_itself_at_a_tie_of_nearest_exact():
    assert (nearest_exact(2, 97, channels=1)[48], nearest_exact(2, 97, channels=4)[48]) == (1, 0)


def test_differs_by_rounding_each_pass_up():
    x = np.uint8([[[[0, 1], [0, 0]]]])
    assert interpolate(x, [1, 1], mode="bilinear").item() == 1
    assert halops.resize(x, sizes=[1, 1], like="pytorch").item() == 0
