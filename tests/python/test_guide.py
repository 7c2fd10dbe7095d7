"""The Python of the README and the guide runs, and prints what its comments show."""

import re

import pytest
from support import ROOT, child


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_the_examples_print_their_comments(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
    program = "".join(block for block in blocks if "torch" not in block and "Client" not in block)
    expected = re.findall(r"^print\(.*\)  # (.*)", program, re.M)
    assert expected
    assert child(program).splitlines() == expected
