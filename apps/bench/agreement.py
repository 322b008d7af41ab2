"""Whether a peer's result is halops's, rounding aside."""

import numpy as np

from .call import Array, Call

DIFFERS = "another result"

# Wide enough for positions in steps of 1/32 pixel, and too narrow for a cubic with another coefficient.
LARGEST_SHARE_OF_RANGE = 0.05
RMS_SHARE_OF_DEVIATION = 0.04
# A peer that truncates integers, or rounds in each pass, is this much further off.
INTEGER_LARGEST, INTEGER_RMS = 2, 0.75
# Nearest sampling may take either pixel where a position is halfway, give or take its rounding.
SHARE_OF_TIES = 0.001
# Far below a gray level: only the float32 rounding of preprocess's last step.
EXACT = 1e-6


def disagreement(call: Call, theirs: Array, ours: Array) -> str | None:
    if theirs.shape != ours.shape:
        return f"{DIFFERS}: its shape is {theirs.shape}"
    errors = np.abs(theirs.astype(np.float64) - ours)
    largest, rms = errors.max(), np.sqrt(np.mean(errors**2))
    if call.op.endswith("_sample") and call.mode == "nearest" and np.mean(errors != 0) <= SHARE_OF_TIES:
        return None
    allowed_largest = allowed_rms = 0.0
    if _interpolates(call):
        # preprocess rounds to bytes on its way to floats.
        level = float(np.abs(call.gain).max() if call.has_chains else ours.dtype.kind in "iu")
        allowed_largest = (
            LARGEST_SHARE_OF_RANGE * (float(ours.max()) - float(ours.min())) + level * INTEGER_LARGEST
        )
        allowed_rms = RMS_SHARE_OF_DEVIATION * float(ours.std(dtype=np.float64)) + level * INTEGER_RMS
    if largest <= allowed_largest and rms <= allowed_rms:
        return None
    return f"{DIFFERS}: up to {largest:.3g} off, {rms:.3g} in the root mean square"


def is_exact(theirs: Array, ours: Array) -> bool:
    return bool(np.abs(theirs.astype(np.float64) - ours).max() <= EXACT)


def _interpolates(call: Call) -> bool:
    samplers = "resize", "grid_sample", "affine_grid", "affine_sample"
    return call.has_chains or (call.op in samplers and call.mode != "nearest")
