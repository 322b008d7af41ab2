"""Runs one call of an aarch64 command line under qemu, and sees which instructions it takes."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from apps.bench.call import Call

QEMU = ["qemu-aarch64", "-cpu", "cortex-a76", "-L", "/usr/aarch64-linux-gnu"]
SAMPLES = 200
SAMPLE_LENGTH = 500
NO_LIMIT = 2**63


def save_as_command(call: Call, folder: Path) -> list[str]:
    """Writes the call's inputs to the folder, and returns the arguments that make the call."""

    def text(value: object) -> str:
        if isinstance(value, list):
            return ",".join(map(text, value))
        return str(value).lower() if isinstance(value, bool) else str(value)

    paths = [str(folder / f"{index}.npy") for index in range(len(call.inputs))]
    for path, array in zip(paths, call.inputs, strict=True):
        np.save(path, array)
    flags = [f"--{name.replace('_', '-')}={text(value)}" for name, value in call.attrs.items()]
    return [call.op.replace("_", "-"), *paths, *flags, "--threads=1", f"--output={folder / 'out.npy'}"]


@dataclass(frozen=True)
class Tracer:
    plugin: Path
    command: list[str]

    def count(self, limit: int = NO_LIMIT) -> int:
        """The instructions of the call, or at least `limit` if it takes more."""
        return int(self._run(0, limit)[-1])

    def sample(self, count: int) -> list[int]:
        """The encodings of short runs of instructions, spread evenly over all `count` of them."""
        lines = self._run(count // SAMPLES + 1, NO_LIMIT)[:-1]
        return [int(line.split()[1], 16) for line in lines]

    def _run(self, period: int, limit: int) -> list[str]:
        plugin = f"{self.plugin},period={period},length={SAMPLE_LENGTH},limit={limit}"
        return subprocess.check_output([*QEMU, "-plugin", plugin, *self.command], text=True).splitlines()
