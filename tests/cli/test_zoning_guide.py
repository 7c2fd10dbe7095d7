"""The walk in docs/zoning.md runs, and prints what it shows."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.gdal
def test_each_command_prints_what_is_shown():
    shutil.copytree(DOCS / "zoning", "docs/zoning")
    blocks = re.findall(r"```console\n(.*?)```", (DOCS / "zoning.md").read_text(), re.DOTALL)
    steps = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks), re.MULTILINE)
    assert len(steps) > 5
    for command, shown in steps:
        done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8")
        assert (done.returncode == 0) == ("is not on the grid" not in shown), done.stdout
        # Three dots stand for lines that the guide leaves out.
        pattern = "(?:.*\n)*".join(map(re.escape, shown.split("...\n")))
        assert re.fullmatch(pattern, done.stdout), f"{command}\n{done.stdout}"
    for picture in (DOCS / "zoning").glob("*.png"):
        assert Path(picture.name).exists()
