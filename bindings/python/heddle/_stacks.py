"""The cells that k-means is given: layers of bands, from any library."""

import dataclasses
import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from heddle import _native
from heddle._arrays import as_it_is, bare, is_lazy, lend, readable, unmasked
from heddle._errors import ArgumentError
from heddle._libraries import is_a, library_of

_MASK_TYPES = frozenset(map(np.dtype, ("?", "u1")))
_INTERLEAVED, _PLANAR = 0, 1


def shape_of(array: Any) -> tuple[int, ...]:
    return tuple((array if hasattr(array, "shape") else lend(array)).shape)


def _check_shape(array: Any, cells: tuple[int, ...], what: str) -> None:
    if (shape := shape_of(array)) != cells:
        raise ArgumentError(f"{what} must have the cells' shape, {cells}, but has {shape}.")


@dataclasses.dataclass(frozen=True, eq=False)
class Layer:
    """Bands that share an array. A value stands for stored * scale + offset."""

    values: Any
    _: dataclasses.KW_ONLY
    band_axis: int | str | None = None
    """The first or the last axis, or an xarray dimension. With None it is one band, whatever its shape."""
    nodata: float | None = None
    mask: Any = None
    """True for each cell that has data, unlike a masked array's."""
    scale: float = 1
    offset: float = 0

    @property
    def _axis(self) -> int | None:
        """0 or -1."""
        last = len(shape_of(self.values)) - 1
        if self.band_axis is None:
            return None
        if self.band_axis not in (0, -1, last, -1 - last) or last < 0:
            raise ArgumentError(
                f"band_axis must be the first or the last of {last + 1} axes, but is {self.band_axis!r}."
            )
        return -1 if self.band_axis in (-1, last) else 0

    @property
    def shape(self) -> tuple[int, ...]:
        """That of its cells."""
        shape = shape_of(self.values)
        return {None: shape, 0: shape[1:], -1: shape[:-1]}[self._axis]

    @property
    def bands(self) -> int:
        """How many it has."""
        return 1 if self._axis is None else shape_of(self.values)[self._axis]

    def _valid_cells(self) -> Any:
        if (mask := self.mask) is not None:
            _check_shape(mask, self.shape, "A mask")
        if is_a(mask, "numpy.ma", "MaskedArray"):
            mask = mask.filled(False)
        if isinstance(mask, np.ndarray) and mask.dtype.kind in "iu" and mask.dtype not in _MASK_TYPES:
            mask = mask != 0
        if not is_a(self.values, "numpy.ma", "MaskedArray"):
            return mask
        masked = np.ma.getmask(self.values)
        if masked is np.ma.nomask:
            return mask
        valid = ~(masked if self._axis is None else masked.any(self._axis))
        return valid if mask is None else valid & np.asarray(mask, bool)

    def _for_library(self) -> dict[str, Any]:
        values, axis, mask = self.values, self._axis, self._valid_cells()
        if self.bands == 0:
            raise ArgumentError(f"A layer needs at least one band, but has the shape {shape_of(values)}.")
        # A table by columns, as pandas has, is in the other layout.
        if isinstance(values, np.ndarray) and axis is not None and not values.flags.c_contiguous:
            moved = np.moveaxis(values, axis, -1 - axis)
            values, axis = (moved, -1 - axis) if moved.flags.c_contiguous else (values, axis)
        nodata = self.nodata
        if nodata is None and mask is None and is_a(values, "numpy.ma", "MaskedArray"):
            nodata = math.nan
        # The library would compare it in float64, which these cells become.
        if nodata is not None and isinstance(values, np.ndarray) and values.dtype.name == "float16":
            with np.errstate(over="ignore"):
                nodata = float(np.float16(nodata))
        return {
            "values": readable(values),
            "mask": None if mask is None else readable(mask, _MASK_TYPES),
            "nodata": nodata,
            "bands": self.bands,
            "scale": self.scale,
            "offset": self.offset,
            "layout": _PLANAR if axis == 0 else _INTERLEAVED,
        }


Dress = Callable[[Any, str], Any]
"""Gives a result for each cell the input's coordinates, under a name."""


