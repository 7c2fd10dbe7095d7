"""K-means on Dask's worker processes over loopback, beside dask-ml."""

import functools
import importlib
import importlib.util
import logging
import os
import resource
from typing import Any

import heddle
import numpy as np
from timing import check, median_seconds, report, wants

ROWS, BANDS, K, CHUNKS = 2**24, 8, 16, 8
FEW, MANY = 2, 8
WORK = f"Python Dask, 2^24 x {BANDS}, k={K}"


def peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def generated(rows: int) -> Any:
    random = importlib.import_module("dask.array").random.default_rng(1)
    return random.standard_normal((rows, BANDS), dtype=np.float32, chunks=(ROWS // CHUNKS, BANDS))


def fit(rows: Any, start: Any, iterations: int) -> heddle.KMeans:
    return heddle.KMeans(K, init=start, max_iter=iterations, device="cpu").fit(rows)


def measure_memory(client: Any, start: Any) -> None:
    """Of cells that are made anew for each pass."""
    fit(start, start, 1)
    client.run(importlib.import_module, "heddle._dask")
    before = client.run(peak_bytes)
    for rows in map(generated, (ROWS, 8 * ROWS)):
        fit(rows, start, 1)
        grown = max(peak - before[worker] for worker, peak in client.run(peak_bytes).items())
        chunk = rows.blocks[0].nbytes
        work = f"Python Dask, {rows.npartitions} chunks of {chunk >> 20} MiB"
        print(f"{work:<48} a worker's memory grew by {grown / chunk:.1f} chunks")


def main() -> None:
    if not wants(WORK):
        return
    if not importlib.util.find_spec("dask_ml"):
        print(f"{WORK}: left out, since it needs dask-ml.")
        return
    distributed, peer = importlib.import_module("dask.distributed"), importlib.import_module("dask_ml.cluster")
    logging.getLogger("dask_ml").setLevel(logging.WARNING)
    workers = min(len(os.sched_getaffinity(0)), CHUNKS)
    with distributed.Client(n_workers=workers, threads_per_worker=1, host="127.0.0.1") as client:
        start = generated(K).compute()
        measure_memory(client, start)
        rows = generated(ROWS).persist()

        def theirs(iterations: int) -> Any:
            return peer.KMeans(K, init=start, max_iter=iterations, tol=0).fit(rows)

        model, whole = fit(rows, start, MANY), fit(rows.compute(), start, MANY)
        check(model.clusters_.to_json() == whole.clusters_.to_json(), WORK)
        check(model.n_iter_ == theirs(MANY).n_iter_ == MANY, WORK)
        fits = functools.partial(fit, rows, start), theirs
        times = median_seconds(*(functools.partial(each, count) for each in fits for count in (FEW, MANY)), samples=3)
    ours, others = ((times[index + 1] - times[index]) / (MANY - FEW) for index in (0, 2))
    report(f"{WORK}, iteration", ours, "dask-ml", others, speedup=3)


if __name__ == "__main__":
    main()
