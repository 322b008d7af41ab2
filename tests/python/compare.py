"""Holds halops to a peer's result, within the accuracy that docs/operators.md promises."""

import functools

import numpy as np

import halops

ROUNDING = {"float32": 1e-5, "float64": 1e-12, "float16": 2**-10}  # Of the largest magnitude.
DRIFT = 2e-7  # Of the range, for each pixel of an axis, where positions are float32.
MOST_BIAS = 0.35  # Truncating in place of rounding gives 0.5.
WITHOUT_LAYOUT = {"pad", "affine_grid", "preprocess"}


class NothingToCompare(AssertionError):
    """`where` picks no output."""


def redrawn(test):
    """Draws another call in place of one that leaves nothing to compare, as when every output is a tie."""

    @functools.wraps(test)
    def with_redraws(draw, **parameters):
        for _ in range(20):
            try:
                return test(draw, **parameters)
            except NothingToCompare:
                draw.shift_real_output()
        return test(draw, **parameters)

    return with_redraws


def allowance(x, drifting_extents=(), dtype=None):
    """How far apart two results of this type may be, if they interpolate x."""
    dtype = np.dtype(dtype or x.dtype)
    low, high = float(x.min()), float(x.max())
    rounding = ROUNDING[dtype.name] * max(-low, high) if dtype.kind == "f" else 1
    return rounding + DRIFT * sum(drifting_extents) * (high - low)


def sliver_allowance(x):
    """OpenCV's area drops an overlap below 0.001, at either end of a window on either axis."""
    return 4 * 0.001 * max(-float(x.min()), float(x.max()))


def clear_of_integers(positions, extent):
    """Where float32 arithmetic on an axis of this extent cannot move a position past an integer."""
    return np.abs(positions - np.round(positions)) > 2 * DRIFT * (extent + 1)


def clear_of_ties(extents, coordinates, nearest_rounding, **size):
    """The outputs of a nearest resize, by `sizes` or by `scales`, that such arithmetic cannot change."""
    ((key, entries),), where = size.items(), True
    for n, entry in zip(extents, entries):
        # A ramp, resized, is the positions. Those that are clamped to an end are no ties.
        positions = halops.resize(np.arange(float(n)), coordinates=coordinates, **{key: [entry]})
        is_clear = clear_of_integers(positions + 0.5 * nearest_rounding.startswith("round"), n)
        where = np.multiply.outer(where, is_clear | np.isin(positions, [0, n - 1]))
    return where


def onnx_order(pairs):
    return [pair[side] for side in (0, 1) for pair in pairs]


def assert_matches(theirs, op, *inputs, within=0, where=True, bias=0, **attrs):
    """Runs the operator on every target, and its shape query.

    `where` picks the outputs to compare, and `bias` is the mean of ours less theirs that is expected.
    """
    theirs = np.asarray(theirs)
    if op not in WITHOUT_LAYOUT and inputs[0].ndim >= 3 and inputs[0].shape[-1] <= 4:
        # So narrow an image looks channels-last, and would be refused.
        attrs.setdefault("layout", "NC" + "DHW"[5 - inputs[0].ndim :])
    call = f"{op}({', '.join(f'{each.dtype}{list(each.shape)}' for each in inputs)}, **{attrs})"
    assert getattr(halops, f"{op}_shape")(*(each.shape for each in inputs), **attrs) == theirs.shape, call
    for target in halops.targets():
        halops.set_target(target)
        assert_close(
            getattr(halops, op)(*inputs, **attrs), theirs, within, where, bias, f"{call} on {target}"
        )


def assert_close(ours, theirs, within, where, bias, call):
    assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype), call
    where = np.broadcast_to(where, ours.shape)
    if not where.any():
        raise NothingToCompare(f"no output is compared: {call}")
    if not np.any((ours != theirs) & where):
        return
    errors = np.subtract(ours, theirs, dtype=np.result_type(ours, np.float32)) * where
    worst = tuple(map(int, np.unravel_index(np.abs(errors).argmax(), errors.shape)))
    found = f"{ours[worst]} for {theirs[worst]} at {worst}, allowed {within:.3g}: {call}"
    assert within > 0 and abs(errors[worst]) <= within, found
    if ours.dtype.kind in "iu" and where.sum() >= 500 and within < 2:
        mean = errors.mean(where=where)
        assert abs(mean - bias) <= MOST_BIAS, f"biased by {mean:+.2f}: {call}"


def assert_differs(theirs, right, op, *inputs, within=0, **attrs):
    """For the differences that docs/coming-from.md lists: ours is `right`, and theirs is not.

    It fails once a peer has dropped the difference.
    """
    assert_matches(right, op, *inputs, within=within, **attrs)
    theirs = np.asarray(theirs)
    assert (theirs.shape, theirs.dtype) == (right.shape, right.dtype) and np.isfinite(theirs).all()
    assert np.abs(np.subtract(theirs, right, dtype=np.float64)).max() > within + 1e-4, "the peer agrees"
