"""Bars for each workload: how many times faster halops is than the fastest peer."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from .report import Report


def draw(report: Report, path: Path) -> None:
    raced = [outcome for outcome in report.outcomes if outcome.peers]
    bar_height = 0.8 / len(report.isas)
    figure = Figure(figsize=(9, 1.6 + 0.13 * len(raced) / bar_height), layout="constrained")
    axes = figure.subplots()
    axes.set_xscale("log", base=2)
    rows = np.arange(len(raced))
    for index, isa in enumerate(report.isas):
        speedups = np.array([outcome.speedup(isa) for outcome in raced])
        bars = axes.barh(rows + (index + 0.5) * bar_height - 0.4, speedups - 1, bar_height, left=1, label=isa)
        axes.bar_label(bars, [f"{speedup:.2f}" for speedup in speedups], padding=3, fontsize="small")
    axes.set_yticks(rows, [f"{outcome.label} ({outcome.rival(report.isas[-1]).peer})" for outcome in raced])
    axes.axvline(1, color="black", linewidth=0.8)
    axes.use_sticky_edges = False
    axes.margins(x=0.1, y=0.01)
    axes.invert_yaxis()
    axes.xaxis.set_major_formatter("{x:g}")
    axes.set_xlabel("the fastest peer's time over halops's")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="upper right")
    figure.suptitle(report.conditions, fontsize="medium")
    figure.savefig(path, dpi=100)
