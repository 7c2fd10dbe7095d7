"""K-means on Dask's arrays. Workers run the library's passes on their chunks, and only summaries travel."""

import dataclasses
import functools
import math
import uuid
from collections.abc import Callable
from typing import Any

import dask
import dask.array as da
import numpy as np

from heddle._arrays import is_lazy
from heddle._clusters import Clusters
from heddle._devices import Device, Where
from heddle._errors import ArgumentError
from heddle._kmeans import Feed, FitOptions, fit_chunks, merge_summaries, summary_of
from heddle._stacks import Layer, Stack

_MERGED_AT_ONCE = 16


def name_of(device: Where) -> str | None:
    """Each worker opens its own."""
    if device is None or isinstance(device, str):
        return device
    if not isinstance(device, Device):
        raise ArgumentError('A queue cannot travel to Dask\'s workers. Name a device, such as "gpu".')
    return device.id


@dataclasses.dataclass
class _Form:
    """A stack less its arrays."""

    layers: list[Layer]

    @classmethod
    def of(cls, stack: Stack) -> "_Form":
        return cls(
            [dataclasses.replace(it, values=None, band_axis=it._axis, mask=it.mask is not None) for it in stack.layers]
        )

    def with_arrays(self, *arrays: Any) -> Stack:
        rest = iter(arrays)
        layers = [
            dataclasses.replace(it, values=next(rest), mask=next(rest) if it.mask else None) for it in self.layers
        ]
        return Stack(layers, next(rest, None))


def _cell_chunks(stack: Stack) -> tuple[tuple[int, ...], ...]:
    array, axis = next(pair for pair in stack.arrays if is_lazy(pair[0]))
    chunks: tuple[tuple[int, ...], ...] = array.chunks
    return {None: chunks, 0: chunks[1:], -1: chunks[:-1]}[axis]


def _cut(stack: Stack, cells: tuple[Any, ...]) -> list[Any]:
    """Its arrays in those chunks of cells, each with all its bands."""
    arrays = []
    for array, axis in stack.arrays:
        chunks = {None: cells, 0: (-1, *cells), -1: (*cells, -1)}[axis]
        arrays.append(array.rechunk(chunks) if is_lazy(array) else da.from_array(array, chunks, name=False))
    return arrays


def _strips(stack: Stack) -> list[Any]:
    """A chunk's cells must follow one another in the whole, so tiles become strips with about as many cells."""
    rows, *across = _cell_chunks(stack)
    if all(len(sizes) == 1 for sizes in across):
        return _cut(stack, (rows, *across))
    height = max(1, math.prod(map(max, (rows, *across))) // max(1, math.prod(stack.shape[1:])))
    # No strip crosses two rows of tiles.
    heights = tuple(min(height, size - top) for size in rows for top in range(0, size, height))
    return _cut(stack, (heights, *(-1 for _ in across)))


def full(stack: Stack, value: float) -> Any:
    return da.full(stack.shape, value, chunks=_cell_chunks(stack))


def _summarise(form: _Form, device: str | None, encoded_pass: bytes, first_cell: int, *arrays: Any) -> bytes:
    return summary_of(encoded_pass, form.with_arrays(*arrays), first_cell, device)


def fit(stack: Stack, k: int, device: Where, options: FitOptions) -> Clusters:
    if not stack.shape:
        raise ArgumentError("K-means needs a Dask array with at least one axis of cells.")
    form, arrays = _Form.of(stack), _strips(stack)
    heights = arrays[0].chunks[1 if stack.arrays[0][1] == 0 else 0]
    firsts = [int(top) * math.prod(stack.shape[1:]) for top in np.cumsum((0, *heights[:-1]))]
    blocks = list(zip(firsts, *(array.to_delayed().ravel() for array in arrays), strict=True))
    summarise = dask.delayed(functools.partial(_summarise, form, name_of(device)))
    merge = dask.delayed(merge_summaries)

    def add_all(feed: Feed) -> None:
        token = uuid.uuid4().hex
        encoded = dask.delayed(feed.encoded_pass, name=f"heddle-question-{token}")
        summaries = [
            summarise(encoded, *block, dask_key_name=(f"heddle-pass-{token}", index))
            for index, block in enumerate(blocks)
        ]
        while len(summaries) > 1:
            starts = range(0, len(summaries), _MERGED_AT_ONCE)
            summaries = [merge(*summaries[start : start + _MERGED_AT_ONCE]) for start in starts]
        feed.add_summary(summaries[0].compute(optimize_graph=False))

    def without_cells(array: Any, axis: int | None) -> Any:
        return np.empty({None: (0,), 0: (array.shape[0], 0), -1: (0, array.shape[-1])}[axis], array.dtype)

    like = form.with_arrays(*(without_cells(*pair) for pair in stack.arrays))
    like.band_names = stack.band_names
    clusters = fit_chunks(add_all, like, math.prod(stack.shape), k, "cpu", options)
    assert clusters.placement is not None
    reason = "Dask's workers ran the passes, each on its own device"
    clusters.placement = clusters.placement._replace(device=name_of(device) or "auto", reason=reason, candidate="dask")
    return clusters


def _on_arrays(function: Callable[[Stack], Any], form: _Form, *arrays: Any) -> Any:
    return function(form.with_arrays(*arrays))


def map_chunks(
    function: Callable[[Stack], Any], stack: Stack, out: None = None, dtype: str = "int32", more: int | None = None
) -> Any:
    """A lazy array of what `function` gives for each chunk: a value for each cell, or `more` of them."""
    if out is not None:
        raise ArgumentError("The labels of a Dask array are a new, lazy one. Use its store() to write them somewhere.")
    cells = tuple(f"axis {axis}" for axis in range(len(stack.shape)))
    indexed: list[Any] = []
    for array, (_, axis) in zip(_cut(stack, _cell_chunks(stack)), stack.arrays, strict=True):
        band = f"band {len(indexed)}"
        indexed += array, {None: cells, 0: (band, *cells), -1: (*cells, band)}[axis]
    last = {} if more is None else {"cluster": more}
    meta = da.utils.meta_from_array(indexed[0], len(cells) + len(last), dtype)
    on_arrays = functools.partial(_on_arrays, function, _Form.of(stack))
    name = f"heddle-{uuid.uuid4().hex}"
    return da.blockwise(on_arrays, (*cells, *last), *indexed, new_axes=last, concatenate=True, meta=meta, name=name)
