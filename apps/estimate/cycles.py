"""Asks llvm-mca how many cycles a run of instructions takes on a Cortex-A76."""

import json
import subprocess

TRIPLE = "aarch64-linux-gnu"
# LLVM times "cortex-a76" as an A57. The Neoverse N1 is the A76's core, and has a model of its own.
CORE = ["-mcpu=neoverse-n1", "-dispatch=4"]
CALLS = ("bl", "blr")  # llvm-mca would guess what the callee costs, though its instructions follow.


def disassemble(encodings: list[int]) -> list[str]:
    as_bytes = "\n".join(" ".join(map(hex, encoding.to_bytes(4, "little"))) for encoding in encodings)
    command = ["llvm-mc-19", "--disassemble", f"-triple={TRIPLE}", CORE[0]]
    lines = subprocess.check_output(command, input=as_bytes, text=True).splitlines()
    return [line.strip() for line in lines if line.strip() != ".text"]


def cycles_per_instruction(assembly: list[str]) -> float:
    source = "\n".join(line for line in assembly if line.split()[0] not in CALLS)
    command = ["llvm-mca-19", f"-mtriple={TRIPLE}", *CORE, "-iterations=1", "-json", "-all-views=false"]
    report = subprocess.run(
        [*command, "-summary-view"], input=source, text=True, capture_output=True, check=True
    )
    summary = json.loads(report.stdout)["CodeRegions"][0]["SummaryView"]
    return float(summary["TotalCycles"] / summary["Instructions"])
