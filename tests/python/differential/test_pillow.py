import numpy as np
import pytest
from compare import allowance, assert_matches
from PIL import Image, ImageFilter
from recipes import IMAGENET, LIKE_PILLOW, box, center_crop, to_tensor

FILTERS = {
    "nearest": Image.Resampling.NEAREST,
    "box": Image.Resampling.BOX,
    "linear": Image.Resampling.BILINEAR,
    "hamming": Image.Resampling.HAMMING,
    "cubic": Image.Resampling.BICUBIC,
    "lanczos3": Image.Resampling.LANCZOS,
}


@pytest.mark.parametrize("picture_mode", ["L", "LA", "RGB", "RGBA", "CMYK"])
def test_resize_of_bytes_is_exact(draw, picture_mode):
    extents, mode = draw.extents(), draw.pick(*FILTERS)
    x, sizes = draw.noise([*extents, len(picture_mode)], "uint8"), draw.new_extents(extents)
    theirs = Image.frombytes(picture_mode, extents[::-1], x.tobytes()).resize(sizes[::-1], FILTERS[mode])
    attrs = {
        "layout": "HWC",
        "sizes": sizes,
        "mode": mode,
        "alpha": False if picture_mode == "CMYK" else None,
    }
    assert_matches(np.atleast_3d(theirs), "resize", x, like=LIKE_PILLOW, **attrs)


@pytest.mark.parametrize("dtype", ["uint16", "float32"])
def test_resize_of_deep_pictures(draw, dtype):
    extents, mode = draw.extents(), draw.pick(*FILTERS)
    x, sizes = draw.noise(extents, dtype), draw.new_extents(extents)
    theirs = Image.fromarray(x).resize(sizes[::-1], FILTERS[mode])
    within = 0 if mode == "nearest" else allowance(x)
    assert_matches(theirs, "resize", x, sizes=sizes, mode=mode, like=LIKE_PILLOW, within=within)


@pytest.mark.parametrize("like", ["pillow", "pillow13", "pillow12"])
def test_each_version_has_its_order_of_passes(like):
    x = np.random.default_rng(0).integers(0, 256, (500, 250, 3), np.uint8)
    first = (224, 500) if like == "pillow12" else (250, 224)
    theirs = np.asarray(Image.fromarray(x).resize(first).resize((224, 224)))
    attrs = {"sizes": [224, 224], "mode": "cubic", "like": like}
    assert_matches(theirs, "resize", x, layout="HWC", **attrs)
    assert_matches(theirs[None], "preprocess", x, out_dtype="uint8", out_layout="NHWC", **attrs)


def test_planes_are_not_alpha_unless_they_are_said_to_be():
    x = np.random.default_rng(0).integers(0, 256, (4, 20, 30), np.uint8)
    attrs = {"layout": "CHW", "sizes": [9, 13], "mode": "cubic", "like": LIKE_PILLOW}
    assert_matches([Image.fromarray(plane).resize((13, 9)) for plane in x], "resize", x, **attrs)
    rgba = Image.fromarray(np.moveaxis(x, 0, -1)).resize((13, 9))
    assert_matches(np.moveaxis(np.asarray(rgba), -1, 0), "resize", x, alpha=True, **attrs)


def test_max_and_min_filters(draw):
    x, side = draw.noise(draw.extents(), "uint8"), 3 if draw.real_input else draw.pick(3, 5, 9)
    op, rank_filter = draw.pick(("dilation2d", ImageFilter.MaxFilter), ("erosion2d", ImageFilter.MinFilter))
    theirs = Image.fromarray(x).filter(rank_filter(side))
    assert_matches(theirs, op, x, np.ones((side, side), bool), padding="SAME")


def test_preprocess_center_crop(draw):
    """torchvision's geometry, for where that is not installed."""
    extents, mode = draw.extents(), draw.pick(*FILTERS)
    x, attrs = draw.noise([*extents, 3], "uint8"), center_crop(draw, extents)
    resized, sizes = [attrs["shorter_side"] * n // min(extents) for n in extents], attrs["sizes"]
    top, left = (round((n - m) / 2) if n >= m else -((m - n) // 2) for n, m in zip(resized, sizes))
    picture = Image.fromarray(x).resize(resized[::-1], FILTERS[mode])
    theirs = to_tensor(picture.crop((left, top, left + sizes[1], top + sizes[0])))
    assert_matches(theirs, "preprocess", x, mode=mode, like=LIKE_PILLOW, within=1e-6, **attrs, **IMAGENET)


def test_preprocess_boxes(draw):
    extents, mode = draw.extents(), draw.pick(*FILTERS)
    x, sizes = draw.noise([*extents, 3], "uint8"), draw.integers(1, 70, 2)
    boxes = [box(draw, extents) for _ in range(draw.pick(1, 2, 5))]
    crops = (Image.fromarray(x).crop(each).resize(sizes[::-1], FILTERS[mode]) for each in boxes)
    attrs = {"boxes": boxes, "sizes": sizes, "mode": mode, "like": LIKE_PILLOW}
    assert_matches(
        np.concatenate([*map(to_tensor, crops)]), "preprocess", x, within=1e-6, **attrs, **IMAGENET
    )