@dataclasses.dataclass(eq=False)
class Stack:
    """Layers of plain arrays, all with one shape of cells."""

    layers: list[Layer]
    weights: Any = None
    dress: Dress = lambda result, name: result
    band_names: list[str] | None = None
    align: Callable[[Any], Any] = lambda array: array
    """Puts the dimensions of another xarray of its cells in their order."""

    def __post_init__(self) -> None:
        if not self.layers:
            raise ArgumentError("K-means needs at least one layer.")
        self.shape = self.layers[0].shape
        for index, layer in enumerate(self.layers):
            if layer.shape != self.shape:
                raise ArgumentError(
                    f"Layer {index + 1} has cells of the shape {layer.shape}, but the first {self.shape}."
                )
        if self.weights is not None:
            _check_shape(self.weights, self.shape, "The weights")

    @property
    def bands(self) -> int:
        return sum(layer.bands for layer in self.layers)

    @property
    def arrays(self) -> list[tuple[Any, int | None]]:
        """Each with its axis of bands."""
        pairs = [pair for layer in self.layers for pair in ((layer.values, layer._axis), (layer.mask, None))]
        return [pair for pair in (*pairs, (self.weights, None)) if pair[0] is not None]

    @property
    def is_lazy(self) -> bool:
        return any(is_lazy(array) for array, _ in self.arrays)

    def for_library(self) -> dict[str, Any]:
        weights = self.weights if self.weights is None else readable(unmasked(self.weights, "The weights"))
        return {"layers": [layer._for_library() for layer in self.layers], "weights": weights}

    def empty(self, dtype: str) -> Any:
        """A new array of its cells, where its first layer is."""
        like = self.layers[0].values
        return library_of(like).empty(like, self.shape, dtype)

    def room_in(self, labels: Any) -> _native.Array:
        """An array to write labels into, which has the cells' shape or is flat."""
        if len(shape_of(labels := self.align(labels))) > 1:
            _check_shape(labels, self.shape, "The labels")
        return as_it_is(labels, "The labels")

    def finish_labels(self, labels: Any) -> Any:
        if isinstance(labels, np.ndarray) and is_a(self.layers[0].values, "numpy.ma", "MaskedArray"):
            none = 255 if labels.dtype == np.uint8 else -1
            labels = np.ma.MaskedArray(labels, labels == none, fill_value=none)
        return self.dress(labels, "zone")


def plain(array: Any) -> Any:
    """Something that has a shape, and is read once."""
    array = bare(array)
    if array is None or is_lazy(array) or is_a(array, "torch", "Tensor") or is_a(array, "cupy", "ndarray"):
        return array
    if isinstance(array, list | tuple) and any(is_a(each, "numpy.ma", "MaskedArray") for each in array[:4096]):
        return np.ma.stack(array)
    if is_a(array, "dask.dataframe", "DataFrame") or is_a(array, "dask.dataframe", "Series"):
        raise ArgumentError(
            "K-means takes Dask's arrays, not its frames. Pass the frame's to_dask_array(lengths=True)."
        )
    return lend(array)


def _is_layers(values: Any, band_axis: object) -> bool:
    """With an axis of bands, a list of arrays is one array, as in NumPy."""
    if not isinstance(values, list | tuple):
        return False
    return any(isinstance(it, Layer) or (band_axis is None and getattr(it, "ndim", 0) > 0) for it in values[:4096])


def _is_table(layer: Layer) -> bool:
    return is_a(layer.values, "pandas", "DataFrame") and layer.band_axis in (None, 1, -1)


def _columns_in(layer: Layer) -> list[Layer]:
    """Columns of several types stay apart, so that each meets no-data in its own."""
    types = set(layer.values.dtypes)
    if len(types) < 2 and all(isinstance(it, np.dtype) and it.kind != "O" for it in types):
        return [dataclasses.replace(layer, band_axis=-1)]
    columns = (it if np.asarray(it).dtype.kind != "O" else it.astype("Float64") for _, it in layer.values.items())
    return [dataclasses.replace(layer, values=column, band_axis=None) for column in columns]


def stack_of(values: Any, weights: Any = None, **for_layer: Any) -> Stack:
    """`values` is an array, a DataFrame, an xarray, a Layer, or a list of those."""
    is_list = _is_layers(values, for_layer.get("band_axis"))
    if is_list or isinstance(values, Layer):
        if given := [name for name, value in for_layer.items() if value is not None]:
            raise ArgumentError(f"With layers, {given[0]} belongs in each Layer.")
        listed: Iterable[Any] = values if is_list else [values]
        layers = [each if isinstance(each, Layer) else Layer(each) for each in listed]
    else:
        layers = [Layer(values, **for_layer)]
    names = [*map(str, layers[0].values.columns)] if len(layers) == 1 and _is_table(layers[0]) else None
    layers = [part for layer in layers for part in (_columns_in(layer) if _is_table(layer) else [layer])]
    if any(is_a(layer.values, "xarray", kind) for layer in layers for kind in ("DataArray", "Dataset")):
        from heddle._xarray import stack_of_rasters

        return stack_of_rasters(layers, weights)
    return Stack([plain_layer(layer) for layer in layers], plain(weights), band_names=names)


def plain_layer(layer: Layer) -> Layer:
    values = plain(layer.values)
    if is_lazy(values) and any(map(math.isnan, values.shape)):
        raise ArgumentError("K-means needs the sizes of a Dask array's chunks. Call its compute_chunk_sizes() first.")
    return dataclasses.replace(layer, values=values, mask=plain(layer.mask))
