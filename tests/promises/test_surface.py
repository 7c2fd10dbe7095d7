"""released/ lists what programs may rely on. A line there never goes or changes, and HEDDLE_PIN=1 adds the new ones."""

import os
import re
import shutil
from pathlib import Path

import pytest
from command import json_facts, option_facts
from headers import INCLUDE, c_facts, cpp_facts
from support import run

from bindings import dotnet_facts, perl_facts, python_facts

RELEASED = Path(__file__).parent / "released"


def symbol_facts():
    for name in ("libheddle.so", "libheddle-cudart.so"):
        library = Path(os.environ["HEDDLE_LIBRARY"]).with_name(name)
        (soname,) = re.findall(r"SONAME +(\S+)", run("-p", library, program="objdump").stdout)
        symbols = run("--dynamic", "--defined-only", "--just-symbols", library, program="nm").stdout
        yield from (f"{soname}: {symbol}" for symbol in symbols.split())


SURFACES = {
    "symbols": symbol_facts,
    "c": c_facts,
    "cpp": cpp_facts,
    "options": option_facts,
    "json": json_facts,
    "python": python_facts,
    "perl": perl_facts,
    "dotnet": dotnet_facts,
}


def released(name):
    return set((RELEASED / f"{name}.txt").read_text().splitlines())


@pytest.mark.parametrize("name", SURFACES)
def test_nothing_that_was_released_goes_or_changes(name):
    present = set(SURFACES[name]())
    assert sorted(released(name) - present) == [], "Programs rely on these. Keep them, and add what is new beside them."
    if os.environ.get("HEDDLE_PIN"):
        (RELEASED / f"{name}.txt").write_text("".join(f"{fact}\n" for fact in sorted(present)))
    assert sorted(present - released(name)) == [], "To promise these too, run: HEDDLE_PIN=1 ./dev test promises"


@pytest.mark.parametrize(
    ("before", "after", "lost"),
    [
        ("HEDDLE_PLAN_PREFER = 3", "HEDDLE_PLAN_PREFER = 4", "HEDDLE_PLAN_PREFER = 3"),
        ("heddle_size_class(uint64_t", "heddle_size_class(uint32_t", "heddle_size_class: uint32_t (uint64_t)"),
        ("double watts;", "double volts, watts;", "heddle_load at 72: double watts"),
        ("double worst_ms;", "double worst_ms, best_ms;", "heddle_latency has 40 bytes"),
        ("double watts;", "double watts, volts;", None),
    ],
)
def test_a_change_to_the_header_is_noticed_unless_it_is_harmless(before, after, lost):
    header = Path(shutil.copytree(INCLUDE, "include"), "heddle/heddle.h")
    header.write_text(header.read_text().replace(before, after))
    missing = released("c") - set(c_facts(Path("include")))
    assert lost in missing if lost else not missing
