import numpy as np
import pytest
from compare import allowance, assert_differs, assert_matches, clear_of_ties, onnx_order, redrawn
from tvm import topi

import halops
from apps.bench.peers.tvm import compiled

CENTRED = ["half_pixel", "pytorch_half_pixel", "align_corners"]
COORDINATES = [*CENTRED, "asymmetric", "tf_half_pixel_for_nn"]
ROUNDINGS = ["round_prefer_floor", "round_prefer_ceil", "floor", "ceil"]


def run(operator, *inputs):
    entry = compiled(operator, *inputs)
    return entry.read(entry.run())


def image(draw, extents, dtype="float32"):
    """An array and its layout."""
    space = "DHW"[-len(extents) :]
    if draw.flag():
        return draw.packed(extents, dtype), f"N{space}C"
    return draw.planar(extents, dtype), f"NC{space}"


def run_resize(x, sizes, layout, *options):
    resize = getattr(topi.image, f"resize{len(sizes)}d")
    return run(lambda data: resize(data, [0.0] * 2 * len(sizes), list(sizes), layout, *options), x)


@pytest.mark.parametrize("mode", ["linear", "cubic"])
def test_resize_filters(draw, mode):
    extents = draw.extents(draw.rank(1, 2, 2, 3))
    (x, layout), sizes = image(draw, extents), draw.new_extents(extents, least=2)
    coordinates = draw.pick(*COORDINATES)
    a = draw.pick(-0.75, -0.5)
    exclude = draw.flag() and len(extents) < 3 and coordinates in CENTRED
    theirs = run_resize(x, sizes, layout, mode, coordinates, "", a, exclude)
    attrs = {"mode": mode, "coordinates": coordinates, "cubic_coeff_a": a, "exclude_outside": exclude}
    assert_matches(theirs, "resize", x, sizes=sizes, layout=layout, within=allowance(x, extents), **attrs)


@redrawn
def test_resize_nearest(draw):
    extents = draw.extents(draw.rank(1, 2, 2, 3))
    x, layout = image(draw, extents, draw.pick("float32", "uint8"))
    sizes = draw.new_extents(extents, least=2)
    coordinates = draw.pick(*COORDINATES)
    rounding = draw.pick(*ROUNDINGS)
    theirs = run_resize(x, sizes, layout, "nearest_neighbor", coordinates, rounding)
    where = clear_of_ties(extents, coordinates, rounding, sizes=sizes)
    attrs = {"sizes": sizes, "layout": layout, "coordinates": coordinates, "nearest_rounding": rounding}
    assert_matches(
        theirs, "resize", x, mode="nearest", where=where[..., None] if layout[-1] == "C" else where, **attrs
    )


@pytest.mark.parametrize("coordinates", COORDINATES)
@pytest.mark.parametrize("rounding", ["", *ROUNDINGS])
def test_resize_nearest_at_exact_ties(coordinates, rounding):
    extents, sizes = ([9, 5], [5, 17]) if coordinates == "align_corners" else ([8, 4], [4, 16])
    x = np.arange(np.prod(extents), dtype=np.float32).reshape(1, 1, *extents)
    theirs = run_resize(x, sizes, "NCHW", "nearest_neighbor", coordinates, rounding)
    attrs = {"sizes": sizes, "mode": "nearest", "coordinates": coordinates}
    if rounding or coordinates != "align_corners":
        assert_matches(theirs, "resize", x, nearest_rounding=rounding or "floor", **attrs)
    else:  # Its "round" takes ties to even.
        assert theirs[0, 0, 0].tolist() == np.rint(np.linspace(0, 4, 17)).tolist()


def test_resize_of_blocked_channels(draw):
    extents = draw.extents()
    x, sizes = draw.noise([1, draw.batch(), *extents, 4], "float32"), draw.new_extents(extents)
    theirs = run_resize(x, sizes, "NCHW4c")
    assert_matches(theirs, "resize", x, sizes=sizes, layout="NCHWc", within=allowance(x, extents))


@pytest.mark.parametrize("mode", ["nearest", "bilinear", "bicubic"])
def test_grid_sample(draw, mode):
    extents = draw.extents(2 if mode == "bicubic" else draw.rank(2, 2, 3), least=2)
    x, attrs = draw.planar(extents), draw.sampling()
    grid = np.moveaxis(draw.grid(len(x), extents, attrs["align_corners"]), -1, 1)
    layout = "NC" + "DHW"[-len(extents) :]
    theirs = run(lambda *inputs: topi.image.grid_sample(*inputs, mode, layout, **attrs), x, grid)
    attrs |= {"mode": mode, "grid_layout": "first"}
    assert_matches(
        theirs, "grid_sample", x, grid, within=0 if mode == "nearest" else allowance(x, extents), **attrs
    )


