"""heddle scenario plan and run."""

import json
import os
import pty
import re
import select
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from scenario_files import FEW_TRIALS, GENEROUS, IMPOSSIBLE, given, planned, scenario_file, workload
from support import FAILURE, WRONG_CALL, error_of, folder_contents, report, run, saved, written

EXAMPLE = Path(__file__).parents[2] / "examples/scenario"
BRIEFLY = ("--seconds", 0.1)


def plan(file, *words, device="cpu"):
    return ["scenario", "plan", file, *FEW_TRIALS, "--device", device, *words]


def play(file, *words, device="cpu"):
    return ["scenario", "run", file, *FEW_TRIALS, "--device", device, *words]


def beside_background():
    return scenario_file([workload("a"), workload("filler", {})], [planned("both", "a", "filler")])


def seats_in(result):
    return [[(one["partition"], one["units"]) for one in scenario["workloads"]] for scenario in result["scenarios"]]


def frames_in(one_run):
    return {one["name"]: one["frames"] for one in one_run["workloads"]}


class TestPlan:
    def test_generous_deadlines_get_the_least_and_the_background_the_rest(self, device):
        result = report(*plan(beside_background(), device=device))
        curve = result["workloads"][0]["curve"]
        timed, filler = result["scenarios"][0]["workloads"]
        assert timed["units"] == curve[0]["units"]
        assert timed["units"] + filler["units"] == max(2, result["units"])
        assert (timed["cores"] is None) == (device == "cpu")
        assert timed["confirmed"]["frames"] > timed["confirmed"]["missed"] == 0
        assert all(0 < point["median_ms"] <= point["p99_ms"] <= point["worst_ms"] for point in curve)

    def test_the_table_and_the_chart(self):
        done = run(*plan(beside_background()))
        head, timed, filler, *_ = (line.split() for line in done.stdout.splitlines())
        assert head[:6] == ["scenario", "workload", "partition", "units", "CUDA", "cores"]
        assert timed[:7] + timed[8:] == ["both", "a", "0", "1", "-", "60000", "600000", "planned"]
        assert filler[5:7] == ["-", "-"]
        assert re.search(r"\na alone, with a deadline of 600000 ms:\n.*\n +1 +[\d.]+ +[\d.]+  # {31}\|\n", done.stdout)
        assert "No mapping is stored" in done.stderr

    def test_a_mapping_is_stored_and_replayed(self, device):
        file = beside_background()
        recording = run(*plan(file, "--plan", "plan.json", "--json", device=device))
        assert "No mapping is stored" not in recording.stderr
        replayed = report(*play(file, *BRIEFLY, "--plan", "plan.json", "--plan-mode", "replay", device=device))
        assert seats_in(replayed) == seats_in(json.loads(recording.stdout))
        assert replayed["scenarios"][0]["mapping"] == "replayed"
        assert replayed["scenarios"][0]["workloads"][0]["confirmed"] is None
        assert replayed["workloads"][0]["curve"] == []

    def test_a_workload_that_cannot_fit_is_named(self, device):
        file = scenario_file([workload("a"), workload("late", IMPOSSIBLE)], [planned("s", "a", "late"), given("t")])
        assert "late cannot fit in the scenario s" in error_of(FAILURE, *plan(file, device=device))
        run(*plan(file, "--scenario", "t", device=device))


