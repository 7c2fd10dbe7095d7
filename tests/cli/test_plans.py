"""Commands under --plan and HEDDLE_PLAN."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from support import FAILURE, WRONG_CALL, error_of, report, run, saved, written
from tuned import SOURCE, add, is_one_launch, make_files, names_in, plan_in

BLOCKS = ("--tune", "block=64,128")
RECORD = ("--plan", "plan.json", "--plan-mode", "record")
REPLAY = ("--plan", "plan.json", "--plan-mode", "replay")
PREFER = ("--plan", "plan.json")
ZONE = ("kmeans", "x.npy", "-k", 3)


@pytest.fixture(autouse=True)
def files():
    make_files()


@pytest.fixture
def recorded():
    return report(*add(*BLOCKS, *RECORD))


def test_record_then_replay(device):
    first = report(*add(*BLOCKS, *RECORD, device=device))
    assert (first["origin"], first["trials"]) == ("timed", 2)
    plan = Path("plan.json")
    os.utime(plan, (1e9, 1e9))
    before = plan.read_bytes()
    make_files()
    again = report(*add(*BLOCKS, *REPLAY, device=device))
    assert (again["choice"], again["origin"], again["trials"]) == (first["choice"], "replayed", 0)
    assert is_one_launch()
    assert "Replayed block=" in run(*add(*BLOCKS, *REPLAY, device=device)).stdout
    assert (plan.read_bytes(), plan.stat().st_mtime) == (before, 1e9)
    assert report(*add(*BLOCKS, *RECORD, device=device))["origin"] == "timed"


@pytest.mark.parametrize("block", [64, 128])
def test_replay_follows_an_edited_plan(recorded, block):
    plan = plan_in()
    plan["choices"][0]["tactic"] = f"block={block}"
    written("plan.json", json.dumps(plan))
    assert report(*add(*BLOCKS, *REPLAY))["choice"] == {"block": block}


def test_prefer_is_the_default_and_says_what_it_did(device):
    assert "Tuned and recorded add" in run(*add(*BLOCKS, *PREFER, device=device)).stderr
    assert "Replayed add" in run(*add(*BLOCKS, *PREFER, "--plan-mode", "prefer", device=device)).stderr
    assert report(*add(*BLOCKS, *PREFER, count=100, device=device))["origin"] == "timed"
    assert names_in() == ["add", "add"]


def test_a_changed_source(recorded):
    written("add.cu", SOURCE.replace("+=", "-="))
    message = error_of(FAILURE, *add(*BLOCKS, *REPLAY))
    assert all(part in message for part in ("source has changed", "recorded:", "present:"))
    assert report(*add(*BLOCKS, *PREFER))["origin"] == "timed"
    assert report(*add(*BLOCKS, *REPLAY))["origin"] == "replayed"


def test_another_size(recorded):
    assert report(*add(*BLOCKS, *REPLAY, count=900))["origin"] == "replayed"
    assert "size class" in error_of(FAILURE, *add(*BLOCKS, *REPLAY, count=100))


def test_a_removed_candidate(recorded):
    message = error_of(FAILURE, *add("--tune", "block=32,256", *REPLAY))
    assert "no longer exists" in message
    assert f"block={recorded['choice']['block']}" in message


def test_the_environment_serves_an_unchanged_command(device):
    words = add(*BLOCKS, device=device)
    first = report(*words, env={"HEDDLE_PLAN": "plan.json", "HEDDLE_PLAN_MODE": "record"})
    for mode in ("replay", "prefer", ""):
        again = report(*words, env={"HEDDLE_PLAN": "plan.json", "HEDDLE_PLAN_MODE": mode})
        assert (again["choice"], again["trials"]) == (first["choice"], 0)


def test_each_flag_wins_over_its_variable(recorded):
    env = {"HEDDLE_PLAN": "other.json", "HEDDLE_PLAN_MODE": "replay"}
    assert "size class" in error_of(FAILURE, *add(*BLOCKS, *PREFER, count=100), env=env)
    run(*add(*BLOCKS, "--plan-mode", "record"), env=env)
    assert names_in("other.json") == ["add"]
    run(*add(*BLOCKS, *REPLAY), env={"HEDDLE_PLAN_MODE": "nonsense"})


@pytest.mark.parametrize(
    ("options", "env", "cause"),
    [
        ((*PREFER, "--plan-mode", "Replay"), {}, "record, replay or prefer"),
        (PREFER, {"HEDDLE_PLAN_MODE": "play"}, "record, replay or prefer"),
        (("--plan-mode", "replay"), {}, "no plan"),
        ((), {"HEDDLE_PLAN_MODE": "replay"}, "no plan"),
        (("--plan", ""), {}, "--plan"),
    ],
)
def test_wrong_calls(options, env, cause):
    assert cause in error_of(WRONG_CALL, *add(*options), env=env)


@pytest.mark.parametrize(
    "words",
    [
        add(),
        [*ZONE, "-o", "zones.npy"],
        ["dot", 10],
        ["compile", "add.cu", "--arch", "cpu"],
        ["devices", "--device", "cpu"],
        ["doctor"],
        ["install-nvrtc", "--cuda", "12.4", "--dry-run"],
    ],
    ids=lambda words: words[0],
)
def test_every_command_refuses_to_replay_a_missing_plan(words):
    assert "does not exist" in error_of(FAILURE, *words, *REPLAY)
    assert "does not exist" in error_of(FAILURE, *words, env={"HEDDLE_PLAN": "a.json", "HEDDLE_PLAN_MODE": "replay"})


def test_a_plan_that_could_not_be_recorded():
    assert "Cannot write" in error_of(FAILURE, *add(*BLOCKS, "--plan", "absent/plan.json", "--plan-mode", "record"))


@pytest.mark.parametrize("mode", ["record", "replay", "prefer"])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"format": "heddle-plan", "version": 1, "choi', "truncated"),
        ("", "empty"),
        ('{"name": "my-package"}', "not a plan"),
        ("Buy milk.\n", "not JSON"),
        ('{"format": "heddle-plan", "version": 99, "choices": []}', "newer Heddle"),
    ],
)
def test_a_bad_file_is_refused_and_kept(mode, text, cause):
    written("plan.json", text)
    assert cause in error_of(FAILURE, *add(*BLOCKS, *PREFER, "--plan-mode", mode))


def test_a_plan_saved_on_windows(recorded):
    written("plan.json", b"\xef\xbb\xbf" + Path("plan.json").read_bytes().replace(b"\n", b"\r\n"))
    assert report(*add(*BLOCKS, *REPLAY))["choice"] == recorded["choice"]
    run(*add(*BLOCKS, *PREFER, count=100))
    assert names_in() == ["add", "add"]


def test_paths_with_spaces_and_other_letters():
    Path("my plans").mkdir()
    path = "my plans/größe 計画.json"
    run(*add(*BLOCKS, "--plan", path))
    assert report(*add(*BLOCKS), env={"HEDDLE_PLAN": path, "HEDDLE_PLAN_MODE": "replay"})["trials"] == 0
    assert "block=" in run("plan", "show", path).stdout


@pytest.mark.parametrize(
    ("words", "plan"),
    [
        (add(*BLOCKS), "y.npy"),
        (add(*BLOCKS), "./add.cu"),
        (["run", "add.cu", "add", "in:x.npy", "out:new.npy:9", 9, "--cover", 9, *BLOCKS], "new.npy"),
        (["run", "add.cu", "add", "in:x.npy", "out:link.npy:9", 9, "--cover", 9, *BLOCKS], "new.npy"),
        ([*ZONE, "-o", "new.npy"], "new.npy"),
        ([*ZONE, "-o", "new.npy"], "link.npy"),
        ([*ZONE, "-o", "new.tif"], "new.tif.aux.xml"),
        ([*ZONE, "--preview", "new.png"], "new.png"),
        (["dot", "x.npy", "y.npy"], "x.npy"),
    ],
)
def test_the_plan_is_no_input_or_output(words, plan):
    Path("link.npy").symlink_to("new.npy")
    assert "a file of its own" in error_of(WRONG_CALL, *words, "--plan", plan)
    assert "HEDDLE_PLAN names" in error_of(WRONG_CALL, *words, env={"HEDDLE_PLAN": plan})


def test_kmeans(device):
    words = [*ZONE, "--device", device]
    plain = report(*words, "-o", "plain.npy")
    first = report(*words, *RECORD, "-o", "first.npy")
    again = report(*words, *REPLAY, "-o", "again.npy")
    assert first == again
    assert first["centres"] == plain["centres"]
    assert Path("plain.npy").read_bytes() == Path("first.npy").read_bytes() == Path("again.npy").read_bytes()
    assert all("kmeans" in name for name in names_in())
    saved(np.arange(50_000), "f4", "x.npy")
    assert "size class" in error_of(FAILURE, *words, *REPLAY, "-o", "more.npy")


def test_the_device_that_auto_picks_is_replayed():
    assert report(*ZONE, *RECORD)["device"] == report(*ZONE, *REPLAY)["device"]
    assert any(name.startswith("auto for kmeans") for name in names_in())


def test_a_fixed_number_of_units_replays_on_fewer_cores():
    words = add(*BLOCKS, "--units", 1, device="auto")
    first = report(*words, *RECORD)
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        assert report(*words, *REPLAY)["choice"] == first["choice"]
    finally:
        os.sched_setaffinity(0, cores)


def test_dot(device):
    words = ["dot", 5000, "--device", device]
    assert report(*words)["result"] == report(*words, *RECORD)["result"] == report(*words, *REPLAY)["result"]
    assert "dot" in names_in()


def test_dot_tunes_once_for_all_its_runs():
    assert run("dot", 5000, "--device", "cpu", *PREFER).stderr.count("Tuned and recorded dot") == 1


def test_doctor_neither_needs_nor_adds_entries(recorded):
    for mode in (REPLAY, RECORD):
        assert report("doctor", "--device", "cpu", *mode)["healthy"]
    assert names_in() == ["add"]


def test_concurrent_recorders_lose_nothing():
    def record(size_class):
        count = 2**size_class
        words = ["run", "add.cu", "add", "in:x.npy", f"out:{count}.npy:{count}", count, "--cover", count]
        return size_class, f"block={report(*words, '--device', 'cpu', *BLOCKS, *RECORD)['choice']['block']}"

    with ThreadPoolExecutor(8) as pool:
        made = list(pool.map(record, range(1, 9)))
    assert [(choice["size_class"], choice["tactic"]) for choice in plan_in()["choices"]] == made
    assert not list(Path().glob(".*"))
