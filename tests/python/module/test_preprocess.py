"""How preprocess and its queries take their arguments."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image

import halops

FRAME = np.random.default_rng(0).integers(0, 256, (12, 16, 3), np.uint8)
PIXELS = {"out_dtype": "uint8", "out_layout": "NHWC"}


def crops(boxes):
    return halops.preprocess(FRAME, sizes=[4, 6], boxes=boxes, **PIXELS)


def test_the_result_is_dense_float32_nchw():
    result = halops.preprocess(FRAME, sizes=[12, 16])
    assert result.dtype == np.float32 and result.flags.c_contiguous
    assert_allclose(result, FRAME.transpose(2, 0, 1)[None] / 255, atol=1e-7)


@pytest.mark.parametrize("kind", [list, tuple])
def test_frames_may_differ_in_size_and_strides(kind):
    frames = [FRAME, FRAME[::-2, 3:], np.stack([FRAME, ~FRAME]), FRAME[..., 0]]
    apart = np.concatenate([halops.preprocess(frame, sizes=[5, 7]) for frame in frames])
    assert_array_equal(halops.preprocess(kind(frames), sizes=[5, 7]), apart, strict=True)


def test_out_may_be_a_view():
    batch = np.zeros((3, 12, 16, 3), np.uint8)
    out = batch[1:2]
    assert halops.preprocess(FRAME, sizes=[12, 16], out=out, **PIXELS) is out
    assert_array_equal(batch, [0 * FRAME, FRAME, 0 * FRAME])


@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA"])
def test_a_pillow_image_is_its_array(mode):
    picture = Image.fromarray(FRAME).convert(mode)
    expected = halops.preprocess(np.asarray(picture), sizes=[5, 7])
    assert_array_equal(halops.preprocess(picture, sizes=[5, 7]), expected)
    assert_array_equal(halops.preprocess([FRAME, picture], sizes=[5, 7])[1:], expected)


@pytest.mark.parametrize("mode", ["1", "P", "LA", "CMYK", "YCbCr", "HSV", "RGBa", "I;16", "F"])
def test_a_pillow_image_in_another_mode_is_refused(mode):
    with pytest.raises(ValueError, match=rf'mode {mode}, .*frames\[1\].convert\("RGB"\)'):
        halops.preprocess([FRAME, Image.new(mode, (4, 4))], sizes=[2, 2])


@pytest.mark.parametrize("mode, other", [("RGB", "bgr"), ("RGBA", "bgra"), ("L", "nv12")])
def test_a_pillow_image_has_only_its_own_format(mode, other):
    with pytest.raises(ValueError, match=f"format is {other}, but frames is a Pillow image"):
        halops.preprocess(Image.new(mode, (6, 6)), format=other, sizes=[2, 2])
    red = halops.preprocess(Image.new("RGB", (6, 6), "red"), format="rgb", sizes=[1, 1])
    assert red.ravel().round().tolist() == [1, 0, 0]


@pytest.mark.parametrize(
    "frames, error, message",
    [
        ([], ValueError, "at least one frame"),
        (None, TypeError, "frames is a NoneType"),
        ("cat.png", TypeError, "frames is a str"),
        ([FRAME, [[0]]], TypeError, r"frames\[1\] is a list"),
        (FRAME / 255, ValueError, "float64.*uint8"),
        (FRAME.transpose(2, 0, 1), ValueError, "HWC"),
    ],
)
def test_bad_frames_are_refused(frames, error, message):
    for out in None, np.empty((1, 3, 2, 2), np.float32):
        with pytest.raises(error, match=message):
            halops.preprocess(frames, sizes=[2, 2], out=out)


@pytest.mark.parametrize(
    "form",
    [
        list,
        np.array,
        np.uint8,
        np.float16,
        lambda boxes: np.int32(boxes).T.copy().T,
        lambda boxes: tuple(np.float32(box) for box in boxes),
        lambda boxes: [[np.int16(corner) for corner in box] for box in boxes],
    ],
)
def test_boxes_are_any_whole_numbers(form):
    assert_array_equal(crops(form([[1, 2, 7, 6], [10, 8, 16, 12]])), [FRAME[2:6, 1:7], FRAME[8:, 10:]])


@pytest.mark.parametrize("box", [(1, 2, 7, 6), [1.0, 2.0, 7.0, 6.0], np.array([1, 2, 7, 6])])
def test_one_box_needs_no_list(box):
    assert_array_equal(crops(box), [FRAME[2:6, 1:7]])


@pytest.mark.parametrize("boxes", [[], (), np.empty((0, 4))])
def test_no_boxes_give_an_empty_batch(boxes):
    assert crops(boxes).shape == (0, 4, 6, 3)
    assert halops.preprocess_shape(FRAME.shape, sizes=[4, 6], boxes=boxes) == (0, 3, 4, 6)
    assert halops.preprocess_mappings(FRAME.shape, sizes=[4, 6], boxes=boxes) == []


@pytest.mark.parametrize(
    "boxes, error, message",
    [
        ([0, 0, 4.5, 4], ValueError, "4.5, expected whole pixels; round"),
        ([0, 0, np.nan, 4], ValueError, "nan, expected whole pixels"),
        ([0, 0, np.inf, 4], ValueError, "inf, expected whole pixels"),
        ([0, 0, 2**32 + 4, 4], ValueError, r"below 2\^31"),
        ([0, 0, 17, 4], ValueError, "0,0,17,4 at index 0"),
        ([0, 0, 4, 4, 0, 0, 4, 4], ValueError, r"shape \(8,\)"),
        (np.ones((2, 6)), ValueError, r"shape \(2, 6\)"),
        ([[]], ValueError, r"shape \(1, 0\)"),
        (4, ValueError, r"shape \(\)"),
        ([[0, 0, 4, 4], [0, 0, 4]], ValueError, "different lengths"),
        ("0,0,4,4", TypeError, "expected real numbers"),
        ([False, False, True, True], TypeError, "bool"),
    ],
)
def test_bad_boxes_are_refused(boxes, error, message):
    with pytest.raises(error, match=f"boxes .*{message}"):
        crops(boxes)


@pytest.mark.parametrize("name", ["mean", "std", "pad_value"])
@pytest.mark.parametrize("value", [2, 2.0, np.float32(2), np.array(2), [2], np.full(3, 2.0)])
def test_one_number_serves_every_channel(name, value):
    attrs = {"sizes": [8, 8], "fit": "letterbox"}
    result = halops.preprocess(FRAME, **attrs, **{name: value})
    assert_array_equal(result, halops.preprocess(FRAME, **attrs, **{name: [2, 2, 2]}))
    assert not np.array_equal(result, halops.preprocess(FRAME, **attrs))


def test_text_is_no_mean():
    with pytest.raises(TypeError, match="mean has '0.5', expected a real number"):
        halops.preprocess(FRAME, sizes=[2, 2], mean="0.5")


@pytest.mark.parametrize(
    "shapes, batch",
    [
        ((9, 8, 3), 1),
        (np.array([9, 8]), 1),
        ([np.int64(-1), -1, -1, 3], -1),
        ([(9, 8, 3)], 1),
        ([(9, 8), [2, 5, 5, 4]], 3),
        (np.array([[9, 8, 3], [5, 5, 3]]), 2),
    ],
)
def test_a_query_takes_one_shape_or_several(shapes, batch):
    assert halops.preprocess_shape(shapes, sizes=[4, 6]) == (batch, 3, 4, 6)


@pytest.mark.parametrize(
    "shapes, error, message",
    [([], ValueError, "at least one"), (5, TypeError, "shapes has 5"), ([(4, 4), 3], TypeError, "has 3")],
)
def test_bad_shapes_are_refused(shapes, error, message):
    for query in halops.preprocess_shape, halops.preprocess_mappings:
        with pytest.raises(error, match=message):
            query(shapes, sizes=[2, 2])


def test_mappings_have_names_and_pickle():
    mappings = halops.preprocess_mappings([(9, 9), (20, 20)], sizes=[2, 2], boxes=[1, 2, 9, 8])
    assert mappings == 2 * [halops.Mapping(scale_x=4, scale_y=3, offset_x=1, offset_y=2)]
    assert pickle.loads(pickle.dumps(mappings))[0].offset_y == 2


@pytest.mark.parametrize("shape", [(-1, 9, 3), (-1, 9, 9, 3)])
def test_mappings_need_known_extents(shape):
    with pytest.raises(ValueError, match="unknown extent"):
        halops.preprocess_mappings(shape, sizes=[2, 2])
