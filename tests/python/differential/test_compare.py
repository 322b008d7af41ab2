"""The comparisons themselves fail where they should."""

import numpy as np
import pytest
from compare import NothingToCompare, assert_close, assert_differs, assert_matches

X = np.float32([1, 2])
PADDED = np.float32([0, 1, 2])


@pytest.mark.parametrize("where", [False, np.zeros(3, bool)])
def test_comparing_nothing_fails(where):
    with pytest.raises(NothingToCompare):
        assert_matches(PADDED, "pad", X, pads=[1, 0], where=where)


def test_outputs_that_are_left_out_do_not_dilute_a_bias():
    ours = np.ones(10_000, np.uint8)
    with pytest.raises(AssertionError, match="biased"):
        assert_close(ours, ours - 1, 1, np.arange(10_000) < 1000, 0, "")


@pytest.mark.parametrize(
    "theirs, right",
    [(PADDED, PADDED), (PADDED + 1, PADDED + 2), (PADDED * np.nan, PADDED), (PADDED[:1] + 5, PADDED)],
    ids=["the peer agrees", "ours is wrong", "NaN", "another shape"],
)
def test_only_a_real_difference_from_our_right_result_passes(theirs, right):
    assert_differs(PADDED + 1, PADDED, "pad", X, pads=[1, 0])
    with pytest.raises(AssertionError):
        assert_differs(theirs, right, "pad", X, pads=[1, 0])
