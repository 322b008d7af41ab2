"""What the package holds and needs, and what a call costs."""

import ast
import os
import pickle
import subprocess
import sys
import timeit
from importlib import metadata
from pathlib import Path

import numpy as np
import pytest

import halops

PACKAGE = Path(halops.__file__).parent
FUNCTIONS = {
    name: value for name, value in vars(halops).items() if callable(value) and value is not halops.Mapping
}


def test_every_function_is_in_the_stub_and_has_a_docstring_that_explains_its_keywords():
    stub = ast.parse((PACKAGE / "_halops.pyi").read_text())
    declared = {node.name: node for node in stub.body if isinstance(node, ast.FunctionDef)}
    assert declared.keys() == FUNCTIONS.keys() and len(declared) == 27
    for name, node in declared.items():
        assert ast.get_docstring(node)
        for keyword in {each.arg for each in node.args.kwonlyargs} - {"out"}:
            assert f"\n    {keyword}: " in FUNCTIONS[name].__doc__


def test_a_type_checker_accepts_good_calls_and_finds_bad_ones(tmp_path):
    (tmp_path / "user.py").write_text(
        "import halops, numpy\n"
        "x = numpy.zeros((4, 4), numpy.uint8)\n"
        "print(halops.resize(x, sizes=(2, 2), mode='cubic').mean(), halops.__version__)\n"
        "halops.resize(x, sizes=(2, 2), mode='sharp')\n"
        "halops.pad_shape([4, 4], pad=[1, 1, 1, 1])\n"
        "halops.preprocess([x], sizes=(2, 2), boxes=numpy.ones((1, 4)), mean=0.5, std=[1, 2, 3]).mean()\n"
        "back: halops.Mapping = halops.preprocess_mappings(x.shape, sizes=(2, 2), boxes=(0, 0, 1, 1))[0]\n"
        "halops.preprocess_mappings([x.shape], sizes=(2, 2))[0].scale\n"
    )
    command = [sys.executable, "-m", "mypy", "--strict", "--no-error-summary", "user.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    errors = [line.partition(": error")[0] for line in done.stdout.splitlines() if ": error" in line]
    assert errors == ["user.py:4", "user.py:5", "user.py:8"], done.stdout + done.stderr


def test_a_call_loads_neither_halide_nor_torch():
    code = (
        "import halops, numpy; halops.pad(numpy.ones(1), pads=[1, 1]); print(open('/proc/self/maps').read())"
    )
    maps = subprocess.check_output([sys.executable, "-c", code], text=True)
    files = {os.path.basename(line).lower() for line in maps.splitlines()}
    assert any(name.startswith("_halops") for name in files)
    assert not [name for name in files if "halide" in name or "torch" in name or "llvm" in name]


@pytest.mark.parametrize("has_out", [False, True])
def test_a_call_without_pixels_takes_under_5_microseconds(has_out):
    x, out = np.zeros((0, 3, 8, 8), np.float32), np.zeros((0, 3, 4, 4), np.float32) if has_out else None
    seconds = timeit.repeat(
        lambda: halops.resize(x, sizes=[4, 4], mode="cubic", out=out), number=100, repeat=300
    )
    assert min(seconds) / 100 < 5e-6


def test_functions_pickle():
    assert pickle.loads(pickle.dumps(halops.grid_sample)) is halops.grid_sample


def test_the_version_is_the_header_s():
    header = Path(__file__).parents[3] / "runtime_glue/include/halops/types.h"
    assert f'#define HALOPS_VERSION "{halops.__version__}"' in header.read_text()


def test_a_wheel_has_that_version_and_the_licences():
    if not any(PACKAGE.parent.glob("halops-*.dist-info")):
        pytest.skip("needs an installed wheel")
    assert metadata.version("halops") == halops.__version__
    assert {"LICENSE", "NOTICE"} <= {file.name for file in metadata.files("halops")}
