"""The Arm command under qemu-user, beside this machine's own. `./dev test arm` names it in HEDDLE_ARM_COMMAND."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from distributions import DISTRIBUTIONS, NODATA, generate
from support import FAILURE, error_of, report, run, saved, written

ARM = os.environ["HEDDLE_ARM_COMMAND"]
# Several tasks for the threads, and a last tile that is not whole.
COUNT = 100_003
ON_CPU = ("--device", "cpu")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("HEDDLE_DEVICE", "HEDDLE_PLAN", "HEDDLE_PLAN_MODE"):
        monkeypatch.delenv(name, raising=False)


def zones(program, *options):
    """JSON's numbers read back as the very doubles, and their repr tells the two zeros apart."""
    result = report("kmeans", "in.npy", "-o", "zones.npy", *ON_CPU, *options, program=program)
    keys = ["valid", "centres", "ranges", "counts", "inertia", "converged"]
    keys += ["iterations"] * (result["method"] == "lloyd")
    return {key: repr(result[key]) for key in keys}, Path("zones.npy").read_bytes()


def assert_same_zones(*options):
    assert zones(ARM, *options) == zones("heddle", *options)


def test_the_only_device_is_a_cpu_with_neon():
    (cpu,) = report("devices", program=ARM)["devices"]
    assert (cpu["id"], cpu["architecture"]) == ("cpu", "neon")


def test_it_is_healthy_and_says_what_it_lacks():
    doctor = report("doctor", program=ARM)
    assert doctor["healthy"]
    assert {"GDAL", "CPU compiler"} <= {check["name"] for check in doctor["checks"] if not check["ok"]}
    assert "needs GDAL" in error_of(FAILURE, "kmeans", written("in.tif", "II*"), "-k", 2, program=ARM)
    source = written("k.cu", "__global__ void k() {}")
    assert "libheddle-cpu.so is absent" in error_of(FAILURE, "run", source, "k", "--cover", 1, program=ARM)


@pytest.mark.parametrize(("dtype", "scale"), [("f4", 1), ("f4", 1e-41), ("f8", 1), ("f8", 1e-160)])
def test_dot_gives_the_same_bytes(dtype, scale):
    x, y = np.random.default_rng(2).standard_normal((2, COUNT)) * scale
    words = ["dot", saved(x, dtype, "x.npy"), saved(y, dtype, "y.npy"), *ON_CPU]
    assert report(*words, program=ARM)["result"] == report(*words)["result"] != 0


@pytest.mark.parametrize("options", [("-k", 5), ("-k", 40), ("-k", 7, "--precision", 1e-3)], ids=str)
@pytest.mark.parametrize("name", DISTRIBUTIONS)
def test_kmeans_gives_the_same_bytes(name, options):
    saved(generate(name, COUNT, nodata_share=0.1))
    assert_same_zones("--nodata", NODATA, *options)


@pytest.mark.parametrize("dtype", ["i1", "u1", ">i2", "u2", "i4", "u4"])
def test_kmeans_of_integers_gives_the_same_bytes(dtype):
    saved(np.random.default_rng(3).integers(np.iinfo(dtype).min, np.iinfo(dtype).max, COUNT, endpoint=True), dtype)
    assert_same_zones("-k", 6)


# Extreme values are searched in long double, which has more digits on Arm.
@pytest.mark.parametrize("method", ["optimal", "lloyd"])
@pytest.mark.parametrize("scale", [1, 1e140, 1e-140, 1e-310])
def test_kmeans_of_float64_gives_the_same_bytes(scale, method):
    saved(np.random.default_rng(4).standard_normal(COUNT) * scale)
    assert_same_zones("-k", 4, "--method", method)


def test_a_plan_is_recorded_and_replayed_beside_that_of_another_processor():
    saved(generate("smooth", COUNT))
    record, replay = (("-k", 3, "--plan", "plan.json", "--plan-mode", mode) for mode in ("record", "replay"))
    expected = zones("heddle", *record)
    assert "neon" in error_of(FAILURE, "kmeans", "in.npy", *ON_CPU, *replay, program=ARM)
    assert zones(ARM, *record) == expected
    plan = Path("plan.json").read_bytes()
    assert len(json.loads(plan)["choices"]) == 2
    assert zones(ARM, *replay) == zones("heddle", *replay) == expected
    assert Path("plan.json").read_bytes() == plan
    assert run("plan", "show", "plan.json", program=ARM).stdout == run("plan", "show", "plan.json").stdout
