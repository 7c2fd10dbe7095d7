"""The Python package beside the C calls and CuPy."""

import importlib
import importlib.util
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import heddle
import heddle_c
import numpy as np
from timing import check, median_seconds, report, verdict, wants

SAXPY = """
extern "C" __global__ void saxpy(float a, const float* x, float* y, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] += a * x[i];
}
"""
# Few enough that a GPU's queue never fills, which would hide the host's share.
CALLS, SAMPLES = 200, 201


def can_run(work: str, *packages: str) -> bool:
    if wants(work) and not (heddle.has_gpu() and all(map(importlib.util.find_spec, packages))):
        print(f"{work}: left out, since it needs a GPU and {' and '.join(packages)}.")
        return False
    return wants(work)


def microseconds_per_call(wait: Callable[[], object], *contenders: Callable[[], object]) -> list[float]:
    times: list[list[float]] = [[] for _ in contenders]
    for _ in range(SAMPLES):
        for each, call in zip(times, contenders, strict=True):
            start = time.perf_counter()
            for _ in range(CALLS):
                call()
            each.append((time.perf_counter() - start) / CALLS * 1e6)
            wait()
    return [statistics.median(each) for each in times]


def launch_row(kind: str) -> None:
    if not can_run(work := f"Python launch on {kind}", "cupy", "torch"):
        return
    cupy, torch, gpu = importlib.import_module("cupy"), importlib.import_module("torch"), heddle.Device("gpu")
    makers: dict[str, Callable[[Any], Any]] = {
        "buffers": gpu.upload,
        "CuPy's arrays": cupy.asarray,
        "PyTorch's tensors": lambda host: torch.tensor(host, device="cuda"),
    }
    x, y = (makers[kind](np.full(32, value, np.float32)) for value in (1, 0))
    their_x, their_y = cupy.ones(32, np.float32), cupy.zeros(32, np.float32)
    saxpy, raw = gpu.compile(SAXPY).kernel("saxpy"), cupy.RawKernel(SAXPY, "saxpy")
    # The peer's numbers are given their types off the clock.
    two, count = np.float32(2), np.int32(32)
    ours, theirs = microseconds_per_call(
        cupy.cuda.Device().synchronize,
        lambda: saxpy.launch(2.0, x, y, 32, cover=32),
        lambda: raw((1,), (256,), (two, their_x, their_y, count)),
    )
    check(heddle.min(y) == heddle.max(y) == their_y[0] == 2 * CALLS * SAMPLES, work)
    print(f"{work:<48} heddle {ours:7.2f} us | RawKernel {theirs:7.2f} us | target faster: {verdict(ours < theirs)}")


def built_in_rows(device: str) -> None:
    works = [f"Python {name} of 2^26, {device}" for name in ("dot", "KMeans.fit")]
    if not any(map(wants, works)):
        return
    queue = heddle_c.Queue(device)
    x, y = np.random.default_rng(1).standard_normal((2, 2**26), np.float32)

    def fit_in_c() -> heddle_c.Clusters:
        return heddle_c.kmeans(queue, x, 5, np.empty(x.size, np.int32), np.nan)

    def fit() -> heddle.KMeans:
        return heddle.KMeans(5, device=device).fit(x[:, None])

    if wants(works[0]):
        check(heddle.dot(x, y, device=device) == heddle_c.dot(queue, x, y), works[0])
        times = median_seconds(lambda: heddle.dot(x, y, device=device), lambda: heddle_c.dot(queue, x, y), samples=101)
        report(works[0], times[0], "C", times[1], time_ratio=1.05)
    if wants(works[1]):
        check(fit().cluster_centers_.ravel().tolist() == fit_in_c().centres, works[1])
        times = median_seconds(fit, fit_in_c, samples=21)
        report(works[1], times[0], "C", times[1], time_ratio=1.05)


def import_row() -> None:
    if not can_run(work := "Python import", "cupy"):
        return

    def seconds(package: str) -> float:
        program = f"import time; start = time.perf_counter(); import {package}; print(time.perf_counter() - start)"
        return float(subprocess.check_output([sys.executable, "-c", program]))

    ours, theirs = zip(*[(seconds("heddle"), seconds("cupy")) for _ in range(7)], strict=True)
    report(work, statistics.median(ours), "CuPy", statistics.median(theirs), time_ratio=0.1)


if __name__ == "__main__":
    for kind in "buffers", "CuPy's arrays", "PyTorch's tensors":
        launch_row(kind)
    for name in "cpu", *(["gpu"] if heddle.has_gpu() else []):
        built_in_rows(name)
    import_row()
