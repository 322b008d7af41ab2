"""Times contestants in alternating rounds, so that a change in the machine's load reaches them all."""

import ctypes
import math
import statistics
import time
from collections.abc import Callable, Mapping
from typing import TypeVar

Key = TypeVar("Key")
Run = Callable[[], object]

TURN_SECONDS = 0.03


def keep_freed_memory() -> None:
    """Otherwise glibc gives each large result back to the kernel, and page faults swamp the next call."""
    m_trim_threshold, m_mmap_max, m_arena_max = -1, -4, -8
    for parameter, value in (m_trim_threshold, 2**31 - 1), (m_mmap_max, 0), (m_arena_max, 1):
        ctypes.CDLL(None).mallopt(parameter, value)


def await_idle_threads() -> None:
    """TVM's workers spin on for longer than a turn, and would keep a core from the next contestant."""
    nap, give_up = 0.005, time.perf_counter() + 1
    while time.perf_counter() < give_up:
        before = time.process_time()
        time.sleep(nap)
        if time.process_time() - before < nap / 10:
            return


def best_ms(run: Run) -> float:
    """One turn: the best of as many calls as fit in it."""
    await_idle_threads()
    best, end = math.inf, time.perf_counter() + TURN_SECONDS
    while True:
        start = time.perf_counter()
        run()
        stop = time.perf_counter()
        best = min(best, stop - start)
        if stop >= end:
            return 1000 * best


def turn_times(turns: Mapping[Key, Callable[[], float]], rounds: int) -> dict[Key, list[float]]:
    times = [{key: turn() for key, turn in turns.items()} for _ in range(rounds)]
    return {key: [each[key] for each in times] for key in turns}


def medians(turns: Mapping[Key, Callable[[], float]], rounds: int) -> dict[Key, float]:
    return {key: statistics.median(times) for key, times in turn_times(turns, rounds).items()}
