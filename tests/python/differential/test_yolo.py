"""The letterbox that YOLO models are trained with, made with OpenCV. Options have Ultralytics' names."""

import cv2
import numpy as np
import pytest
from compare import assert_matches

import halops


class Letterbox:
    def __init__(self, draw):
        self.extents = np.array(draw.extents())
        self.sizes = [640, 640] if draw.real_input else draw.new_extents(self.extents.tolist())
        auto, scaleup, center = draw.flag(), draw.flag(), draw.flag()
        stride, self.level = draw.pick(32, 32, 8, 5), draw.pick(None, None, 0, 200)
        self.attrs = {
            "format": "bgr",
            "sizes": self.sizes,
            "fit": "letterbox",
            "like": "opencv",
            "pad_multiple": stride if auto else None,
            "enlarge": scaleup,
            "anchor": "center" if center else "top_left",
            "pad_value": self.level,
        }
        gain = min(*(self.sizes / self.extents), np.inf if scaleup else 1)
        self.resized = np.rint(self.extents * gain).astype(int).clip(1)
        spare = (self.sizes - self.resized) % stride if auto else self.sizes - self.resized
        self.before = spare // 2 * center
        self.after = spare - self.before

    def apply(self, x):
        """RGB bytes in NCHW."""
        (top, left), (bottom, right) = self.before.tolist(), self.after.tolist()
        small = cv2.resize(x, self.resized[::-1].tolist(), interpolation=cv2.INTER_LINEAR)
        colour = [114 if self.level is None else self.level] * 3
        padded = cv2.copyMakeBorder(small, top, bottom, left, right, cv2.BORDER_CONSTANT, value=colour)
        return padded[..., ::-1].transpose(2, 0, 1)[None]


@pytest.mark.parametrize("dtype", ["float32", "uint8"])
def test_the_letterbox_has_the_same_pixels(draw, dtype):
    letterbox = Letterbox(draw)
    x = draw.noise([*letterbox.extents, 3], "uint8")
    theirs, within = letterbox.apply(x), 0
    if dtype == "float32":
        theirs, within = theirs / np.float32(255), 1e-6
    assert_matches(theirs, "preprocess", x, within=within, out_dtype=dtype, **letterbox.attrs)


def test_the_mapping_takes_the_image_s_corners_to_the_frame_s(draw):
    letterbox = Letterbox(draw)
    [back] = halops.preprocess_mappings([*letterbox.extents, 3], **letterbox.attrs)
    corners = np.array([letterbox.before, letterbox.before + letterbox.resized])
    found = corners * [back.scale_y, back.scale_x] + [back.offset_y, back.offset_x]
    np.testing.assert_allclose(found, [[0, 0], letterbox.extents], rtol=0, atol=1e-6)
