"""Prints a Markdown table of what the benchmark's workloads are estimated to cost on one Cortex-A76."""

import argparse
import re
import tempfile
from pathlib import Path

from apps.bench import workloads
from apps.bench.inputs import make_call

from .cycles import cycles_per_instruction, disassemble
from .trace import Tracer, save_as_command

# A general kernel may take thousands of times as long, so it is not followed to its end.
MOST_GAIN = 20


def row(workload: workloads.Workload, args: argparse.Namespace) -> str:
    with tempfile.TemporaryDirectory() as folder:
        words = save_as_command(make_call(workload), Path(folder))
        tuned = Tracer(args.plugin, [args.tuned, *words])
        count = tuned.count()
        assembly = disassemble(tuned.sample(count))
        gain = Tracer(args.plugin, [args.general, *words]).count(MOST_GAIN * count) / count
    if args.assembly:
        (args.assembly / f"{workload.id}.s").write_text("\n".join(assembly) + "\n")
    cycles = count * cycles_per_instruction(assembly)
    shown_gain = f"over {MOST_GAIN}" if gain >= MOST_GAIN else f"{gain:.1f}"
    return f"| {workload.id} | {count / 1e6:.2f} | {cycles / 1e6:.2f} | {shown_gain} |"


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/estimate-arm", description=__doc__)
    parser.add_argument("--only", default="", help="a regular expression over the workloads' ids")
    parser.add_argument("--assembly", type=Path, help="a folder for the sampled instructions")
    parser.add_argument("--plugin", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--tuned", required=True, help=argparse.SUPPRESS)
    parser.add_argument("--general", required=True, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.assembly:
        args.assembly.mkdir(parents=True, exist_ok=True)

    print("| Workload | Instructions, millions | Estimated cycles, millions | General / tuned instructions |")
    print("|---|--:|--:|--:|")
    for workload in workloads.load(workloads.DEFAULT_FILE):
        if re.search(args.only, workload.id):
            print(row(workload, args), flush=True)


if __name__ == "__main__":
    main()
