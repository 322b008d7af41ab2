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
EVERYDAY_FILE = Path(__file__).with_name("everyday.jsonl")
FILES = [DEFAULT_FILE, PREPROCESS_FILE]
JITTER_PERCENT = 20
VIEWS = "crop", "mirrored", "reversed-channels", "rgb-of-rgba"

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
    filter: dict[str, Any] | None = None  # A `kind`, weights, box, disk or cross, and a `size`.
    view: str | None = None  # One of VIEWS, of a larger or reversed array. `shape` is the view's.
    boxes: int = 0  # How many boxes preprocess cuts from the frame.
    group: str = ""  # A family of its own, outside the mean of all.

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
        if self.is_nv12:
            if (self.shape[0], self.shape[1] % 3, self.shape[2] % 2, *self.shape[3:]) != (1, 0, 0):
                raise ValueError(f"shape is {self.shape}, expected one NV12 frame: 1, H*3/2, W, both even")
        elif self.op == "preprocess" and (self.shape[0], *self.shape[3:]) != (1, 3):
            raise ValueError(f"shape is {self.shape}, expected one frame of three channels: 1, H, W, 3")
        if self.view is not None and (self.view not in VIEWS or layout != "NHWC"):
            raise ValueError(f"view is {self.view!r}, expected one of {', '.join(VIEWS)}, with layout NHWC")
        if self.boxes and (self.boxes < 0 or self.op != "preprocess"):
            raise ValueError(f"boxes is {self.boxes}, expected a count, and only for preprocess")
        if not re.fullmatch(r"[A-Za-z0-9 ,.-]*", self.group) or self.group in ("all", *FAMILIES.values()):
            raise ValueError(f"group is {self.group!r}, expected plain words that name no other family")
        for name in ("grid", "filter"):
            described = getattr(self, name)
            if described is not None and set(described) != {"kind", "size"}:
                raise ValueError(f"{name} is {described}, expected a kind and a size")

    @property
    def is_nv12(self) -> bool:
        return self.attrs.get("format") == "nv12"

    @property
    def frame(self) -> list[int]:
        """The height and width of preprocess's picture."""
        return [self.shape[1] * 2 // 3 if self.is_nv12 else self.shape[1], self.shape[2]]

    @property
    def is_apart(self) -> bool:
        """Whether it stays out of the mean of all. A chain's time says nothing about one operator's."""
        return bool(self.group) or self.op == "preprocess"

    @property
    def family(self) -> str:
        has_weights = self.filter and self.filter["kind"] == "weights"
        return self.group or ("morphology with weights" if has_weights else FAMILIES[self.op])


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
    """Moves each extent by up to a fifth. Equal ones stay equal, blocks stay whole, and NV12's stay even."""

    def move(extent: int) -> int:
        step = math.gcd(extent, 2 if workload.is_nv12 else workload.attrs.get("block_size", 1) ** 2)
        reach = extent * JITTER_PERCENT // 100 // step
        return extent + step * random.Random(f"{seed} {workload.id} {extent}").randint(-reach, reach)

    def with_moved(fields: dict[str, Any], key: str) -> dict[str, Any]:
        return fields | {key: [move(extent) for extent in fields[key]]} if key in fields else fields

    attrs = with_moved(workload.attrs, "sizes")
    if "shorter_side" in attrs:  # In step with the crop, which would otherwise turn into padding.
        attrs["shorter_side"] = attrs["shorter_side"] * max(attrs["sizes"]) // max(workload.attrs["sizes"])
    shape = [move(extent) for extent in workload.shape]
    if workload.is_nv12:
        shape[1] = move(workload.frame[0]) * 3 // 2
    return replace(
        workload,
        shape=shape,
        attrs=attrs,
        grid=workload.grid and with_moved(workload.grid, "size"),
        filter=workload.filter and with_moved(workload.filter, "size"),
    )
