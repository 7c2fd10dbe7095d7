import pytest

pytest.register_assert_rewrite("support")

from support import start_afresh  # noqa: E402


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    start_afresh(tmp_path, monkeypatch)
