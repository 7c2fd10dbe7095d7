"""Distances from cells to centres, which scikit-learn asks of an estimator."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from heddle._arrays import unmasked
from heddle._buffers import Buffer
from heddle._clusters import Clusters
from heddle._devices import Where
from heddle._errors import ArgumentError
from heddle._libraries import library_of
from heddle._stacks import Layer, Stack

_VALUES_AT_ONCE = 2**22


def _usable(array: Any) -> Any:
    """A buffer has no arithmetic."""
    return (
        array.download() if isinstance(array, Buffer) else np.asarray(array) if isinstance(array, np.ndarray) else array
    )


def _like(stack: Stack) -> Any:
    """An array of the library, and on the device, where the arithmetic is done."""
    first = stack.layers[0].values
    return np.empty(0) if isinstance(first, Buffer) else first


def _rows_of(layer: Layer) -> Any:
    values = _usable(layer.values)
    values = values.detach() if hasattr(values, "detach") else values
    return values.reshape(layer.bands, -1).T if layer._axis == 0 else values.reshape(-1, layer.bands)


def _squares(rows: Any, centres: Any, factors: Any) -> Any:
    if isinstance(rows, np.ndarray):
        return cdist(rows, centres, "sqeuclidean", w=factors**2)
    library = library_of(rows)
    squares = library.empty(rows, (len(rows), len(centres)), "float64")
    factors = library.place(rows, factors)
    for index, centre in enumerate(library.place(rows, centres)):
        squares[:, index] = (((rows - centre) * factors) ** 2).sum(1)
    return squares


def _blocks(clusters: Clusters, stack: Stack, device: Where) -> Iterator[tuple[slice, Any, Any]]:
    """Stretches of cells, with their labels and their squared distances from each centre."""
    labels = _usable(clusters._predict(Stack(stack.layers), device)).reshape(-1)
    tables = [_rows_of(layer) for layer in stack.layers]
    step = max(1, _VALUES_AT_ONCE // max(clusters.centres.shape))
    for first in range(0, len(labels), step):
        cells, band, squares = slice(first, first + step), 0, 0
        for layer, rows in zip(stack.layers, tables, strict=True):
            bands = slice(band, band := band + layer.bands)
            stored = (clusters.centres[:, bands] - layer.offset) / layer.scale
            squares = squares + _squares(rows[cells], stored, clusters.factors[bands] * layer.scale)
        yield cells, labels[cells], squares


def distances(clusters: Clusters, device: Where, dtype: str, stack: Stack) -> Any:
    """With a last axis of clusters. NaN for no-data."""
    like = _like(stack)
    table = library_of(like).empty(like, (math.prod(stack.shape), len(clusters)), dtype)
    for cells, labels, squares in _blocks(clusters, stack, device):
        squares[labels < 0] = math.nan
        table[cells] = squares**0.5
    return table.reshape(*stack.shape, len(clusters))


def costs(clusters: Clusters, device: Where, stack: Stack) -> Any:
    """What each cell adds to the inertia."""
    like = _like(stack)
    library = library_of(like)
    table = library.empty(like, (math.prod(stack.shape),), "float64")
    weights = None if stack.weights is None else _usable(unmasked(stack.weights, "The weights")).reshape(-1)
    if isinstance(weights, np.ndarray):
        weights = library.place(like, weights)
    for cells, labels, squares in _blocks(clusters, stack, device):
        least = squares[library.place(like, np.arange(len(labels))), labels]
        if weights is not None:
            if not ((labels < 0) | ((weights[cells] >= 0) & (weights[cells] < math.inf))).all():
                raise ArgumentError("score needs a finite weight of 0 or more for each cell that has data.")
            least = least * weights[cells]
        least[labels < 0] = 0
        table[cells] = least
    return table.reshape(stack.shape)
