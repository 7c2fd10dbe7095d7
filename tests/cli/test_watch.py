"""`heddle devices --watch`."""

import json
import signal
import subprocess

import pytest
from support import FAILURE, WRONG_CALL, error_of, run, stand_in, written

# Long enough for the GPU's counters to give a figure.
WATCH = ["devices", "--watch", "--interval", "0.25"]
FIGURES = ["busy", "sm_activity", "memory_used_bytes", "memory_bytes", "clock_mhz", "memory_clock_mhz", "watts"]


@pytest.fixture
def stand_ins(monkeypatch):
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{stand_in('stand-in-driver')}:{stand_in('stand-in-nvml')}")


def samples(*words, count=1, **options):
    done = run(*WATCH, "--json", "--count", count, *words, **options)
    return [json.loads(line) for line in done.stdout.splitlines()], done.stderr


def first_gpu(**options):
    (line,), messages = samples("--device", "gpu", **options)
    (gpu,) = line["devices"]
    return gpu, messages


def missing(device):
    return [figure for figure in FIGURES if device[figure] is None]


def test_without_a_gpu_it_shows_the_cpu_and_says_why(no_gpu):
    lines, messages = samples(count=2)
    assert 0 < lines[0]["seconds"] < lines[1]["seconds"]
    (cpu,) = lines[1]["devices"]
    assert (cpu["id"], cpu["source"]) == ("cpu", "/proc")
    assert 0 < cpu["memory_used_bytes"] < cpu["memory_bytes"]
    assert cpu["busy"] is None or 0 <= cpu["busy"] <= 1  # A sandbox may count no ticks.
    assert messages == error_of(FAILURE, *WATCH, "--device", "gpu")


def test_each_gpu_has_its_own_figures(stand_ins):
    lines, messages = samples(count=3)
    assert (len(lines), messages) == (3, "")
    for line in lines:
        _, whole, instance = line["devices"]
        assert [whole[figure] for figure in FIGURES] == [0.97, 0.12, 3 << 29, 80 << 30, 1980, 3201, 123.5]
        assert [instance[figure] for figure in FIGURES] == [None, None, 3 << 29, 80 << 30, None, None, None]
        assert (whole["id"], whole["source"], instance["id"]) == ("gpu:0", "NVML", "gpu:1")


def test_the_table_says_what_it_shows(stand_ins):
    lines = run(*WATCH, "--count", 1).stdout.splitlines()
    assert "any kernel ran" in lines[0] and "not reported" in lines[1]
    assert lines[-2].split()[1:] == ["gpu:0", "97%", "12%", "1.50", "80.00", "1980", "3201", "123.5"]
    assert lines[-1].split()[1:] == ["gpu:1", "-", "-", "1.50", "80.00", "-", "-", "-"]


@pytest.mark.parametrize(
    ("failing", "figure"),
    [("nvmlDeviceGetPowerUsage", "watts"), ("nvmlGpmSampleGet", "sm_activity"), ("metric", "sm_activity")],
)
def test_a_failed_call_costs_only_its_figure(stand_ins, failing, figure):
    assert missing(first_gpu(env={f"STAND_IN_{failing}": "3"})[0]) == [figure]


@pytest.mark.parametrize("failing", ["nvmlInit_v2", "nvmlDeviceGetHandleByUUID"])
def test_a_failing_nvml_is_told(stand_ins, failing):
    gpu, messages = first_gpu(env={f"STAND_IN_{failing}": "18"})
    assert missing(gpu) == FIGURES
    assert "gpu:0" in messages and "the stand-in's error" in messages


def test_an_nvml_that_does_not_load_is_told(tmp_path):
    written("libnvidia-ml.so.1", "no library")
    gpu, messages = first_gpu(env={"LD_LIBRARY_PATH": f"{stand_in('stand-in-driver')}:{tmp_path}"})
    assert missing(gpu) == FIGURES
    assert "NVML does not load" in messages


def test_it_goes_on_until_it_is_stopped_and_each_line_comes_at_once():
    with subprocess.Popen(["heddle", *WATCH, "--json", "--device", "cpu"], stdout=subprocess.PIPE) as heddle:
        lines = [heddle.stdout.readline() for _ in range(2)]
        heddle.terminate()
    assert all(json.loads(line)["devices"] for line in lines)
    assert heddle.returncode == -signal.SIGTERM


@pytest.mark.parametrize(
    "words",
    [["--count", "1"], ["--interval", "1"], ["--watch", "--count", "0"]]
    + [["--watch", "--interval", seconds] for seconds in ("0", "-1", "nan", "inf", "soon")],
)
def test_wrong_calls(words):
    assert words[-2] in error_of(WRONG_CALL, "devices", *words)


@pytest.mark.gpu
def test_a_real_gpu_reports_its_load():
    gpu, messages = first_gpu()
    assert messages == ""
    assert 0 <= gpu["busy"] <= 1
    assert 0 <= gpu["memory_used_bytes"] < gpu["memory_bytes"]
    assert 10 < gpu["clock_mhz"] < 10_000
    assert gpu["watts"] is None or 0 < gpu["watts"] < 5000
    assert gpu["sm_activity"] is None or 0 <= gpu["sm_activity"] <= 1
