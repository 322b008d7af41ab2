"""Attributes, shape queries and refusals."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import halops

X = np.arange(24, dtype=np.uint8).reshape(4, 6)


@pytest.mark.parametrize("sizes", [(2, 3), range(2, 4), np.array([2, 3]), [np.int32(2), np.uint8(3)]])
def test_a_list_is_any_sequence(sizes):
    assert halops.resize(X, sizes=sizes).shape == (2, 3)


def test_none_is_the_default():
    assert_array_equal(halops.resize(X, sizes=[2, 3], scales=None, mode=None), halops.resize(X, sizes=[2, 3]))


@pytest.mark.parametrize("dtype", ["float32", np.float32, np.dtype("float32")])
def test_out_dtype(dtype):
    assert_array_equal(halops.resize(X, sizes=[1, 1], out_dtype=dtype), np.float32([[11.5]]), strict=True)


@pytest.mark.parametrize("value", [np.int64(2**53 + 1), np.int64(-(2**63)), np.uint64(2**64 - 1)])
def test_a_pad_value_keeps_64_bits(value):
    for given in int(value), value, np.array([value]):
        assert halops.pad(np.zeros(1, value.dtype), pads=[1, 0], value=given)[0] == value


@pytest.mark.parametrize(
    "keywords, error, message",
    [
        ({"size": [2, 2]}, TypeError, "unexpected keyword 'size'.*'sizes'"),
        ({"sizes": 2}, TypeError, "sizes has 2, expected a list"),
        ({"sizes": "22"}, TypeError, "expected a list"),
        ({"sizes": np.array(2)}, TypeError, "expected a list"),
        ({"sizes": [2.5, 2]}, TypeError, "2.5, expected an integer"),
        ({"sizes": [2**64, 2]}, ValueError, "64 bits"),
        ({"sizes": [1] * 17}, ValueError, "17 entries"),
        ({"scales": ["2", 2]}, TypeError, "expected a real number"),
        ({"mode": "sharp"}, ValueError, "'sharp', expected one of 'linear'"),
        ({"mode": 1}, TypeError, "expected a string"),
        ({"layout": "HW\0C"}, ValueError, "plain text"),
        ({"layout": "éé\0"}, ValueError, "plain text"),
        ({"layout": "é" * 300}, ValueError, "layout"),
        ({"layout": "Hé"}, ValueError, "layout"),
        ({"antialias": "false"}, TypeError, "True or False"),
        ({"cubic_coeff_a": np.zeros(2)}, ValueError, "one element"),
        ({"out_dtype": complex}, ValueError, "out_dtype"),
    ],
)
def test_a_bad_keyword_is_named(keywords, error, message):
    for call, x in (halops.resize, X), (halops.resize_shape, X.shape):
        with pytest.raises(error, match=message) as refusal:
            call(x, **{"sizes": [2, 2]} | keywords)
        assert refusal.type is error


def test_the_library_s_refusal_is_a_value_error_with_its_message():
    with pytest.raises(ValueError, match='layout="HWC"'):
        halops.resize(np.zeros((8, 8, 3), np.uint8), sizes=[4, 4])


def test_every_query_passes_unknown_extents_on():
    x = [-1, 8, 10, -1]
    assert halops.resize_shape(x, scales=[2, 2]) == (-1, 8, 20, -1)
    assert halops.grid_sample_shape(x, [5, 3, 4, 2]) == (5, 8, 3, 4)
    assert halops.affine_grid_shape([-1, 2, 3], sizes=[3, 4]) == (-1, 3, 4, 2)
    assert halops.affine_sample_shape(x, [1, 2, 3], sizes=[3, 4]) == (-1, 8, 3, 4)
    assert halops.dilation2d_shape(x, [3, 3]) == (-1, 8, 8, -1)
    assert halops.erosion2d_shape(x, [5, 5, 8]) == (-1, 8, 6, -1)
    assert halops.pad_shape(x, pads=[1, 2], axes=[2]) == (-1, 8, 13, -1)
    assert halops.depth_to_space_shape(x, block_size=2) == (-1, 2, 20, -1)
    assert halops.space_to_depth_shape(x, block_size=2) == (-1, 32, 5, -1)


def test_window():
    found = halops.window([1, 3, 224, 224], kernel=[7, 7], strides=[2, 2], padding="SAME")
    assert found == ([0, 0, 2, 2, 0, 0, 3, 3], [112, 112])


WITH_LAYOUT = {
    "resize": ([], {"sizes": [4, 4]}),
    "grid_sample": ([np.zeros((1, 2, 2, 2), np.float32)], {}),
    "affine_sample": ([np.zeros((1, 2, 3), np.float32)], {"sizes": [4, 4]}),
    "dilation2d": ([np.ones((3, 3), bool)], {}),
    "erosion2d": ([np.ones((3, 3), bool)], {}),
    "depth_to_space": ([], {"block_size": 2}),
    "space_to_depth": ([], {"block_size": 2}),
}


@pytest.mark.parametrize("op", WITH_LAYOUT)
def test_what_looks_channels_last_needs_a_layout(op):
    x, (others, attrs) = np.zeros((1, 48, 64, 4), np.uint8), WITH_LAYOUT[op]
    run, query, shapes = getattr(halops, op), getattr(halops, f"{op}_shape"), [each.shape for each in others]
    for layout in "NHWC", "NCHW":
        out = run(x, *others, layout=layout, **attrs)
        assert query(x.shape, *shapes, layout=layout, **attrs) == out.shape
    for call in (
        lambda: run(x, *others, **attrs),
        lambda: run(x, *others, out=out, **attrs),
        lambda: query(x.shape, *shapes, **attrs),
    ):
        with pytest.raises(ValueError, match="NHWC.*NCHW|NCHW.*NHWC"):
            call()


def test_the_trap_is_in_window_and_rank_3_but_not_in_pad_or_a_small_feature_map():
    with pytest.raises(ValueError, match="NHWC"):
        halops.window([-1, 48, 64, 3], kernel=[3, 3])
    with pytest.raises(ValueError, match="HWC"):
        halops.resize(np.zeros((48, 64, 3), np.uint8), scales=[2])
    assert halops.pad(np.zeros((1, 48, 64, 3)), pads=[1, 1], axes=[1]).shape == (1, 50, 64, 3)
    assert halops.resize(np.zeros((1, 512, 4, 4)), sizes=[8, 8]).shape == (1, 512, 8, 8)


@pytest.mark.parametrize("out", [None, np.zeros((1, 1, 8, 8), np.float32)])
def test_only_a_query_takes_an_unknown_size(out):
    x, theta = np.zeros((1, 1, 4, 6), np.float32), np.zeros((1, 2, 3))
    for op, *inputs in ("resize", x), ("affine_grid", theta), ("affine_sample", x, theta), ("preprocess", X):
        with pytest.raises(ValueError, match="^sizes has -1"):
            getattr(halops, op)(*inputs, sizes=[-1, 8], out=out)
    assert halops.resize(x, sizes=[-1, -1, 8, 8], out=out).shape == (1, 1, 8, 8)
