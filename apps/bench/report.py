"""A run's results, as JSON and as Markdown."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from statistics import geometric_mean

from .outcome import Outcome


@dataclass(frozen=True)
class Report:
    cpu: str
    isas: list[str]
    threads: int
    rounds: int
    jitter: int | None
    versions: dict[str, str]
    outcomes: list[Outcome]

    @property
    def conditions(self) -> str:
        threads = "1 thread" if self.threads == 1 else f"{self.threads} threads"
        jitter = "" if self.jitter is None else f", sizes jittered by seed {self.jitter}"
        return f"{threads} of {self.cpu}, {self.rounds} rounds{jitter}"

    def json(self) -> str:
        return json.dumps(asdict(self), indent=1) + "\n"

    def markdown(self) -> str:
        versions = ", ".join(f"{name} {version}" for name, version in self.versions.items())
        families = _table(
            ["family, geometric means", "workloads", *self._for_each_isa("speed-up", "worst", "copies")],
            (self._family_row(name, outcomes) for name, outcomes in self._families().items()),
        )
        workloads = _table(
            ["workload", "fastest peer", "its ms", *self._for_each_isa("ms", "speed-up", "copies")],
            map(self._workload_row, self.outcomes),
        )
        tables = [families, workloads]
        if fused := [outcome for outcome in self.outcomes if outcome.resize_ms]:
            titles = self._for_each_isa("speed-up", "resize ms", "over resize + fill")
            header = ["workload", "fastest exact chain", "its ms", "fill ms", *titles]
            tables.append(_table(header, map(self._fused_row, fused)))
        return "\n".join([f"{self.conditions}.\n{versions}.\n", *tables])

    def _for_each_isa(self, *titles: str) -> list[str]:
        return [f"{isa} {title}" for isa in self.isas for title in titles]

    def _families(self) -> dict[str, list[Outcome]]:
        def by_family(outcomes: list[Outcome]) -> dict[str, list[Outcome]]:
            names = dict.fromkeys(outcome.workload.family for outcome in outcomes)
            return {name: [each for each in outcomes if each.workload.family == name] for name in names}

        main = [outcome for outcome in self.outcomes if not outcome.workload.is_apart]
        apart = [outcome for outcome in self.outcomes if outcome.workload.is_apart]
        return by_family(main) | ({"all": main} if main else {}) | by_family(apart)

    def _family_row(self, name: str, outcomes: list[Outcome]) -> list[str]:
        marked = sum(bool(outcome.doubt) for outcome in outcomes)
        row = [name, f"{len(outcomes)} ({marked} marked)" if marked else str(len(outcomes))]
        for isa in self.isas:
            speedups = [outcome.speedup(isa) for outcome in outcomes if outcome.peers]
            row += [_speedup(summary(speedups)) if speedups else "" for summary in (geometric_mean, min)]
            row.append(f"{geometric_mean(outcome.copies(isa) for outcome in outcomes):.2f}")
        return row

    def _workload_row(self, outcome: Outcome) -> list[str]:
        # Instruction sets can have different rivals, since `out=` need not save the same on each.
        rivals = dict.fromkeys(outcome.rival(isa) for isa in self.isas if outcome.peers)
        names = (f"{each.peer}, {each.form}{' (out=)' if each.in_place else ''}" for each in rivals)
        times = (f"{each.ms:.3f}" for each in rivals)
        row = [outcome.label, " / ".join(names) or "none: unchecked", " / ".join(times)]
        for isa in self.isas:
            speedup = _speedup(outcome.speedup(isa)) if outcome.peers else ""
            row += [f"{outcome.ms(isa):.3f}", speedup, f"{outcome.copies(isa):.2f}"]
        return row

    def _fused_row(self, outcome: Outcome) -> list[str]:
        exact = next((time for time in outcome.peers if time.is_exact), None)
        chain = [f"{exact.peer}, {exact.form}", f"{exact.ms:.3f}"] if exact else ["none", ""]
        row = [outcome.label, *chain, f"{outcome.fill_ms:.3f}"]
        for isa in self.isas:
            ours, resize = outcome.halops_ms[isa], outcome.resize_ms[isa]
            speedup = _speedup(exact.ms / ours) if exact else ""
            row += [speedup, f"{resize:.3f}", f"{ours / (resize + outcome.fill_ms):.2f}"]
        return row


def _speedup(ratio: float) -> str:
    return f"**{ratio:.2f}**" if ratio < 1 else f"{ratio:.2f}"


def _table(header: Sequence[str], body: Iterable[Sequence[str]]) -> str:
    rows = [header, *body]
    widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    return "".join(f"| {' | '.join(map(str.ljust, row, widths))} |\n" for row in rows)
