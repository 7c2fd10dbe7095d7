"""The file that heddle scenario reads."""

import shutil
from pathlib import Path

import pytest
from scenario_files import FEW_TRIALS, SOURCE, given, planned, scenario_file, text_of, workload
from support import FAILURE, WRONG_CALL, error_of, report, run, saved, written

PLAN = ("scenario", "plan", "--device", "cpu", *FEW_TRIALS)

# As users have it stored. Every later release must read this text, so never edit it.
VERSION_1 = """\ufeff// A comment.\r
{"format": "heddle-scenarios", "version": 1, "step": "finest",\r
 "workloads": [ /* Another. */\r
  {"name": "caméra", "source": "src/k.cu", "kernel": "k<float>",\r
   "arguments": [2, -0.5, "0xff", 1e3, null, "in:x.npy", "inout:x.npy", "out:none/o.npy:4", "zeros:4"],\r
   "cover": [8, 2], "block": [4, 2, 1], "shared": 16,\r
   "defines": ["N=3"], "include_folders": ["headers"], "flags": ["--use_fast_math"],\r
   "period_ms": 60000, "deadline_ms": 600000, "offset_ms": 0.5},\r
  {"name": "idler", "source": "src/k.cu", "kernel": "idle", "grid": 1, "block": 1,\r
   "defines": ["N=3"], "include_folders": ["headers"]}],\r
 "scenarios": [\r
  {"name": "z", "workloads": ["caméra", "idler"]},\r
  {"name": "y", "partitions": [{"units": 1, "workloads": ["caméra"]}]},\r
  {"name": "x", "partitions": [{"units": "rest", "workloads": ["idler"]}]},\r
  {"name": "off", "workloads": []}]}\r
"""


def test_version_1_with_every_key_from_another_folder():
    source = """#include <three.cuh>
        template <class T> __global__ void k(int, T, int, int, T*, const T*, T*, T*, const T*) {}
        __global__ void idle() {}"""
    written("car/src/k.cu", source)
    written("car/headers/three.cuh", 'static_assert(N == 3, "");')
    saved([1, 2], "float32", "car/x.npy")
    result = report(*PLAN, written("car/s.json", VERSION_1))
    assert result["step"] == "finest"
    mappings = [(scenario["name"], scenario["mapping"]) for scenario in result["scenarios"]]
    assert mappings == [("z", "planned"), ("y", "given"), ("x", "given"), ("off", "given")]
    times = [(one["name"], one["period_ms"], one["deadline_ms"]) for one in result["workloads"]]
    assert times == [("caméra", 60_000, 600_000), ("idler", None, None)]


def with_workload(**changes):
    return text_of([workload("a", **changes)])


