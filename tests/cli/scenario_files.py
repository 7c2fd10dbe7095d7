"""Scenario files for the tests. Their deadlines are generous or impossible, so that no test depends on speed."""

import json

from support import written

GENEROUS = {"period_ms": 60_000, "deadline_ms": 600_000}
IMPOSSIBLE = {"period_ms": 20, "deadline_ms": 0.001}
FEW_TRIALS = ("--trial-frames", 1)

SOURCE = """
__global__ void work(float* y, int rounds) {
    for (int i = 0; i < rounds; ++i) y[threadIdx.x] = y[threadIdx.x] * 0.5f + 1;
}
__global__ void count(int* frames) { printf("frame %d\\n", (*frames)++); }
"""


def workload(name, times=GENEROUS, **changes):
    """A change to None leaves the key out."""
    usual = {"source": "k.cu", "kernel": "work", "arguments": ["zeros:32", 10_000], "grid": 1, "block": 32}
    return {key: value for key, value in ({"name": name} | usual | times | changes).items() if value is not None}


def planned(name, *workloads):
    return {"name": name, "workloads": workloads}


def given(name, *workloads, units="rest"):
    return {"name": name, "partitions": [{"units": units, "workloads": workloads}]}


def text_of(workloads=None, scenarios=None, **changes):
    content = {
        "format": "heddle-scenarios",
        "version": 1,
        "workloads": [workload("a")] if workloads is None else workloads,
        "scenarios": [given("only", "a")] if scenarios is None else scenarios,
    }
    return json.dumps(content | changes, indent=1)


def scenario_file(*parts, **changes):
    written("k.cu", SOURCE)
    return written("s.json", text_of(*parts, **changes))
