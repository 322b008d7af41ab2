import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import halops
from apps.autoschedule import report
from apps.autoschedule.build import ROOT, Build, hand_schedule
from apps.autoschedule.results import Results, Row

BUILD = Path(halops.__file__).parents[2]
GRID = ["--op=affine_grid", "--shape=2,2,3", '--attrs={"sizes": [40, 64]}']


def lab(folder, *arguments):
    command = [sys.executable, "-m", "apps.autoschedule", f"--build={BUILD}", "-o", folder, *arguments]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)


def rows_of(folder, *arguments):
    done = lab(folder, *arguments)
    assert done.returncode == 0, done.stderr
    return {row["candidate"]: row for row in json.loads((folder / "results.json").read_text())["rows"]}


def test_an_experiment_times_labels_failures_and_resumes(tmp_path):
    first = rows_of(tmp_path, *GRID, "--schedulers", "Li2018", "Mullapudi2016", "--set=Li2018.nonsense=1")
    outcomes = {name: row["outcome"] for name, row in first.items()}
    assert outcomes == {
        "hand": "ok",
        "unscheduled": "ok",
        "Li2018 nonsense=1": "crash",
        "Mullapudi2016": "ok",
    }
    assert first["unscheduled"]["ms"] > first["unscheduled"]["hand_ms"] > 0
    assert "void affine_grid(" in first["hand"]["schedule"]
    assert ".vectorize(" in first["Mullapudi2016"]["schedule"]
    assert first["Mullapudi2016"]["build_option"] in (tmp_path / "report.html").read_text()

    second = rows_of(
        tmp_path, *GRID, "--schedulers", "Adams2019", "--set=Adams2019.beam_size=1,2", "--search=1"
    )
    assert {name: second[name] for name in first} == first
    for name in "beam_size=1", "beam_size=2", "beam_size=1 random_dropout=1 random_dropout_seed=1":
        assert second[f"Adams2019 {name}"]["outcome"] == "ok"

    refused = lab(tmp_path, *GRID, "--threads=2")
    assert refused.returncode == 1 and "another threads" in refused.stderr
    assert rows_of(tmp_path, *GRID, "--schedulers", "Mullapudi2016") == second


def test_short_rows_take_the_planners_instruction_set_and_a_raised_limit_tries_again(tmp_path):
    narrow = ["--op=affine_grid", "--shape=2,2,3", '--attrs={"sizes": [40, 4]}', "--schedulers", "Li2018"]
    assert {row["outcome"] for row in rows_of(tmp_path, *narrow, "--memory-limit=0.05").values()} == {
        "memory"
    }
    rows = rows_of(tmp_path, *narrow)
    assert rows["hand"]["outcome"] == "ok"
    assert rows["Li2018"]["build_option"].startswith("affine_grid_general x86_64 ")


@pytest.mark.parametrize(("mode", "schedule"), [("nearest", "preprocess_nearest"), ("linear", "resize_")])
def test_preprocess_is_right_without_its_schedule(tmp_path, mode, schedule):
    attrs = json.dumps({"sizes": [32, 48], "fit": "letterbox", "mode": mode})
    frame = ["--op=preprocess", "--shape=1,40,90,3", "--dtype=uint8", f"--attrs={attrs}"]
    rows = rows_of(tmp_path, *frame, "--schedulers", "Mullapudi2016", "--time-limit=15")
    assert rows["hand"]["outcome"] == rows["unscheduled"]["outcome"] == "ok"
    assert f"void {schedule}" in rows["hand"]["schedule"]


def test_tensors_past_the_memory_limit_are_a_row(tmp_path):
    huge = ["--op=affine_grid", "--shape=1,2,3", '--attrs={"sizes": [20000, 20000]}', "--memory-limit=1"]
    assert {row["outcome"] for row in rows_of(tmp_path, *huge).values()} == {"memory"}


@pytest.mark.parametrize("target", ["neon", "cuda"])
def test_another_target_is_sized_and_not_timed(tmp_path, target):
    row = rows_of(tmp_path, *GRID, f"--target={target}", "--schedulers", "Li2018")["Li2018"]
    assert (row["outcome"], row["ms"]) == ("not timed", None)
    assert row["code_bytes"] > 1000


def test_a_wrong_crashing_or_endless_candidate_is_labelled(tmp_path):
    np.save(tmp_path / "x.npy", np.ones((1, 4, 8, 64), np.float32))
    bodies = {"wrong": "return 0;", "crash": "__builtin_trap();", "time-out": "for (volatile int i;; i = 0);"}
    for name, body in bodies.items():
        source = f'extern "C" int candidate_argv(void**) {{ {body} }}'
        subprocess.run(
            ["c++", "-shared", "-xc++", "-", "-o", tmp_path / name], input=source, text=True, check=True
        )
    command = [
        Build(BUILD).trial,
        "x86-64",
        "1",
        "depth_to_space block_size=2",
        tmp_path / "x.npy",
        "--",
        "1",
    ]
    printed = subprocess.check_output([*command, *(tmp_path / name for name in bodies)], text=True)
    assert [line.split()[0] for line in printed.splitlines()[1:]] == list(bodies)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "either a file"),
        ([*GRID, "--schedulers", "Anderson2021"], "expected one of Mullapudi2016"),
        ([*GRID, "--set=beam_size"], "SCHEDULER.PARAMETER"),
        (
            ["--op=depth_to_space", "--shape=1,3,8,8", '--attrs={"block_size": 2}'],
            "depth-to-space: depth_to_space",
        ),
    ],
)
def test_bad_input_is_refused(tmp_path, arguments, words):
    done = lab(tmp_path, *arguments)
    assert done.returncode == 1 and words in done.stderr and "Traceback" not in done.stderr


def test_every_kernel_has_a_hand_schedule_to_show():
    isas = Build(BUILD).isas.values()
    assert [(name, isa.name) for isa in isas for name in isa.recipes if not hand_schedule(name, isa)] == []


def test_the_page_keeps_text_as_text(tmp_path):
    mark = "<script>"
    workload = {"op": mark, "dtype": mark, "shape": [], "attrs": {mark: mark}}
    row = Row("w", mark, mark, "crash", mark, schedule=mark, build_option=mark)
    page = report.page(Results(tmp_path, {mark: mark}, {"w": workload}, [row]))
    assert mark not in page and "&lt;script&gt;" in page
