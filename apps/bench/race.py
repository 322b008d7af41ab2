"""One workload's race: check every peer's result, then time those that count."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

import halops

from . import chains
from .agreement import DIFFERS, disagreement, is_exact
from .call import Array, Call, Entry, Forms
from .inputs import make_call
from .peers import Peer
from .recipe import Recipe
from .timing import Run, best_ms, medians
from .workloads import Workload

# A form that is this many times slower than its peer's best in a trial turn is timed no further.
HOPELESS = 2


@dataclass(frozen=True, order=True)
class Time:
    ms: float
    peer: str
    form: str
    is_exact: bool = False  # Asked only of the chains for preprocess.


@dataclass(frozen=True)
class Outcome:
    workload: Workload
    halops_ms: dict[str, float]  # For each instruction set.
    copy_ms: float
    peers: list[Time]  # Fastest first.
    excluded: dict[str, str]  # Why each form that does not count does not.
    # For preprocess: our resize of the whole frame on each instruction set, and filling the output.
    resize_ms: dict[str, float] = field(default_factory=dict)
    fill_ms: float = 0

    def speedup(self, isa: str) -> float:
        return self.peers[0].ms / self.halops_ms[isa]

    def copies(self, isa: str) -> float:
        return self.halops_ms[isa] / self.copy_ms

    @property
    def is_disputed(self) -> bool:
        """Peers ran, and all had other results."""
        return not self.peers and any(reason.startswith(DIFFERS) for reason in self.excluded.values())


def race(
    workload: Workload,
    isas: Sequence[str],
    peers: Sequence[Peer],
    rounds: int,
    builds: Mapping[str, Callable[[Call], Entry]] | None = None,
) -> Outcome:
    """`builds` are other builds of halops, which race as peers with one form of their own name."""
    call = make_call(workload)
    ours = _our_result(call, isas)
    turns = {("halops", isa): partial(_our_turn, isa, call.entry().run) for isa in isas}
    turns["copy", ""] = partial(best_ms, _copy(call, ours))
    if call.op == "preprocess":
        resize = call.resize(Recipe(call).resized).entry().run
        turns |= {("resize", isa): partial(_our_turn, isa, resize) for isa in isas}
        turns["fill", ""] = partial(best_ms, lambda: np.empty_like(ours).fill(1))
    excluded: dict[str, str] = {}
    exact: set[tuple[str, str]] = set()
    offers = {peer.name: forms for peer, forms in zip(peers, _offers(call, peers), strict=True)}
    offers |= {name: {name: partial(entry, call)} for name, entry in (builds or {}).items()}
    for name, forms in offers.items():
        near, same, reasons = _checked_forms(forms, call, ours)
        # Apart, so that the fastest exact form is timed however slow it is.
        promising = _promising(near) | _promising(same)
        turns |= {(name, form): partial(best_ms, run) for form, run in promising.items()}
        exact |= {(name, form) for form in same}
        excluded |= {f"{name}, {form}": reason for form, reason in reasons.items()}
    ms = medians(turns, rounds)
    halops_ms, copy_ms = {isa: ms.pop(("halops", isa)) for isa in isas}, ms.pop(("copy", ""))
    resize_ms = {isa: ms.pop(("resize", isa)) for isa in isas if ("resize", isa) in ms}
    fill_ms = ms.pop(("fill", ""), 0)
    times = sorted(Time(ms[key], *key, key in exact) for key in ms)
    return Outcome(workload, halops_ms, copy_ms, times, excluded, resize_ms, fill_ms)


def _offers(call: Call, peers: Sequence[Peer]) -> list[Forms]:
    if call.op != "preprocess":
        return [peer.forms(call) for peer in peers]
    recipe = Recipe(call)
    links = [peer.links(recipe) for peer in peers]
    return [chains.forms(recipe, own, links) for own in links]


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


def _checked_forms(
    forms: Forms, call: Call, ours: Array
) -> tuple[dict[str, Run], dict[str, Run], dict[str, str]]:
    """The forms that count, with the exact chains apart, and why the others do not."""
    near, same, reasons = {}, {}, {}
    for form, prepare in forms.items():
        try:
            entry = prepare()
            theirs = entry.read(entry.run())
        except Exception as error:  # noqa: BLE001 - each peer has its own, for a type or shape that it lacks.
            reasons[form] = f"{type(error).__name__}: {' '.join(str(error).split())}"
            continue
        if reason := disagreement(call, theirs, ours):
            reasons[form] = reason
        elif call.op == "preprocess" and is_exact(theirs, ours):
            same[form] = entry.run
        else:
            near[form] = entry.run
    return near, same, reasons


def _promising(runs: dict[str, Run]) -> dict[str, Run]:
    if len(runs) < 2:
        return runs
    trial = {form: best_ms(run) for form, run in runs.items()}
    return {form: run for form, run in runs.items() if trial[form] <= HOPELESS * min(trial.values())}
