"""Tries Halide's autoschedulers on halops's algorithms, beside the hand schedules and no schedule."""

import argparse
import hashlib
import json
import re
import sys
from dataclasses import asdict
from pathlib import Path

from tqdm import tqdm

import halops

from ..bench import workloads
from ..bench.arguments import positive
from . import candidates, report
from .build import ROOT, Build
from .experiment import Lab
from .results import Results


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/autoschedule", description=__doc__)
    add = parser.add_argument
    add("workloads", nargs="?", type=Path, help="a file of workloads, one line of JSON each")
    add("-o", "--out", type=Path, required=True, help="for results.json and report.html; a run there goes on")
    add("--filter", default="", help="only workloads whose id has this pattern")
    add("--op", help="in place of a file: one operator,")
    add("--shape", default="", help="its input's shape, such as 1,3,480,640,")
    add("--dtype", default="float32", help="its type [float32],")
    add("--attrs", type=json.loads, default={}, help='its attributes, such as {"sizes": [224, 224]},')
    add("--grid", type=json.loads, help='its grid, such as {"kind": "flow", "size": [64, 64]},')
    add("--window", type=json.loads, help='and its filter, such as {"kind": "box", "size": [5, 5]}')
    add("--target", default=halops.get_target(), help="x86-64, avx2, avx512, neon or cuda [the best here]")
    add("--threads", type=positive, default=1, help="to schedule for and to run on [1]")
    add("--schedulers", nargs="+", help="[all that serve the target]")
    add(
        "--set",
        action="append",
        default=[],
        metavar="SCHEDULER.PARAMETER=VALUE,...",
        help="sets or sweeps one",
    )
    add(
        "--search",
        type=positive,
        default=0,
        metavar="SECONDS",
        help="of Adams2019's seeds, for each workload",
    )
    add("--time-limit", type=positive, default=60, metavar="SECONDS", help="for a compilation or a run [60]")
    add("--compile-only", action="store_true", help="leaves the timing to a later run, on a quiet machine")
    add("--memory-limit", type=float, default=4, metavar="GB", help="for either [4]")
    add("--build", type=Path, default=ROOT / "build", help=argparse.SUPPRESS)
    return parser.parse_args()


def chosen_workloads(arguments: argparse.Namespace) -> list[workloads.Workload]:
    if bool(arguments.workloads) == bool(arguments.op):
        raise ValueError("expected either a file of workloads, or --op and --shape")
    if arguments.op:
        op, shape = (
            arguments.op.replace("-", "_"),
            [int(extent) for extent in arguments.shape.split(",") if extent],
        )
        one = workloads.Workload(
            op.replace("_", "-"),
            op,
            arguments.dtype,
            shape,
            arguments.attrs,
            "",
            arguments.grid,
            arguments.window,
        )
        return [one]
    found = [each for each in workloads.load(arguments.workloads) if re.search(arguments.filter, each.id)]
    if not found or len({each.id for each in found}) < len(found):
        raise ValueError(f"{arguments.workloads} has no such workload, or an id twice")
    return found


def sources_digest() -> str:
    files = sorted(path for folder in ("generators", "schedules") for path in (ROOT / folder).rglob("*.*"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:12]


def run(arguments: argparse.Namespace) -> None:
    build = Build(arguments.build)
    if arguments.target not in build.isas:
        raise ValueError(f"--target is {arguments.target!r}, expected one of {', '.join(build.isas)}")
    isa = build.isas[arguments.target]
    if arguments.search and isa.is_gpu:
        raise ValueError("--search is for Adams2019, which schedules only CPUs")
    tried = candidates.choose(isa, arguments.schedulers, arguments.set)
    chosen = chosen_workloads(arguments)
    setup = {"target": arguments.target, "threads": arguments.threads, "sources": sources_digest()}
    results = Results.resume(
        arguments.out / "results.json", setup, {each.id: asdict(each) for each in chosen}
    )
    arguments.out.mkdir(parents=True, exist_ok=True)
    try:
        with tqdm(total=len(chosen) * len(tried), unit="schedule") as progress:
            limits = arguments.time_limit, arguments.memory_limit
            lab = Lab(
                build,
                isa,
                arguments.target in halops.targets(),
                arguments.threads,
                *limits,
                results,
                progress.update,
            )
            for workload in chosen:
                progress.set_description(workload.id)
                lab.run(workload, tried, arguments.search, times=not arguments.compile_only)
    finally:
        if results.rows:
            (arguments.out / "report.html").write_text(report.page(results), encoding="utf-8")
    print(report.table(results))


def main() -> None:
    try:
        run(parse_arguments())
    except (ValueError, TypeError, OSError, re.error) as error:
        sys.exit(f"scripts/autoschedule: {error}")
    except KeyboardInterrupt:
        sys.exit("scripts/autoschedule: interrupted; the same command goes on from here")


if __name__ == "__main__":
    main()
