"""`heddle trace` with NVIDIA's driver and CUPTI."""

import json
import shlex
import sys
from pathlib import Path

import pytest
from support import report, run, saved, written

pytestmark = pytest.mark.gpu

SOURCE = """
__global__ void twice(float* x) {
    extern __shared__ float staged[];
    staged[threadIdx.x] = x[threadIdx.x];
    x[threadIdx.x] = 2 * staged[threadIdx.x];
}
"""

# The driver alone, so that it needs no package.
PRELUDE = r"""
import os, sys, time
from ctypes import *

driver = CDLL("libcuda.so.1")

def call(name, *arguments):
    result = getattr(driver, name)(*arguments)
    assert result == 0, (name, result)

def made(name, *arguments):
    handle = c_void_p()
    call(name, byref(handle), *arguments)
    return handle

def launch(blocks, stream=None):
    call("cuLaunchKernel", kernel, blocks, 1, 1, 96, 1, 1, 20000, stream, None, None)

call("cuInit", 0)
call("cuCtxSetCurrent", made("cuDevicePrimaryCtxRetain", 0))
PTX = b".version 7.0\n.target sm_52\n.address_size 64\n.visible .entry idle() { ret; }\n"
kernel = made("cuModuleGetFunction", made("cuModuleLoadData", PTX), b"idle")
"""


def traced(*command, status=0):
    done = run("trace", "--json", "-o", "t.json", "--", *command, status=status)
    events = json.loads(Path("t.json").read_text())["traceEvents"]
    return json.loads(done.stdout), [event for event in events if event["ph"] == "X"], done.stderr


def traced_script(body, status=0):
    return traced(sys.executable, written("script.py", PRELUDE + body), status=status)


def gpu_units():
    return report("devices")["devices"][1]["units"]


def test_each_process_has_its_kernel_and_copies():
    command = ["heddle", "run", written("k.cu", SOURCE), "twice", "inout:" + saved(range(64), "float32")]
    command = shlex.join([*command, "--device", "gpu", "--grid", "3,2", "--block", "64", "--shared", "256"])
    result, events, _ = traced("sh", "-c", f"{command} && {command}")
    launches = [event for event in events if event["name"] == "twice(float*)"]
    assert [process["complete"] for process in result["processes"]] == [True, True]
    assert {event["pid"] for event in launches} == {process["pid"] for process in result["processes"]}
    expected = {"grid": [3, 2, 1], "block": [64, 1, 1], "shared_bytes": 256, "units": gpu_units()}
    for event in launches:
        assert event["args"].items() >= expected.items()
        assert event["dur"] > 0 and 0 < event["args"]["registers"] < 64
    assert {"bytes": 256} in [event["args"] for event in events if event["cat"] == "copy"]


def test_streams_and_graphs():
    result, events, printed = traced_script("""
streams = [made("cuStreamCreate", 1) for _ in range(8)]
for stream in streams * 500:
    launch(1, stream)
call("cuCtxSynchronize")
graph, blocks, threads = c_void_p(), c_int(), c_int()
call("cuStreamBeginCapture_v2", streams[0], 0)
launch(2, streams[0])
time.sleep(0.3)  # Flushes must not disturb a capture.
launch(2, streams[0])
call("cuStreamEndCapture", streams[0], byref(graph))
executable = made("cuGraphInstantiateWithFlags", graph, c_uint64(0))
for _ in range(3):
    call("cuGraphLaunch", executable, streams[0])
call("cuCtxSynchronize")
call("cuOccupancyMaxActiveBlocksPerMultiprocessor", byref(blocks), kernel, 96, c_size_t(20000))
call("cuDeviceGetAttribute", byref(threads), 39, 0)
print(blocks.value * 96 / threads.value)
""")
    assert {kernel["grid"][0]: kernel["launches"] for kernel in result["kernels"]} == {1: 4000, 2: 6}
    launches = [event for event in events if event["cat"] == "launch"]
    assert len({event["tid"] for event in launches}) >= 8
    assert sum("graph" in event["args"] for event in launches) == 6
    assert launches[0]["args"]["occupancy"] == pytest.approx(float(printed))


def test_a_green_context_has_its_own_units():
    result, _, printed = traced_script("""
whole, part, groups = (c_uint64 * 128)(), (c_uint64 * 128)(), c_uint(1)
call("cuDeviceGetDevResource", 0, whole, 1)
call("cuDevSmResourceSplitByCount", part, byref(groups), whole, None, 0, 4)
green = made("cuGreenCtxCreate", made("cuDevResourceGenerateDesc", part, 1), 0, 1)
stream = made("cuGreenCtxStreamCreate", green, 1, 0)
launch(1000, stream)
launch(2000)
call("cuStreamSynchronize", stream)
call("cuCtxSynchronize")
print(c_uint.from_buffer(part, 96).value)  # CUdevResource.sm.smCount
""")
    units = {kernel["grid"][0]: kernel["max_units"] for kernel in result["kernels"]}
    assert units == {1000: int(printed), 2000: gpu_units()}


def test_work_survives_the_end_of_its_context():
    result, _, _ = traced_script('launch(1); call("cuCtxSynchronize"); call("cuDevicePrimaryCtxReset_v2", 0)')
    assert [kernel["launches"] for kernel in result["kernels"]] == [1]


def test_an_abrupt_end_keeps_what_was_flushed():
    body = """
launch(1)
call("cuCtxSynchronize")
from pathlib import Path
for _ in range(600):
    if any(b"idle" in file.read_bytes() for file in Path(os.environ["HEDDLE_CUPTI_SPOOL"]).iterdir()):
        break
    time.sleep(0.05)
os._exit(3)
"""
    result, _, messages = traced_script(body, status=3)
    assert [(kernel["name"], kernel["max_units"]) for kernel in result["kernels"]] == [("idle", 1)]
    assert "may be missing" in messages
