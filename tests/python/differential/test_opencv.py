import cv2
import numpy as np
import pytest
from compare import allowance, assert_differs, assert_matches, onnx_order, redrawn, sliver_allowance
from recipes import box

import halops
from apps.bench.peers.opencv import BORDERS, INTERPOLATIONS

TYPES = ["uint8", "uint8", "float32", "float32", "uint16", "int16", "float64"]
PIXELS = {"out_dtype": "uint8", "out_layout": "NHWC"}
SAMPLING_BORDERS = [
    (cv2.BORDER_CONSTANT, {"padding_mode": "zeros"}),
    (cv2.BORDER_REPLICATE, {"padding_mode": "border"}),
    (cv2.BORDER_REFLECT, {"padding_mode": "reflection"}),
    (cv2.BORDER_REFLECT_101, {"padding_mode": "reflection", "align_corners": True}),
]


def picture(draw, extents, *types):
    return draw.noise(
        [*extents, draw.pick(1, 3) if draw.real_input else draw.pick(1, 2, 3, 4)], draw.pick(*types)
    )


def float32_allowance(x, extents):
    """Its weights are float32, for a float64 picture too."""
    return allowance(x, extents, "float32" if x.dtype == "float64" else None)


@pytest.mark.parametrize("mode", INTERPOLATIONS)
def test_resize(draw, mode):
    extents = draw.extents()
    x, sizes = picture(draw, extents, *TYPES), draw.new_extents(extents)
    if draw.flag():
        attrs = {"sizes": sizes}
        theirs = cv2.resize(x, sizes[::-1], interpolation=INTERPOLATIONS[mode])
    else:
        fy, fx = ((m + draw.pick(0, draw.random.uniform(-0.4, 0.4))) / n for m, n in zip(sizes, extents))
        attrs = {"scales": [fy, fx]}
        theirs = cv2.resize(x, None, fx=fx, fy=fy, interpolation=INTERPOLATIONS[mode])
    is_exact = mode == "nearest" or (mode == "linear" and x.dtype == "uint8")
    within = 0 if is_exact else float32_allowance(x, extents)
    if mode == "area" and ("scales" in attrs or max(sizes) > 1000):
        within += sliver_allowance(x)
    assert_matches(
        np.atleast_3d(theirs), "resize", x, layout="HWC", like="opencv", mode=mode, within=within, **attrs
    )


@pytest.mark.parametrize("mode", ["linear", "area"])
def test_halving_gives_the_same_bytes(draw, mode):
    x = draw.noise([*np.clip(draw.extents(), 2, None), draw.pick(1, 2, 3, 4, 5)], "uint8")
    theirs = np.atleast_3d(cv2.resize(x, None, fx=0.5, fy=0.5, interpolation=INTERPOLATIONS[mode]))
    assert_matches(theirs, "resize", x, layout="HWC", like="opencv", mode=mode, scales=[0.5, 0.5], within=0)


def has_coarse_positions(x, mode):
    return mode == "linear" and (x.shape[-1] == 2 or x.dtype in ("int16", "float64"))


def where_it_reflects(positions, extents, mode, attrs):
    """Its cubic goes wrong further out than the first mirror image."""
    if (mode, attrs["padding_mode"]) != ("cubic", "reflection"):
        return True
    n = np.array(extents[::-1])
    return ((positions >= 1 - n) & (positions <= 2 * n - 2)).all(axis=-1, keepdims=True)


@pytest.mark.parametrize("mode", ["nearest", "linear", "cubic"])
@redrawn
def test_remap(draw, mode):
    extents = [min(n, 25_000) for n in draw.extents()]  # It refuses 32767.
    x, grid = picture(draw, extents, *TYPES), draw.pixel_grid(1, extents).astype(np.float32)
    if has_coarse_positions(x, mode):
        grid = np.round(grid * 32) / 32
    (border, attrs), fill = draw.pick(*SAMPLING_BORDERS), draw.pick(0, 1)
    theirs = cv2.remap(x, grid[0], None, INTERPOLATIONS[mode], borderMode=border, borderValue=[fill] * 4)
    within = 0 if mode == "nearest" else float32_allowance(x, extents)
    where = where_it_reflects(grid, extents, mode, attrs)
    attrs = attrs | {"layout": "NHWC", "mode": mode, "grid_units": "pixels", "fill": fill}
    assert_matches(
        np.atleast_3d(theirs)[None], "grid_sample", x[None], grid, within=within, where=where, **attrs
    )


