"""Compiles each candidate for a workload's kernel, and has the trial program check and time it."""

import hashlib
import os
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..bench.call import Call
from ..bench.inputs import make_call
from ..bench.workloads import Workload
from .build import Build, Isa, hand_schedule
from .candidates import HAND, Candidate, seeded
from .results import COMPILED, NOT_TIMED, OK, Results, Row


@dataclass(frozen=True)
class Lab:
    build: Build
    isa: Isa
    can_run: bool
    threads: int
    seconds: int  # For each compilation, and for each run.
    gigabytes: float
    results: Results
    on_row: Callable[[], object]

    def capped(self, *command: object) -> list[str]:
        return ["prlimit", f"--as={int(self.gigabytes * 2**30)}", "--core=0", *map(str, command)]

    def run(
        self, workload: Workload, candidates: list[Candidate], search_seconds: float, times: bool
    ) -> None:
        self.results.forget_if_limited(workload.id, self.seconds, self.gigabytes)
        rows = [self.results.find(workload.id, each.name) for each in candidates]
        if not search_seconds and all(row and row.outcome != COMPILED for row in rows):
            for _ in rows:
                self.on_row()
            return
        with tempfile.TemporaryDirectory() as folder:
            try:
                experiment = _Experiment(self, workload, Path(folder))
            except MemoryError as error:
                for candidate, row in zip(candidates, rows, strict=True):
                    if not row:
                        self.add(
                            Row(
                                workload.id,
                                candidate.name,
                                outcome="memory",
                                detail=f"for the tensors: {error}",
                            )
                        )
                    self.on_row()
                return
            for candidate in candidates:
                experiment.compile(candidate)
                self.on_row()
            for candidate in experiment.search(search_seconds):
                experiment.compile(candidate)
            if times:
                experiment.time()

    def add(self, row: Row) -> None:
        self.results.rows.append(row)
        self.save(row)

    def save(self, row: Row) -> None:
        row.limits = [self.seconds, self.gigabytes]
        self.results.save()


class _Experiment:
    def __init__(self, lab: Lab, workload: Workload, inputs_folder: Path) -> None:
        self.lab, self.workload = lab, workload
        arguments = trial_arguments(make_call(workload), inputs_folder)
        self.trial = lab.capped(lab.build.trial, lab.isa.library_name, lab.threads, *arguments)
        planned = subprocess.run(self.trial, capture_output=True, text=True, check=False)
        if _lacks_memory(planned.stderr):
            raise MemoryError(planned.stderr.strip())
        if planned.returncode:
            raise ValueError(f"{workload.id}: {planned.stderr.strip()}")
        self.variant, target, self.estimates, *_ = planned.stdout.split()
        # General kernels, moves and short rows take a narrower instruction set than the one asked for.
        self.isa = lab.isa if lab.isa.name == "neon" else lab.build.isas[target]

    def folder(self, candidate: str) -> Path:
        name = hashlib.sha256(f"{self.workload.id} {candidate}".encode()).hexdigest()[:16]
        return self.lab.results.path.parent / "candidates" / name

    def search(self, seconds: float) -> Iterator[Candidate]:
        """Seeds until their compile times, those of an earlier run included, fill the budget."""
        seed, spent = 0, 0.0
        while spent < seconds:
            yield (candidate := seeded(seed := seed + 1))
            row = self.lab.results.find(self.workload.id, candidate.name)
            spent += max(row.compile_seconds, 0.1) if row else seconds

    def command(self, candidate: Candidate) -> list[str]:
        lab = self.lab
        command = lab.build.generator_command(
            self.variant, self.isa, "candidate", self.folder(candidate.name)
        )
        command += ["-e", "object,schedule" if candidate.is_automatic else "object"]
        if candidate.scheduler != HAND:
            command.append(f"estimates={self.estimates}")
        if candidate.is_automatic:
            command += ["-p", str(lab.build.plugins / f"libautoschedule_{candidate.scheduler.lower()}.so")]
            command += [f"autoscheduler={candidate.scheduler}"]
            command += [f"autoscheduler.{setting}" for setting in candidate.settings(self.isa, lab.threads)]
        return command

    def compile(self, candidate: Candidate) -> None:
        lab, folder = self.lab, self.folder(candidate.name)
        if lab.results.find(self.workload.id, candidate.name):
            return
        folder.mkdir(parents=True, exist_ok=True)
        row, start = Row(self.workload.id, candidate.name, self.variant), _children_seconds()
        command = lab.capped(f"--cpu={lab.seconds}:{lab.seconds + 1}", *self.command(candidate))
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        row.compile_seconds = _children_seconds() - start
        if done.returncode == -signal.SIGXCPU:
            row.outcome, row.detail = "time-out", f"compiling took over {lab.seconds} s"
        elif done.returncode:
            said = done.stderr.decode(errors="replace").strip()
            row.outcome = "memory" if _lacks_memory(said) else "crash"
            row.detail = f"in compiling, with status {done.returncode}: {said[-600:]}"
        if row.outcome == COMPILED:
            self.describe(row, candidate)
        lab.add(row)

    def describe(self, row: Row, candidate: Candidate) -> None:
        lab, folder = self.lab, self.folder(candidate.name)
        row.code_bytes = (folder / "candidate.o").stat().st_size
        if candidate.scheduler == HAND:
            row.schedule = hand_schedule(self.variant, self.isa)
        if candidate.is_automatic:
            header = (folder / "candidate.schedule.h").read_text()
            row.schedule = header[header.index("inline void") : header.rindex("#endif")].strip()
            words = [self.variant, self.isa.name, self.estimates, candidate.scheduler]
            row.build_option = " ".join(words + candidate.settings(self.isa, lab.threads))
        if not lab.can_run:
            row.outcome = NOT_TIMED

    def time(self) -> None:
        lab = self.lab
        rows = [row for row in lab.results.of(self.workload.id) if row.outcome == COMPILED]
        if not rows:
            return
        libraries = [self.folder(row.candidate).resolve() / "candidate.so" for row in rows]
        for library in libraries:
            subprocess.run(["c++", "-shared", "-o", library, library.with_suffix(".o")], check=True)
        command = [*self.trial, "--", str(lab.seconds), *map(str, libraries)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as trial:
            assert trial.stdout and trial.stderr
            trial.stdout.readline()
            for row, line in zip(rows, trial.stdout, strict=False):
                row.outcome, _, row.detail = line.strip().partition(" ")
                if row.outcome == OK:
                    row.ms, row.hand_ms = map(float, row.detail.split())
                    row.detail = ""
                lab.save(row)
            said = trial.stderr.read()
        for row in rows:
            if row.outcome == COMPILED:
                row.outcome = "memory" if _lacks_memory(said) else "crash"
                row.detail = f"in computing the reference, with status {trial.returncode}: {said.strip()}"
                lab.save(row)


def trial_arguments(call: Call, folder: Path) -> list[str]:
    """A call as the trial program takes it. Its inputs are saved in the folder."""
    files = [str(folder / f"{k}.npy") for k in range(len(call.inputs))]
    for file, array in zip(files, call.inputs, strict=True):
        np.save(file, np.ascontiguousarray(array))
    return [" ".join([call.op, *(f"{name}={_text(value)}" for name, value in call.attrs.items())]), *files]


def _lacks_memory(said: str) -> bool:
    signs = "bad_alloc", "out of memory", "Cannot allocate memory", "failed to map segment"
    return any(sign in said for sign in signs)


def _children_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _text(value: object) -> str:
    if isinstance(value, list):
        return ",".join(map(_text, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
