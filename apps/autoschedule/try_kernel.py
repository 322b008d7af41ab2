"""Generates a workload's kernels again, and times them beside the last build's and the peers.

For a change to a schedule or an algorithm. One to a kernel's arguments or to a planner needs a build.
"""

import argparse
import importlib.util
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

import halops

from ..bench import peers, workloads
from ..bench.arguments import positive
from ..bench.call import Call, Entry
from ..bench.inputs import make_call
from ..bench.outcome import Outcome
from ..bench.race import race
from ..bench.timing import keep_freed_memory
from .build import ROOT, Build, Isa
from .experiment import trial_arguments

NINJA = ROOT / ".tools/bin/ninja"
# The others take too long to load or to compile a call.
QUICK_PEERS = ["opencv", "pillow", "pytorch", "onnxruntime"]
CHANGED = "changed"


@dataclass(frozen=True)
class Kernel:
    name: str
    isa: Isa

    @property
    def function(self) -> str:
        return f"halops_{self.name}_{self.isa.name}"

    def program(self, build: Build) -> Path:
        return build.program(self.isa.recipes[self.name])

    def is_stale(self, build: Build) -> bool:
        built = build.folder / f"generated/{self.function}.o"
        return not built.exists() or built.stat().st_mtime < self.program(build).stat().st_mtime


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/try-kernel", description=__doc__)
    add = parser.add_argument
    add("workload", help="its id, such as resize-rgb-detector")
    add("--workloads", nargs="+", type=Path, default=workloads.FILES, metavar="FILE", help="one call a line")
    add("--target", choices=halops.targets(), default=halops.get_target(), help="[the best here]")
    add("--threads", type=positive, default=1, help="for every contestant [1]")
    add("--peers", nargs="*", choices=peers.PEERS, help=f"[those installed of {', '.join(QUICK_PEERS)}]")
    add("--rounds", type=positive, default=9, help="turns for each contestant [9]")
    add("--build", type=Path, default=ROOT / "build", help=argparse.SUPPRESS)
    return parser.parse_args()


def workload_named(name: str, files: list[Path]) -> workloads.Workload:
    listed = {each.id: each for file in files for each in workloads.load(file)}
    if name not in listed:
        raise ValueError(f"the workload is {name!r}, expected one of {', '.join(listed)}")
    return listed[name]


def kernels_of(call: Call, target: str, build: Build, folder: Path) -> list[Kernel]:
    command = [str(build.trial), target, "1", *trial_arguments(call, folder)]
    _, _, _, *names = subprocess.check_output(command, text=True).split()
    return [Kernel(name, build.isas[isa]) for name, isa in (each.split(":") for each in names)]


def regenerate(kernels: list[Kernel], build: Build, folder: Path) -> list[Path]:
    """Object files of the kernels whose generator has changed since the last build."""
    programs = {kernel.program(build).name for kernel in kernels}
    subprocess.run([NINJA, "-C", build.folder, "--quiet", *programs], stdout=sys.stderr, check=True)

    def generate(kernel: Kernel) -> Path:
        print(f"Generating {kernel.function}", file=sys.stderr)
        command = build.generator_command(kernel.name, kernel.isa, kernel.function, folder)
        subprocess.run([*command, "-e", "object"], check=True)
        return folder / f"{kernel.function}.o"

    with ThreadPoolExecutor() as pool:
        return list(pool.map(generate, [kernel for kernel in kernels if kernel.is_stale(build)]))


def module_with(objects: list[Path], build: Build, folder: Path) -> ModuleType:
    """A second copy of the extension. The linker takes these objects in place of the archive's."""
    built = next(build.folder.glob("python/halops/_halops.*so")).relative_to(build.folder)
    link = subprocess.check_output([NINJA, "-C", build.folder, "-t", "commands", "-s", built], text=True)
    words = shlex.split(next(step for step in link.split(" && ") if f" -o {built} " in step))
    copy, output = folder / built.name, words.index("-o") + 1
    words[output : output + 1] = map(str, [copy, *objects])
    subprocess.run([word for word in words if "--dependency-file" not in word], cwd=build.folder, check=True)
    spec = importlib.util.spec_from_file_location(f"{CHANGED}._halops", copy)
    assert spec and spec.loader
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def report(outcome: Outcome, target: str) -> str:
    times = [(each.ms, f"{each.peer}, {each.form}") for each in outcome.peers if each.peer != CHANGED]
    after = next(each.ms for each in outcome.peers if each.peer == CHANGED)
    rows = [(after, "halops, changed"), (outcome.halops_ms[target], "halops, last build"), *times[:3]]
    return "\n".join(f"{ms:9.3f} ms {ms / after:6.2f}x  {name}" for ms, name in rows)


def run(arguments: argparse.Namespace, folder: Path) -> None:
    build = Build(arguments.build.resolve())
    workload = workload_named(arguments.workload, arguments.workloads)
    kernels = kernels_of(make_call(workload), arguments.target, build, folder)
    objects = regenerate(kernels, build, folder)
    if not objects:
        print("No generator of this workload has changed since the last build.", file=sys.stderr)
    changed = module_with(objects, build, folder)
    for module in halops, changed:
        module.set_num_threads(arguments.threads)
        module.set_target(arguments.target)

    def entry(call: Call) -> Entry:
        function = getattr(changed, call.op)
        return Entry(lambda: function(*call.inputs, **call.attrs), call.entry().read)

    keep_freed_memory()
    quick = [name for name in peers.installed() if name in QUICK_PEERS]
    field = [
        peers.load(name, arguments.threads)
        for name in (quick if arguments.peers is None else arguments.peers)
    ]
    outcome = race(workload, [arguments.target], field, arguments.rounds, {CHANGED: entry})
    if reason := outcome.excluded.get(f"{CHANGED}, {CHANGED}"):
        raise ValueError(f"the changed kernels do not give the last build's result: {reason}")
    print(f"{workload.id}: {', '.join(kernel.function for kernel in kernels)}")
    print(report(outcome, arguments.target))


def main() -> None:
    arguments = parse_arguments()
    try:
        with tempfile.TemporaryDirectory() as folder:
            run(arguments, Path(folder))
    except subprocess.CalledProcessError as error:
        sys.exit(f"scripts/try-kernel: {Path(error.cmd[0]).name} failed with status {error.returncode}")
    except (ValueError, TypeError, OSError, ModuleNotFoundError) as error:
        sys.exit(f"scripts/try-kernel: {error}")


if __name__ == "__main__":
    main()
