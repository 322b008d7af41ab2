"""Writes a report to a folder, or into a page of the docs."""

import re
from pathlib import Path
from urllib.parse import quote

from . import chart
from .report import Report


def save(report: Report, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "race.json").write_text(report.json())
    (folder / "race.md").write_text(report.markdown())
    chart.draw(report, folder / "race.png")


def publish(report: Report, page: Path) -> None:
    """Rewrites the page's section for this thread count, which two comments mark, or appends it."""
    picture = f"images/{page.stem}-{report.threads}.png"
    title = "On one thread" if report.threads == 1 else f"On {report.threads} threads"
    begin, end = (
        f"<!-- {edge} of the figures for --threads={report.threads} -->" for edge in ("start", "end")
    )
    section = f"{begin}\n## {title}\n\n{report.markdown()}\n![The speed-ups]({quote(picture)})\n{end}\n"
    old = page.read_text()
    new, count = re.subn(f"{re.escape(begin)}.*{re.escape(end)}\n?", lambda _: section, old, flags=re.DOTALL)
    (page.parent / picture).parent.mkdir(exist_ok=True)
    chart.draw(report, page.parent / picture)
    page.write_text(new if count else f"{old}\n{section}")
