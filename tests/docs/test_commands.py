"""The commands of the docs run, among files that have the names which they use. tests/cli has the zoning guide's."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pages import ROOT, blocks
from support import FAILURE, raster, report, run, saved, stand_in, written

# Commands that build, test, measure or install. CI or a suite does the like of each but the last two.
NOT_RUN_HERE = (
    "./dev demo",
    "GTEST_FILTER=",
    "cmake --preset",
    "dotnet nuget",
    "perl Makefile.PL",
    "pip install",
    "sudo apt install",
    "dask scheduler",
    "heddle doctor ",
    "HEDDLE_RANDOM_FIRST=",
    "./dev bench",
    "./dev bundle",
)

SOURCES = {
    "saxpy.cu": """__global__ void saxpy(float a, const float* x, float* y, int n) {
        int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) y[i] += a * x[i]; }""",
    "blur.cu": """namespace image { template <class T> __global__ void blur(const T* in, T* out, int w, int h) {
        out[threadIdx.x] = in[w + h]; } }""",
    "sum.cu": """template <class T, int items> __global__ void sum(const T* x, T* total, int n) {
        if (blockIdx.x + threadIdx.x == 0) *total = x[n - 1]; }""",
    "twice.cu": blocks("cuda", page="checking.md")[0].text,
    "train.py": "from pretend_cuda import *\nstart()\nlaunch('train')",
    "monitor.csv": "yield,moisture\n" + "".join(f"{5 + row % 7},{12 + row % 5}\n" for row in range(50)),
}


@pytest.fixture(autouse=True)
def files(in_an_empty_folder, monkeypatch):
    for name, text in SOURCES.items():
        written(name, text)
    for name, count in {"x": 10**6, "y": 10**6, "photo": 640 * 480, "data": 1000}.items():
        saved(np.ones(count), "f4", f"{name}.npy")
    place = "-a_srs", "EPSG:32631", "-a_ullr", 500_000, 5_000_400, 500_400, 5_000_000
    for seed, name in enumerate(["yield.tif", "soil.tif"]):
        raster(np.random.default_rng(seed).random((40, 40), "f4"), *place, name=name)
    shutil.copy("yield.tif", "wheat_yield.tif")
    scripts = {"program": "heddle dot 1000", "detector": f"'{sys.executable}' train.py", "dev": "true"}
    for name, command in scripts.items():
        Path(written(name, f"#!/bin/sh\n{command}\n")).chmod(0o755)
    for folder in ("examples", "build"):
        Path(folder).symlink_to(ROOT / folder)
    monkeypatch.setenv("PRETEND_DRIVER", str(stand_in("injecting-driver") / "libcuda.so.1"))
    monkeypatch.setenv("HEDDLE_CUPTI", str(stand_in("stand-in-cupti")))
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "tests/cli"), prepend=":")


def output_of(command, may_fail=False):
    """Whether a deadline holds depends on the machine."""
    done = subprocess.run(["bash", "-c", command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    is_late = done.returncode == FAILURE and "deadline" in done.stdout
    assert done.returncode == 0 or is_late or may_fail, f"{command}\n{done.stdout}"
    return done.stdout


@pytest.mark.parametrize("block", [it for it in blocks("sh") if not it.text.startswith(NOT_RUN_HERE)], ids=str)
def test_each_command_succeeds(block):
    for command in block.text.replace("\\\n", "").splitlines():
        # With no count, it would watch until Ctrl-C.
        output_of(re.sub("--watch$", "--watch --count 1", command))


@pytest.mark.parametrize("block", [it for it in blocks("console") if it.page != "zoning.md"], ids=str)
def test_a_transcript_is_as_shown(block):
    command, _, shown = block.text.partition("\n")
    written("plan.json", blocks("json", page="plans.md")[0].text)
    output = output_of(command.removeprefix("$ "), may_fail=shown.startswith("heddle: "))
    if command.split()[2] in ("kmeans", "plan", "scenario"):
        # Their rows are of other data, or of another machine.
        shown = shown.partition("\n")[0]
    assert " ".join(shown.split()) in " ".join(output.split()) or ("scenario" in command and "cannot fit" in output)


def test_the_scenario_file_is_one():
    shutil.copy(ROOT / "examples/scenario/kernels.cu", ".")
    saved(np.zeros(1280 * 720), "u1", "frame.npy")
    (block,) = blocks("jsonc")
    output = output_of(f"heddle scenario plan {written('s.json', block.text)} --scenario highway")
    assert "survey" in output or "cannot fit" in output


def test_the_plan_is_one():
    (block,) = blocks("json")
    assert report("plan", "show", written("plan.json", block.text))["choices"][0]["tactic"] == "block=128"


@pytest.mark.parametrize("body", blocks("cuda")[1].text.split("\n\n"))
def test_each_barrier_passes_or_stops_as_its_comment_says(body):
    written("k.cu", f"__global__ void k(int* out, int n) {{ int i = threadIdx.x;\n{body}\n}}")
    stops = "// Stops" in body
    done = run("run", "k.cu", "k", "zeros:64", 40, "--grid", 1, "--block", 64, "--check", status=int(stops))
    assert ("barrier" in done.stderr or "__syncthreads" in done.stderr) == stops
