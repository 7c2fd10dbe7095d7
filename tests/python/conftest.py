import os
import signal

import heddle
import pytest

pytest.register_assert_rewrite("support")

from support import KERNELS  # noqa: E402


def pytest_configure():
    # A shell's background job ignores Ctrl-C.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu") and not heddle.has_gpu():
        pytest.skip("needs a GPU")


@pytest.fixture(params=["cpu", pytest.param("gpu:0", marks=pytest.mark.gpu)])
def device(request):
    return heddle.Device(request.param)


@pytest.fixture
def module(device):
    return device.compile_file(KERNELS)


@pytest.fixture
def stand_in():
    """The environment of a process whose GPU is the stand-in driver's."""
    if "HEDDLE_BUILD" not in os.environ:
        pytest.skip("needs the stand-in driver, which only a checkout has")
    return {"LD_LIBRARY_PATH": f"{os.environ['HEDDLE_BUILD']}/lib/stand-in-driver"}
