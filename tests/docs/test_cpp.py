"""The C and C++ of the docs compiles and runs, and prints what its comments show."""

import re
from pathlib import Path

import pytest
from pages import ROOT, blocks
from support import run, stand_in, written

PROGRAMS = [each for each in blocks("c", "cpp") if "int main(" in each.text]
FRAGMENTS = [each for each in blocks("c", "cpp") if each not in PROGRAMS]


@pytest.mark.parametrize("block", PROGRAMS, ids=str)
def test_a_program(block):
    compiler, standard = ("cc", "c99") if block.language == "c" else ("c++", "c++20")
    run(f"-std={standard}", written(f"main.{block.language}", block.text), "-lheddle", program=compiler)
    assert run(program="./a.out").stdout.splitlines() == re.findall(r"printf\(.*\);  // (.*)", block.text)


@pytest.fixture(scope="module")
def fragments(tmp_path_factory):
    """One program of them all, which runs the one whose number it is given."""
    folder = tmp_path_factory.mktemp("fragments")
    cases = "".join(
        f'case {at}: {{\n#line {it.line + 1} "{it.page}"\n{it.text}}} break;\n' for at, it in enumerate(FRAGMENTS)
    )
    source = f"""#include "context.hpp"
        struct Docs : Context {{ void run(int number) {{ switch (number) {{ {cases} }} }} }};
        int main(int, char** words) try {{ Docs().run(std::atoi(words[1])); }} catch (const heddle::Error& error) {{
            if (error.status() != HEDDLE_ERROR_DEADLINE) throw;  // Whether one holds depends on the machine.
        }}"""
    options = "-std=c++20", f"-I{Path(__file__).parent}", f'-DSTAND_IN_KERNELS="{ROOT}/tests/runtime/kernels.cu"'
    run(*options, written(folder / "main.cpp", source), "-lheddle", "-o", folder / "main", program="c++")
    return folder / "main"


@pytest.mark.parametrize("block", FRAGMENTS, ids=str)
def test_a_fragment(block, fragments, monkeypatch):
    monkeypatch.setenv("LD_LIBRARY_PATH", str(stand_in("stand-in-driver")), prepend=":")
    assert run(FRAGMENTS.index(block), program=fragments, env={"HEDDLE_DEVICE": "cpu"}).stderr == ""
