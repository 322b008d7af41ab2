"""What the tests of preprocess against several frameworks share."""

import numpy as np
import PIL

LIKE_PILLOW = "pillow" if int(PIL.__version__.partition(".")[0]) >= 13 else "pillow12"
IMAGENET = {"mean": [0.485, 0.456, 0.406], "std": [0.229, 0.224, 0.225]}


def center_crop(draw, extents):
    """A shorter side, and sizes that are mostly within it."""
    shorter_side = 256 if draw.real_input else draw.new_extents([min(extents)] * 2)[0]
    if max(extents) > 1000 * min(extents):
        shorter_side = min(extents) + 1
    sizes = draw.integers(1, shorter_side + draw.pick(0, 0, 9), 2)
    return {"fit": "center_crop", "shorter_side": shorter_side, "sizes": sizes}


def box(draw, extents):
    (top, bottom), (left, right) = (sorted(draw.random.sample(range(n + 1), 2)) for n in extents)
    return left, top, right, bottom


def to_tensor(pixels):
    """An HWC image as a normalized batch of one, in float32 as torchvision has it."""
    mean, std = np.float32(IMAGENET["mean"]), np.float32(IMAGENET["std"])
    return ((np.asarray(pixels, np.float32) / 255 - mean) / std).transpose(2, 0, 1)[None]
