"""The copy that a call is held against, and how far a call can beat it."""

from functools import partial

import numpy as np

from .call import Array, Call

PAGE = 4096
# Writes alone cost less than a copy of as many bytes in all, but not less than this share of it.
CHEAPEST_TRAFFIC = 0.4


def copy_for(call: Call, result: Array) -> "partial[None]":
    """Moves as many bytes as the call's inputs and result have."""
    size = _bytes(call, result) // 2
    # On Zen 3, memcpy is nine times as slow if the destination is 16 bytes further into its page than the
    # source, which is where malloc puts the second of two buffers of whole pages.
    distance = size + -size % PAGE + PAGE // 2
    memory = np.ones(PAGE + distance + size, np.uint8)
    memory = memory[-memory.ctypes.data % PAGE :]
    return partial(np.copyto, memory[distance : distance + size], memory[:size])


def fewest_copies(call: Call, result: Array, threads: int) -> float:
    """The least time that is plausible for the call, over that of the copy, which has one thread."""
    # A shrink, a crop or a warp may skip most of its input. Only a move is sure to read it.
    read = min(call.inputs[0].nbytes, result.nbytes) if call.is_move else 0
    return CHEAPEST_TRAFFIC * (read + result.nbytes) / _bytes(call, result) / threads


def _bytes(call: Call, result: Array) -> int:
    return sum(array.nbytes for array in (*call.inputs, result))
