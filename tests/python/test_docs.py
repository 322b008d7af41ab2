"""Runs each Python, C and C++ block of the README and the docs, on its own."""

import ast
import re
import subprocess
from pathlib import Path

import pytest

import halops

ROOT = Path(__file__).parents[2]
HEAVY_PEERS = {"torch", "torchvision", "tensorflow", "tvm"}


def examples(language):
    for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]:
        text = page.read_text()
        for block in re.finditer(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
            lines_before = text.count("\n", 0, block.start(1))
            # The blank lines make a traceback's line numbers the page's.
            yield pytest.param(page, "\n" * lines_before + block[1], id=f"{page.name}:{lines_before}")


def imported_packages(code):
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.partition(".")[0]


@pytest.mark.parametrize("page, code", list(examples("python")))
def test_example(page, code, tmp_path, monkeypatch, pytestconfig):
    if HEAVY_PEERS.intersection(imported_packages(code)) and not pytestconfig.getoption("heavy"):
        pytest.skip("needs --heavy")
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    monkeypatch.chdir(tmp_path)
    exec(compile(code, page, "exec"), {"__name__": "__main__"})  # noqa: S102 - the project's own pages.


def run_program(compiler, page, code, folder):
    library = Path(halops.__file__).parents[2] / "libhalops.a"
    flags = [f"-I{ROOT}/runtime_glue/include", "-Wall", "-Werror", "-o", folder / "example", "-"]
    libraries = ["-xnone", library, "-lstdc++", "-lm", "-pthread"]
    subprocess.run([*compiler, *flags, *libraries], input=f'#line 1 "{page}"\n{code}', text=True, check=True)
    return subprocess.run([folder / "example"], check=False).returncode


@pytest.mark.parametrize("page, code", list(examples("c")))
def test_c_example(page, code, tmp_path):
    assert run_program(["cc", "-xc", "-std=c99"], page, code, tmp_path) == 0


@pytest.mark.parametrize("page, code", list(examples("cpp")))
def test_cpp_example(page, code, tmp_path):
    assert run_program(["c++", "-xc++", "-std=c++17"], page, code, tmp_path) == 0
