"""A run's results, as JSON and as Markdown."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from statistics import geometric_mean

from .race import Outcome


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
        families: dict[str, list[Outcome]] = {}
        for outcome in self.outcomes:
            families.setdefault(outcome.workload.family, []).append(outcome)
        # A chain's time says nothing about one operator's, so preprocess stands after their mean.
        fused = families.pop("preprocess", [])
        single = [outcome for outcome in self.outcomes if outcome not in fused]
        families |= {"all": single, "preprocess": fused}
        return {name: outcomes for name, outcomes in families.items() if outcomes}

    def _family_row(self, name: str, outcomes: list[Outcome]) -> list[str]:
        row = [name, str(len(outcomes))]
        for isa in self.isas:
            speedups = [outcome.speedup(isa) for outcome in outcomes if outcome.peers]
            row += [_speedup(summary(speedups)) if speedups else "" for summary in (geometric_mean, min)]
            row.append(f"{geometric_mean(outcome.copies(isa) for outcome in outcomes):.2f}")
        return row

    def _workload_row(self, outcome: Outcome) -> list[str]:
        row = [outcome.workload.id, "none: unchecked", ""]
        for fastest in outcome.peers[:1]:
            row[1:] = f"{fastest.peer}, {fastest.form}", f"{fastest.ms:.3f}"
        for isa in self.isas:
            speedup = _speedup(outcome.speedup(isa)) if outcome.peers else ""
            row += [f"{outcome.halops_ms[isa]:.3f}", speedup, f"{outcome.copies(isa):.2f}"]
        return row

    def _fused_row(self, outcome: Outcome) -> list[str]:
        exact = next((time for time in outcome.peers if time.is_exact), None)
        chain = [f"{exact.peer}, {exact.form}", f"{exact.ms:.3f}"] if exact else ["none", ""]
        row = [outcome.workload.id, *chain, f"{outcome.fill_ms:.3f}"]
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
