"""From labels to zones that a machine can drive, and what lies in them. These run on the CPU."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from heddle import _native
from heddle._arrays import bare, convert, on_host, readable
from heddle._calls import Progress, hearing_ctrl_c
from heddle._clusters import Table, rows_in
from heddle._dtypes import host_array
from heddle._errors import ArgumentError
from heddle._libraries import is_a
from heddle._stacks import stack_of


def _copy_of(labels: Any) -> NDArray[Any]:
    labels = bare(labels)
    if is_a(labels, "numpy.ma", "MaskedArray"):
        labels = labels.filled(255 if labels.dtype == np.uint8 else -1)
    host = on_host(labels, "A map of labels")
    # Read back from a file, a map has NaN for no-data.
    if host.dtype.kind == "f":
        host = np.where(np.isnan(host), -1, host)
    return host.copy() if host.dtype in (np.uint8, np.int32) else convert(host, np.int32)


def simplify(labels: Any, *, smoothing: int = 0, least_patch: int = 0, progress: Progress | None = None) -> Any:
    """A copy of a 2-D map, in which each cell has the commonest label within `smoothing` cells of it, and then each
    patch of fewer than `least_patch` cells has that of a neighbour. No-data stays."""
    result = _copy_of(labels)
    if result.ndim != 2:
        raise ArgumentError(f"simplify needs a map with two axes, but got the shape {result.shape}.")
    options = {"smoothing": smoothing, "least_patch": least_patch, "progress": hearing_ctrl_c(progress)}
    _native.zones_simplify(host_array(result), options | {"width": result.shape[1]})
    if is_a(labels, "numpy.ma", "MaskedArray"):
        return np.ma.MaskedArray(result, labels.mask, fill_value=255 if result.dtype == np.uint8 else -1)
    return labels.copy(data=result) if is_a(labels, "xarray", "DataArray") else result


class ZoneTable(NamedTuple):
    """A row for each zone, which is NaN for an empty one. The deviations are those of the population."""

    counts: NDArray[np.int64]
    areas: Table
    means: Table
    deviations: Table
    minima: Table
    maxima: Table


class ZoneStatistics:
    """What lies in each zone, added up over chunks."""

    def __init__(self, zones: int, bands: int = 1) -> None:
        self._handle = _native.statistics_create(zones, bands)

    def add(self, values: Any, labels: Any, areas: Any = 1.0) -> None:
        """`values` is an array or layers, as kmeans() takes them. `areas` is one for each cell, or one for all."""
        stack = stack_of(values)
        zones, cell_areas = _copy_of(stack.align(labels)), np.asarray(bare(stack.align(areas)), np.float64)
        for what, shape in ("labels", zones.shape), ("areas", cell_areas.shape or stack.shape):
            if shape != stack.shape:
                raise ArgumentError(f"The {what} must have the cells' shape, {stack.shape}, but have {shape}.")
        _native.statistics_add(self._handle, stack.for_library(), host_array(zones), readable(cell_areas))

    def table(self) -> ZoneTable:
        """Of the cells so far."""
        info = _native.statistics_get_info(self._handle)
        tables = (rows_in(info, name) for name in ("means", "deviations", "minima", "maxima"))
        return ZoneTable(np.frombuffer(info["counts"], np.int64), np.frombuffer(info["areas"]), *tables)
