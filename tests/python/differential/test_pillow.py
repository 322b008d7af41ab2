import numpy as np
import PIL
import pytest
from compare import allowance, assert_matches
from PIL import Image, ImageFilter

LIKE = "pillow13" if int(PIL.__version__.partition(".")[0]) >= 13 else "pillow"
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
    attrs = {"layout": "HWC", "sizes": sizes, "mode": mode, "alpha": picture_mode.endswith("A")}
    assert_matches(np.atleast_3d(theirs), "resize", x, like=LIKE, **attrs)


@pytest.mark.parametrize("dtype", ["uint16", "float32"])
def test_resize_of_deep_pictures(draw, dtype):
    extents, mode = draw.extents(), draw.pick(*FILTERS)
    x, sizes = draw.noise(extents, dtype), draw.new_extents(extents)
    theirs = Image.fromarray(x).resize(sizes[::-1], FILTERS[mode])
    within = 0 if mode == "nearest" else allowance(x)
    assert_matches(theirs, "resize", x, sizes=sizes, mode=mode, like=LIKE, within=within)


def test_max_and_min_filters(draw):
    x, side = draw.noise(draw.extents(), "uint8"), 3 if draw.real_input else draw.pick(3, 5, 9)
    op, rank_filter = draw.pick(("dilation2d", ImageFilter.MaxFilter), ("erosion2d", ImageFilter.MinFilter))
    theirs = Image.fromarray(x).filter(rank_filter(side))
    assert_matches(theirs, op, x, np.ones((side, side), bool), padding="SAME")
