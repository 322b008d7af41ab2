"""Races halops against every installed peer, and a copy, and prints the table."""

import argparse
import re
import sys
from pathlib import Path

from tqdm import tqdm

import halops

from . import files, peers, workloads
from .arguments import positive
from .race import race
from .report import Report
from .timing import keep_freed_memory


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m apps.bench", description=__doc__)
    add = parser.add_argument
    lists = [*workloads.FILES, workloads.EVERYDAY_FILE]
    add("--workloads", nargs="+", type=Path, default=lists, metavar="FILE", help="one call a line")
    add("--filter", default="", metavar="REGEX", help="race only the workloads whose id matches")
    add("--jitter", type=int, metavar="SEED", help="move every size by up to 20%%")
    add("--threads", type=positive, default=1, help="for every contestant [1]")
    add("--isa", nargs="+", choices=halops.targets(), default=halops.targets()[-2:], help="[the best two]")
    add("--peers", nargs="*", choices=peers.PEERS, help="race only these [all that are installed]")
    add("--rounds", type=positive, default=9, help="turns for each contestant [9]")
    add("--out", type=Path, metavar="DIR", help="write race.json, race.md and race.png there")
    add("--page", type=Path, metavar="FILE", help="rewrite this thread count's tables and chart in that page")
    arguments = parser.parse_args()
    if arguments.page and not arguments.page.is_file():
        parser.error(f"--page is {arguments.page}, expected a file that exists")
    return arguments


def chosen_workloads(arguments: argparse.Namespace) -> list[workloads.Workload]:
    listed = [each for file in arguments.workloads for each in workloads.load(file)]
    chosen = [each for each in listed if re.search(arguments.filter, each.id)]
    if not chosen:
        names = " or ".join(map(str, arguments.workloads))
        raise ValueError(f"no workload in {names} matches {arguments.filter!r}")
    return chosen if arguments.jitter is None else [workloads.jittered(w, arguments.jitter) for w in chosen]


def cpu_name() -> str:
    fields = dict(re.findall(r"^(.+?)\s*: (.+)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    return f"{fields['model name']} (family {fields['cpu family']}, model {fields['model']})"


def run(arguments: argparse.Namespace) -> Report:
    chosen = chosen_workloads(arguments)
    keep_freed_memory()
    halops.set_num_threads(arguments.threads)
    names = peers.installed() if arguments.peers is None else arguments.peers
    field = [peers.load(name, arguments.threads) for name in tqdm(names, "loading peers", leave=False)]
    isas, outcomes = list(dict.fromkeys(arguments.isa)), []
    for workload in (progress := tqdm(chosen, leave=False)):
        progress.set_description(workload.id)
        try:
            outcomes.append(race(workload, isas, field, arguments.rounds))
        except (TypeError, ValueError, MemoryError) as error:
            raise ValueError(f"{workload.id}: {error}") from error
    versions = {"halops": halops.__version__} | {peer.name: peer.version for peer in field}
    return Report(cpu_name(), isas, arguments.threads, arguments.rounds, arguments.jitter, versions, outcomes)


def main() -> None:
    arguments = parse_arguments()
    report = run(arguments)
    print(report.markdown(), end="")
    if arguments.out:
        files.save(report, arguments.out)
    disputed = [outcome for outcome in report.outcomes if outcome.is_disputed]
    if disputed:
        raise ValueError(f"no peer gives halops's result for {', '.join(o.workload.id for o in disputed)}")
    if arguments.page:
        files.publish(report, arguments.page)


if __name__ == "__main__":
    try:
        main()
    except (OSError, ValueError, ModuleNotFoundError, re.error) as error:
        sys.exit(f"bench: {error}")
