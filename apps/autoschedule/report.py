"""An experiment as one page that needs no other file, and as a table for a terminal or Markdown."""

import math
from html import escape
from pathlib import Path
from string import Template

from .candidates import HAND
from .results import OK, Results, Row

PAGE = Template(Path(__file__).with_name("report.html").read_text())
# The chart's scale is logarithmic, from a quarter of the hand schedule's time to 256 times it.
LEAST_POWER, MOST_POWER = -2, 8


def _share(ratio: float) -> float:
    power = min(max(math.log2(ratio), LEAST_POWER), MOST_POWER)
    return 100 * (power - LEAST_POWER) / (MOST_POWER - LEAST_POWER)


def _result(row: Row) -> str:
    return f"{row.ratio:.2f}" if row.ratio else row.outcome


def _bar(row: Row) -> str:
    if not row.ratio:
        return f'<td class="note">{escape(row.detail)}</td>'
    left, right = sorted([_share(1), _share(row.ratio)])
    kind = "faster" if row.ratio < 1 else "slower"
    return f'<td class="chart"><div class="{kind}" style="margin-left:{left:.1f}%;width:{right - left:.1f}%"></div></td>'


def _line(row: Row) -> str:
    size = f"{row.code_bytes / 1024:.0f}" if row.code_bytes else ""
    numbers = [_result(row), f"{row.ms:.4g}" if row.ms else "", f"{row.compile_seconds:.1f}", size]
    cells = "".join(f"<td>{escape(number)}</td>" for number in numbers)
    return f"<tr><th>{escape(row.candidate)}</th>{cells}{_bar(row)}</tr>"


def _schedules(row: Row, hand: str) -> str:
    option = f"<p>To use it: <code>-DHALOPS_AUTOSCHEDULED='{escape(row.build_option)}'</code></p>"
    return (
        f"<details><summary>What {escape(row.candidate)} wrote, beside ours</summary>"
        f'<div class="pair"><pre>{escape(row.schedule)}</pre><pre>{escape(hand)}</pre></div>'
        f"{option if row.outcome == OK else ''}</details>"
    )


def _section(results: Results, name: str) -> str:
    rows, workload = results.of(name), results.workloads[name]
    hand = next((row.schedule for row in rows if row.candidate == HAND), "")
    ticks = "".join(f'<span style="left:{_share(tick):.1f}%">{tick}</span>' for tick in (0.5, 1, 4, 16, 64))
    heads = "".join(f"<th>{head}</th>" for head in ("schedule", "time / hand", "ms", "compile s", "code KB"))
    call = f"{workload['op']} {workload['dtype']} {workload['shape']} {workload['attrs']}"
    return (
        f"<h2>{escape(name)}</h2><p><code>{escape(call)}</code> on kernel <code>{escape(rows[0].variant)}</code></p>"
        f'<table><tr>{heads}<th class="axis">{ticks}</th></tr>{"".join(map(_line, rows))}</table>'
        + "".join(_schedules(row, hand) for row in rows if row.build_option)
    )


def page(results: Results) -> str:
    setup = ", ".join(f"{name}: {value}" for name, value in results.setup.items())
    sections = "\n".join(_section(results, name) for name in results.workloads if results.of(name))
    return PAGE.substitute(setup=escape(setup), sections=sections)


def table(results: Results) -> str:
    """Each candidate's time over the hand schedule's. Of the seeds, only the best."""

    def column(row: Row) -> str:
        return "best seed" if "random_dropout_seed" in row.candidate else row.candidate

    columns = list(dict.fromkeys(column(row) for row in results.rows if row.candidate != HAND))
    lines = [["workload", *columns], ["---"] * (1 + len(columns))]
    for name in results.workloads:
        best_last = sorted(results.of(name), key=lambda row: row.ratio or math.inf, reverse=True)
        if cells := {column(row): _result(row) for row in best_last}:
            lines.append([name, *(cells.get(each, "") for each in columns)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
