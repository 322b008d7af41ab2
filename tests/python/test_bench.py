import json
import subprocess
import sys
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import halops
from apps.bench import chains, floor, peers, workloads
from apps.bench import race as racing
from apps.bench.agreement import disagreement
from apps.bench.call import Entry
from apps.bench.inputs import make_call
from apps.bench.outcome import Outcome, Time
from apps.bench.peers import Peer
from apps.bench.race import race
from apps.bench.recipe import Recipe
from apps.bench.report import Report

LISTED = workloads.load(workloads.DEFAULT_FILE)
FUSED = workloads.load(workloads.PREPROCESS_FILE)
EVERYDAY = workloads.load(workloads.EVERYDAY_FILE)
NAMED = {workload.id: workload for workload in LISTED + FUSED + EVERYDAY}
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
        ({"op": "preprocess", "shape": [1, 40, 50], "attrs": {"format": "nv12", "sizes": [4, 4]}}, "NV12"),
        ({"view": "mirrored"}, "with layout NHWC"),
        ({"boxes": 3}, "only for preprocess"),
        ({"group": "all"}, "no other family"),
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


@pytest.mark.parametrize("workload", NAMED.values(), ids=NAMED)
def test_jitter_is_seeded_bounded_and_keeps_a_call_valid(workload):
    moved = [workloads.jittered(workload, seed) for seed in range(5)]
    assert moved[0] == workloads.jittered(workload, 0) and any(each != workload for each in moved)
    assert np.all(np.abs(np.divide([each.shape for each in moved], workload.shape) - 1) <= 0.2 + 1e-9)
    dtype = workload.attrs.get("out_dtype", "float32" if workload in FUSED else workload.dtype)
    for each in moved if workload in FUSED else moved[:1]:
        assert make_call(each).entry().run().dtype == dtype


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
@pytest.mark.parametrize("workload", FUSED[:-1], ids=lambda workload: workload.id)
def test_a_workload_s_own_library_counts_with_every_finish(workload, seed):
    call = make_call(workload if seed is None else workloads.jittered(workload, seed))
    ours, keys = call.entry().run(), dict.fromkeys([workload.attrs["like"], "opencv"])
    forms = chains.offers(call, [peers.load(key, 1).links for key in keys])[0]
    forms = {name: prepare for name, prepare in forms.items() if "blobFromImage" not in name}
    assert all(name.startswith("cvtColor + ") == workload.is_nv12 for name in forms)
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


def counted(call, key):
    """The names of a peer's forms that give halops's result."""
    ours = call.entry()
    near, same, _ = racing._checked_forms(peers.load(key, 1).forms(call), call, ours.read(ours.run()))
    return list(near | same)


def test_everyday_calls_are_families_of_their_own_after_the_mean_of_all():
    assert len(LISTED) == 33 and not any(workload.is_apart for workload in LISTED)
    assert workloads.EVERYDAY_FILE not in workloads.FILES
    outcomes = [Outcome(each, {"avx2": 1.0}, 1.0, [Time(2.0, "Peer", "form")], {}) for each in NAMED.values()]
    counts = [row[:2] for row in table_rows(outcomes) if len(row) == 5]
    assert counts[counts.index(["all", "33"]) + 1 :] == [
        ["preprocess", "6"],
        ["everyday resize", "17"],
        ["everyday sampling", "7"],
        ["everyday morphology", "6"],
        ["everyday moves", "4"],
        ["everyday types and views", "14"],
    ]


@pytest.mark.parametrize(
    "name, key",
    [
        ("everyday-sample-u8-face-112", "opencv"),
        ("everyday-sample-u8-rgb-nearest", "opencv"),
        ("everyday-sample-f32-gray-turn", "onnxruntime"),
        ("everyday-morph-u8-cross", "opencv"),
        ("everyday-morph-f32-max-pool", "onnxruntime"),
        ("everyday-resize-i8-features", "onnxruntime"),
    ],
)
def test_an_everyday_call_has_a_peer(name, key):
    assert counted(make_call(NAMED[name]), key)


