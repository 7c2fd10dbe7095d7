"""heddle run --tune."""

import json
import os
import pty
import select
import signal
import subprocess

import numpy as np
import pytest
from support import FAILURE, WRONG_CALL, error_of, folder_contents, report, run, written
from tuned import add, is_one_launch, make_files

BLOCKS = ("--tune", "block=64,128")


@pytest.fixture(autouse=True)
def files():
    make_files()


def reasons_in(result, name):
    return {trial["values"][name]: trial["dropped"] for trial in result["trial_results"]}


def kernel(source, *words, name="k", device="cpu"):
    return ["run", written("k.cu", source), name, *words, "--device", device]


def test_an_in_place_kernel_gives_one_launch(device):
    before = set(folder_contents())
    result = report(*add(*BLOCKS, "--tune", "WAY=1,2", device=device))
    assert is_one_launch()
    assert set(folder_contents()) == before
    assert (result["origin"], result["candidates"], result["trials"]) == ("timed", 4, 4)
    values = [trial["values"] for trial in result["trial_results"]]
    assert values == [{"block": block, "WAY": way} for block in (64, 128) for way in (1, 2)]
    assert result["choice"] in values
    assert all(trial["median_ms"] >= 0 and trial["dropped"] is None for trial in result["trial_results"])


def test_the_choice_is_what_is_launched(device):
    source = '__global__ void k() { if (threadIdx.x + threadIdx.y == 0) printf("%dx%d\\n", blockDim.x, blockDim.y); }'
    words = kernel(source, "--grid", 1, "--tune", "block=4x8,16x2", device=device)
    done = run(*words, "--json")
    assert done.stderr == json.loads(done.stdout)["choice"]["block"] + "\n"
    printed, chosen, *_ = run(*words).stdout.splitlines()
    assert chosen.startswith(f"Chose block={printed} by timing: tried 2 of 2 candidates")


def test_one_candidate_is_not_timed():
    result = report(*add("--tune", "block=64"))
    assert (result["choice"], result["origin"], result["trials"]) == ({"block": 64}, "untimed", 0)


def test_an_untuned_run_has_no_choice():
    assert not {"choice", "trials"} & set(report(*add()))


def test_bad_candidates_are_dropped_with_their_reasons(device):
    ways = reasons_in(report(*add("--tune", "WAY=3,1,4", device=device)), "WAY")
    assert is_one_launch()
    assert ways[1] is None
    assert "leads nowhere" in ways[3]
    assert "differs" in ways[4]
    result = report(*add("--tune", "block=4096,64", device=device))
    assert result["choice"] == {"block": 64}
    assert "4096" in reasons_in(result, "block")[4096]
    assert result["trial_results"][0]["median_ms"] is None


def test_tolerance():
    assert reasons_in(report(*add("--tune", "WAY=1,4", "--tolerance", 0.1)), "WAY") == {1: None, 4: None}


def test_the_text_sums_up_many_candidates():
    blocks = ",".join(map(str, [*range(32, 40), *range(2000, 2008)]))
    text = run(*add("--tune", f"block={blocks}", "--tune", "WAY=1,3", "--exhaustive")).stdout
    assert "median (ms)" in text
    assert "and 3 more" in text
    assert "Dropped 24 candidates" in text
    assert "block=32 WAY=3 and 15 others: " in text
    assert "leads nowhere" in text
    assert "and 4 more" in text


def test_no_candidate_works():
    assert "leads nowhere" in error_of(FAILURE, *add("--tune", "WAY=3", *BLOCKS))
    assert "No candidate" in error_of(WRONG_CALL, *add("--tune", "block=2048,4096"))


def test_template_arguments_constraints_and_expressions(device):
    source = """
    template <class T, int ITEMS> __global__ void count(T* out, int n) {
        extern __shared__ int firsts[];
        firsts[threadIdx.x] = (blockIdx.x * blockDim.x + threadIdx.x) * ITEMS;
        for (int i = firsts[threadIdx.x]; i < firsts[threadIdx.x] + ITEMS; ++i) out[i] += i;
    }"""
    words = kernel(source, "out:o.npy:512", 512, "--cover", 512, name="count<short, ITEMS>", device=device)
    words += ["--tune", "WARPS=1,4", "--tune", "ITEMS=1,4", "--constraint", "WARPS * ITEMS < 16"]
    words += ["--constraint", "WARPS + ITEMS > 2", "--block-expr", "32 * WARPS", "--tile-expr", "32 * WARPS * ITEMS"]
    done = run(*words, "--shared-expr", "128 * WARPS", "--json", *(["--check"] if device == "cpu" else []))
    result = json.loads(done.stdout)
    assert "was timed in checked mode" in done.stderr if device == "cpu" else done.stderr == ""
    assert reasons_in(result, "ITEMS") == {1: None, 4: None}
    assert result["candidates"] == 2
    assert result["kernel"].startswith("count<short, ITEMS>(")
    assert np.array_equal(np.load("o.npy"), np.arange(512, dtype="i2"))


