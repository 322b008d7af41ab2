import json
import subprocess
import sys
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import halops
from apps.bench import chains, peers, workloads
from apps.bench.agreement import disagreement
from apps.bench.call import Entry
from apps.bench.inputs import make_call
from apps.bench.peers import Peer
from apps.bench.race import Outcome, Time, race
from apps.bench.recipe import Recipe
from apps.bench.report import Report

LISTED = workloads.load(workloads.DEFAULT_FILE)
FUSED = workloads.load(workloads.PREPROCESS_FILE)
CUBIC = workloads.Workload(
    "small-cubic", "resize", "float32", [1, 3, 40, 50], {"mode": "cubic", "sizes": [70, 90], "like": "opencv"}
)


def bench(tmp_path, lines, *arguments):
    file = tmp_path / "workloads.jsonl"
    file.write_text("".join(json.dumps(line) + "\n" for line in lines))
    command = [sys.executable, "-m", "apps.bench", "--workloads", file, "--rounds=1", *arguments]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=False)


def peer_with(**changes):
    """A peer that is halops, with other attributes."""
    return Peer("Twin", "1", lambda call: {"only": replace(call, attrs=call.attrs | changes).entry})


def test_a_run_writes_its_files_and_replaces_its_section_of_a_page(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# Kept\n")
    lines = [asdict(CUBIC), asdict(replace(CUBIC, id="filtered-out"))]
    for _ in range(2):
        done = bench(tmp_path, lines, "--filter=small", "--peers=opencv", "--out", tmp_path, "--page", page)
        assert done.returncode == 0, done.stderr
    (outcome,) = json.loads((tmp_path / "race.json").read_text())["outcomes"]
    assert outcome["peers"][0]["peer"] == "OpenCV"
    assert done.stdout == (tmp_path / "race.md").read_text()
    text = page.read_text()
    assert text.startswith("# Kept\n") and done.stdout in text and text.count("small-cubic") == 1
    for picture in "race.png", "images/page-1.png":
        Image.open(tmp_path / picture).verify()


@pytest.mark.parametrize(
    "changes, message",
    [
        ({"id": "<b>|"}, "workloads.jsonl:1: id is"),
        ({"op": "blur"}, "op is 'blur'"),
        ({"shape": [1, 0, 4, 4]}, "positive extents"),
        ({"dtype": "text"}, "small-cubic: data type 'text'"),
        ({"attrs": {}}, "lacks sizes"),
        ({"attrs": {"sizes": [4, 4], "layout": "HWC"}}, "layout is 'HWC'"),
        ({"attrs": {"sizes": [4, 4], "mode": "sharp"}}, "small-cubic: mode"),
        ({"op": "preprocess"}, "one frame of three channels"),
        ({"grid": {"kind": "flow"}}, "expected a kind and a size"),
    ],
)
def test_a_bad_workload_is_refused(tmp_path, changes, message):
    done = bench(tmp_path, [asdict(CUBIC) | changes], "--peers")
    assert done.returncode == 1 and message in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    "changes", [{"cubic_coeff_a": -0.5}, {"coordinates": "align_corners"}, {"sizes": [7, 9]}]
)
def test_a_peer_with_another_result_does_not_count(changes):
    outcome = race(CUBIC, halops.targets(), [peer_with(**changes)], rounds=1)
    assert outcome.is_disputed and list(outcome.excluded) == ["Twin, only"]


def test_a_peer_that_fails_is_left_out_and_the_others_count():
    failing = Peer("Failing", "1", lambda call: {"only": lambda: Entry(lambda: 1 / 0)})
    outcome = race(CUBIC, halops.targets(), [failing, peer_with()], rounds=1)
    assert [time.peer for time in outcome.peers] == ["Twin"]
    assert outcome.excluded == {"Failing, only": "ZeroDivisionError: division by zero"}


def test_families_have_geometric_means_and_losses_stand_out():
    outcomes = [Outcome(CUBIC, {"avx2": 2.0}, 1.0, [Time(ms, "Peer", "form")], {}) for ms in (16.0, 1.0)]
    assert ["resize", "2", "2.00", "**0.50**", "2.00"] in table_rows(outcomes)


