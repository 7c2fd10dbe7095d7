import functools
import json
import shutil
import signal
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")

from support import DATA, report, start_afresh  # noqa: E402


def pytest_configure():
    # A shell's background job ignores Ctrl-C, and the commands under test would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@functools.cache
def gpu_present():
    return len(report("devices", "--device", "cpu")["devices"]) > 1


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and not gpu_present():
        pytest.skip("needs a GPU")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    start_afresh(tmp_path, monkeypatch)


@pytest.fixture(params=["cpu", pytest.param("gpu:0", marks=pytest.mark.gpu)])
def device(request):
    return request.param


@pytest.fixture
def no_gpu(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")


@pytest.fixture(scope="session")
def expected():
    if not DATA.is_dir():
        pytest.skip("needs the test rasters: set HEDDLE_TEST_DATA to their folder")
    return json.loads((DATA / "expected.json").read_text())["files"]


@pytest.fixture
def install_copy(tmp_path_factory):
    """Copies the command and its libraries, but for GDAL's module and the CPU's plug-in, and gives the copy."""

    def install(folder_name):
        prefix = Path(shutil.which("heddle")).resolve().parents[1]
        copy = tmp_path_factory.mktemp("prefix") / folder_name
        (copy / "bin").mkdir(parents=True)
        (copy / "lib").mkdir()
        for library in prefix.glob("lib/libheddle.so.?"):
            shutil.copy(library, copy / "lib")
        if (prefix / "lib/carried").exists():
            (copy / "lib/carried").symlink_to(prefix / "lib/carried")
        return Path(shutil.copy(prefix / "bin/heddle", copy / "bin"))

    return install
