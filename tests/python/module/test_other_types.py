"""Moves of NumPy's types that the library lacks."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import halops

INDICES = np.arange(96).reshape(1, 4, 4, 6)
GRID = np.random.default_rng(0).uniform(-1, 1, (1, 3, 5, 2))
NEAREST = {"mode": "nearest", "padding_mode": "border"}
MOVES = {
    "pad": lambda x, **out: halops.pad(x, pads=[1, 2], axes=[3], mode="wrap", **out),
    "depth_to_space": lambda x, **out: halops.depth_to_space(x, block_size=2, **out),
    "space_to_depth": lambda x, **out: halops.space_to_depth(x, block_size=2, **out),
    "resize": lambda x, **out: halops.resize(x, sizes=[7, 5], mode="nearest", **out),
    "grid_sample": lambda x, **out: halops.grid_sample(x, GRID, **NEAREST, **out),
    "affine_sample": lambda x, **out: halops.affine_sample(
        x, [[[0, 1, 0], [1, 0, 0]]], sizes=[3, 3], **NEAREST, **out
    ),
}


@pytest.mark.parametrize("move", MOVES.values(), ids=MOVES)
@pytest.mark.parametrize("dtype", ["c8", "M8[s]", "m8[ms]", "S2", "U2", ">f4", "u1,u1"])
def test_elements_move_as_their_indices_do(move, dtype):
    table = (np.arange(96) * (1 + 2j if dtype == "c8" else 1)).astype(dtype)
    x, expected = table[INDICES][..., ::-1], table[move(INDICES[..., ::-1])]
    assert_array_equal(move(x), expected, strict=True)
    out = np.zeros_like(expected)
    assert move(x, out=out) is out
    assert_array_equal(out, expected)


@pytest.mark.parametrize(
    "dtype, value",
    [
        ("c8", 2),
        ("c8", 0.1 - 3j),
        ("c8", np.array([-np.inf])),
        ("M8[s]", np.datetime64("2020-01-02")),
        ("M8[s]", np.datetime64("NaT", "s")),
        ("U2", "ab"),
        (">f4", 1.5),
    ],
)
def test_a_constant_has_the_type_of_x(dtype, value):
    x, expected = np.zeros((1, 1), dtype), np.full((1, 1), value, dtype)
    crop = {"coordinates": "tf_crop_and_resize", "roi": [2, 2, 3, 3], "extrapolation_value": value}
    assert_array_equal(halops.pad(x, pads=[0, 1, 0, -1], value=value), expected, strict=True)
    assert_array_equal(halops.grid_sample(x, [[[9, 9]]], mode="nearest", fill=value), expected, strict=True)
    ours = halops.resize(np.tile(x, (2, 2)), sizes=[1, 1], mode="nearest", **crop)
    assert_array_equal(ours, expected, strict=True)
    assert_array_equal(halops.pad(expected, pads=[0, 1, 0, -1]), x, strict=True)


@pytest.mark.parametrize(
    "dtype, value",
    [("c8", 1e39j), ("c8", "1"), ("M8[s]", np.datetime64(1, "ms")), ("U2", "abc"), (">i2", 0.5), (">f4", 1j)],
)
def test_a_constant_that_the_type_cannot_hold_is_refused(dtype, value):
    with pytest.raises(ValueError, match="^value is .* cannot hold"):
        halops.pad(np.zeros(1, dtype), pads=[1, 0], value=value)


def test_arithmetic_and_changes_of_type_are_refused():
    x = INDICES.astype("c8")
    for message, call in [
        ("complex64, which only pad", lambda: halops.resize(x, sizes=[2, 2])),
        (">f4, which only pad", lambda: halops.grid_sample(INDICES.astype(">f4"), GRID, mode="cubic")),
        ("complex64, which only pad", lambda: halops.dilation2d(x, [[1]])),
        ("^out_dtype", lambda: MOVES["resize"](x, out_dtype="int64")),
        ("^out has .* int64", lambda: MOVES["resize"](x, out=np.zeros((1, 4, 7, 5), "i8"))),
        ("^out has .* complex64", lambda: MOVES["resize"](INDICES, out=np.zeros((1, 4, 7, 5), "c8"))),
        ("^grid has .* complex64", lambda: halops.grid_sample(x, GRID.astype("c8"), mode="nearest")),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
