"""The workload file: one call a line, described by its shapes and attributes."""

import json
import math
import random
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

DEFAULT_FILE = Path(__file__).with_name("workloads.jsonl")
PREPROCESS_FILE = Path(__file__).with_name("preprocess.jsonl")
FILES = [DEFAULT_FILE, PREPROCESS_FILE]
JITTER_PERCENT = 20

FAMILIES = {
    "resize": "resize",
    **dict.fromkeys(["grid_sample", "affine_grid", "affine_sample"], "grid and affine sampling"),
    **dict.fromkeys(["dilation2d", "erosion2d"], "flat morphology"),
    **dict.fromkeys(["pad", "depth_to_space", "space_to_depth"], "pad, depth and space"),
    "preprocess": "preprocess",
}


@dataclass(frozen=True)
class Workload:
    id: str
    op: str
    dtype: str
    shape: list[int]
    attrs: dict[str, Any]
    use: str = ""
    grid: dict[str, Any] | None = None  # A `kind`, flow or scatter, and a `size`.
    filter: dict[str, Any] | None = None  # A `kind`, weights, box or disk, and a `size`.

    def __post_init__(self) -> None:
        # An id goes into tables and charts, where other characters would be markup.
        if not re.fullmatch(r"[A-Za-z0-9.-]+", self.id):
            raise ValueError(f"id is {self.id!r}, expected letters, digits, dots and dashes")
        if self.op not in FAMILIES:
            raise ValueError(f"op is {self.op!r}, expected one of {', '.join(FAMILIES)}")
        if len(self.shape) < 3 or min(self.shape) < 1:
            raise ValueError(f"shape is {self.shape}, expected three or more positive extents")
        if not isinstance(self.attrs, dict):
            raise TypeError(f"attrs is {self.attrs!r}, expected an object")
        if not re.fullmatch(r"NC[DHW]+|N[DHW]+C", layout := self.attrs.get("layout", "NCHW")):
            raise ValueError(f"layout is {layout!r}, expected a batch, and channels first or last")
        if self.op.startswith(("resize", "affine", "preprocess")) and "sizes" not in self.attrs:
            raise ValueError("attrs lacks sizes")
        if self.op == "preprocess" and (self.shape[0], *self.shape[3:]) != (1, 3):
            raise ValueError(f"shape is {self.shape}, expected one frame of three channels: 1, H, W, 3")
        for name in ("grid", "filter"):
            described = getattr(self, name)
            if described is not None and set(described) != {"kind", "size"}:
                raise ValueError(f"{name} is {described}, expected a kind and a size")

    @property
    def family(self) -> str:
        has_weights = self.filter and self.filter["kind"] == "weights"
        return "morphology with weights" if has_weights else FAMILIES[self.op]


def load(path: Path) -> list[Workload]:
    workloads = []
    # Some editors start a file with a byte-order mark.
    for number, line in enumerate(path.read_text("utf-8-sig").splitlines(), start=1):
        try:
            if line.strip():
                workloads.append(Workload(**json.loads(line)))
        except (TypeError, ValueError) as error:
            raise ValueError(f"{path}:{number}: {error}") from error
    return workloads


def jittered(workload: Workload, seed: int) -> Workload:
    """Moves each extent by up to a fifth. Equal ones stay equal, and blocks stay whole."""

    def move(extent: int) -> int:
        step = math.gcd(extent, workload.attrs.get("block_size", 1) ** 2)
        reach = extent * JITTER_PERCENT // 100 // step
        return extent + step * random.Random(f"{seed} {workload.id} {extent}").randint(-reach, reach)

    def with_moved(fields: dict[str, Any], key: str) -> dict[str, Any]:
        return fields | {key: [move(extent) for extent in fields[key]]} if key in fields else fields

    attrs = with_moved(workload.attrs, "sizes")
    if "shorter_side" in attrs:  # In step with the crop, which would otherwise turn into padding.
        attrs["shorter_side"] = attrs["shorter_side"] * max(attrs["sizes"]) // max(workload.attrs["sizes"])
    return replace(
        workload,
        shape=[move(extent) for extent in workload.shape],
        attrs=attrs,
        grid=workload.grid and with_moved(workload.grid, "size"),
        filter=workload.filter and with_moved(workload.filter, "size"),
    )
