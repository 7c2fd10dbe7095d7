"""The distribution, installed as users do it, outside the checkout and with no variable of Heddle's."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
(WHEEL,) = ROOT.glob("dist/heddle_gpu-*.whl")
KERNEL = """
out = np.zeros(1, "i4")
heddle.compile("__global__ void set(int* out) { *out = 7; }").kernel("set").launch(out, cover=1)
print(out[0])
"""


def run(*command):
    """pip keeps its settings."""
    hidden = "HEDDLE_LIBRARY", "HEDDLE_NVRTC", "HEDDLE_BUILD", "PYTHONPATH", "LD_LIBRARY_PATH"
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    done = subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


@pytest.fixture
def environment(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = tmp_path / "Zoë's 数据"
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    return folder


def install(environment, *arguments):
    run(sys.executable, "-m", "pip", "--python", environment / "bin/python", "install", "--no-compile", *arguments)


def python(environment, program):
    return run(environment / "bin/python", "-c", "import heddle, numpy as np\n" + program)


def test_the_wheel_brings_all_that_it_needs(environment):
    install(environment, f"{WHEEL}[cuda13]")
    assert python(environment, KERNEL) == "7"
    assert python(environment, "print(heddle.KMeans(2).fit([[1], [3], [20]]).labels_)") == "[0 0 1]"
    half = "heddle.compile('#include <cuda_fp16.h>\\n#include <cuda/std/array>', architecture='sm_90')"
    assert str(environment) in python(
        environment, f"{half}; print(*[it['found'] for it in heddle.diagnose()['checks'][1:2]])"
    )
    np.save("cells.npy", [1.0, 3, 20])
    assert json.loads(run(environment / "bin/heddle", "kmeans", "cells.npy", "-k", 2, "--json"))["counts"] == [2, 1]


def test_the_wheel_is_typed_and_has_each_file_once_with_its_licence():
    names = {Path(name).name for name in zipfile.ZipFile(WHEEL).namelist()}
    assert {"py.typed", "LLVM.txt", "nanobind.txt", "libheddle-gdal.so"} <= names
    assert [name for name in names if name.startswith("libheddle.so")] == ["libheddle.so.1"]


def test_pip_builds_it_from_a_git_url(environment, tmp_path):
    # The working tree, which may be ahead of its last commit.
    source = tmp_path / "a checkout"
    for name in run("git", "-C", ROOT, "ls-files", "--cached", "--others", "--exclude-standard").splitlines():
        if (ROOT / name).is_file():
            (source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, source / name)
    for command in ["init"], ["add", "."], ["commit", "--message", "A copy"]:
        run("git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@localhost", *command)
    quickly = "build-type=None", "define.HEDDLE_BUILD_CPU_PLUGIN=OFF", "define.HEDDLE_JOIN_SOURCES=ON"
    install(environment, f"git+{source.as_uri()}", *(f"--config-settings=cmake.{each}" for each in quickly))
    assert python(environment, "print(heddle.kmeans([1, 3, 20], 2).labels, heddle.__version__)") == (
        f"[0 0 1] {(ROOT / 'VERSION').read_text().strip()}"
    )
    assert "cpu" in run(environment / "bin/heddle", "devices")
