"""Lloyd's algorithm on several bands, beside flash-kmeans on a GPU and scikit-learn on the CPU."""

import contextlib
import functools
import importlib
import importlib.util
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import heddle_c
import numpy as np
from numpy.typing import NDArray
from timing import check, median_seconds, report, verdict, wants

Rows = NDArray[Any]
# Runs at most so many iterations, and says how many it ran.
Fit = Callable[[int], int]

FEW, MANY = 2, 22
OFFSETS = 0, 100, 100_000


@dataclass(frozen=True)
class Shape:
    device: str
    name: str
    count: int
    bands: int
    k: int
    speedup: float


SHAPES = [
    Shape("GPU", "2^26", 2**26, 4, 8, 15),
    Shape("GPU", "2^24", 2**24, 8, 16, 5),
    Shape("GPU", "2^22", 2**22, 32, 64, 1.5),
    Shape("GPU", "2^20", 2**20, 128, 1024, 1),
    Shape("CPU", "1e6", 10**6, 8, 16, 3),
    Shape("CPU", "2e5", 2 * 10**5, 128, 256, 1),
]


def generate(shape: Shape, has_blobs: bool) -> Any:
    """Unit Gaussians, about k centres from -10 to 10 or about zero. A GPU's are a tensor."""
    if shape.device == "GPU":
        torch = importlib.import_module("torch")
        torch.manual_seed(1)
        centres = (torch.rand(shape.k, shape.bands, device="cuda") * 20 - 10) * has_blobs
        blobs = torch.randint(shape.k, (shape.count,), device="cuda")
        return torch.randn(shape.count, shape.bands, device="cuda") + centres[blobs]
    random = np.random.default_rng(1)
    centres = random.uniform(-10, 10, (shape.k, shape.bands)) * has_blobs
    rows = random.standard_normal((shape.count, shape.bands)) + centres[random.integers(shape.k, size=shape.count)]
    return rows.astype(np.float32)


def on_host(rows: Any) -> Rows:
    return np.asarray(rows if isinstance(rows, np.ndarray) else rows.cpu())


def like(rows: Any, values: Rows) -> Any:
    return values if isinstance(rows, np.ndarray) else importlib.import_module("torch").as_tensor(values, device="cuda")


class Ours:
    def __init__(self, shape: Shape, rows: Any) -> None:
        self.shape = shape
        self.queue = heddle_c.Queue(shape.device.lower())
        host = on_host(rows)
        self.start = host[: shape.k].astype(np.float64)
        self.rows = heddle_c.Buffer(self.queue, host)
        self.labels = heddle_c.Buffer(self.queue, np.zeros(shape.count, np.int32))

    def fit(self, iterations: int, start: Rows | int | None = None) -> heddle_c.Clusters:
        given = self.start if start is None else start
        return heddle_c.kmeans_of_rows(self.queue, self.rows, self.shape.bands, self.labels, given, iterations)

    def last_labels(self) -> Rows:
        labels = np.empty(self.shape.count, np.int32)
        self.labels.download(labels)
        return labels


def peer_for(shape: Shape, rows: Any) -> tuple[str, Fit]:
    if shape.device == "CPU":
        kmeans = importlib.import_module("sklearn.cluster").KMeans
        make = functools.partial(kmeans, shape.k, init=rows[: shape.k], n_init=1, tol=0, algorithm="lloyd")
        return "scikit-learn", lambda iterations: int(make(max_iter=iterations).fit(rows).n_iter_)
    # Its top-level import would fall back to plain PyTorch without a word.
    flash = importlib.import_module("flash_kmeans.kmeans_triton_impl").batch_kmeans_Euclid

    def fit(iterations: int) -> int:
        done = flash(rows[None], shape.k, iterations, tol=0.0, init_centroids=rows[None, : shape.k].clone())[2]
        importlib.import_module("torch").cuda.synchronize()
        return int(done)

    return "flash-kmeans", fit


def seconds_per_iteration(*fits: Fit) -> list[float]:
    """From a long fit less a short one, which leaves out what each does before and after."""
    times = median_seconds(*(functools.partial(fit, count) for fit in fits for count in (FEW, MANY)), samples=5)
    return [(times[2 * index + 1] - times[2 * index]) / (fit(MANY) - FEW) for index, fit in enumerate(fits)]


def wrong_labels(rows: Any, centres: Rows, labels: Rows) -> int:
    """In float64. A product of matrices names a rival for each row, and plain differences judge between the two."""
    wrong = 0
    wide, middle, given = like(rows, centres), like(rows, centres.mean(axis=0)), like(rows, labels.astype(np.int64))
    step = 2**25 // max(centres.shape)
    for first in range(0, len(rows), step):
        part, own = rows[first : first + step], given[first : first + step]
        rivals = (((wide - middle) ** 2).sum(1) / 2 - (part - middle) @ (wide - middle).T).argmin(1)
        ours, theirs = (((part - wide[label]) ** 2).sum(1) for label in (own, rivals))
        wrong += int(((theirs < ours) | ((theirs == ours) & (rivals < own))).sum())
    return wrong


def check_labels(work: str, shape: Shape, rows: Any) -> None:
    wrong = []
    for offset in OFFSETS:
        ours = Ours(shape, moved := rows + offset)
        clusters = ours.fit(3)
        labels = ours.last_labels()
        check(np.bincount(labels).tolist() == clusters.counts, work)
        wrong.append(wrong_labels(moved, np.reshape(clusters.centres, (-1, shape.bands)), labels))
    print(f"{work:<48} wrong labels with {OFFSETS} added: {wrong}, target none: {verdict(not any(wrong))}")
    check(not any(wrong), work)


def time_shape(work: str, shape: Shape, rows: Any) -> None:
    ours = Ours(shape, rows)
    peer, theirs = peer_for(shape, rows)
    # A GPU has no bounds.
    with heddle_c.using_tactic("bounds=off") if shape.device == "CPU" else contextlib.nullcontext():
        own_time, their_time = seconds_per_iteration(lambda iterations: ours.fit(iterations).iterations, theirs)
    report(f"{work}, iteration", own_time, peer, their_time, speedup=shape.speedup)

    done = ours.fit(100).iterations
    own_time, their_time = median_seconds(lambda: ours.fit(100), lambda: theirs(done), samples=1)
    report(f"{work}, fit of {done}", own_time, peer, their_time)
    seeded, given = median_seconds(lambda: ours.fit(1, shape.k), lambda: ours.fit(1), samples=1)
    print(f"{work + ', k-means++':<48} heddle {(seeded - given) * 1e3:7.2f} ms")


def main() -> None:
    for shape in SHAPES:
        for kind in "blobs", "unclustered":
            if not wants(work := f"{shape.device} Lloyd, {shape.name} x {shape.bands}, k={shape.k}, {kind}"):
                continue
            needs = ["sklearn"] if shape.device == "CPU" else ["torch", "flash_kmeans"]
            if not all(map(importlib.util.find_spec, needs)) or (shape.device == "GPU" and not heddle_c.has_gpu()):
                print(f"{work}: left out, since it needs a {shape.device} and {' and '.join(needs)}.")
                continue
            rows = generate(shape, kind == "blobs")
            time_shape(work, shape, rows)
            check_labels(work, shape, rows)


if __name__ == "__main__":
    main()
