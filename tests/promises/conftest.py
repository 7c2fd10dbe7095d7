import os

import pytest

pytest.register_assert_rewrite("support")


@pytest.fixture(autouse=True)
def in_an_empty_folder_with_no_gpu(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    for name in ("HEDDLE_DEVICE", "HEDDLE_CHECK", "HEDDLE_PLAN", "HEDDLE_PLAN_MODE", "HEDDLE_TRACE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def on_one_thread():
    """As when the plan was recorded."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    yield
    os.sched_setaffinity(0, allowed)
