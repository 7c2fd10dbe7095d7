"""k-means beside Ckmeans.1d.dp, and dot beside OpenBLAS."""

import math
import multiprocessing
import resource
from concurrent.futures import ThreadPoolExecutor

import ckwrap
import heddle_c
import numpy as np
from distributions import DISTRIBUTIONS, NODATA, Values, generate
from threadpoolctl import threadpool_info, threadpool_limits
from timing import check, median_seconds, report, seconds_of, verdict, wants


def report_memory(work: str, values: Values, k: int) -> None:
    """Runs in a child, whose peak starts from what it inherits."""
    labels = np.ones(values.size, dtype=np.uint8)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    heddle_c.kmeans(heddle_c.Queue("cpu"), values, k, labels, NODATA)
    megabytes = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) * 1024 / 1e6
    print(f"{work:<48} heddle {megabytes:7.1f} MB beyond input and labels, target under 64: {verdict(megabytes < 64)}")


def time_kmeans(work: str, values: Values, k: int, speedup: float = 0) -> None:
    child = multiprocessing.get_context("fork").Process(target=report_memory, args=(work, values, k))
    child.start()
    child.join()
    check(child.exitcode == 0, work)

    queue = heddle_c.Queue("cpu")
    labels = np.ones(values.size, dtype=np.uint8)
    [ours] = median_seconds(lambda: heddle_c.kmeans(queue, values, k, labels, NODATA))
    doubles = values.astype(np.float64)
    results = []
    theirs = seconds_of(lambda: results.append(ckwrap.ckmeans(doubles, k)))
    inertia = heddle_c.kmeans(queue, values, k, labels, NODATA).inertia
    check(math.isclose(inertia, results[0].withinss.sum(), rel_tol=1e-9), work)
    check(np.mean(labels != results[0].labels) < 1e-4, work)
    report(f"{work}, {queue.units} threads", ours, "Ckmeans.1d.dp", theirs, speedup=speedup)


def time_dot(work: str, threads: int) -> None:
    """OpenBLAS's sdot keeps to one thread on x86-64, so each of a pool's threads gives it a part."""
    queue = heddle_c.Queue("cpu", threads)
    x, y = np.random.default_rng(1).random((2, 2**26), dtype=np.float32)
    parts = np.array_split(x, threads), np.array_split(y, threads)
    check(any(pool["internal_api"] == "openblas" for pool in threadpool_info()), "NumPy has no OpenBLAS")
    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        ours, theirs = median_seconds(
            lambda: heddle_c.dot(queue, x, y), lambda: sum(pool.map(np.dot, *parts)), samples=21
        )
    check(math.isclose(heddle_c.dot(queue, x, y), np.dot(x.astype(float), y.astype(float)), rel_tol=1e-11), work)
    report(f"{work}, {threads} threads", ours, "OpenBLAS", theirs, speedup=0.9)


def main() -> None:
    for name in DISTRIBUTIONS:
        if wants(work := f"CPU k-means, 1e7 {name}"):
            time_kmeans(work, generate(name, 10**7), 5, speedup=100)
    if wants(work := "CPU k-means, 1e6 smooth, k=64"):
        time_kmeans(work, generate("smooth", 10**6), 64)
    if wants(work := "CPU dot, 2^26 float32"):
        for threads in sorted({1, heddle_c.Queue("cpu").units}):
            time_dot(work, threads)


if __name__ == "__main__":
    main()
