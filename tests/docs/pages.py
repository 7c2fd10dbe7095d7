"""The fenced blocks of the README and docs/."""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


class Block(NamedTuple):
    page: str
    line: int
    language: str
    text: str

    def __str__(self):
        return f"{self.page}:{self.line}"


def blocks(*languages, page=None):
    return [
        Block(file.name, 1 + found.string.count("\n", 0, found.start()), found[1], found[2])
        for file in PAGES
        for found in re.finditer(r"^```(\w*)\n(.*?)^```", file.read_text(), re.MULTILINE | re.DOTALL)
        if (not languages or found[1] in languages) and page in (None, file.name)
    ]
