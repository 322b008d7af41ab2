"""The rows of an experiment, which are saved as they come so that an interrupted run can go on."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

OK, NOT_TIMED, COMPILED = "ok", "not timed", "compiled"


@dataclass
class Row:
    workload: str
    candidate: str
    variant: str = ""
    outcome: str = COMPILED  # Or ok, not timed, wrong, crash, time-out, memory or refused.
    detail: str = ""
    compile_seconds: float = 0  # Of a CPU.
    code_bytes: int | None = None
    ms: float | None = None
    hand_ms: float | None = None  # In turns with `ms`.
    schedule: str = ""
    build_option: str = ""
    limits: list[float] = field(default_factory=lambda: [0, 0])  # In seconds and gigabytes.

    @property
    def ratio(self) -> float | None:
        """Its time over the hand schedule's."""
        return self.ms / self.hand_ms if self.ms and self.hand_ms else None


@dataclass
class Results:
    path: Path
    setup: dict[str, Any]  # What all rows have in common.
    workloads: dict[str, dict[str, Any]] = field(default_factory=dict)
    rows: list[Row] = field(default_factory=list)

    @classmethod
    def resume(cls, path: Path, setup: dict[str, Any], workloads: dict[str, dict[str, Any]]) -> "Results":
        if not path.exists():
            return cls(path, setup, workloads)
        try:
            saved = json.loads(path.read_text())
            results = cls(
                path, saved["setup"], saved["workloads"] | workloads, [Row(**row) for row in saved["rows"]]
            )
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(f"{path} is not the lab's; choose another folder") from error
        changed = [name for name in setup if results.setup.get(name) != setup[name]]
        changed += [name for name, old in saved["workloads"].items() if results.workloads[name] != old]
        if changed:
            raise ValueError(f"{path} was made with another {', '.join(changed)}; choose another folder")
        return results

    def of(self, workload: str) -> list[Row]:
        return [row for row in self.rows if row.workload == workload]

    def find(self, workload: str, candidate: str) -> Row | None:
        return next((row for row in self.of(workload) if row.candidate == candidate), None)

    def forget_if_limited(self, workload: str, seconds: float, gigabytes: float) -> None:
        """Drops the rows that ran into a lower limit than these, so that they are tried again."""

        def was_limited(row: Row) -> bool:
            return {"time-out": row.limits[0] < seconds, "memory": row.limits[1] < gigabytes}.get(
                row.outcome, False
            )

        self.rows = [row for row in self.rows if row.workload != workload or not was_limited(row)]

    def save(self) -> None:
        rows = [asdict(row) for row in self.rows]
        draft = self.path.with_suffix(".part")
        draft.write_text(
            json.dumps({"setup": self.setup, "workloads": self.workloads, "rows": rows}, indent=1)
        )
        draft.replace(self.path)