class TestRun:
    def test_the_example(self, device):
        shutil.copy(EXAMPLE / "kernels.cu", ".")
        text = re.sub(r'"deadline_ms": \d+, ', "", (EXAMPLE / "cameras.json").read_text())
        file = written("cameras.json", re.sub(r'"period_ms": \d+', json.dumps(GENEROUS)[1:-1], text))
        result = report(*play(file, *BRIEFLY, device=device))
        assert (result["held"], result["interrupted"]) == (True, False)
        assert [(one["scenarios"], list(frames_in(one))) for one in result["runs"]] == [
            (["highway"], ["front", "survey"]),
            (["parking"], ["front", "rear", "survey"]),
            (["reversing"], ["rear"]),
        ]

    def test_scenarios_run_in_the_order_asked_for(self):
        file = scenario_file([workload("a"), workload("b")], [given("x", "a"), given("y", "b"), given("z")])
        shown = run(*play(file, *BRIEFLY, "--scenario", "y,x,y")).stdout
        mappings, results, verdict = shown.split("\n\n")
        assert [line.split()[0] for line in mappings.splitlines()[1:]] == ["y", "x"]
        rows = [line.split() for line in results.splitlines()[1:]]
        assert [row[:2] for row in rows] == [["y", "b"], ["x", "a"], ["y", "b"]]
        assert verdict.startswith(f"Missed 0 of {sum(int(row[2]) for row in rows)} deadlines.\nRan on cpu")

    def test_an_array_lives_on_across_frames_and_switches_and_its_file_stays(self, device):
        counter = workload("a", kernel="count", arguments=["inout:" + saved([1000], "int32")], block=1, period_ms=5)
        file = scenario_file([counter], [given("small", "a", units=1), given("large", "a")])
        before = folder_contents()
        done = run(*play(file, "--seconds", 0.2, "--switches", 5, "--json", device=device))
        (only,) = json.loads(done.stdout)["runs"]
        assert (only["scenarios"], only["switches"]) == (["small", "large"], 5)
        counts = [int(count) for count in re.findall(r"frame (\d+)", done.stderr)]
        assert counts[0] > 1000
        assert counts == list(range(counts[0], counts[0] + frames_in(only)["a"]))
        assert folder_contents() == before

    def test_missed_deadlines_fail_it_and_are_traced(self, device):
        file = scenario_file([workload("a"), workload("late", IMPOSSIBLE)], [given("s", "a", "late")])
        done = run(*play(file, *BRIEFLY, "--json", "--trace", "trace.json", device=device), status=FAILURE)
        result = json.loads(done.stdout)
        timely, late = result["runs"][0]["workloads"]
        assert (result["held"], timely["missed"], late["missed"]) == (False, 0, late["frames"])
        assert re.search(rf"late missed {late['frames']} of \d+ deadlines? in s,", done.stderr)
        events = json.loads(Path("trace.json").read_text())["traceEvents"]
        assert sum(event["name"] == "work" for event in events) >= timely["frames"] + late["frames"]

    def test_a_fault_names_its_workload_and_is_traced(self):
        file = scenario_file([workload("a", arguments=["zeros:1", 1])])
        done = run(*play(file, "--trace", "trace.json"), status=FAILURE, env={"HEDDLE_CHECK": "1"})
        assert "frame of a failed" in done.stderr
        assert Path("trace.json").exists()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--units", 1], "deals out the whole device"),
        (["--scenario", "only,other"], '--scenario names "other", but s.json has only: only.'),
        (["--scenario", ""], "--scenario is empty"),
        (["--seconds", 0], "--seconds must be"),
        (["--seconds", "nan"], "--seconds must be"),
        (["--switches", 0], "--switches must be"),
    ],
)
def test_a_wrong_call(words, cause):
    assert cause in error_of(WRONG_CALL, *play(scenario_file(), *words))


def interrupted(words, stage):
    """What is printed by a command that gets Ctrl-C once its progress shows `stage`."""
    screen, terminal = pty.openpty()
    with subprocess.Popen(["heddle", *map(str, words)], stdout=subprocess.PIPE, stderr=terminal) as process:
        try:
            shown = b""
            while stage not in shown and select.select([screen], [], [], 60)[0]:
                shown += os.read(screen, 4096)
            assert stage in shown
            process.send_signal(signal.SIGINT)
            printed, _ = process.communicate(timeout=60)
            assert process.returncode == -signal.SIGINT
            return printed
        finally:
            process.kill()
            os.close(screen)
            os.close(terminal)


def test_an_interrupted_plan_leaves_nothing():
    words = ["scenario", "plan", beside_background(), "--device", "cpu", "--trial-frames", 1e9, "--plan", "plan.json"]
    before = folder_contents()
    assert interrupted(words, b"measuring a") == b""
    assert folder_contents() == before


def test_an_interrupted_run_reports_and_drops_its_backlog():
    overloaded = workload("a", period_ms=0.01, arguments=["zeros:32", 3_000_000])
    file = scenario_file([overloaded], [given("first", "a"), given("second", "a")])
    result = json.loads(interrupted(play(file, "--seconds", 1000, "--json"), b"running first"))
    assert result["interrupted"]
    assert [one["scenarios"] for one in result["runs"]] == [["first"]]
