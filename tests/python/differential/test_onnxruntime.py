import numpy as np
import pytest
from compare import allowance, assert_differs, assert_matches, clear_of_ties, onnx_order, redrawn
from onnx import helper
from recipes import IMAGENET

import halops
from apps.bench.peers.onnxruntime import compiled

COORDINATES = ["half_pixel", "half_pixel_symmetric", "pytorch_half_pixel", "align_corners", "asymmetric"]
ONNX_NAMES = {
    "coordinates": "coordinate_transformation_mode",
    "nearest_rounding": "nearest_mode",
    "keep_aspect_ratio": "keep_aspect_ratio_policy",
    "block_size": "blocksize",
}


def run(operator, *inputs, **attrs):
    """One node. An input of None is left out, and attributes have halops's names."""
    named = {f"input{index}": np.asarray(each) for index, each in enumerate(inputs) if each is not None}
    names = [f"input{index}" if each is not None else "" for index, each in enumerate(inputs)]
    node = helper.make_node(operator, names, ["y"], **{ONNX_NAMES.get(k, k): v for k, v in attrs.items()})
    return compiled(([node], named, {}))()


def run_resize(x, sizes=None, scales=None, roi=None, **attrs):
    roi, scales = (None if each is None else np.float32(each) for each in (roi, scales))
    return run("Resize", x, roi, scales, sizes, axes=list(range(2, x.ndim)), **attrs)


def changed_extents(draw, extents):
    return [m + (m == n) for m, n in zip(draw.new_extents(extents), extents)]


@redrawn
def test_resize_nearest(draw):
    extents = draw.extents(draw.rank(1, 2, 2, 3))
    x = draw.planar(extents, draw.pick("float32", "uint8", "int8", "int32"))
    coordinates = draw.pick(*COORDINATES, "tf_half_pixel_for_nn")
    if coordinates == "tf_half_pixel_for_nn":  # It would shift an axis that keeps its extent.
        attrs = {"sizes": changed_extents(draw, extents)}
    else:
        attrs = draw.sizes_or_scales(extents, shortcuts=[1])
    attrs["coordinates"] = coordinates
    attrs["nearest_rounding"] = draw.pick("round_prefer_floor", "round_prefer_ceil", "floor", "ceil")
    where = clear_of_ties(extents, **attrs) if coordinates == "half_pixel_symmetric" else True
    assert_matches(run_resize(x, mode="nearest", **attrs), "resize", x, mode="nearest", where=where, **attrs)


@pytest.mark.parametrize("antialias", [0, 1])
@pytest.mark.parametrize("mode", ["linear", "cubic"])
def test_resize_filters(draw, mode, antialias):
    extents = draw.extents(draw.rank(2, 2, 3) if mode == "linear" else 2)
    x = draw.planar(extents)
    attrs = draw.sizes_or_scales(extents, shortcuts=[1]) | {
        "mode": mode,
        "antialias": antialias,
        "coordinates": draw.pick(*COORDINATES),
    }
    if mode == "cubic":
        attrs["cubic_coeff_a"] = draw.pick(-0.75, -0.5)
    if antialias if mode == "linear" else attrs["coordinates"] != "asymmetric":
        attrs["exclude_outside"] = draw.pick(0, 1)
    assert_matches(run_resize(x, **attrs), "resize", x, within=allowance(x, extents), **attrs)


def test_resize_of_bytes_with_antialias(draw):
    extents = draw.extents()
    x = draw.planar(extents, "uint8")
    attrs = {"sizes": draw.new_extents(extents), "mode": draw.pick("linear", "cubic"), "antialias": 1}
    assert_matches(run_resize(x, **attrs), "resize", x, within=allowance(x, extents), **attrs)


def test_resize_of_bytes_is_its_float_result_rounded(draw):
    extents = draw.extents()
    x = draw.planar(extents, "uint8")
    attrs = {"sizes": draw.new_extents(extents), "mode": "linear"}
    theirs = np.rint(run_resize(np.float32(x), **attrs)).astype(np.uint8)
    assert_matches(theirs, "resize", x, within=allowance(x, extents), **attrs)


