"""--trace, HEDDLE_TRACE and --units."""

import json
import os
from pathlib import Path

import pytest
from support import WRONG_CALL, error_of, report, run, stand_in, written
from tuned import add, is_one_launch, make_files


@pytest.fixture(autouse=True)
def files():
    make_files()


def events_in(file, category):
    return [event for event in json.loads(Path(file).read_text())["traceEvents"] if event.get("cat") == category]


@pytest.mark.parametrize(("flags", "env"), [(["--trace", "t.json"], {}), ([], {"HEDDLE_TRACE": "t.json"})])
def test_a_tuned_launch_in_a_partition(device, flags, env):
    result = report(*add("--tune", "block=64,128", "--units", 1, *flags, device=device), env=env)
    assert is_one_launch()
    *trials, last = events_in("t.json", "launch")
    assert trials
    assert all(trial["args"]["candidate"].endswith("on trial") for trial in trials)
    assert last["args"]["candidate"].endswith(f"[block={result['choice']['block']}]")
    assert last["args"]["block"] == [result["choice"]["block"], 1, 1]
    assert last["args"]["units"] == result["units"] <= 8
    assert last["dur"] > 0
    assert events_in("t.json", "compile")
    assert events_in("t.json", "copy")


def test_a_program_that_knows_nothing_of_it_is_traced_to_its_end(device):
    run(program="heddle-saxpy", env={"HEDDLE_DEVICE": device, "HEDDLE_TRACE": "t.json"})
    # Its k-means launches kernels too, on a GPU.
    [launch] = [it for it in events_in("t.json", "launch") if it["name"] == "saxpy"]
    assert launch["args"]["grid"] == [1, 1, 1]
    assert launch["dur"] > 0


def test_a_trace_that_could_not_be_kept_is_refused_first():
    assert "--trace" in error_of(WRONG_CALL, *add("--trace", "none/t.json"))
    assert "of its own" in error_of(WRONG_CALL, *add("--trace", "p.json", "--plan", "p.json"))
    assert "of its own" in error_of(WRONG_CALL, *add("--trace", add()[1]))


@pytest.mark.parametrize(("flags", "env"), [(["--trace", "t.json"], {}), ([], {"HEDDLE_TRACE": "t.json"})])
def test_a_trace_replaces_neither_a_link_nor_a_pipe(flags, env):
    trace = Path("t.json")
    trace.symlink_to("kept.json")
    run(*add(*flags), env=env)
    assert trace.is_symlink()
    assert len(events_in("kept.json", "launch")) == 1
    trace.unlink()
    os.mkfifo(trace)
    assert "t.json" in error_of(WRONG_CALL, *add(*flags), env=env)
    assert trace.is_fifo()


def test_the_option_wins_over_the_variable(device):
    run(*add("--trace", "t.json", device=device), env={"HEDDLE_TRACE": "other.json"})
    assert events_in("t.json", "launch")
    assert not Path("other.json").exists()


@pytest.mark.parametrize("words", [["dot", 5000], ["doctor"]])
def test_a_command_that_uses_both_devices_splits_the_chosen_one(device, words):
    run(*words, "--device", device, "--units", 1, "--trace", "t.json")
    work = events_in("t.json", "launch") + (events_in("t.json", "built-in") if device == "cpu" else [])
    units = {one["args"]["units"] for one in work if device == "cpu" or one["args"]["registers"]}
    assert len(units) == 1
    assert units.pop() <= (1 if device == "cpu" else 8)


@pytest.mark.parametrize("words", [["dot", 5], ["doctor"]])
def test_more_units_than_there_are_of_either_device(words):
    assert "CPU threads" in error_of(WRONG_CALL, *words, "--device", "cpu", "--units", 100000)
    pretence = {"LD_LIBRARY_PATH": str(stand_in("stand-in-driver"))}
    assert "SMs of gpu:0" in error_of(WRONG_CALL, *words, "--device", "gpu", "--units", 100000, env=pretence)


def test_a_command_that_runs_nothing_says_that_units_have_no_effect():
    source = written("empty.cu", "__global__ void k() {}")
    for words in (["devices"], ["compile", source, "--arch", "cpu"]):
        assert f"--units has no effect on {words[0]}" in run(*words, "--units", 1).stderr


def test_more_units_than_there_are(device):
    assert "100000" in error_of(WRONG_CALL, *add("--units", 100000, device=device))


def test_a_run_with_no_choice_records_a_plan_that_replays():
    for mode in ("record", "replay"):
        run(*add("--plan", "p.json", "--plan-mode", mode))
