import numpy as np
import pytest
import tensorflow as tf
from compare import allowance, assert_differs, assert_matches, clear_of_integers, onnx_order, redrawn

import halops

METHODS = {
    "bilinear": "linear",
    "bicubic": "cubic",
    "area": "area",
    "lanczos3": "lanczos3",
    "lanczos5": "lanczos5",
    "gaussian": "gaussian",
    "mitchellcubic": "mitchell",
}
LIKE = {"layout": "NHWC", "like": "tensorflow"}


def clear_of_the_gaussian_s_edge(n, m, antialias):
    centres, radius = (np.arange(m) + 0.5) * n / m - 0.5, 1.5 * (max(n / m, 1) if antialias else 1)
    return clear_of_integers(centres - radius, n) & clear_of_integers(centres + radius, n)


@pytest.mark.parametrize("method", METHODS)
@redrawn
def test_image_resize(draw, method):
    extents, antialias = draw.extents(), draw.flag()
    x, sizes = draw.packed(extents, draw.pick("float32", "uint8")), draw.new_extents(extents)
    theirs = tf.image.resize(x, sizes, method, antialias=antialias)
    attrs = LIKE | {"sizes": sizes, "mode": METHODS[method], "antialias": antialias and method != "area"}
    if method == "gaussian":
        rows, columns = (clear_of_the_gaussian_s_edge(n, m, antialias) for n, m in zip(extents, sizes))
        attrs["where"] = np.outer(rows, columns)[..., None]
    assert_matches(theirs, "resize", x, out_dtype="float32", within=allowance(x, extents, "float32"), **attrs)


@pytest.mark.parametrize("method", ["nearest", "bilinear", "bicubic"])
def test_resize_of_version_1(draw, method):
    extents, coordinates = draw.extents(), draw.pick("half_pixel", "align_corners", "asymmetric")
    x, sizes = draw.packed(extents), draw.new_extents(extents)
    resize = getattr(
        tf.compat.v1.image, "resize_nearest_neighbor" if method == "nearest" else f"resize_{method}"
    )
    theirs = resize(x, sizes, coordinates == "align_corners", half_pixel_centers=coordinates == "half_pixel")
    within = 0 if method == "nearest" else allowance(x, extents)
    assert_matches(
        theirs, "resize", x, sizes=sizes, mode=method, coordinates=coordinates, within=within, **LIKE
    )


def test_crop_and_resize(draw):
    extents = draw.extents()
    x, sizes = draw.packed(extents)[:1], draw.new_extents(extents)
    roi = draw.roi()
    theirs = tf.image.crop_and_resize(x, [roi], [0], sizes, extrapolation_value=2.5)
    attrs = LIKE | {
        "sizes": sizes,
        "coordinates": "tf_crop_and_resize",
        "roi": roi,
        "extrapolation_value": 2.5,
    }
    assert_matches(theirs, "resize", x, within=allowance(x, extents), **attrs)


def test_projective_transform_of_an_affine_map(draw):
    extents = draw.extents()
    x, sizes = draw.packed(extents), draw.new_extents(extents)
    theta = draw.theta(len(x), 2)
    fill_mode, padding_mode = draw.pick(
        ("CONSTANT", "zeros"), ("NEAREST", "border"), ("REFLECT", "reflection")
    )
    theirs = tf.raw_ops.ImageProjectiveTransformV3(
        images=x,
        transforms=np.pad(theta.reshape(-1, 6), [(0, 0), (0, 2)]),
        output_shape=sizes,
        fill_value=0.5,
        interpolation="BILINEAR",
        fill_mode=fill_mode,
    )
    attrs = {
        "layout": "NHWC",
        "sizes": sizes,
        "grid_units": "pixels",
        "padding_mode": padding_mode,
        "fill": 0.5,
    }
    assert_matches(theirs, "affine_sample", x, theta, within=allowance(x, sizes), **attrs)


@pytest.mark.parametrize("op", ["dilation2d", "erosion2d"])
def test_morphology(draw, op):
    extents, dtype = draw.extents(), draw.pick("float32", "float32", "float64", "float16", "int16")
    x, (taps, strides, dilations) = draw.packed(extents, dtype), draw.window(extents)
    weights, padding = draw.noise([*taps, x.shape[-1]], dtype), draw.pick("SAME", "VALID")
    if dtype == "int16":  # Its sums wrap.
        x, weights = x // 4, weights // 4
    theirs = getattr(tf.nn, op)(x, weights, [1, *strides, 1], padding, "NHWC", [1, *dilations, 1])
    assert_matches(
        theirs, op, x, weights, layout="NHWC", strides=strides, dilations=dilations, padding=padding
    )


def test_max_pool_with_explicit_paddings(draw):
    extents = draw.extents()
    x, (taps, strides, _) = draw.packed(extents), draw.window(extents)
    pairs = [[0, 0], *map(list, draw.pads([k - 1 for k in taps])), [0, 0]]
    attrs = {"layout": "NHWC", "strides": strides, "explicit_paddings": np.ravel(pairs)}
    assert_matches(tf.nn.max_pool2d(x, taps, strides, pairs), "dilation2d", x, np.ones(taps, bool), **attrs)


def test_window_pads_a_convolution_as_same_does(draw):
    extents = draw.extents()
    x, (taps, strides, _) = draw.noise([1, *extents, 1]), draw.window(extents)
    weights = draw.noise([*taps, 1, 1])
    theirs = tf.nn.conv2d(x, weights, strides, "SAME")
    pads, sizes = halops.window(x.shape, layout="NHWC", kernel=taps, strides=strides, padding="SAME")
    assert sizes == theirs.shape[1:3]
    np.testing.assert_allclose(
        tf.nn.conv2d(halops.pad(x, pads=pads), weights, strides, "VALID"), theirs, atol=1e-5
    )


def test_pad(draw):
    x = draw.packed(draw.extents(draw.rank(1, 2, 3)), draw.pick("float32", "uint8", "int64"))
    mode = draw.pick("constant", "reflect", "symmetric")
    pads = draw.pads([n - 1 for n in x.shape])
    assert_matches(tf.pad(x, pads, mode, 3), "pad", x, pads=onnx_order(pads), mode=mode, value=3)


def test_depth_and_space(draw):
    block = draw.pick(2, 3, 4)
    wide = draw.packed(draw.whole_blocks(block), draw.pick("float32", "uint8", "int64"))
    deep = tf.nn.space_to_depth(wide, block).numpy()
    assert_matches(deep, "space_to_depth", wide, layout="NHWC", block_size=block)
    assert_matches(tf.nn.depth_to_space(deep, block), "depth_to_space", deep, layout="NHWC", block_size=block)


def test_differs_by_a_tap_on_the_gaussian_s_edge():
    x, attrs = np.arange(28, dtype=np.float32).reshape(1, 1, 28, 1), {"sizes": [1, 1], "mode": "gaussian"}
    theirs = tf.image.resize(x, [1, 1], "gaussian")
    assert_differs(theirs, x.mean(axis=2, keepdims=True), "resize", x, **attrs, **LIKE)


def test_differs_by_wrapping_integer_sums():
    x, weights = np.uint8([[[[200]]]]), np.uint8([[[100]]])
    assert tf.nn.dilation2d(x, weights, [1] * 4, "VALID", "NHWC", [1] * 4).numpy().item() == 44
    assert_matches(np.uint8([[[[255]]]]), "dilation2d", x, weights, layout="NHWC")