def test_resize_keeping_the_aspect_ratio(draw):
    extents = draw.extents(least=20)
    x, ratio = draw.planar(extents), draw.random.uniform(0.4, 1.1)
    attrs = {
        "sizes": [round(n * ratio * draw.random.uniform(0.8, 1.2)) for n in extents],
        "mode": "linear",
        "keep_aspect_ratio": draw.pick("not_larger", "not_smaller"),
    }
    assert_matches(run_resize(x, **attrs), "resize", x, within=allowance(x, extents), **attrs)


def test_crop_and_resize(draw):
    extents = draw.extents()
    x = draw.planar(extents)
    attrs = {
        "sizes": changed_extents(draw, extents),
        "mode": draw.pick("linear", "cubic"),
        "coordinates": "tf_crop_and_resize",
        "roi": draw.roi(),
        "extrapolation_value": 2.5,
    }
    assert_matches(run_resize(x, **attrs), "resize", x, within=allowance(x, extents), **attrs)


@pytest.mark.parametrize("mode", ["nearest", "linear", "cubic"])
def test_grid_sample(draw, mode):
    extents = draw.extents(2 if mode == "cubic" else draw.rank(2, 2, 3))
    x = draw.planar(extents)
    attrs = draw.sampling() | {"mode": mode}
    grid = draw.grid(len(x), extents, attrs["align_corners"])
    within = 0 if mode == "nearest" else allowance(x, extents)
    assert_matches(run("GridSample", x, grid, **attrs), "grid_sample", x, grid, within=within, **attrs)


def test_affine_grid(draw):
    align_corners = draw.flag()
    sizes = draw.extents(draw.rank(2, 3), least=1 + align_corners)
    theta = draw.theta(draw.batch(), len(sizes))
    theirs = run("AffineGrid", theta, [len(theta), 1, *sizes], align_corners=align_corners)
    assert_matches(
        theirs, "affine_grid", theta, sizes=sizes, align_corners=align_corners, within=allowance(theirs)
    )


def test_max_pool(draw):
    extents = draw.extents()
    x = draw.planar(extents, draw.pick("float32", "uint8", "int8"))
    taps, strides, dilations = draw.window(extents)
    attrs = {"strides": strides, "dilations": dilations, "pads": onnx_order(draw.pads([k - 1 for k in taps]))}
    assert_matches(
        run("MaxPool", x, kernel_shape=taps, **attrs), "dilation2d", x, np.ones(taps, bool), **attrs
    )


def test_pad(draw):
    x = draw.planar(
        draw.extents(draw.rank(1, 2, 3)), draw.pick("float32", "float64", "uint8", "int8", "int64")
    )
    mode, axes = draw.pick("constant", "edge", "reflect", "wrap"), list(range(draw.pick(0, 2), x.ndim))
    axes = axes[-2:] if draw.real_input else axes
    pads = onnx_order(draw.pads([x.shape[axis] - 1 for axis in axes]))
    theirs = run("Pad", x, pads, x.dtype.type(5), axes, mode=mode)
    assert_matches(theirs, "pad", x, pads=pads, axes=axes, mode=mode, value=5)


def test_depth_and_space(draw):
    block, mode = draw.pick(1, 2, 3, 4), draw.pick("DCR", "CRD")
    wide = draw.planar(draw.whole_blocks(block), draw.pick("float32", "float64", "uint8"))
    deep = run("SpaceToDepth", wide, block_size=block)
    assert_matches(deep, "space_to_depth", wide, block_size=block)
    theirs = run("DepthToSpace", deep, block_size=block, mode=mode)
    assert_matches(theirs, "depth_to_space", deep, block_size=block, mode=mode)


RAMP = np.arange(12, dtype=np.float32).reshape(1, 1, 3, 4)