@pytest.mark.parametrize("workload", LISTED + FUSED, ids=lambda workload: workload.id)
def test_jitter_is_seeded_bounded_and_keeps_a_call_valid(workload):
    moved = [workloads.jittered(workload, seed) for seed in range(5)]
    assert moved[0] == workloads.jittered(workload, 0) and any(each != workload for each in moved)
    assert np.all(np.abs(np.divide([each.shape for each in moved], workload.shape) - 1) <= 0.2 + 1e-9)
    assert make_call(moved[0]).entry().run().dtype == ("float32" if workload in FUSED else workload.dtype)


def table_rows(outcomes):
    table = Report("a CPU", ["avx2"], 1, 1, None, {}, outcomes).markdown()
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()]


def test_preprocess_stays_out_of_the_mean_and_shows_its_exact_chain_and_its_steps():
    times = [Time(4.0, "Near", "form"), Time(10.0, "Exact", "form", is_exact=True)]
    fused = Outcome(FUSED[0], {"avx2": 2.0}, 1.0, times, {}, resize_ms={"avx2": 3.0}, fill_ms=1.0)
    rows = table_rows([fused, Outcome(CUBIC, {"avx2": 2.0}, 1.0, [Time(16.0, "Peer", "form")], {})])
    assert ["all", "1", "8.00", "8.00", "2.00"] in rows and [
        "preprocess",
        "1",
        "2.00",
        "2.00",
        "2.00",
    ] in rows
    assert rows[-1] == [FUSED[0].id, "Exact, form", "10.000", "1.000", "5.00", "3.000", "0.50"]


@pytest.mark.parametrize("seed", [None, 1, 2])
@pytest.mark.parametrize("workload, keys", [(FUSED[0], ["opencv"]), (FUSED[1], ["pillow", "opencv"])])
def test_a_workload_s_own_library_counts_with_every_finish(workload, keys, seed):
    call = make_call(workload if seed is None else workloads.jittered(workload, seed))
    recipe, ours = Recipe(call), call.entry().run()
    links = [peers.load(key, 1).links(recipe) for key in keys]
    forms = chains.forms(recipe, replace(links[0], complete={}), links)
    reasons = {name: disagreement(call, prepare().run(), ours) for name, prepare in forms.items()}
    assert len(reasons) >= 4 and not any(reasons.values()), reasons


@pytest.mark.parametrize("changes", [{"out_format": "bgr"}, {"mode": "box"}, {"shorter_side": 255}])
def test_a_chain_with_another_result_does_not_count(changes):
    call = make_call(FUSED[1])
    assert disagreement(call, replace(call, attrs=call.attrs | changes).entry().run(), call.entry().run())


def test_a_race_of_chains_tells_the_exact_from_the_near():
    small = replace(FUSED[1], shape=[1, 270, 480, 3])

    def links(recipe):
        exact = recipe.call.entry()
        near = Entry(exact.run, lambda result: result + 1e-5)
        return chains.Links(complete={"exact": lambda: exact, "near": lambda: near})

    outcome = race(small, halops.targets()[-1:], [Peer("Twin", "1", None, links)], rounds=1)
    assert {time.form: time.is_exact for time in outcome.peers} == {"exact": True, "near": False}
    assert list(outcome.resize_ms) == halops.targets()[-1:] and outcome.fill_ms > 0


def test_a_workload_file_may_start_with_a_byte_order_mark(tmp_path):
    workload, file = replace(CUBIC, use="für Bilder"), tmp_path / "workloads.jsonl"
    file.write_text(json.dumps(asdict(workload), ensure_ascii=False), "utf-8-sig")
    assert workloads.load(file) == [workload]


@pytest.mark.parametrize("channels", [2, 4])
@pytest.mark.parametrize("alpha", [{}, {"alpha": False}])
def test_pillow_races_with_the_call_s_alpha(channels, alpha):
    attrs = {"layout": "NHWC", "like": "pillow", "sizes": [17, 19]} | alpha
    call = make_call(workloads.Workload("alpha", "resize", "uint8", [1, 40, 50, channels], attrs))
    ours, theirs = call.entry(), peers.load("pillow", 1).forms(call)["Image"]()
    np.testing.assert_array_equal(theirs.read(theirs.run()), ours.read(ours.run()))