def test_a_cross_is_the_middle_row_and_column():
    assert make_call(NAMED["everyday-morph-u8-cross"]).inputs[1].tolist() == [[0, 1, 0], [1, 1, 1], [0, 1, 0]]


def test_nearest_sampling_may_differ_only_at_ties():
    call = make_call(NAMED["everyday-sample-u8-rgb-nearest"])
    x, theta = call.inputs
    shifted = replace(call, inputs=(x, theta + np.float32([0, 0, 0.01])))
    assert disagreement(call, shifted.entry().run(), call.entry().run())


def test_a_signed_result_may_span_its_whole_type():
    ours = np.int16([-32768, 32767])
    assert disagreement(make_call(CUBIC), ours // 2 * 2, ours) is None


@pytest.mark.parametrize(
    "view, strides",
    [
        ("crop", (3150, 3, 1)),
        ("mirrored", (150, -3, 1)),
        ("reversed-channels", (150, 3, -1)),
        ("rgb-of-rgba", (200, 4, 1)),
    ],
)
def test_a_view_reaches_halops_and_its_peers_as_it_is(view, strides):
    call = make_call(replace(NAMED["everyday-view-mirrored"], shape=[1, 40, 50, 3], view=view))
    assert call.inputs[0].shape == (1, 40, 50, 3) and call.inputs[0].strides[1:] == strides
    assert counted(call, "opencv") == ["3-channel"] and not counted(call, "pillow")


@pytest.mark.parametrize(
    "name, key, forms",
    [
        ("pad-rgb-edge", "opencv", ["3-channel"]),
        ("pad-rgb-edge", "onnxruntime", ["packed"]),
        ("pad-reflect", "opencv", ["1-channel"]),
        ("pad-reflect", "onnxruntime", ["planar"]),
        ("d2s-superres", "onnxruntime", ["planar"]),
        ("d2s-nhwc", "onnxruntime", []),
    ],
)
def test_a_move_s_peer_runs_only_in_the_workload_s_layout(name, key, forms):
    assert counted(make_call(NAMED[name]), key) == forms


@pytest.mark.parametrize("seed", [None, 1, 2])
def test_nv12_at_its_own_size_races_cvtcolor(seed):
    workload = NAMED["preprocess-nv12-to-rgb"]
    assert counted(make_call(workload if seed is None else workloads.jittered(workload, seed)), "opencv") == [
        "cvtColor"
    ]


def test_a_chain_converts_nv12_on_every_call():
    call = make_call(NAMED["preprocess-nv12-letterbox"])
    [forms] = chains.offers(call, [peers.load("opencv", 1).links])
    run = forms["cvtColor + resize whole + NumPy"]().run
    run()
    call.inputs[0][0, :500] = 16
    assert disagreement(call, run(), call.entry().run()) is None


@pytest.mark.parametrize("name", ["pad-zero-point", "preprocess-boxes"])
def test_only_a_call_in_place_keeps_its_result(name):
    call = make_call(NAMED[name])
    fresh, in_place = call.entry().run, call.entry(in_place=True).run
    assert in_place() is in_place() and fresh() is not fresh()
    np.testing.assert_array_equal(in_place(), fresh())


@pytest.mark.parametrize(
    "out_ms, row",
    [
        (1.5, ["Old, form (out=)", "3.000", "1.500", "2.00", "1.50"]),
        (0.5, ["New, form", "8.000", "2.000", "4.00", "2.00"]),
    ],
)
def test_the_speed_up_is_against_the_relatively_fastest_peer(out_ms, row):
    times = [Time(3.0, "Old", "form", in_place=True), Time(8.0, "New", "form")]
    outcome = Outcome(CUBIC, {"avx2": 2.0}, 1.0, times, {}, out_ms={"avx2": out_ms})
    assert table_rows([outcome])[-1][1:] == row


def scripted_race(monkeypatch, workload, attempts, in_place=False):
    """Each attempt gives some contestants' turns, and all other turns take 1 ms. Every attempt must be used."""
    script = list(attempts)

    def turn_times(turns, rounds):
        given = script.pop(0)
        return {key: given.get(key[0], [1.0] * rounds) for key in turns}

    monkeypatch.setattr(racing, "turn_times", turn_times)
    monkeypatch.setattr(halops, "get_num_threads", lambda: 1)
    twin = Peer("Twin", "1", lambda call: {"only": lambda: call.entry(in_place=in_place)})
    outcome = race(workload, [halops.targets()[-1]], [twin], rounds=5)
    assert not script
    return outcome


@pytest.mark.parametrize("in_place, speedup", [(False, 0.5), (True, 1.0)])
def test_a_peer_in_place_is_held_against_out(monkeypatch, in_place, speedup):
    outcome = scripted_race(monkeypatch, CUBIC, [{"halops": [2.0] * 5}], in_place)
    assert outcome.speedup(halops.targets()[-1]) == speedup and bool(outcome.out_ms) == in_place


FAST, WILD = [0.2] * 5, [1.0, 1.0, 1.5, 2.0, 2.0]


@pytest.mark.parametrize(
    "name, attempts, doubt",
    [
        ("pad-short-rows", [{"halops": FAST}] * 3, "implausible"),
        ("pad-short-rows", [{"Twin": FAST}] * 3, "implausible"),
        ("pad-short-rows", [{"halops": FAST}, {"halops": WILD}, {}], ""),
        ("pad-short-rows", [{"halops": WILD}, {"Twin": WILD}, {"copy": WILD}], "unsteady"),
        ("pad-short-rows", [{"halops": [0.7, 0.7, 0.7, 0.7, 9.0]}], ""),
        ("everyday-sample-u8-face-112", [{"halops": FAST}], ""),
    ],
)
def test_noise_is_measured_again_and_then_marked(monkeypatch, name, attempts, doubt):
    assert scripted_race(monkeypatch, NAMED[name], attempts).doubt == doubt


def test_a_mark_shows_in_the_row_and_in_its_families():
    rows = table_rows([Outcome(CUBIC, {"avx2": 2.0}, 1.0, [], {}, doubt="unsteady")])
    assert rows[-1][0] == "small-cubic (unsteady)" and ["all", "1 (1 marked)", "", "", "2.00"] in rows


def test_the_copy_s_buffers_are_apart_and_do_not_alias():
    call = make_call(NAMED["pad-short-rows"])
    result = call.entry().run()
    destination, source = floor.copy_for(call, result).args
    assert destination.nbytes == source.nbytes == (call.inputs[0].nbytes + result.nbytes) // 2
    assert not np.shares_memory(destination, source)
    assert (source.ctypes.data % 4096, destination.ctypes.data % 4096) == (0, 2048)


def test_every_finish_fills_the_output_that_it_is_given():
    call = make_call(NAMED["preprocess-letterbox-768"])
    links = peers.load("opencv", 1).links(Recipe(call))
    pixels, ours = links.resizers["resize whole"]()(), call.entry().run()
    results = {name: np.full_like(ours, np.nan) for name in links.finishers}
    for name, finish in links.finishers.items():
        finish(pixels, results[name])
    assert len(results) == 3 and not any(disagreement(call, result, ours) for result in results.values())


@pytest.mark.parametrize("fit", ["stretch", "letterbox"])
def test_pillow_s_chain_cuts_each_box_exactly(fit):
    attrs = {"sizes": [32, 16], "like": "pillow", "fit": fit}
    call = make_call(replace(NAMED["preprocess-boxes"], attrs=attrs, boxes=5))
    [forms] = chains.offers(call, [peers.load("pillow", 1).links])
    np.testing.assert_allclose(forms["resize whole + NumPy"]().run(), call.entry().run(), atol=1e-6)
