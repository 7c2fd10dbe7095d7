"""The tuner's search on a tiled matrix product, beside Kernel Tuner's brute force."""

import importlib.util
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

WORK = "tuning a matrix product"
SIDE = 2048
SOURCE = Path(__file__).with_name("matmul.cu")
SPACE = {
    "block_size_x": [16, 32],
    "block_size_y": [4, 8, 16],
    "COLUMNS": [1, 2, 4, 8],
    "ROWS": [1, 2, 4, 8],
    "DEPTH": [8, 16, 32],
}
SEARCHES = 3

Matrix = NDArray[np.float32]
Configuration = dict[str, int]


def search(folder: Path, expected: Matrix) -> tuple[float, dict[str, Any]]:
    """The whole of a fresh process, with nothing cached."""
    command = ["heddle", "run", str(SOURCE), "matmul", "in:a.npy", "in:b.npy", f"out:c.npy:{SIDE * SIDE}", str(SIDE)]
    command += ["--device", "gpu", "--json", "--cover", f"{SIDE},{SIDE}"]
    command += ["--block-expr", "block_size_x, block_size_y"]
    command += ["--tile-expr", "block_size_x * COLUMNS, block_size_y * ROWS"]
    command += [f"--tune={name}={','.join(map(str, values))}" for name, values in SPACE.items()]
    environment = {**os.environ, "HEDDLE_CACHE_DIR": tempfile.mkdtemp(dir=folder)}
    start = time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=environment, stdout=subprocess.PIPE, check=True)
    seconds = time.perf_counter() - start
    if not np.array_equal(np.load(folder / "c.npy").reshape(SIDE, SIDE), expected):
        sys.exit(f"WRONG RESULT: {WORK}")
    return seconds, json.loads(done.stdout)


def brute_force(a: Matrix, b: Matrix) -> tuple[float, list[Configuration]]:
    """With its defaults: seven runs of each, and no check of the results. Gives the configurations, fastest first."""
    import kernel_tuner

    start = time.perf_counter()
    results, _ = kernel_tuner.tune_kernel(
        "matmul",
        SOURCE.read_text(),
        (SIDE, SIDE),
        [a, b, np.zeros_like(a), np.int32(SIDE)],
        SPACE,
        grid_div_x=["block_size_x", "COLUMNS"],
        grid_div_y=["block_size_y", "ROWS"],
        lang="nvcuda",
        quiet=True,
    )
    seconds = time.perf_counter() - start
    timed = sorted((one for one in results if isinstance(one.get("time"), float)), key=lambda one: one["time"])
    return seconds, [{name: int(one[name]) for name in SPACE} for one in timed]


def milliseconds_of(configurations: list[Configuration], a: Matrix, b: Matrix) -> list[float]:
    """Timed anew, in turns, and by neither tuner."""
    import cupy

    arguments = (cupy.asarray(a), cupy.asarray(b), cupy.empty(a.shape, a.dtype), np.int32(SIDE))
    kernels = [
        cupy.RawKernel(SOURCE.read_text(), "matmul", tuple(f"-D{name}={value}" for name, value in one.items()))
        for one in configurations
    ]

    def run(kernel: Any, one: Configuration) -> float:
        block = (one["block_size_x"], one["block_size_y"])
        start, end = cupy.cuda.Event(), cupy.cuda.Event()
        start.record()
        kernel((SIDE // (block[0] * one["COLUMNS"]), SIDE // (block[1] * one["ROWS"])), block, arguments)
        end.record()
        end.synchronize()
        return float(cupy.cuda.get_elapsed_time(start, end))

    rounds = [list(map(run, kernels, configurations)) for _ in range(52)]
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


def compare(folder: Path) -> None:
    os.environ |= {"CUPY_CACHE_DIR": str(folder / "cupy"), "CUDA_CACHE_DISABLE": "1"}
    # Small whole numbers make every order of summation exact.
    a, b = np.random.default_rng(1).integers(-4, 5, (2, SIDE, SIDE)).astype(np.float32)
    np.save(folder / "a.npy", a)
    np.save(folder / "b.npy", b)
    searches = [search(folder, a @ b) for _ in range(SEARCHES)]
    peer_seconds, ranking = brute_force(a, b)
    times = milliseconds_of([report["choice"] for _, report in searches] + ranking[:8], a, b)
    for (seconds, report), chosen in zip(searches, times, strict=False):
        is_met = chosen <= 1.03 * min(times) and 3 * seconds <= peer_seconds
        print(
            f"{WORK:<48} heddle {seconds:.1f} s, {report['trials']} tried | Kernel Tuner {peer_seconds:.1f} s, "
            f"{len(ranking)} timed | {seconds / peer_seconds:.3f}x its time, target at most a third; "
            f"{chosen:.3f} ms is {chosen / min(times):.3f}x the best, target at most 1.03x: "
            f"{'met' if is_met else 'NOT MET'}"
        )


def main() -> None:
    if len(sys.argv) > 1 and sys.argv[1] not in WORK:
        return
    if not all(importlib.util.find_spec(name) for name in ("cupy", "cuda", "kernel_tuner")):
        print(f"Left out {WORK}: it needs a GPU, with CuPy, cuda-bindings and Kernel Tuner.")
        return
    with tempfile.TemporaryDirectory() as folder:
        compare(Path(folder))


if __name__ == "__main__":
    main()