def test_values_that_are_not_whole_numbers():
    source = "__global__ void k(int* out) { *out = (TYPE)(A) > -9; }"
    words = kernel(source, "out:o.npy:1", "--cover", 1, "--tune", "TYPE=long long")
    result = report(*words, "--tune", "A=-1, 0.5,010,min(1,2)")
    assert [trial["values"] for trial in result["trial_results"]] == [
        {"TYPE": "long long", "A": value} for value in (-1, "0.5", "010", "min(1,2)")
    ]


@pytest.mark.parametrize(("flag", "env"), [(["--check"], {}), ([], {"HEDDLE_CHECK": "1"})])
def test_checks_drop_a_candidate_that_overruns(flag, env):
    source = "__global__ void k(int* out) { out[threadIdx.x] = 1; }"
    result = report(*kernel(source, "out:o.npy:32", "--grid", 1, "--tune", "block=64,32"), *flag, env=env)
    assert result["checked"]
    assert result["choice"] == {"block": 32}
    assert reasons_in(result, "block")[64]


def test_a_spent_budget_still_gives_a_result():
    done = run(*add(*BLOCKS, "--budget", "1e-9", "--json"))
    assert json.loads(done.stdout)["trials"] == 1
    assert "after 1 of 2" in done.stderr
    assert is_one_launch()


def test_a_name_that_the_source_never_uses():
    assert "WYA is tuned, but add.cu and its headers never use it" in run(*add("--tune", "WYA=1")).stderr
    written("k.h", "constexpr int step = STEP;")
    source = '#include "k.h"\n__global__ void k(int* out) { *out = step; }  // OTHER'
    messages = run(*kernel(source, "out:o.npy:1", "--cover", 1, "--tune", "STEP=1", "--tune", "OTHER=1")).stderr
    assert "OTHER" in messages
    assert "STEP" not in messages


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--tune block", "UNROLL=1,2,4"),
        ("--tune block=", "empty value"),
        ("--tune block=64,,128", "empty value"),
        ("--tune =1", "named as in C"),
        ("--tune block=big", "16x16"),
        ("--tune block=64 --tune block=128", "twice"),
        ("--tune block=64 --block 64", "--block and --tune block"),
        ("--tune WAY=1 --block-expr 64 --block 64", "--block and --block-expr"),
        ("--tune WAY=1 --shared-expr 64 --shared 0", "--shared and --shared-expr"),
        ("--tune WAY=1 -D WAY=2", "both defined and tuned"),
        ("--tune block=64 --constraint block>64", "No combination"),
        ("--tune block=64 --constraint blokc>1", "blokc"),
        ("--tune block=64 --budget 0", "more than 0"),
        ("--tune block=64 --budget -1", "budget"),
        ("--tune block=64 --tolerance -1", "tolerance"),
        ("--exhaustive", "requires --tune"),
        *(
            (f"--{name} 1", "requires --tune")
            for name in ("constraint", "block-expr", "tile-expr", "shared-expr", "budget", "tolerance")
        ),
    ],
)
def test_wrong_calls(options, cause):
    assert cause in error_of(WRONG_CALL, *add(*options.split()))


def test_progress_shows_on_a_terminal_and_an_interrupt_leaves_nothing():
    source = "__global__ void k(float* y) { float v = *y; for (int i = 0; i < 3000000; ++i) v = v * 0.5f + 1; *y = v; }"
    blocks = ",".join(map(str, range(1, 200)))
    words = kernel(source, "inout:y.npy", "--grid", 1, "--tune", f"block={blocks}", "--exhaustive")
    before = folder_contents()
    screen, terminal = pty.openpty()
    with subprocess.Popen(["heddle", *map(str, words), "--plan", "plan.json"], stderr=terminal) as process:
        try:
            shown = b""
            while b"%" not in shown and select.select([screen], [], [], 60)[0]:
                shown += os.read(screen, 4096)
            assert b"tuning k" in shown
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == -signal.SIGINT
        finally:
            process.kill()
            os.close(screen)
            os.close(terminal)
    assert folder_contents() == before
