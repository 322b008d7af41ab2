"""Times the benchmark's workloads on the device, against torch's operators and a copy."""

import statistics
import time
from collections.abc import Callable
from functools import partial

import torch

import halops

from ..bench import timing, workloads
from ..bench.call import Call
from ..bench.inputs import make_call
from ..bench.peers.pytorch import operator_for
from . import device

ROUNDS, CALLS = (1, 1) if device.IS_REHEARSAL else (7, 30)
Run = Callable[[], object]


def turn_ms(run: Run) -> float:
    """Calls are queued back to back, so this is the host's time or the device's, whichever is longer."""
    run()
    device.wait()
    start = time.perf_counter()
    for _ in range(CALLS):
        run()
    device.wait()
    return 1000 * (time.perf_counter() - start) / CALLS


def torch_run(call: Call, x: torch.Tensor) -> Run | None:
    """Where torch has no kernel for the type, it gets float32 free of charge."""
    operator = operator_for(call)
    if operator is None:
        return None
    planar = x.movedim(-1, 1) if call.is_packed and call.op != "affine_grid" else x
    for image in planar, planar.float():
        try:
            (run := operator(call, image))()
        except (RuntimeError, ValueError):
            continue
        return run
    return None


def race(call: Call) -> dict[str, float]:
    # A mask stays on the CPU, where the plan can break it up.
    inputs = [
        torch.from_numpy(each) if each.dtype == bool else device.to_device(each) for each in call.inputs
    ]
    ours = partial(getattr(halops, call.op), *inputs, **call.attrs)
    half = (sum(each.nbytes for each in inputs) + ours().nbytes) // 2
    source, destination = torch.empty(2, half, dtype=torch.uint8, device=device.DEVICE)
    runs = {"halops": ours, "torch": torch_run(call, inputs[0]), "copy": partial(destination.copy_, source)}
    return timing.medians({name: partial(turn_ms, run) for name, run in runs.items() if run}, ROUNDS)


def main() -> None:
    print(f"{device.name()}; halops {halops.__version__}, PyTorch {torch.__version__}")
    print(f"{'workload':24}{'ms':>10}{'speed-up':>10}{'of a copy':>11}")
    speed_ups, moves = [], []
    for workload in workloads.load(workloads.DEFAULT_FILE):
        ms = race(make_call(workload))
        of_copy, against_torch = ms["copy"] / ms["halops"], "-"
        if "torch" in ms:
            speed_ups.append(ms["torch"] / ms["halops"])
            against_torch = f"{speed_ups[-1]:.2f}"
        if workload.family == workloads.FAMILIES["pad"]:
            moves.append(of_copy)
        print(f"{workload.id:24}{ms['halops']:10.4f}{against_torch:>10}{of_copy:11.0%}", flush=True)
    print(f"speed-up over torch: {statistics.geometric_mean(speed_ups):.2f}, at worst {min(speed_ups):.2f}")
    print(f"moves: {statistics.geometric_mean(moves):.0%} of a copy's speed")


if __name__ == "__main__":
    main()
