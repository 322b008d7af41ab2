"""Runs each Python block of the README and the docs, on its own."""

import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
HEAVY_PEERS = {"torch", "tensorflow", "tvm"}


def examples():
    for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]:
        text = page.read_text()
        for block in re.finditer(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
            lines_before = text.count("\n", 0, block.start(1))
            # The blank lines make a traceback's line numbers the page's.
            yield pytest.param(page, "\n" * lines_before + block[1], id=f"{page.name}:{lines_before}")


def imported_packages(code):
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


@pytest.mark.parametrize("page, code", list(examples()))
def test_example(page, code, tmp_path, monkeypatch, pytestconfig):
    if HEAVY_PEERS.intersection(imported_packages(code)) and not pytestconfig.getoption("heavy"):
        pytest.skip("needs --heavy")
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    monkeypatch.chdir(tmp_path)
    exec(compile(code, page, "exec"), {"__name__": "__main__"})  # noqa: S102 - the project's own pages.
