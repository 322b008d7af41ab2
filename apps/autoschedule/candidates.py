"""The schedules to try: ours, none, and each autoscheduler with each setting of its parameters."""

import itertools
import re
from dataclasses import dataclass

from .build import Isa

HAND, UNSCHEDULED = "hand", "unscheduled"
CPU_SCHEDULERS = ["Mullapudi2016", "Adams2019", "Li2018"]
GPU_SCHEDULERS = ["Anderson2021", "Li2018", "Mullapudi2016"]
GPU_MULTIPROCESSORS = 108  # An A100's.


@dataclass(frozen=True)
class Candidate:
    scheduler: str
    parameters: tuple[tuple[str, str], ...] = ()

    @property
    def name(self) -> str:
        return " ".join([self.scheduler, *map("=".join, self.parameters)])

    @property
    def is_automatic(self) -> bool:
        return self.scheduler not in (HAND, UNSCHEDULED)

    def settings(self, isa: Isa, threads: int) -> list[str]:
        defaults = {"parallelism": str(GPU_MULTIPROCESSORS if isa.is_gpu else threads)}
        if isa.is_gpu and self.scheduler == "Mullapudi2016":
            defaults["experimental_gpu_schedule"] = "1"
        return [f"{name}={value}" for name, value in (defaults | dict(self.parameters)).items()]


def seeded(seed: int) -> Candidate:
    """A greedy search that drops some choices at random, as Adams2019's own tuning loop samples them."""
    return Candidate(
        "Adams2019", (("beam_size", "1"), ("random_dropout", "1"), ("random_dropout_seed", str(seed)))
    )


def choose(isa: Isa, schedulers: list[str] | None, sweeps: list[str]) -> list[Candidate]:
    """A sweep is SCHEDULER.PARAMETER=VALUE,VALUE. Those of one scheduler multiply."""
    known = GPU_SCHEDULERS if isa.is_gpu else CPU_SCHEDULERS
    values: dict[str, dict[str, list[str]]] = {name: {} for name in schedulers or known}
    for name in values:
        if name not in known:
            raise ValueError(
                f"a scheduler is {name!r}, expected one of {', '.join(known)} for {isa.library_name}"
            )
    for sweep in sweeps:
        match = re.fullmatch(r"(\w+)\.(\w+)=([^\s,]+(?:,[^\s,]+)*)", sweep)
        if not match or match[1] not in values:
            raise ValueError(
                f"--set has {sweep!r}, expected SCHEDULER.PARAMETER=VALUE,... for one of {', '.join(values)}"
            )
        values[match[1]][match[2]] = list(dict.fromkeys(match[3].split(",")))
    return [Candidate(HAND), Candidate(UNSCHEDULED)] + [
        Candidate(name, tuple(zip(swept, combination, strict=True)))
        for name, swept in values.items()
        for combination in itertools.product(*swept.values())
    ]
