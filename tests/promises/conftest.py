import os

import pytest

pytest.register_assert_rewrite("support")

from support import start_afresh  # noqa: E402


@pytest.fixture(autouse=True)
def in_an_empty_folder_with_no_gpu(tmp_path, monkeypatch):
    start_afresh(tmp_path, monkeypatch)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")


@pytest.fixture
def on_one_thread():
    """As when the plan was recorded."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    yield
    os.sched_setaffinity(0, allowed)
