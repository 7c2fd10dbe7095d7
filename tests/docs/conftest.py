import os

import pytest

pytest.register_assert_rewrite("support")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("HEDDLE_DEVICE", "HEDDLE_CHECK", "HEDDLE_PLAN", "HEDDLE_PLAN_MODE", "HEDDLE_TRACE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PWD", os.fspath(tmp_path))
