import json
import shutil
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from installing import PLUGIN, QUICKLY, ROOT, VERSION, git_url, run

(WHEEL,) = ROOT.glob(f"dist/heddle_gpu-{VERSION}-*.whl")
KERNEL = """
out = np.zeros(1, "i4")
heddle.compile("__global__ void set(int* out) { *out = 7; }").kernel("set").launch(out, cover=1)
print(out[0])
"""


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
    assert {"py.typed", "LLVM.txt", "CLI11.txt", "nanobind.txt", "libheddle-gdal.so"} <= names
    assert [name for name in names if name.startswith("libheddle.so")] == ["libheddle.so.1"]


def test_pip_builds_it_from_a_git_url(environment, tmp_path):
    settings = (f"--config-settings=cmake.define.{name}={value}" for name, value in QUICKLY.items())
    install(
        environment, f"git+{git_url(tmp_path / 'a checkout')}", "--config-settings=cmake.build-type=None", *settings
    )
    (packages,) = environment.glob("lib/python*/site-packages")
    shutil.copy(PLUGIN, packages / "heddle/lib")
    assert python(environment, KERNEL) == "7"
    assert python(environment, "print(heddle.kmeans([1, 3, 20], 2).labels, heddle.__version__)") == f"[0 0 1] {VERSION}"
    assert {"Boost.txt", "CLI11.txt", "nanobind.txt"} <= {file.name for file in packages.glob("heddle_gpu*/licenses/*")}
    assert "cpu" in run(environment / "bin/heddle", "devices")
