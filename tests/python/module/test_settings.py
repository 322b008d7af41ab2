"""Targets, threads and the GIL."""

import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import halops

FRAME = np.random.default_rng(0).random((720, 1280), np.float32)

COUNT_NEW_THREADS = """
import os, sys, numpy, halops
halops.set_num_threads(int(sys.argv[1]))
before = len(os.listdir("/proc/self/task"))
halops.resize(numpy.ones((2000, 2000), "float32"), scales=[1.5, 1.5], mode="cubic")
print(halops.get_num_threads(), len(os.listdir("/proc/self/task")) - before)
"""


@pytest.mark.parametrize("setting, threads", [(0, 3), (1, 1), (2, 2)])
def test_the_setting_or_else_the_variable_gives_the_threads_that_run(setting, threads):
    command = [sys.executable, "-c", COUNT_NEW_THREADS, str(setting)]
    printed = subprocess.check_output(command, env=os.environ | {"HL_NUM_THREADS": "3"}, text=True)
    assert printed.split() == [str(threads), str(threads - 1)]


def test_a_target_is_forced_and_released():
    assert halops.targets()[0] == "x86-64" and halops.get_target() == halops.targets()[-1]
    for target in reversed(halops.targets()):
        halops.set_target(target)
        assert halops.get_target() == target
    halops.set_target("auto")
    assert halops.get_target() == halops.targets()[-1]


def test_bad_settings_are_refused():
    with pytest.raises(ValueError, match="-1"):
        halops.set_num_threads(-1)
    with pytest.raises(ValueError, match="'neon', expected one of 'x86-64'"):
        halops.set_target("neon")


def test_python_runs_during_a_call():
    out = np.zeros((3000, 3000), np.float32)
    seen_halfway = False
    halops.set_num_threads(1)
    for _ in range(20):  # On one core, the scheduler need not switch within a call.
        out[0, 0] = out[-1, -1] = 0
        call = threading.Thread(
            target=lambda: halops.resize(FRAME + 1, sizes=out.shape, mode="lanczos5", out=out)
        )
        call.start()
        while call.is_alive():
            first, last = out[::2999, ::2999].diagonal().tolist()  # Read in one step.
            seen_halfway |= (first == 0) != (last == 0)
        if seen_halfway:
            break
    assert seen_halfway


def test_calls_from_many_threads_give_what_one_gives():
    def resize(height):
        return halops.resize(FRAME, sizes=[height, 300], mode="cubic", antialias=True)

    heights = range(100, 140)
    with ThreadPoolExecutor(8) as pool:
        for height, result in zip(heights, list(pool.map(resize, heights))):
            assert_array_equal(result, resize(height))


def test_python_exits_while_a_daemon_thread_is_in_a_call():
    script = """
import threading, time, numpy, halops
def work(x=numpy.zeros((300, 300), "u1")):
    while True:
        halops.resize(x, sizes=[200, 200])
threading.Thread(target=work, daemon=True).start()
time.sleep(0.1)
"""
    assert subprocess.run([sys.executable, "-c", script], timeout=60, check=False).returncode == 0
