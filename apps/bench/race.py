"""One workload's race: check every peer's result, then time those that count."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

import halops

from .agreement import DIFFERS, disagreement
from .call import Array, Call
from .inputs import make_call
from .peers import Peer
from .timing import Run, best_ms, medians
from .workloads import Workload

# A form that is this many times slower than its peer's best in a trial turn is timed no further.
HOPELESS = 2


@dataclass(frozen=True, order=True)
class Time:
    ms: float
    peer: str
    form: str


@dataclass(frozen=True)
class Outcome:
    workload: Workload
    halops_ms: dict[str, float]  # For each instruction set.
    copy_ms: float
    peers: list[Time]  # Fastest first.
    excluded: dict[str, str]  # Why each form that does not count does not.

    def speedup(self, isa: str) -> float:
        return self.peers[0].ms / self.halops_ms[isa]

    def copies(self, isa: str) -> float:
        return self.halops_ms[isa] / self.copy_ms

    @property
    def is_disputed(self) -> bool:
        """Peers ran, and all had other results."""
        return not self.peers and any(reason.startswith(DIFFERS) for reason in self.excluded.values())


def race(workload: Workload, isas: Sequence[str], peers: Sequence[Peer], rounds: int) -> Outcome:
    call = make_call(workload)
    ours = _our_result(call, isas)
    turns = {("halops", isa): partial(_our_turn, isa, call.entry().run) for isa in isas}
    turns["copy", ""] = partial(best_ms, _copy(call, ours))
    excluded: dict[str, str] = {}
    for peer in peers:
        counting, reasons = _checked_forms(peer, call, ours)
        turns |= {(peer.name, form): partial(best_ms, run) for form, run in _promising(counting).items()}
        excluded |= {f"{peer.name}, {form}": reason for form, reason in reasons.items()}
    ms = medians(turns, rounds)
    halops_ms, copy_ms = {isa: ms.pop(("halops", isa)) for isa in isas}, ms.pop(("copy", ""))
    return Outcome(workload, halops_ms, copy_ms, sorted(Time(ms[key], *key) for key in ms), excluded)


def _our_result(call: Call, isas: Sequence[str]) -> Array:
    entry, results = call.entry(), []
    for isa in isas:
        halops.set_target(isa)
        results.append(entry.read(entry.run()))
        if len(results) > 1 and (reason := disagreement(call, results[-1], results[0])):
            raise ValueError(f"beside {isas[0]}, {isa} has {reason}")
    return results[0]


def _our_turn(isa: str, run: Run) -> float:
    halops.set_target(isa)
    return best_ms(run)


def _copy(call: Call, result: Array) -> Run:
    """Moves as many bytes as the call has to read and write."""
    source = np.ones(sum(array.nbytes for array in (*call.inputs, result)) // 2, np.uint8)
    return partial(np.copyto, np.empty_like(source), source)


def _checked_forms(peer: Peer, call: Call, ours: Array) -> tuple[dict[str, Run], dict[str, str]]:
    counting, reasons = {}, {}
    for form, prepare in peer.forms(call).items():
        try:
            entry = prepare()
            theirs = entry.read(entry.run())
        except Exception as error:  # noqa: BLE001 - each peer has its own, for a type or shape that it lacks.
            reasons[form] = f"{type(error).__name__}: {' '.join(str(error).split())}"
            continue
        if reason := disagreement(call, theirs, ours):
            reasons[form] = reason
        else:
            counting[form] = entry.run
    return counting, reasons


def _promising(runs: dict[str, Run]) -> dict[str, Run]:
    if len(runs) < 2:
        return runs
    trial = {form: best_ms(run) for form, run in runs.items()}
    return {form: run for form, run in runs.items() if trial[form] <= HOPELESS * min(trial.values())}
