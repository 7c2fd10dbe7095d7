"""Fitting k-means, to whole arrays and to chunks."""

import threading
from collections.abc import Callable, Iterable
from typing import Any, Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from heddle import _native
from heddle._calls import Closable, Progress, hearing_ctrl_c, interruptibly, number_of, several
from heddle._clusters import Clusters
from heddle._devices import Where, queue_handle_for
from heddle._errors import ArgumentError
from heddle._reductions import note_placement
from heddle._stacks import Stack, stack_of


class FitOptions(TypedDict, total=False):
    """The keywords of kmeans() and kmeans_chunks()."""

    method: Literal["auto", "optimal", "lloyd"]
    """The default is the optimum for one band with no weights, k up to 255 and no option of Lloyd's."""
    init: Literal["auto", "even", "k-means++"] | ArrayLike
    """Lloyd's start, or k rows of centres."""
    seed: int
    restarts: int
    max_iterations: int | None
    precision: float
    """Stop once the centres move by at most this share of their magnitudes. That depends on the data's offset."""
    standardize: bool
    trim: float
    """Leave out of the fit each cell that is over so many median absolute deviations from a band's median."""
    memory_bytes: int
    band_names: Iterable[str]
    progress: Progress | None


def _for_library(k: int, stack: Stack, options: FitOptions) -> dict[str, Any]:
    if unknown := options.keys() - FitOptions.__optional_keys__:
        raise ArgumentError(f"kmeans has no option {min(unknown)}. It has {', '.join(FitOptions.__annotations__)}.")
    # To the library, 0 is the default.
    if options.get("max_iterations") == 0:
        raise ArgumentError("kmeans needs at least one iteration. To label cells with given centres, use predict.")
    given: dict[str, Any] = {**options, "k": k, "progress": hearing_ctrl_c(options.get("progress"))}
    given["method"] = number_of("method", options.get("method", "auto"), {"auto": 0, "optimal": 1, "lloyd": 2})
    given["band_names"] = several(options.get("band_names", stack.band_names or ()))
    init = options.get("init", "auto")
    if isinstance(init, str):
        given["start"] = number_of("init", init, {"auto": 0, "even": 1, "k-means++": 2})
        return given
    if callable(init):
        raise ArgumentError("init must be a name or an array of centres, but is a function. Pass what it gives.")
    centres = np.asarray(init.tolist() if hasattr(init, "tolist") else init, np.float64)
    if centres.shape != (k, stack.bands) and (stack.bands > 1 or centres.shape != (k,)):
        raise ArgumentError(f"init must have the shape {(k, stack.bands)}, but has {centres.shape}.")
    return given | {"initial_centres": centres.ravel().tolist()}


def _clusters_in(handle: object, placement: dict[str, Any]) -> Clusters:
    clusters = Clusters(handle)
    clusters.placement = note_placement(placement)
    return clusters


def fit(stack: Stack, k: int, labels: Any, device: Where, options: FitOptions) -> Clusters:
    if stack.is_lazy:
        from heddle import _dask

        clusters = _dask.fit(stack, k, device, options)
        if labels is not False:
            clusters.labels = clusters._predict(stack, device, None if labels is True else labels)
        return clusters
    given = _for_library(k, stack, options)
    room = stack.empty("int32") if labels is True else None if labels is False else labels
    given["labels"] = None if room is None else stack.room_in(room)
    clusters = _clusters_in(*_native.kmeans_stack(queue_handle_for(device), stack.for_library(), given))
    clusters.labels = stack.finish_labels(room) if labels is True else room
    return clusters


def kmeans(
    values: Any,
    k: int,
    *,
    band_axis: int | str | None = None,
    nodata: float | None = None,
    mask: Any = None,
    weights: Any = None,
    labels: Any = True,
    device: Where = None,
    **options: Unpack[FitOptions],
) -> Clusters:
    """Finds k clusters, with the same bytes on every device.

    `values` is an array of any library, a Layer, or a list of those. An array is one band, whatever its shape, unless
    `band_axis` is given, or it is a DataFrame or an xarray with a dimension "band". NaN and masked values are no-data.

    `labels` is False for none, or an int32 or uint8 array to write them into.
    """
    return fit(stack_of(values, weights, band_axis=band_axis, nodata=nodata, mask=mask), k, labels, device, options)


class Feed(Closable):
    """Takes the cells of one pass. Any thread may use it, until the function that was given it returns."""

    def __init__(self, handle: object) -> None:
        self._handle = handle
        self._in_use = threading.Lock()

    def close(self) -> None:
        """Waits for another thread's call, since the library frees the feed when its pass ends."""
        super().close()
        with self._in_use:
            pass

    def _call(self, function: Any, *arguments: object) -> Any:
        with self._in_use:
            return function(self._handle, *arguments)

    def add(self, chunk: Any, first_cell: int, *, weights: Any = None) -> None:
        """Adds an array or layers, as the cells from that index on. It returns when they may be reused."""
        self._call(_native.feed_add, stack_of(chunk, weights).for_library(), first_cell)

    @property
    def encoded_pass(self) -> bytes:
        """For run_pass, in a process that has the same release."""
        return bytes(self._call(_native.feed_get_pass))

    def add_summary(self, summary: bytes) -> None:
        """Adds the cells that it stands for."""
        self._call(_native.feed_add_summary, bytes(summary), len(summary))


def fit_chunks(
    add_all: Callable[[Feed], object], like: Stack, cell_count: int, k: int, device: Where, options: FitOptions
) -> Clusters:
    def feed(handle: object) -> None:
        with Feed(handle) as one:
            add_all(one)

    given = _for_library(k, like, options)
    queue = queue_handle_for(device)
    return _clusters_in(*_native.kmeans_chunks(queue, like.for_library(), cell_count, True, {"feed": feed}, given))


def kmeans_chunks(
    add_all: Callable[[Feed], object],
    like: Any,
    cell_count: int,
    k: int,
    *,
    weights: Any = None,
    device: Where = None,
    **options: Unpack[FitOptions],
) -> Clusters:
    """As kmeans, of cells that are not all at hand. There are no labels: predict each chunk's.

    `add_all` adds every cell to a feed once, in any order. It is called for each pass, unless the chunks fit in memory.
    `like` and `weights` are those of any one chunk.
    """
    return fit_chunks(add_all, stack_of(like, weights), cell_count, k, device, options)


def summary_of(encoded_pass: bytes, chunk: Stack, first_cell: int, device: Where) -> bytes:
    arguments = queue_handle_for(device), bytes(encoded_pass), len(encoded_pass), chunk.for_library(), first_cell
    summary, placement = interruptibly(lambda: _native.pass_run(*arguments))
    note_placement(placement)
    return bytes(summary)


def run_pass(encoded_pass: bytes, chunk: Any, first_cell: int, *, weights: Any = None, device: Where = None) -> bytes:
    """Gives the chunk's summary, for a feed in another process."""
    return summary_of(encoded_pass, stack_of(chunk, weights), first_cell, device)


def merge_summaries(summary: bytes, *others: bytes) -> bytes:
    """Of one pass, in any order."""
    for other in others:
        summary = _native.summary_merge(bytes(summary), len(summary), bytes(other), len(other))
    return summary
