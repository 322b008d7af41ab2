"""What a race found."""

from dataclasses import dataclass, field

from .agreement import DIFFERS
from .workloads import Workload


@dataclass(frozen=True, order=True)
class Time:
    ms: float
    peer: str
    form: str
    is_exact: bool = False  # Asked only of the chains for preprocess.
    in_place: bool = False  # It writes into a result that exists already.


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
    out_ms: dict[str, float] = field(default_factory=dict)  # With `out=`, if some peer is in place.
    doubt: str = ""  # Why the times may be noise.

    def rival(self, isa: str) -> Time:
        """The peer that is fastest beside the call of ours that is like it."""
        return min(self.peers, key=lambda time: time.ms / self._ms_like(time)[isa])

    def ms(self, isa: str) -> float:
        """Our time against that peer."""
        return (self._ms_like(self.rival(isa)) if self.peers else self.halops_ms)[isa]

    def speedup(self, isa: str) -> float:
        return self.rival(isa).ms / self.ms(isa)

    def copies(self, isa: str) -> float:
        return self.ms(isa) / self.copy_ms

    @property
    def label(self) -> str:
        return f"{self.workload.id} ({self.doubt})" if self.doubt else self.workload.id

    @property
    def is_disputed(self) -> bool:
        """Peers ran, and all had other results."""
        return not self.peers and any(reason.startswith(DIFFERS) for reason in self.excluded.values())

    def _ms_like(self, peer: Time) -> dict[str, float]:
        return self.out_ms if peer.in_place else self.halops_ms
