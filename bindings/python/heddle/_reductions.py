"""Dot and the reductions, and where a built-in ran."""

import dataclasses
import math
import threading
from typing import Any, NamedTuple

import numpy as np

from heddle import _native
from heddle._arrays import bare, readable
from heddle._calls import interruptibly
from heddle._devices import Where, queue_handle_for
from heddle._errors import ArgumentError
from heddle._libraries import is_a
from heddle._stacks import Layer, shape_of

_REALS = frozenset(map(np.dtype, ("f4", "f8")))
BRIEF_VALUES = 2**27


class Placement(NamedTuple):
    """Where a built-in ran, why, and with which implementation."""

    device: str
    reason: str
    candidate: str
    units: int


_latest = threading.local()


def note_placement(info: dict[str, Any]) -> Placement:
    placement = _latest.placement = Placement(**info)
    return placement


def last_placement() -> Placement | None:
    """That of this thread's latest built-in."""
    return getattr(_latest, "placement", None)


def dot(x: Any, y: Any, *, device: Where = None) -> float:
    """Of two float32 or two float64 arrays of one shape, added up in float64. Masked values count as 0."""
    if is_a(x, "xarray", "DataArray") and is_a(y, "xarray", "DataArray") and set(x.dims) == set(y.dims):
        from heddle._xarray import on_grid

        y = on_grid(y, x)
    shapes = shape_of(x := bare(x)), shape_of(y := bare(y))
    if shapes[0] != shapes[1] and any(len(shape) > 1 for shape in shapes):
        raise ArgumentError(f"dot needs two arrays of one shape, but got {shapes[0]} and {shapes[1]}.")
    if is_a(x, "numpy.ma", "MaskedArray") or is_a(y, "numpy.ma", "MaskedArray"):
        masked = np.ma.getmask(x) | np.ma.getmask(y) if shapes[0] == shapes[1] else False
        x, y = (np.where(masked, 0, np.asarray(each)) if np.any(masked) else each for each in (x, y))
    arguments = queue_handle_for(device), readable(x, _REALS), readable(y, _REALS)
    result, placement = interruptibly(lambda: _native.dot(*arguments), math.prod(shapes[0]) < BRIEF_VALUES)
    note_placement(placement)
    return float(result)


def _reduce(number: int, values: Any, nodata: float | None, mask: Any, device: Where) -> float:
    layer = Layer(values, nodata=nodata, mask=mask)
    if is_a(values, "xarray", "DataArray"):
        from heddle._xarray import layer_on

        layer = layer_on(layer, values)
    layer = dataclasses.replace(layer, values=bare(layer.values), mask=bare(layer.mask))
    arguments = queue_handle_for(device), number, layer._for_library()
    result, placement = interruptibly(lambda: _native.reduce(*arguments), math.prod(layer.shape) < BRIEF_VALUES)
    note_placement(placement)
    return float(result)


def sum(values: Any, *, nodata: float | None = None, mask: Any = None, device: Where = None) -> float:
    """With `nodata`, a mask or a masked array, of the finite cells that have data. `mask` is true where they do."""
    return _reduce(1, values, nodata, mask, device)


def min(values: Any, *, nodata: float | None = None, mask: Any = None, device: Where = None) -> float:
    """The least of the cells that sum() takes."""
    return _reduce(2, values, nodata, mask, device)


def max(values: Any, *, nodata: float | None = None, mask: Any = None, device: Where = None) -> float:
    """The greatest of the cells that sum() takes."""
    return _reduce(3, values, nodata, mask, device)


def count(values: Any, *, nodata: float | None = None, mask: Any = None, device: Where = None) -> int:
    """How many cells sum() takes."""
    return int(_reduce(4, values, nodata, mask, device))