def test_differs_by_truncating_integers():
    x, attrs = np.uint8([[[[0, 1]]]]), {"sizes": [1, 4], "mode": "linear"}
    assert run_resize(x, **attrs).ravel().tolist() == [0, 0, 0, 1]
    assert_matches(np.uint8([[[[0, 0, 1, 1]]]]), "resize", x, **attrs)


@pytest.mark.parametrize(
    "attrs, without_effect, rows, columns",
    [
        (
            {"scales": [1.3, 2], "antialias": 1},
            {"scales": [1, 2]},
            (np.arange(3) + 0.5) / 1.3 - 0.5,
            np.arange(8) / 2 - 0.25,
        ),
        (
            {"sizes": [3, 8], "coordinates": "tf_crop_and_resize", "roi": [0.5, 0, 1, 1]},
            {"roi": [0, 0, 1, 1]},
            np.linspace(1, 2, 3),
            np.linspace(0, 3, 8),
        ),
    ],
)
def test_differs_by_skipping_an_axis_that_keeps_its_extent(attrs, without_effect, rows, columns):
    theirs = run_resize(RAMP, mode="linear", **attrs)
    right = np.float32(np.add.outer(4 * rows.clip(0, 2), columns.clip(0, 3)))[None, None]
    assert_differs(theirs, right, "resize", RAMP, within=allowance(RAMP), **attrs)
    assert_matches(theirs, "resize", RAMP, within=allowance(RAMP), **attrs | without_effect)


def test_differs_on_an_aligned_grid_of_one_pixel():
    theta = np.eye(2, 3, dtype=np.float32)[None]
    assert run("AffineGrid", theta, [1, 1, 1, 1], align_corners=1).ravel().tolist() == [1, 1]
    assert_matches(np.zeros((1, 1, 1, 2), np.float32), "affine_grid", theta, sizes=[1, 1], align_corners=1)


def test_differs_by_rounding_where_an_excluding_cubic_has_almost_no_weight_left():
    x = np.float32([[[[0, 1]]]])
    attrs = {"sizes": [1, 2000], "mode": "cubic", "coordinates": "asymmetric", "exclude_outside": 1}
    # From 1 on, the cubic is 0.75 t (1 - t)^2 below zero at one tap, and (1 - t)(1 + t - 1.25 t^2) at the other.
    t = np.arange(1000) / 1000
    exact = np.float32((1 + t - 1.25 * t**2) / (1 + t - 1.25 * t**2 - 0.75 * t * (1 - t)))
    assert np.abs(run_resize(x, **attrs)[0, 0, 0, 1000:] - exact).max() > 2e-5
    assert np.abs(halops.resize(x, **attrs)[0, 0, 0, 1000:] - exact).max() < 1e-6


@pytest.mark.parametrize("dtype", ["int8", "uint8"])
def test_preprocess_quantizes_as_quantize_linear(draw, dtype):
    extents = draw.extents()
    x, zero_point = draw.noise([*extents, 3], "uint8"), draw.noise([], dtype)
    attrs = {"sizes": draw.new_extents(extents), "fit": draw.pick("stretch", "letterbox")}
    # Whole values over a step of 2 or 6 make ties, and a small step saturates.
    statistics, step = draw.pick(
        (IMAGENET, draw.random.uniform(0.005, 0.05)),
        ({}, draw.pick(1, 2) / 255),
        ({"scale": 1, "mean": 128}, draw.pick(2, 6)),
    )
    attrs |= statistics | {"out_layout": draw.pick("NCHW", "NHWC")}
    for target in halops.targets():  # Whose resizes may round apart.
        halops.set_target(target)
        theirs = run("QuantizeLinear", halops.preprocess(x, **attrs), np.float32(step), zero_point)
        ours = halops.preprocess(x, out_dtype=dtype, quant_scale=step, zero_point=zero_point, **attrs)
        np.testing.assert_array_equal(ours, theirs, f"{attrs}, {step=}, {zero_point=}, {target}", strict=True)