@pytest.mark.parametrize("mode", ["linear", "cubic"])
@redrawn
def test_warp_affine(draw, mode):
    extents = [min(n, 25_000) for n in draw.extents()]
    x, sizes, theta = picture(draw, extents, *TYPES), draw.new_extents(extents), draw.theta(1, 2)
    if has_coarse_positions(x, mode):
        theta = np.round(theta * 32) / 32
    border, attrs = draw.pick(*SAMPLING_BORDERS)
    flags = INTERPOLATIONS[mode] | cv2.WARP_INVERSE_MAP
    theirs = cv2.warpAffine(x, theta[0], sizes[::-1], flags=flags, borderMode=border)
    positions = np.moveaxis(np.indices(sizes)[::-1], 0, -1) @ theta[0, :, :2].T + theta[0, :, 2]
    within, where = float32_allowance(x, sizes), where_it_reflects(positions, extents, mode, attrs)
    attrs = attrs | {"layout": "NHWC", "mode": mode, "grid_units": "pixels", "sizes": sizes}
    assert_matches(
        np.atleast_3d(theirs)[None], "affine_sample", x[None], theta, within=within, where=where, **attrs
    )


def test_dilate_and_erode(draw):
    x = picture(draw, draw.extents(), *TYPES)
    taps = draw.integers(1, 7 if draw.real_input else draw.pick(5, 25), 2)
    shape = draw.pick(cv2.MORPH_RECT, cv2.MORPH_ELLIPSE, cv2.MORPH_CROSS, None)
    mask = draw.rng.random(taps) < 0.5 if shape is None else cv2.getStructuringElement(shape, taps[::-1]) > 0
    mask[taps[0] // 2, taps[1] // 2] = True
    attrs = {"layout": "HWC", "padding": "SAME_LOWER"}
    assert_matches(np.atleast_3d(cv2.dilate(x, mask.view(np.uint8))), "dilation2d", x, mask, **attrs)
    assert_matches(
        np.atleast_3d(cv2.erode(x, mask.view(np.uint8))), "erosion2d", x, mask[::-1, ::-1], **attrs
    )


def test_copy_make_border(draw):
    x, mode = picture(draw, draw.extents(), *TYPES, "int8", "int32"), draw.pick(*BORDERS)
    pads = draw.pads([9, 9])
    theirs = cv2.copyMakeBorder(x, *pads[0], *pads[1], BORDERS[mode], value=[7] * 4)
    assert_matches(np.atleast_3d(theirs), "pad", x, pads=onnx_order(pads), axes=[0, 1], mode=mode, value=7)


def test_differs_by_coarse_positions():
    x, grid = np.float64([[0, 1]]), np.float32([[[0.26, 0]]])
    theirs = cv2.remap(x, grid, None, cv2.INTER_LINEAR)
    assert theirs.item() == 0.25
    assert_differs(
        theirs, np.float64(grid[..., 0]), "grid_sample", x, grid, within=allowance(x), grid_units="pixels"
    )


def test_differs_from_itself_far_into_a_cubic_reflection():
    x, grid = np.arange(64, dtype=np.float32).reshape(8, 8) ** 2, np.float32([[[-19.75, 3]]])
    attrs = {"mode": "cubic", "padding_mode": "reflection", "grid_units": "pixels"}
    theirs = cv2.remap(x, grid, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT)
    padded_first = cv2.remap(
        cv2.copyMakeBorder(x, *[32] * 4, cv2.BORDER_REFLECT), grid + 32, None, cv2.INTER_CUBIC
    )
    assert abs(theirs - padded_first) > 1
    assert_matches(padded_first, "grid_sample", x, grid, within=allowance(x), **attrs)


def test_differs_by_dropping_slivers():
    x = np.ones((1, 2001), np.float32)
    theirs = cv2.resize(x, (2000, 1), interpolation=cv2.INTER_AREA)
    assert theirs.min() < 0.9999
    assert_matches(x[:, 1:], "resize", x, sizes=[1, 2000], like="opencv", mode="area", within=allowance(x))


def test_differs_by_rounding_ties_up_in_a_nearest_warp():
    x = np.arange(1, 9, dtype=np.uint8)[None].repeat(2, 0)
    theirs = cv2.warpAffine(x, np.float32([[2, 0, 0], [0, 1, 0]]), (10, 1), flags=cv2.INTER_NEAREST)
    attrs = {"sizes": [1, 10], "mode": "nearest", "grid_units": "pixels"}
    to_even = np.uint8([[1, 1, 2, 3, 3, 3, 4, 5, 5, 5]])
    assert_differs(theirs, to_even, "affine_sample", x, np.float32([[0.5, 0, 0], [0, 1, 0]]), **attrs)
    assert_matches(theirs, "affine_sample", x, np.float32([[0.5, 0, 1 / 2048], [0, 1, 0]]), **attrs)


def nv12(draw):
    height, width = (n + n % 2 for n in draw.extents())
    return draw.noise([height * 3 // 2, width], "uint8"), height, width


def test_nv12_is_cvt_color_s_bytes(draw):
    x, *sizes = nv12(draw)
    out_format, code = draw.pick(("rgb", cv2.COLOR_YUV2RGB_NV12), ("bgr", cv2.COLOR_YUV2BGR_NV12))
    attrs = {"format": "nv12", "sizes": sizes, "out_format": out_format}
    assert_matches(cv2.cvtColor(x, code)[None], "preprocess", x, **attrs, **PIXELS)


def test_nv12_of_every_colour():
    """Each block of 2 by 128 has one U, V pair and every Y."""
    luma = np.tile(np.arange(256, dtype=np.uint8).reshape(2, 128), (2048, 32))
    chroma = np.arange(65536, dtype=np.uint16).repeat(64).view(np.uint8).reshape(2048, 4096)
    x = np.concatenate([luma, chroma])
    theirs = cv2.cvtColor(x, cv2.COLOR_YUV2RGB_NV12)[None]
    assert_matches(theirs, "preprocess", x, format="nv12", sizes=luma.shape, **PIXELS)


def test_nv12_and_nv21_are_converted_before_the_crop_and_the_resize(draw):
    x, height, width = nv12(draw)
    attrs = {"boxes": box(draw, [height, width]), "sizes": draw.new_extents([height, width])}
    attrs |= {"like": draw.pick("opencv", "pillow"), "mode": draw.pick("linear", "cubic", "nearest")}
    theirs = halops.preprocess(cv2.cvtColor(x, cv2.COLOR_YUV2RGB_NV12), **attrs)
    np.testing.assert_array_equal(halops.preprocess(x, format="nv12", **attrs), theirs)
    theirs = halops.preprocess(cv2.cvtColor(x, cv2.COLOR_YUV2RGB_NV21), **attrs)
    planes = x[:height], x[height:].reshape(height // 2, -1, 2)[..., ::-1]
    np.testing.assert_array_equal(halops.preprocess(planes, format="nv12_planes", **attrs), theirs)


@pytest.mark.parametrize("fit", ["stretch", "center_crop", "letterbox"])
def test_a_mapping_is_the_warp_that_preprocess_makes(draw, fit):
    extents = [min(n, 30_000) for n in draw.extents()]  # remap takes no more.
    x, corners = draw.noise([*extents, 3], "uint8"), box(draw, extents)
    attrs = {"boxes": corners, "sizes": draw.integers(1, 90, 2), "fit": fit}
    ours = halops.preprocess(x, **attrs, **PIXELS)[0]
    [back] = halops.preprocess_mappings(x.shape, **attrs)
    rows, columns = np.indices(ours.shape[:2]) + 0.5
    xy = np.dstack([columns * back.scale_x + back.offset_x, rows * back.scale_y + back.offset_y])
    # In the crop's own indices, since taps stop at its edges.
    left, top, right, bottom = corners
    indices = np.float32(xy - [left, top] - 0.5)
    crop = np.float32(x[top:bottom, left:right])
    theirs = cv2.remap(crop, indices, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    is_inside = np.all((xy > [left, top]) & (xy < [right, bottom]), axis=-1, keepdims=True)
    assert np.abs(ours - np.where(is_inside, theirs, 114)).max() <= allowance(x, extents)


def test_blob_from_image(draw):
    extents = draw.extents()
    x, sizes = draw.noise([*extents, 3], "uint8"), draw.new_extents(extents)
    scale, mean = draw.pick(1, 1 / 255, 1 / 127.5), draw.integers(0, 255, 3)
    theirs = cv2.dnn.blobFromImage(x, scale, sizes[::-1], mean, swapRB=True)
    attrs = {
        "format": "bgr",
        "sizes": sizes,
        "like": "opencv",
        "scale": scale,
        "mean": np.multiply(mean, scale),
    }
    assert_matches(theirs, "preprocess", x, within=1.001 * scale, **attrs)
