"""One workload's race: check every peer's result, then time those that count."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from statistics import median

import numpy as np

import halops

from . import chains, floor
from .agreement import disagreement, is_exact
from .call import Array, Call, Entry, Forms
from .inputs import make_call
from .outcome import Outcome, Time
from .peers import Peer
from .recipe import recipes_of
from .timing import Run, best_ms, turn_times
from .workloads import Workload

# A form that is this many times slower than its peer's best in a trial turn is timed no further.
HOPELESS = 2
# How often a race is timed while its times look like noise.
ATTEMPTS = 3
# The most that a contestant's upper quartile of turns may be over its lower one.
WIDEST_SPREAD = 4 / 3

# A peer and its form, or one of our own timings and its instruction set.
Key = tuple[str, str]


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
    entries: dict[Key, Entry] = {}
    excluded: dict[str, str] = {}
    exact: set[Key] = set()
    offers = {peer.name: forms for peer, forms in zip(peers, _offers(call, peers), strict=True)}
    offers |= {name: {name: partial(entry, call)} for name, entry in (builds or {}).items()}
    for name, forms in offers.items():
        near, same, reasons = _checked_forms(forms, call, ours)
        # Apart, so that the fastest exact form is timed however slow it is.
        entries |= {(name, form): entry for form, entry in (_promising(near) | _promising(same)).items()}
        exact |= {(name, form) for form in same}
        excluded |= {f"{name}, {form}": reason for form, reason in reasons.items()}
    turns = _our_turns(call, ours, isas, in_place=any(entry.in_place for entry in entries.values()))
    turns |= {key: partial(best_ms, entry.run) for key, entry in entries.items()}

    def measure() -> Outcome:
        times = turn_times(turns, rounds)
        ms = {key: median(each) for key, each in times.items()}
        halops_ms, resize_ms, out_ms = (
            {isa: ms[name, isa] for isa in isas if (name, isa) in ms} for name in ("halops", "resize", "out")
        )
        theirs = sorted(Time(ms[key], *key, key in exact, entry.in_place) for key, entry in entries.items())
        fill_ms = ms.get(("fill", ""), 0)
        outcome = Outcome(workload, halops_ms, ms["copy", ""], theirs, excluded, resize_ms, fill_ms, out_ms)
        fewest_copies = floor.fewest_copies(call, ours, halops.get_num_threads())
        return replace(outcome, doubt=_doubt(outcome, times, fewest_copies))

    for _ in range(ATTEMPTS):
        if not (outcome := measure()).doubt:
            break
    return outcome


def _doubt(outcome: Outcome, times: Mapping[Key, list[float]], fewest_copies: float) -> str:
    contestants = *outcome.halops_ms.values(), *outcome.out_ms.values(), *(time.ms for time in outcome.peers)
    if min(contestants) < fewest_copies * outcome.copy_ms:
        return "implausible"
    # Only the times that the row shows have to be steady.
    shown = [("copy", "")]
    for isa in outcome.halops_ms:
        rival = outcome.rival(isa) if outcome.peers else None
        shown.append(("out" if rival and rival.in_place else "halops", isa))
        shown += [(rival.peer, rival.form)] if rival else []
    lower, upper = np.quantile([times[key] for key in shown], [0.25, 0.75], axis=1)
    return "unsteady" if np.any(upper > WIDEST_SPREAD * lower) else ""


def _offers(call: Call, peers: Sequence[Peer]) -> list[Forms]:
    if call.has_chains:
        return chains.offers(call, [peer.links for peer in peers])
    return [peer.forms(call) for peer in peers]


def _our_result(call: Call, isas: Sequence[str]) -> Array:
    entry, results = call.entry(), []
    for isa in isas:
        halops.set_target(isa)
        results.append(entry.read(entry.run()))
        if len(results) > 1 and (reason := disagreement(call, results[-1], results[0])):
            raise ValueError(f"beside {isas[0]}, {isa} has {reason}")
    return results[0]


def _our_turns(
    call: Call, ours: Array, isas: Sequence[str], in_place: bool
) -> dict[Key, Callable[[], float]]:
    """halops's calls, and what they are held against besides peers."""
    runs: dict[str, Run] = {"halops": call.entry().run}
    floors: dict[str, Run] = {"copy": floor.copy_for(call, ours)}
    if in_place:
        runs["out"] = call.entry(in_place=True).run
    if call.has_chains:
        resizes = [recipe.our_resize().entry().run for recipe in recipes_of(call)]
        runs["resize"] = lambda: [resize() for resize in resizes]
        floors["fill"] = lambda: np.empty_like(ours).fill(1)
    turns = {(name, isa): partial(_our_turn, isa, run) for name, run in runs.items() for isa in isas}
    return {**turns, **{(name, ""): partial(best_ms, run) for name, run in floors.items()}}


def _our_turn(isa: str, run: Run) -> float:
    halops.set_target(isa)
    return best_ms(run)


def _checked_forms(
    forms: Forms, call: Call, ours: Array
) -> tuple[dict[str, Entry], dict[str, Entry], dict[str, str]]:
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
        elif call.has_chains and is_exact(theirs, ours):
            same[form] = entry
        else:
            near[form] = entry
    return near, same, reasons


def _promising(entries: dict[str, Entry]) -> dict[str, Entry]:
    if len(entries) < 2:
        return entries
    trial = {form: best_ms(entry.run) for form, entry in entries.items()}
    return {form: entry for form, entry in entries.items() if trial[form] <= HOPELESS * min(trial.values())}
