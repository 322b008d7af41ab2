import numpy as np
import pytest
from compare import assert_matches
from PIL import Image
from recipes import IMAGENET, LIKE_PILLOW, box, center_crop
from torchvision import transforms
from torchvision.transforms import InterpolationMode, functional

MODES = {
    "nearest": InterpolationMode.NEAREST,
    "linear": InterpolationMode.BILINEAR,
    "cubic": InterpolationMode.BICUBIC,
    "lanczos3": InterpolationMode.LANCZOS,
}
NORMALIZE = transforms.Compose([transforms.ToTensor(), transforms.Normalize(**IMAGENET)])


def assert_normalized(picture, x, **attrs):
    assert_matches(
        NORMALIZE(picture)[None], "preprocess", x, like=LIKE_PILLOW, within=1e-6, **IMAGENET, **attrs
    )


@pytest.mark.parametrize("channels", [1, 3, 4])
def test_resize_center_crop_to_tensor_normalize(draw, channels):
    extents, mode = draw.extents(), draw.pick("linear", *MODES)
    x, attrs = draw.noise([*extents, channels], "uint8"), center_crop(draw, extents)
    picture = Image.fromarray(x[..., 0] if channels == 1 else x).convert("RGB")
    resized = transforms.Resize(attrs["shorter_side"], MODES[mode])(picture)
    assert_normalized(transforms.CenterCrop(attrs["sizes"])(resized), x, mode=mode, **attrs)


def test_resized_crop(draw):
    extents, mode = draw.extents(), draw.pick(*MODES)
    x, sizes = draw.noise([*extents, 3], "uint8"), draw.new_extents(extents)
    left, top, right, bottom = corners = box(draw, extents)
    theirs = functional.resized_crop(
        Image.fromarray(x), top, left, bottom - top, right - left, sizes, MODES[mode]
    )
    assert_normalized(theirs, x, boxes=corners, sizes=sizes, mode=mode)


def test_every_level_of_every_channel():
    x = np.arange(256, dtype=np.uint8).repeat(3).reshape(16, 16, 3)
    assert_normalized(Image.fromarray(x), x, sizes=[16, 16])
