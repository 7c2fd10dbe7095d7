"""The kernels, grids and blocks that `heddle trace` reports, against PyTorch's profiler in a run of its own."""

import importlib.util
import json
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

WORK = "heddle trace"
PROGRAMS = ["cuBLAS", "PyTorch"]

# Launches of each name, grid, block and number of registers.
Launches = Counter[tuple[str, tuple[int, ...], tuple[int, ...], int]]


def run_cublas() -> None:
    """cuBLAS alone. Under the tracer PyTorch is not imported, so CUPTI has to be found."""
    import cupy
    import numpy as np

    for dtype in (np.float16, np.float32, np.float64):
        for rows, depth, columns in [(2048, 2048, 2048), (64, 4096, 96), (1000, 300, 1)]:
            a, b = cupy.asarray(np.ones((rows, depth), dtype)), cupy.asarray(np.ones((depth, columns), dtype))
            a.dot(b).get()


def run_pytorch() -> None:
    """Training steps, and then a CUDA graph on another stream."""
    import torch

    torch.manual_seed(0)
    nn = torch.nn
    layers = [nn.Conv2d(3, 16, 3), nn.ReLU(), nn.MaxPool2d(2), nn.Flatten(), nn.Linear(16 * 15 * 15, 10)]
    model = nn.Sequential(*layers).cuda()
    optimiser = torch.optim.SGD(model.parameters(), lr=0.01)
    images, labels = torch.randn(64, 3, 32, 32, device="cuda"), torch.randint(10, (64,), device="cuda")
    for _ in range(3):
        optimiser.zero_grad()
        nn.functional.cross_entropy(model(images), labels).backward()
        optimiser.step()
    matrix = torch.randn(1024, 1024, device="cuda", dtype=torch.bfloat16)
    (matrix @ matrix).softmax(1)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        (matrix + 1).softmax(1)
    for _ in range(3):
        graph.replay()
    torch.cuda.synchronize()


def run(program: str) -> None:
    run_cublas() if program == "cuBLAS" else run_pytorch()


def profile(program: str, trace: str) -> None:
    if program == "cuBLAS":
        # To load it before PyTorch brings its own, which might choose other kernels than the one that was traced.
        run_cublas()
    import torch

    torch.cuda.init()
    with torch.profiler.profile(activities=[torch.profiler.ProfilerActivity.CUDA]) as profiler:
        run(program)
    profiler.export_chrome_trace(trace)


def launches_of(command: list[str], trace: Path, category: str, registers: str) -> Launches:
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, check=False)
    if done.returncode != 0:
        sys.exit(f"FAILED: {command}\n{done.stdout}{done.stderr}")
    events = [event for event in json.loads(trace.read_text())["traceEvents"] if event.get("cat") == category]
    return Counter(
        (e["name"], tuple(e["args"]["grid"]), tuple(e["args"]["block"]), e["args"][registers]) for e in events
    )


def heddles_launches(program: str, folder: Path) -> Launches:
    trace = folder / f"{program}-heddle.json"
    command = ["heddle", "trace", "-o", str(trace), "--", sys.executable, __file__, "--run", program]
    return launches_of(command, trace, "launch", "registers")


def profilers_launches(program: str, folder: Path) -> Launches:
    trace = folder / f"{program}-profiler.json"
    command = [sys.executable, __file__, "--profile", program, str(trace)]
    return launches_of(command, trace, "kernel", "registers per thread")


def report(program: str, ours: Launches, theirs: Launches) -> bool:
    is_met = ours == theirs and ours.total() > 0
    work = f"{WORK} on a {program} program"
    print(
        f"{work:<48} heddle {ours.total()} launches of {len(ours)} shapes | PyTorch's profiler {theirs.total()} of "
        f"{len(theirs)} | target the same kernels, grids, blocks and registers: {'met' if is_met else 'NOT MET'}"
    )
    for who, extra in [("heddle", ours - theirs), ("the profiler", theirs - ours)]:
        for (name, grid, block, registers), count in extra.items():
            print(f"    only {who}: {count} of {grid} x {block}, {registers} registers: {name[:150]}")
    return is_met


def compare(folder: Path) -> bool:
    with ThreadPoolExecutor(2 * len(PROGRAMS)) as pool:
        ours = pool.map(lambda program: heddles_launches(program, folder), PROGRAMS)
        theirs = pool.map(lambda program: profilers_launches(program, folder), PROGRAMS)
        verdicts = list(map(report, PROGRAMS, ours, theirs))
    return all(verdicts)


def has_gpu() -> bool:
    devices = subprocess.run(["heddle", "devices", "--json", "--device", "cpu"], stdout=subprocess.PIPE, check=True)
    return len(json.loads(devices.stdout)["devices"]) > 1


def main() -> None:
    match sys.argv[1:]:
        case ["--run", program]:
            run(program)
        case ["--profile", program, trace]:
            profile(program, trace)
        case [word] if word not in WORK:
            pass
        case _ if not (all(importlib.util.find_spec(name) for name in ("cupy", "torch")) and has_gpu()):
            print(f"Left out {WORK}: it needs a GPU, with CuPy and PyTorch.")
        case _:
            with tempfile.TemporaryDirectory() as folder:
                if not compare(Path(folder)):
                    sys.exit(f"WRONG RESULT: {WORK}")


if __name__ == "__main__":
    main()