def test_affine_grid(draw):
    sizes, align_corners = draw.extents(draw.rank(2, 3), least=2), draw.flag()
    theta = draw.theta(draw.batch(), len(sizes))
    theirs = run(lambda data: topi.image.affine_grid(data, sizes, align_corners), theta)
    attrs = {"sizes": sizes, "align_corners": align_corners, "grid_layout": "first"}
    assert_matches(theirs, "affine_grid", theta, within=allowance(theta), **attrs)


def test_dilation2d(draw):
    extents = draw.extents()
    (x, layout), (taps, strides, dilations) = image(draw, extents), draw.window(extents)
    channels = x.shape[layout.index("C")]
    weights = draw.noise([channels, *taps] if layout == "NCHW" else [*taps, channels])
    reach = [(k - 1) * d for k, d in zip(taps, dilations)]
    explicit = tuple(onnx_order(draw.pads([9, 9])))
    same = onnx_order([((r + 1) // 2, r // 2) for r in reach])
    padding, pads = draw.pick(("VALID", None), ("SAME", same), (explicit, explicit))
    dilation = getattr(topi.image, f"dilation2d_{layout.lower()}")
    theirs = run(lambda *inputs: dilation(*inputs, strides, padding, dilations), x, weights)
    attrs = {"layout": layout, "filter_layout": layout[1:], "strides": strides, "dilations": dilations}
    assert_matches(theirs, "dilation2d", x, weights, pads=pads, pad_value=0, **attrs)


def test_pad(draw):
    x, _ = image(draw, draw.extents(draw.rank(1, 2, 3)), draw.pick("float32", "int8", "int64"))
    pads = onnx_order(draw.pads([n - 1 for n in x.shape]))
    mode, pad, options = draw.pick(
        ("constant", topi.nn.pad, [3]),
        ("symmetric", topi.nn.mirror_pad, []),
        ("reflect", topi.nn.mirror_pad, ["REFLECT"]),
        ("reflect", topi.nn.reflect_pad, []),
        ("edge", topi.nn.replicate_pad, []),
        ("wrap", topi.nn.circular_pad, []),
    )
    theirs = run(lambda data: pad(data, pads[: x.ndim], pads[x.ndim :], *options), x)
    assert_matches(theirs, "pad", x, pads=pads, mode=mode, value=3)


def test_depth_and_space(draw):
    block, mode = draw.pick(1, 2, 3, 4), draw.pick("DCR", "CRD")
    wide, layout = image(draw, draw.whole_blocks(block), draw.pick("float32", "uint8"))
    deep = run(lambda data: topi.nn.space_to_depth(data, block, layout), wide)
    assert_matches(deep, "space_to_depth", wide, layout=layout, block_size=block)
    theirs = run(lambda data: topi.nn.depth_to_space(data, block, layout, mode), deep)
    assert_matches(theirs, "depth_to_space", deep, layout=layout, block_size=block, mode=mode)


def test_differs_by_truncating_integers():
    x = np.uint8([[[0, 1]]])
    assert run_resize(x, [4], "NCW").ravel().tolist() == [0, 0, 0, 1]
    assert_matches(np.uint8([[[0, 0, 1, 1]]]), "resize", x, sizes=[4])


@pytest.mark.parametrize("out_dtype, theirs, ours", [("uint8", 44, 255), ("int32", 300, 300)])
def test_differs_by_wrapping_integer_sums(out_dtype, theirs, ours):
    x, weights = np.uint8([[[[200]]]]), np.uint8([[[100]]])
    assert (
        run(lambda *inputs: topi.image.dilation2d_nchw(*inputs, 1, 0, 1, out_dtype), x, weights).item()
        == theirs
    )
    assert halops.dilation2d(x, weights, out_dtype=out_dtype).item() == ours


def test_differs_by_the_wrong_depth_weights_in_a_cubic_that_excludes_the_outside():
    x = np.arange(4, dtype=np.float32).reshape(1, 1, 4, 1, 1) * np.ones((4, 4), np.float32)
    attrs = {"sizes": [8, 4, 4], "mode": "cubic", "exclude_outside": True}
    options = ("cubic", "half_pixel", "", -0.75, 1)
    theirs = run_resize(x, [8, 4, 4], "NCDHW", *options)
    along_depth = run_resize(x[..., 0, 0], [8], "NCW", *options)
    right = np.tile(along_depth[..., None, None], (4, 4))
    assert_differs(theirs, right, "resize", x, within=allowance(x), **attrs)