MISTAKES = [
    ("", "it is not valid JSON"),
    ('{\n"format": 1,\n}', "not valid JSON: parse error at line 3, column 1"),
    (text_of().replace("100", "1e999", 1), "not valid JSON: number overflow"),
    (text_of().encode("utf-16"), "save it as UTF-8"),
    ("[" * 100_000, "nested more than 32 deep"),
    (text_of(step=[{}] * 1025), "step has more than 1024 items"),
    (" " * (1 << 20) + text_of(), "over 1 MiB"),
    ("[]", 'not a scenario file, which has "format": "heddle-scenarios"'),
    (text_of(format="heddle-plan"), "not a scenario file"),
    (text_of(version=2, priorities=[]), "reads up to version 1. Use a newer Heddle."),
    (text_of(version="1"), 'version must be a whole number, but is "1"'),
    (text_of(steps="usual"), 'it has the unknown key "steps". It may have: format, version, step,'),
    (text_of(step="fine"), 'step must be "usual" or "finest", but is "fine"'),
    (text_of({"a": workload("a")}), "workloads must be a list, but is an object"),
    (text_of([workload("a"), 3]), "workloads[1] must be an object, but is 3"),
    (
        text_of([workload("a"), workload("b", shared=1)]).replace('"shared"', '"grid"'),
        "workloads[1].grid is given twice",
    ),
    (with_workload(period=5), 'workloads[0] has the unknown key "period"'),
    (with_workload(kernel=None), 'workloads[0] needs the key "kernel"'),
    (with_workload(period_ms="5"), 'workloads[0].period_ms must be a number, but is "5"'),
    (with_workload(source="k.cu\0.txt"), "workloads[0].source must be text with no NUL"),
    (with_workload(defines=["A", 1]), "workloads[0].defines[1] must be text in quotes, but is 1"),
    (with_workload(arguments=[1, [2]]), "workloads[0].arguments[1] must be a number, null, or text"),
    (with_workload(block=[2, -1]), "workloads[0].block[1] must be a whole number from 1 up"),
    (with_workload(block=[1, 1, 1, 1]), "workloads[0].block must be a size, or a list of up to three"),
    (with_workload(block=None), 'workloads[0] needs either "cover", or "grid" with "block"'),
    (with_workload(cover=5), 'workloads[0] needs either "cover"'),
    (text_of(scenarios=[{"name": "s"}]), 'scenarios[0] needs either "workloads"'),
    (text_of(scenarios=[given("s", "a", units="all")]), 'partitions[0].units must be a whole number, or "rest"'),
    (text_of(scenarios=[given("s", "a", units=2**32)]), "scenarios[0].partitions[0].units must be a whole number"),
    (with_workload(arguments=["y.npy", 1]), "workload a: An argument must be a number"),
    (with_workload(arguments=["in:y.npy", 1]), 'workload a: Cannot read "y.npy"'),
    (with_workload(source="gone.cu"), "gone.cu"),
    # The library's rules.
    (with_workload(kernel="worm"), "worm"),
    (with_workload(arguments=["zeros:32"]), "work(float* y, int rounds)"),
    (with_workload(period_ms=-1), "workload a: The period of a must be"),
    (with_workload(period_ms=None), "has a deadline but no period"),
    (text_of([workload("a"), workload("a")]), "two workloads named a"),
    (text_of(scenarios=[given("s", "a"), given("s")]), "two scenarios named s"),
    (text_of(scenarios=[planned("s", "b")]), 'scenario s: There is no workload "b"'),
    (text_of(scenarios=[given("s", "a", units=100_000)]), "scenario s: Cannot split off 100000 units"),
    (text_of(scenarios=[]), "there is no scenario"),
]


@pytest.mark.parametrize(("text", "cause"), MISTAKES, ids=[cause for _, cause in MISTAKES])
def test_a_mistake_is_named_with_its_place(text, cause):
    written("k.cu", SOURCE)
    message = error_of(FAILURE, *PLAN, written("s.json", text))
    assert message.startswith("heddle: s.json: ")
    assert cause in message


def test_a_missing_file():
    assert 'Cannot read "s.json": No such file' in error_of(FAILURE, *PLAN, "s.json")


def test_a_compile_error_names_the_workload_and_the_line():
    file = scenario_file()
    written("k.cu", "\n__global__ void work() { oops; }")
    message = error_of(FAILURE, *PLAN, file)
    assert "s.json: workload a: " in message
    assert "k.cu:2" in message


@pytest.mark.parametrize("option", ["--plan", "--trace"])
@pytest.mark.parametrize("own", ["s.json", "k.cu", "in.npy"])
def test_no_input_is_replaced(option, own):
    file = scenario_file([workload("a", arguments=["in:" + saved([0] * 32, "float32"), 1])])
    assert "a file of its own" in error_of(WRONG_CALL, *PLAN, file, option, own)


def test_a_stored_mapping_follows_the_work_and_not_its_place():
    def write(source='#include "inner/outer.cuh"', header="", first=0, **changes):
        written("car/k.cu", source + "\n" + SOURCE)
        written("car/inner/outer.cuh", '#pragma once\n# include "deep.cuh"')
        written("car/inner/deep.cuh", '#pragma once\n#include "../inner/outer.cuh"\n' + header)
        saved([first] * 32, "float32", "car/y.npy")
        changes = {"arguments": ["inout:y.npy", 1]} | changes
        return written("car/s.json", text_of([workload("a", **changes)], [planned("only", "a")]))

    run(*PLAN, write(), "--plan", "plan.json")
    replay = (*PLAN, "--plan", "plan.json", "--plan-mode", "replay")
    shutil.copytree("car", "moved")
    written("moved/k.cu", Path("car/k.cu").read_text().replace("\n", "\r\n"))
    run(*replay, "moved/s.json")
    for change in [
        {"source": '#include "inner/outer.cuh"\nenum { added };'},
        {"header": "enum { added };"},
        {"first": 1},
        {"arguments": ["inout:y.npy", 2]},
        {"arguments": ["zeros:32", 1]},
        {"defines": ["A=1"]},
        {"block": 16},
        {"grid": 2},
        {"shared": 4},
        {"deadline_ms": 500_000},
    ]:
        assert "the source has changed" in error_of(FAILURE, *replay, write(**change)), change
