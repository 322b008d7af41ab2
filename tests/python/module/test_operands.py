"""Grids, thetas and filters of another type than the library's."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import halops

RNG = np.random.default_rng(0)
IMAGE = RNG.integers(0, 200, (1, 2, 6, 7), np.uint8)
CROSS = [[0, 1, 0], [1, 1, 1], [0, 1, 0]]


def test_positions_become_float32():
    grid = RNG.uniform(-1, 1, (1, 4, 5, 2))
    assert_array_equal(halops.grid_sample(IMAGE, grid), halops.grid_sample(IMAGE, grid.astype(np.float32)))
    assert_array_equal(halops.affine_sample(IMAGE, [[[1, 0, 0], [0, 1, 0]]], sizes=[6, 7]), IMAGE)
    corners = halops.affine_grid(np.eye(2, 3)[None], sizes=[2, 2], align_corners=True)
    assert_array_equal(corners, np.float32([[[[-1, -1], [1, -1]], [[-1, 1], [1, 1]]]]), strict=True)


def test_a_position_beyond_float32_stays_outside():
    assert_array_equal(halops.grid_sample(IMAGE, np.full((1, 1, 1, 2), 1e300), fill=9), [[[[9]], [[9]]]])


@pytest.mark.parametrize("mask", [CROSS, np.uint8(CROSS)])
def test_integers_of_rank_2_are_a_mask(mask):
    assert_array_equal(halops.dilation2d(IMAGE, mask), halops.dilation2d(IMAGE, np.array(CROSS, bool)))


def test_weights_take_the_image_s_type():
    assert_array_equal(halops.dilation2d(IMAGE, np.full((1, 1, 2), 3.0)), IMAGE + 3, strict=True)


@pytest.mark.parametrize(
    "dtype, weights, error, message",
    [
        ("uint8", [[0, 2]], ValueError, "value 2, which bool cannot hold"),
        ("uint8", np.ones((2, 2)), ValueError, "float64 of rank 2"),
        ("uint8", np.ones((1, 1, 2), bool), ValueError, "bool of rank 3"),
        ("uint8", [[[1, 0.5]]], ValueError, "0.5, which uint8 cannot hold"),
        ("uint8", [[[1, -1]]], ValueError, "-1, which uint8 cannot hold"),
        ("float16", [[[1, 1e6]]], ValueError, "which float16 cannot hold"),
        ("uint8", "disk", TypeError, "expected real numbers"),
    ],
)
def test_a_filter_that_would_change_is_refused(dtype, weights, error, message):
    with pytest.raises(error, match=message):
        halops.dilation2d(IMAGE.astype(dtype), weights)


def test_a_bool_grid_is_refused():
    with pytest.raises(ValueError, match="grid is bool"):
        halops.grid_sample(IMAGE, np.ones((1, 2, 2, 2), bool))


def test_a_row_of_over_two_billion_elements_is_resized():
    # Only the pages that a tap reads are ever touched.
    row = np.zeros((1, 34_000_000, 64), np.uint8)
    row[0, -1_000_000:] = 200
    result = halops.resize(row, sizes=[1, 64], layout="HWC", like="opencv")
    assert result[0, :, 5].tolist() == [0] * 62 + [200] * 2
