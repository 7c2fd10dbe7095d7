"""stored/ has files that each release wrote. They are never edited, and every later release must open them whole."""

import json
import re
import shutil
from pathlib import Path

import heddle
import numpy as np
import pytest
from support import report, saved, written

REPLAY = "--plan", "plan.json", "--plan-mode", "replay"
POINTS = "yield,höhe\n1,90\n2,110\n1.5,100\n4,290\n5,310\n4.5,305\n4.25,295\n"


@pytest.fixture(autouse=True)
def stored(in_an_empty_folder_with_no_gpu):
    shutil.copytree(Path(__file__).parent / "stored/0.1.0", ".", dirs_exist_ok=True)


@pytest.fixture
def plan_of_this_cpu(on_one_thread):
    """A plan is for one kind of CPU, and this machine's may be another."""
    (cpu,) = report("devices")["devices"]
    written("plan.json", re.sub("avx512|avx2", cpu["architecture"], Path("plan.json").read_text()))


@pytest.mark.parametrize(("file", "count"), [("plan.json", 7), ("plan-with-formats.json", 1)])
def test_a_plan_is_read_with_every_choice_and_timing(file, count):
    stored, read = json.loads(Path(file).read_text()), report("plan", "show", file)
    assert len(stored["choices"]) == count
    assert (read["choices"], read["timings"]) == (stored["choices"], stored["timings"])


@pytest.mark.usefixtures("plan_of_this_cpu")
def test_each_of_its_choices_replays():
    tuning = "--tune", "ITEMS=1,2", "--tune", "block=32,64", "--device", "cpu"
    tuned = report("run", "kernels.cu", "add", "zeros:64", 64, "--cover", 64, "-I", "headers", *tuning, *REPLAY)
    assert (tuned["origin"], tuned["choice"]) == ("replayed", {"ITEMS": 1, "block": 32})
    band = "kmeans", saved([1, 2, 3, 10, 11, 12, 30], "f4"), "-k", 3, *REPLAY
    # A replay fails where the plan lacks a choice, or where the choice is no longer offered.
    assert report(*band)["counts"] == [3, 3, 1]
    assert report(*band, "--method", "lloyd", "--device", "cpu")["counts"] == [3, 3, 1]
    rows = written("points.csv", POINTS), "--columns", "yield,höhe", "--standardize", "--device", "cpu"
    assert report("kmeans", *rows, "-k", 2, *REPLAY)["counts"] == [3, 4]
    assert report("dot", 1000, "--device", "cpu", *REPLAY)["count"] == 1000


@pytest.mark.usefixtures("plan_of_this_cpu")
def test_a_scenario_file_runs_with_its_stored_mapping():
    result = report("scenario", "run", "scenarios.json", "--seconds", 0.1, "--device", "cpu", *REPLAY)
    assert result["step"] == "finest"
    assert [(each["name"], each["mapping"], len(each["workloads"])) for each in result["scenarios"]] == [
        ("planned", "replayed", 1),
        ("counted", "given", 1),
        ("shared", "given", 2),
    ]
    assert [(each["name"], each["period_ms"], each["deadline_ms"]) for each in result["workloads"]] == [
        ("front", 60_000, 600_000),
        ("rückblick", None, None),
    ]


def test_a_model_keeps_every_field_and_labels_as_it_did():
    stored, model = json.loads(Path("model.json").read_text()), heddle.Clusters.load("model.json")
    assert json.loads(model.to_json()).items() >= {**stored, "version": json.loads(model.to_json())["version"]}.items()
    # Unscaled, the first two would swap.
    rows = np.array([[1, 250], [5, 150], [np.nan, 0]])
    assert model.predict(rows, band_axis=1).tolist() == [0, 1, -1]
    assert report("kmeans", saved(rows), "--model", "model.json")["counts"] == [1, 1]
